#include "job/worker.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>

#include <algorithm>

#include "base/error.hpp"
#include "sandbox/machine.hpp"

namespace judge::job {
namespace {

const std::string kInputFile = ".stdin";

/// Well over the memory limit, so that deep recursion and large local arrays meet that limit first. It is
/// also the size of each thread's stack, which the kernel must be willing to reserve.
std::int64_t stackBytesOf(const Job& job) {
  if (job.kind == JobKind::Build) return 64 * kMiB;
  // As at home: a student's endless recursion must end one test, and not take all of the grader's memory.
  if (job.asStudent) return 8 * kMiB;
  return std::min(std::max(4 * job.limits.memoryBytes, 2 * kGiB), sandbox::machineMemoryBytes() / 2);
}

std::vector<std::string> environmentOf(const Job& job) {
  std::map<std::string, std::string> variables = job.environment;
  variables.insert(
      {{"PATH", "/usr/bin:/bin"}, {"LANG", "C.UTF-8"}, {"HOME", kScratchFolder}, {"TMPDIR", kScratchFolder}});
  // Compilers spend much of their time on page faults.
  if (job.kind == JobKind::Build) variables.insert({"GLIBC_TUNABLES", "glibc.malloc.hugetlb=1"});
  std::vector<std::string> environment;
  environment.reserve(variables.size());
  for (const auto& [name, value] : variables) environment.push_back(fmt::format("{}={}", name, value));
  return environment;
}

Blob takeFile(const fs::path& file) {
  fs::permissions(file, fs::perms::owner_all);
  if (fs::file_size(file) <= sandbox::kInlineBytes) return Blob(readFile(file));
  const fs::path kept = temporaryPath();
  if (!linkOrCopy(file, kept)) throw JudgeError("cannot write {}: {}", kept.string(), lastError());
  fs::remove(file);
  return Blob::adopt(kept);
}

/// By their names alone, so that no link can lead to anything but what was collected.
void addLinkedFiles(Blobs& files, const std::map<std::string, fs::path>& links) {
  constexpr int kMostLinksInARow = 8;
  for (int round = 0; round < kMostLinksInARow; ++round) {
    for (const auto& [name, target] : links) {
      if (const auto file = files.find(target); file != files.end()) files.emplace(name, file->second);
    }
  }
}

}  // namespace

UniqueFd sealedCopyOf(std::string_view bytes) {
  UniqueFd fd(memfd_create("input", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (!fd || pwrite(fd.get(), bytes.data(), bytes.size(), 0) != std::ssize(bytes) ||
      fcntl(fd.get(), F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL) != 0) {
    throw JudgeError("cannot prepare the input: {}", lastError());
  }
  return fd;
}

sandbox::SandboxKind sandboxKindOf(const Job& job) {
  const bool isTool = job.kind != JobKind::Submission;
  return {isTool, isTool || job.mayFork, job.readable, false, job.asStudent != nullptr, job.isRoomy};
}

std::int64_t Worker::bytesInPlace(const Job& job) const {
  std::int64_t bytes = 0;
  for (const auto& [name, blob] : job.files) {
    const auto placed = placedHashes_.find(name);
    if (placed != placedHashes_.end() && placed->second == blob.hash()) bytes += blob.size();
  }
  return bytes;
}

bool Worker::isIntact() const {
  const fs::path folder = sandbox_.filesFolder();
  const auto isInPlace = [&](const auto& placed) {
    return access((folder / placed.first).c_str(), F_OK) == 0;
  };
  return isWithin(folder, temporaryFolder()) && fs::exists(folder) &&
         std::ranges::all_of(placedHashes_, isInPlace);
}

bool Worker::isUsable() const {
  pollfd ended{endEvent(), POLLIN};
  return poll(&ended, 1, 0) == 0 && isIntact();
}

void Worker::placeFiles(const Blobs& files) {
  const fs::path folder = sandbox_.filesFolder();
  std::erase_if(placedHashes_, [&](const auto& placed) {
    const auto wanted = files.find(placed.first);
    if (wanted != files.end() && wanted->second.hash() == placed.second) return false;
    fs::remove(folder / placed.first);
    fs::path parent = fs::path(placed.first).parent_path();
    while (!parent.empty() && rmdir((folder / parent).c_str()) == 0) parent = parent.parent_path();
    return true;
  });
  for (const auto& [name, blob] : files) {
    if (placedHashes_.emplace(name, blob.hash()).second) blob.shareAs(folder / name);
  }
}

sandbox::Request Worker::requestFor(const Job& job, bool alone) {
  // Tools end with an exit code on every test, so theirs must be cheap to check.
  const int spareTasks = alone || job.kind == JobKind::Tool ? 0 : 32;
  return {.command = job.command,
          .environment = environmentOf(job),
          .limits = job.limits,
          .stackBytes = stackBytesOf(job),
          .hugePages = job.kind == JobKind::Build,
          .spareTasks = spareTasks,
          .onTerminal = job.typed.has_value(),
          .typed = job.typed.value_or(std::vector<std::string>())};
}

void Worker::placeScratch(const Job& job) {
  for (const auto& [name, blob] : job.scratch) {
    if (name.ends_with('/')) {
      fs::create_directories(sandbox_.scratchFolder() / name);
      continue;
    }
    blob.saveAs(sandbox_.scratchFolder() / name);
    fs::permissions(sandbox_.scratchFolder() / name, fs::perms::owner_all);
  }
}

void Worker::start(const Job& job, bool alone, std::vector<int> streams, int door) {
  placeScratch(job);
  begin(job, requestFor(job, alone), std::move(streams), door);
}

void Worker::begin(const Job& job, sandbox::Request request, std::vector<int> streams, int door) {
  Blobs files = job.files;
  UniqueFd input;
  if (streams.empty() && job.input.file().empty()) {
    input = sealedCopyOf(job.input.bytesInMemory());
    streams.push_back(input.get());
  } else if (streams.empty()) {
    files.insert_or_assign(kInputFile, job.input);
    request.inputFile = kFilesFolder + "/" + kInputFile;
  }
  request.hasDoor = door >= 0;
  if (request.hasDoor) streams.push_back(door);
  placeFiles(files);
  sandbox_.start(std::move(request), streams);
}

Blobs Worker::collectScratch(const std::string& only) const {
  const fs::path& folder = sandbox_.scratchFolder();
  Blobs files;
  std::map<std::string, fs::path> links;
  // The program may have locked its folders.
  fs::permissions(folder, fs::perms::owner_all);
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    const fs::path name = entry.path().lexically_relative(folder);
    const fs::file_status status = entry.symlink_status();
    if (fs::is_directory(status)) fs::permissions(entry.path(), fs::perms::owner_all);
    if (!only.empty() && !isWithin(name, only)) continue;
    if (fs::is_regular_file(status)) files.emplace(name, takeFile(entry.path()));
    if (!fs::is_symlink(status)) continue;
    const fs::path inside = sandbox_.scratchFolderInside();
    const fs::path target = (inside / name.parent_path() / fs::read_symlink(entry.path())).lexically_normal();
    links.emplace(name, target.lexically_relative(inside));
  }
  addLinkedFiles(files, links);
  return files;
}

Outcome Worker::outcomeOf(const Job& job, sandbox::Report report) const {
  if (!isIntact()) throw JudgeError("the temporary folder was removed during a run; grade again");
  Outcome outcome{report.usage,
                  report.outputInFile ? takeFile(sandbox_.outputFile()) : Blob(std::move(report.output)),
                  std::move(report.errorOutput)};
  outcome.reads = std::move(report.reads);
  if ((job.keepScratch || !job.outputFile.empty()) && outcome.ending == sandbox::Ending::Exited)
    outcome.files = collectScratch(job.keptPath);
  if (!job.outputFile.empty()) outcome.output = outcome.files[job.outputFile];
  if (!job.keepScratch) outcome.files.clear();
  return outcome;
}

Outcome Worker::finish(const Job& job, const std::function<void(const Outcome&)>& inspect) {
  Outcome outcome = outcomeOf(job, sandbox_.finish());
  if (inspect) inspect(outcome);
  sandbox_.clearScratch();
  return outcome;
}

}  // namespace judge::job
