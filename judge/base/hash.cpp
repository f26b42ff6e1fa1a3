#include "base/hash.hpp"

#include <openssl/evp.h>

#include <array>
#include <memory>

#include "base/error.hpp"

namespace judge::inline base {
namespace {

class Digest {
 public:
  explicit Digest(const EVP_MD* kind) { check(EVP_DigestInit_ex(context_.get(), kind, nullptr)); }

  Digest& update(std::string_view bytes) {
    check(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()));
    return *this;
  }

  std::string hex() {
    constexpr std::string_view kDigits = "0123456789abcdef";
    std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
    unsigned size = 0;
    check(EVP_DigestFinal_ex(context_.get(), digest.data(), &size));
    std::string text;
    for (unsigned i = 0; i < size; ++i) text += {kDigits[digest[i] >> 4], kDigits[digest[i] & 15]};
    return text;
  }

 private:
  static void check(int result) {
    if (result != 1) throw JudgeError("OpenSSL could not compute a hash");
  }

  std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

}  // namespace

std::string sha256(std::string_view bytes) {
  return Digest(EVP_sha256()).update(bytes).hex();
}

std::string sha512(std::string_view bytes) {
  return Digest(EVP_sha512()).update(bytes).hex();
}

std::string sha256OfFile(const fs::path& file) {
  const UniqueFd fd = openForReading(file);
  Digest digest(EVP_sha256());
  std::array<char, 1 << 16> buffer;
  while (const std::size_t count = readSome(fd.get(), buffer.data(), buffer.size())) {
    digest.update({buffer.data(), count});
  }
  return digest.hex();
}

FieldHasher& FieldHasher::add(std::string_view tag, std::string_view value) {
  fields_.append(tag).append(":").append(std::to_string(value.size())).append(":").append(value);
  return *this;
}

FieldHasher& FieldHasher::add(std::string_view tag, double value) {
  return add(tag, fmt::format("{}", value));
}

}  // namespace judge::inline base
