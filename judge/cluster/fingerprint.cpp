#include "cluster/fingerprint.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "course/deadlines.hpp"
#include "package/digest.hpp"

namespace judge::cluster {
namespace {

constexpr std::string_view kDigestMark = "sha256:";

std::string marked(const std::string& digest) {
  return std::string(kDigestMark) + digest;
}

std::string classDigest(const session::ClassRecord& record, const std::vector<Work>& works) {
  const ClassOutline& outline = record.outline();
  FieldHasher hasher;
  for (const Work& work : works) {
    const AttemptFiles files = record.store().filesOf(work.attempt.id);
    FieldHasher own;
    for (const SourceFiles& list : {files.program, files.data}) {
      for (const SourceFile& file : list) own.add(file.name, withLineFeeds(file.text));
    }
    hasher.add(work.student, work.attempt.problem).add("files", own.finish());
  }
  for (const auto& student : outline.students) hasher.add(student.key, student.name).add("id", student.id);
  for (const auto& file : outline.unmatched) hasher.add("unmatched", file.path);
  return marked(hasher.finish());
}

const std::string kFeedbackPart = "the assignment's feedback";

std::string feedbackIn(const course::Assignment& assignment) {
  return assignment.feedback ? kFeedbackNames.at(static_cast<std::size_t>(*assignment.feedback)) : "";
}

const std::string kDeadlinesPart = "the deadlines";

std::string deadlinesIn(const course::Assignment& assignment) {
  return marked(course::digestOfDeadlines(assignment));
}

}  // namespace

void requireSameCommits(const Fingerprint& graded, const course::Assignment& assignment) {
  if (graded.contains(kDeadlinesPart) && graded.at(kDeadlinesPart) != deadlinesIn(assignment))
    throw OperatorError("{}: a deadline has changed, so other commits may count now; grade the shards again",
                        assignment.file);
}

void requireSameFeedback(const Fingerprint& graded, const course::Assignment& assignment) {
  if ((graded.contains(kFeedbackPart) ? graded.at(kFeedbackPart) : "") != feedbackIn(assignment))
    throw OperatorError("{}: its 'feedback' is not the one that the shards had; grade the shards again",
                        assignment.file);
}

Fingerprint fingerprintOf(session::Session& session, const session::ClassRecord& record,
                          const ShardPlan& plan, const std::string& flags) {
  Fingerprint fingerprint{{"the judge's version", version()},
                          {"the class", classDigest(record, plan.whole())}};
  if (session.assignment.feedback) fingerprint[kFeedbackPart] = feedbackIn(session.assignment);
  const auto isCommit = [](const auto& entry) { return !entry.second.commit.empty(); };
  if (std::ranges::any_of(record.outline().times, isCommit))
    fingerprint[kDeadlinesPart] = deadlinesIn(session.assignment);
  if (!flags.empty()) fingerprint["the flags"] = printableLine(flags);
  if (const fs::path& file = session.settings.file; !file.empty()) {
    fingerprint["judge.yaml"] = marked(sha256(Yaml::load(file).dump()));
  }
  for (const package::Problem& problem : session.problems) {
    const sandbox::Limits limits =
        grading::ProblemSetup(session.execution(), problem, session.options.grading).limits();
    const std::string name = printableLine(problem.name);
    fingerprint["problem " + name] = marked(package::digestOf(problem));
    fingerprint["the limits of " + name] =
        fmt::format("{} s and {} MiB", limits.cpuSeconds, static_cast<double>(limits.memoryBytes) / kMiB);
  }
  return fingerprint;
}

std::string differenceOf(const Fingerprint& found, const Fingerprint& expected) {
  Fingerprint all = found;
  all.insert(expected.begin(), expected.end());
  std::vector<std::string> differences;
  for (const auto& [part, value] : all) {
    const std::string is = found.contains(part) ? found.at(part) : "none";
    const std::string wanted = expected.contains(part) ? expected.at(part) : "none";
    if (is == wanted) continue;
    const bool isDigest = is.starts_with(kDigestMark) || wanted.starts_with(kDigestMark);
    differences.push_back(isDigest ? part : fmt::format("{} ({}, not {})", part, is, wanted));
  }
  return joined(differences, ", ");
}

}  // namespace judge::cluster
