#include "sandbox/supervisor/capture.hpp"

#include <fcntl.h>

namespace judge::sandbox {
namespace {

constexpr int kPipeBytes = 256 * kKiB;
constexpr std::size_t kEndlessStartBytes = 4 * kKiB;
constexpr std::size_t kErrorStartBytes = 24 * kKiB;
constexpr std::size_t kErrorTailBytes = 8 * kKiB;

void makePipe(UniqueFd& readEnd, UniqueFd& writeEnd) {
  std::array<int, 2> ends{};
  check(pipe2(ends.data(), O_CLOEXEC), "make a pipe");
  readEnd = UniqueFd(ends[0]);
  writeEnd = UniqueFd(ends[1]);
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
}

}  // namespace

Capture::Capture(int boxFolder, std::int64_t limitBytes) : boxFolder_(boxFolder), limitBytes_(limitBytes) {
  makePipe(outputPipe_, outputEnd);
  makePipe(errorPipe_, errorEnd);
  fcntl(outputPipe_.get(), F_SETPIPE_SZ, kPipeBytes);
}

std::int64_t Capture::drain() {
  return drainPipe(outputPipe_, &Capture::keepOutput) + drainPipe(errorPipe_, &Capture::keepErrors);
}

std::int64_t Capture::drainPipe(UniqueFd& pipe, void (Capture::*keep)(std::string_view)) {
  static std::array<char, 64 * kKiB> buffer;
  std::int64_t taken = 0;
  while (pipe && taken < kPipeBytes && !isOverLimit()) {
    const ssize_t count = read(pipe.get(), buffer.data(), buffer.size());
    if (count == 0) pipe.reset();
    if (count <= 0) break;
    taken += count;
    totalBytes_ += count;
    (this->*keep)({buffer.data(), static_cast<std::size_t>(count)});
    if (count < std::ssize(buffer)) break;
  }
  return taken;
}

void Capture::keepOutput(std::string_view bytes) {
  if (outputFile_) return appendToFile(bytes);
  output_ += bytes;
  if (std::ssize(output_) <= kInlineBytes) return;
  unlinkat(boxFolder_, "stdout", 0);
  outputFile_ = UniqueFd(
      check(openat(boxFolder_, "stdout", O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0755), "store the output"));
  appendToFile(output_);
  output_.resize(kEndlessStartBytes);  // To show, if the file is dropped for being over the limit.
}

void Capture::appendToFile(std::string_view bytes) {
  while (!bytes.empty()) {
    bytes.remove_prefix(check(write(outputFile_.get(), bytes.data(), bytes.size()), "store the output"));
  }
}

void Capture::keepErrors(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, kErrorStartBytes - errorStart_.size());
  errorStart_ += start;
  errorTail_ += bytes.substr(start.size());
  if (errorTail_.size() <= kErrorTailBytes) return;
  errorTail_.erase(0, errorTail_.size() - kErrorTailBytes);
  errorsCut_ = true;
}

void Capture::moveInto(Report& report) {
  report.outputInFile = outputFile_ && !isOverLimit();
  if (!report.outputInFile) report.output = std::move(output_);
  report.errorOutput = errorStart_ + (errorsCut_ ? "\n...\n" : "") + errorTail_;
}

}  // namespace judge::sandbox
