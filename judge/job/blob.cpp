#include "job/blob.hpp"

#include <sys/stat.h>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "sandbox/protocol.hpp"

namespace judge::job {

Blob::Content::~Content() {
  if (owned) unlink(file.c_str());
}

Blob::Blob(std::string bytes) {
  auto content = std::make_shared<Content>();
  content->hash = sha256(bytes);
  content->size = std::ssize(bytes);
  content->bytes = std::move(bytes);
  content_ = std::move(content);
}

Blob::Blob(const fs::path& file, bool owned) {
  auto content = std::make_shared<Content>();
  content->file = fs::absolute(file);
  content->owned = owned;
  content->hash = sha256OfFile(file);
  content->size = static_cast<std::int64_t>(fs::file_size(file));
  content_ = std::move(content);
}

Blob Blob::ofFile(const fs::path& file) {
  std::string start = readStart(file, sandbox::kInlineBytes + 1);
  return std::ssize(start) <= sandbox::kInlineBytes ? Blob(std::move(start)) : Blob(file, false);
}

Blob Blob::adopt(const fs::path& file) {
  return {file, true};
}

std::string Blob::text(std::size_t maxBytes) const {
  return file().empty() ? content_->bytes.substr(0, maxBytes) : readStart(file(), maxBytes);
}

void Blob::shareAs(const fs::path& path) const {
  if (file().empty()) {
    writeFile(path, content_->bytes);
  } else {
    fs::create_directories(path.parent_path());
    if (!content_->owned || !linkOrCopy(file(), path)) fs::copy_file(file(), path);
  }
  chmod(path.c_str(), 0755);
}

void Blob::saveAs(const fs::path& path) const {
  if (file().empty()) return writeAtomically(path, content_->bytes);
  const fs::path temporary = temporarySibling(path);
  writeFile(temporary, "");
  const fs::perms ordinary = fs::status(temporary).permissions();
  fs::copy_file(file(), temporary, fs::copy_options::overwrite_existing);
  fs::permissions(temporary, ordinary);
  fs::rename(temporary, path);
}

bool linkOrCopy(const fs::path& from, const fs::path& to) {
  std::error_code error;
  return link(from.c_str(), to.c_str()) == 0 || fs::copy_file(from, to, error);
}

}  // namespace judge::job
