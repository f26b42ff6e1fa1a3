#include <fstream>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "package/reading.hpp"

namespace judge::package {
namespace {

constexpr std::size_t kScanBytes = 64 * kKiB;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// What `>` writes in Windows PowerShell.
bool isUtf16(std::string_view start) {
  return start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
}

/// A package must have neither BOM nor CRLF, so only the start is read: a checkout on Windows changes every
/// line.
bool needsTidying(const fs::path& file, bool scanAll, std::string& buffer) {
  const UniqueFd fd = openForReading(file);
  const auto next = [&] {
    return std::string_view(buffer.data(),
                            readSome(fd.get(), buffer.data(), scanAll ? kScanBytes : 4 * kKiB));
  };
  std::string_view part = next();
  if (scanAll && isUtf16(part)) return true;
  if (part.find('\0') != std::string_view::npos) return false;
  if (part.starts_with(kByteOrderMark)) return true;
  if (!scanAll) return part.find("\r\n") != std::string_view::npos;
  for (; !part.empty(); part = next()) {
    if (part.find('\r') != std::string_view::npos) return true;
  }
  return false;
}

/// Copies without a BOM, and with LF for each CRLF or lone CR.
void copyTidied(const fs::path& from, const fs::path& to, std::string& buffer) {
  if (isUtf16(readStart(from, 2))) return writeFile(to, withLineFeeds(decodeText(readFile(from))));
  const UniqueFd fd = openForReading(from);
  std::ofstream out(to, std::ios::binary);
  bool first = true;
  bool afterReturn = false;
  while (const std::size_t count = readSome(fd.get(), buffer.data(), buffer.size())) {
    std::string_view part(buffer.data(), count);
    if (std::exchange(first, false) && part.starts_with(kByteOrderMark))
      part.remove_prefix(kByteOrderMark.size());
    char* end = buffer.data();
    for (const char c : part) {
      if (c != '\n' || !afterReturn) *end++ = c == '\r' ? '\n' : c;
      afterReturn = c == '\r';
    }
    out.write(buffer.data(), end - buffer.data());
  }
  if (!out.flush()) throw JudgeError("cannot write {}: {}", to.string(), lastError());
}

}  // namespace

void tidyTests(Reading& reading) {
  Problem& problem = reading.problem;
  const bool bare = problem.format == Format::Bare;
  std::string buffer(kScanBytes, '\0');
  std::vector<fs::path> untidy;
  const auto tidy = [&](fs::path& file, bool isListed) {
    if (!needsTidying(file, bare || isListed, buffer)) return;
    if (!problem.tidied) problem.tidied = std::make_shared<TempFolder>();
    const fs::path copy = problem.tidied->path() / std::to_string(untidy.size());
    copyTidied(file, copy, buffer);
    untidy.push_back(std::exchange(file, copy));
  };
  for (TestCase& test : problem.tests) {
    reading.faults.attempt([&] {
      const bool isListed = test.command.has_value();
      if (!test.storedInput.empty()) tidy(test.input, isListed);
      if (!test.storedAnswer.empty() && fs::exists(fs::symlink_status(test.answer)))
        tidy(test.answer, isListed);
    });
  }
  if (bare || untidy.empty()) return;
  reading.warn("{}: has a BOM or CRLF, which the format forbids; judging uses clean copies of {}",
               untidy[0].string(), counted(untidy.size(), "such file"));
}

}  // namespace judge::package
