#include "cluster/shard_folder.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "report/results_folder.hpp"
#include "report/student_view.hpp"
#include "report/verdict_json.hpp"
#include "report/wording.hpp"

namespace judge::cluster {
namespace {

constexpr std::string_view kProgressFile = "progress";

}  // namespace

ShardWriter::ShardWriter(fs::path folder, Shard shard, ShardSettings plan, const ClassOutline& outline)
    : folder_(std::move(folder)), manifest_{shard, std::move(plan)} {
  // Refuses the folders that a whole run would, and keeps other shards out until the end of this block.
  const report::ResultsFolder results(folder_, outline);
  writeManifest(manifestFile(folder_, shard), manifest_);
  // The shards of another split are about to lose their verdicts.
  for (const fs::path& file : listFolder(folder_)) {
    const std::optional<Shard> other = shardOfManifest(file);
    if (other && other->count != shard.count && report::isOwnJson(file)) fs::remove(file);
  }
  if (shard.index == 1) manifest_.outline = outline;
}

void ShardWriter::resume(std::vector<Work>& part) {
  std::erase_if(part, [&](const Work& work) {
    const std::optional<Verdict> saved = savedVerdict(folder_, work);
    // A JE may be the doing of whatever killed the attempt.
    if (!saved || saved->verdict == Result::JE) return false;
    record(*saved, readFile(report::ResultsFolder::verdictFile(folder_, work.student, work.attempt.problem)));
    return true;
  });
  reportsProgress_ = true;
}

void ShardWriter::add(const Verdict& verdict) {
  const std::string json =
      report::verdictToJson(verdict, manifest_.plan.isPublic ? Audience::Student : Audience::Teacher);
  report::writeIfChanged(report::ResultsFolder::verdictFile(folder_, verdict.student, verdict.problem), json);
  record(verdict, json);
}

void ShardWriter::record(const Verdict& verdict, std::string_view json) {
  Manifest::Entry entry{verdict.student, verdict.problem, sha256(json)};
  const std::lock_guard lock(mutex_);
  manifest_.entries.push_back(std::move(entry));
  if (verdict.verdict == Result::JE) {
    const std::string cause = report::causeOf(
        manifest_.plan.isPublic ? report::studentView(verdict, report::Reader::Public) : verdict);
    judgeErrors_.push_back(fmt::format("{}, {}: {}", verdict.student, verdict.problem, cause));
  }
  if (reportsProgress_) writeAtomically(folder_ / kProgressFile, std::to_string(manifest_.entries.size()));
}

std::vector<std::string> ShardWriter::finish() {
  std::ranges::sort(manifest_.entries, {},
                    [](const auto& each) { return std::tie(each.student, each.problem); });
  manifest_.finished = true;
  writeManifest(manifestFile(folder_, manifest_.shard), manifest_);
  std::ranges::sort(judgeErrors_);
  return judgeErrors_;
}

std::optional<Verdict> savedVerdict(const fs::path& folder, const Work& work) try {
  const fs::path file = report::ResultsFolder::verdictFile(folder, work.student, work.attempt.problem);
  return report::verdictFromJson(readFile(file), file);
} catch (const OperatorError&) {
  return std::nullopt;  // Not written yet, or cut short by the loss of its node.
}

std::size_t progressOf(const fs::path& folder) try {
  return static_cast<std::size_t>(parseNumber(readFile(folder / kProgressFile)).value_or(0));
} catch (const std::exception&) {
  return 0;
}

bool isFinished(const fs::path& folder, Shard shard) try {
  return readManifest(manifestFile(folder, shard)).finished;
} catch (const std::exception&) {
  return false;
}

}  // namespace judge::cluster
