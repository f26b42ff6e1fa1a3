#include "report/spool.hpp"

#include <fcntl.h>

#include "base/error.hpp"

namespace judge::report {

Spool::Spool(const fs::path& folder) : folder_(folder) {
  const fs::path name = temporarySibling(folder / "spool");
  file_ = UniqueFd(open(name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file_) throw OperatorError("{}: cannot write results there: {}", folder.string(), lastError());
  unlink(name.c_str());
}

Spool::Piece Spool::put(std::string_view bytes) {
  const Piece piece{size_.fetch_add(bytes.size()), bytes.size()};
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = pwrite(file_.get(), &bytes[done], bytes.size() - done, piece.offset + done);
    if (count < 0) throw JudgeError("cannot write in {}: {}", folder_.string(), lastError());
    done += count;
  }
  return piece;
}

std::string Spool::get(Piece piece) const {
  std::string bytes(piece.size, '\0');
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = pread(file_.get(), &bytes[done], bytes.size() - done, piece.offset + done);
    if (count <= 0) throw JudgeError("cannot read back from {}: {}", folder_.string(), lastError());
    done += count;
  }
  return bytes;
}

StreamedFile::StreamedFile(fs::path file)
    : file_(std::move(file)), temporary_(temporarySibling(file_)), stream_(temporary_, std::ios::binary) {}

StreamedFile::~StreamedFile() {
  unlink(temporary_.c_str());
}

void StreamedFile::commit() {
  stream_.close();
  if (!stream_ || rename(temporary_.c_str(), file_.c_str()) != 0) {
    throw JudgeError("cannot write {}: {}", file_.string(), lastError());
  }
}

}  // namespace judge::report
