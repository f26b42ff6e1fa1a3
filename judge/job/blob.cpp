#include "job/blob.hpp"

#include <sys/stat.h>

#include <ctime>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "sandbox/protocol.hpp"

namespace judge::job {
namespace {

/// Empty for a file that changed so lately that a coarse clock might not show another change.
std::string changeStampOf(const fs::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0 || std::time(nullptr) - status.st_ctime < 3) return "";
  return fmt::format("{} {} {} {}", status.st_ino, status.st_size, status.st_ctime, status.st_ctim.tv_nsec);
}

}  // namespace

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
  if (!owned) content->stamp = changeStampOf(file);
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

void Blob::copyTo(const fs::path& path) const {
  fs::copy_file(file(), path, fs::copy_options::overwrite_existing);
  const std::string& stamp = content_->stamp;
  if (content_->owned || (!stamp.empty() && stamp == changeStampOf(file())) || sha256OfFile(path) == hash())
    return;
  fs::remove(path);
  throw JudgeError("{} was changed during the grading; grade again", file().filename().string());
}

void Blob::shareAs(const fs::path& path) const {
  if (file().empty()) {
    writeFile(path, content_->bytes);
  } else {
    fs::create_directories(path.parent_path());
    if (!content_->owned || !linkOrCopy(file(), path)) copyTo(path);
  }
  chmod(path.c_str(), 0755);
}

void Blob::saveAs(const fs::path& path) const {
  if (file().empty()) return writeAtomically(path, content_->bytes);
  const fs::path temporary = temporarySibling(path);
  writeFile(temporary, "");
  const fs::perms ordinary = fs::status(temporary).permissions();
  copyTo(temporary);
  fs::permissions(temporary, ordinary);
  fs::rename(temporary, path);
}

bool linkOrCopy(const fs::path& from, const fs::path& to) {
  std::error_code error;
  return link(from.c_str(), to.c_str()) == 0 || fs::copy_file(from, to, error);
}

}  // namespace judge::job
