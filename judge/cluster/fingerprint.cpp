#include "cluster/fingerprint.hpp"

#include <set>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "package/digest.hpp"

namespace judge::cluster {
namespace {

constexpr std::string_view kDigestMark = "sha256:";

std::string marked(const std::string& digest) {
  return std::string(kDigestMark) + digest;
}

std::string submissionDigest(const Submission& submission, std::int64_t maxBytes,
                             const std::vector<std::string>& extensions) {
  FieldHasher hasher;
  hasher.add(submission.student, submission.problem);
  try {
    for (const SourceFile& file :
         intake::readSubmission(submission, {.maxBytes = maxBytes, .sourceExtensions = extensions}).files) {
      hasher.add(file.name, file.text);
    }
  } catch (const std::exception&) {
    hasher.add("unreadable", "");  // Its own shard says why, in a JE.
  }
  return hasher.finish();
}

std::string classDigest(grading::ExecutionContext& bench, const std::vector<package::Problem>& problems,
                        const Class& found, const ClassOutline& outline) {
  std::map<std::string, std::int64_t> codeBytes;
  for (const package::Problem& problem : problems) codeBytes[problem.name] = problem.limits.codeBytes;
  const std::vector<std::string> extensions = bench.settings.sourceExtensions();
  std::vector<std::string> digests(found.submissions.size());
  bench.pool.forEach(digests.size(), [&](std::size_t index) {
    const Submission& submission = found.submissions[index];
    digests[index] = submissionDigest(submission, codeBytes.at(submission.problem), extensions);
  });
  FieldHasher hasher;
  for (const std::string& digest : digests) hasher.add("submission", digest);
  for (const UndecidedWork& work : found.undecided) hasher.add(work.student, work.problem);
  for (const auto& student : outline.students) hasher.add(student.key, student.name).add("id", student.id);
  for (const auto& file : outline.unmatched) hasher.add("unmatched", file.path);
  return marked(hasher.finish());
}

}  // namespace

Fingerprint fingerprintOf(grading::ExecutionContext& bench, const std::vector<package::Problem>& problems,
                          const grading::GradingOptions& options, const ShardPlan& deck,
                          const ClassOutline& outline, const std::string& flags) {
  Fingerprint fingerprint{{"the judge's version", version()},
                          {"the class", classDigest(bench, problems, deck.whole(), outline)}};
  if (!flags.empty()) fingerprint["the flags"] = printableLine(flags);
  if (const fs::path& file = bench.settings.file; !file.empty()) {
    fingerprint["judge.yaml"] = marked(sha256(Yaml::load(file).dump()));
  }
  for (const package::Problem& problem : problems) {
    const sandbox::Limits limits = grading::ProblemSetup(bench, problem, options).limits();
    const std::string name = printableLine(problem.name);
    fingerprint["problem " + name] = marked(package::digestOf(problem));
    fingerprint["the limits of " + name] =
        fmt::format("{} s and {} MiB", limits.cpuSeconds, static_cast<double>(limits.memoryBytes) / kMiB);
  }
  return fingerprint;
}

std::string differenceOf(const Fingerprint& found, const Fingerprint& expected) {
  std::set<std::string> parts;
  for (const auto& [part, value] : found) parts.insert(part);
  for (const auto& [part, value] : expected) parts.insert(part);
  std::vector<std::string> differences;
  for (const std::string& part : parts) {
    const std::string is = found.contains(part) ? found.at(part) : "none";
    const std::string wanted = expected.contains(part) ? expected.at(part) : "none";
    if (is == wanted) continue;
    const bool isDigest = is.starts_with(kDigestMark) || wanted.starts_with(kDigestMark);
    differences.push_back(isDigest ? part : fmt::format("{} ({}, not {})", part, is, wanted));
  }
  return joined(differences, ", ");
}

}  // namespace judge::cluster
