#include "job/job.hpp"

#include "base/hash.hpp"

namespace judge::job {

bool isFree(const Blobs& files, const std::string& path) {
  for (fs::path folder = path; !folder.empty(); folder = folder.parent_path()) {
    if (files.contains(folder)) return false;
  }
  const std::string inside = path + "/";
  const auto next = files.lower_bound(inside);
  return next == files.end() || !next->first.starts_with(inside);
}

std::string keyOf(const Job& job) {
  FieldHasher key;
  key.add("kind", static_cast<int>(job.kind)).add("toolchain", job.toolchain).add("input", job.input.hash());
  for (const std::string& argument : job.command) key.add("argument", argument);
  for (const auto& [name, value] : job.environment) key.add("variable", name).add("value", value);
  for (const auto& [name, blob] : job.files) key.add("file", name).add("content", blob.hash());
  for (const auto& [name, blob] : job.scratch) key.add("scratch", name).add("content", blob.hash());
  for (const std::string& path : job.readable) key.add("readable", path);
  return key.add("cpu", job.limits.cpuSeconds)
      .add("wall", job.limits.wallSeconds())
      .add("memory", job.limits.memoryBytes)
      .add("output", job.limits.outputBytes)
      .add("output file", job.outputFile)
      .add("keep", job.keepScratch)
      .add("fork", job.mayFork)
      .add("warm", job.kind == JobKind::Submission && job.warmStart)  // It changes the time that is measured.
      .finish();
}

}  // namespace judge::job
