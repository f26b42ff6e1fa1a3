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

void putFile(Blobs& files, const std::string& path, const Blob& content) {
  for (std::size_t slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1))
    files.erase(path.substr(0, slash));
  files.erase(files.lower_bound(path + '/'), files.lower_bound(path + static_cast<char>('/' + 1)));
  files.insert_or_assign(path, content);
}

std::string keyOf(const Job& job) {
  FieldHasher key;
  key.add("kind", static_cast<int>(job.kind)).add("toolchain", job.toolchain).add("input", job.input.hash());
  for (const std::string& argument : job.command) key.add("argument", argument);
  for (const auto& [name, value] : job.environment) key.add("variable", name).add("value", value);
  for (const auto& [name, blob] : job.files) key.add("file", name).add("content", blob.hash());
  for (const auto& [name, blob] : job.scratch) key.add("scratch", name).add("content", blob.hash());
  for (const std::string& path : job.readable) key.add("readable", path);
  for (const std::string& line : job.typed.value_or(std::vector<std::string>())) key.add("typed", line);
  key.add("terminal", job.typed.has_value()).add("kept path", job.keptPath).add("roomy", job.isRoomy);
  if (job.asStudent) key.add("as student", keyOf(*job.asStudent));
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
