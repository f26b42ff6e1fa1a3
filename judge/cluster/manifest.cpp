#include "cluster/manifest.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "report/json_document.hpp"
#include "report/summary_json.hpp"

namespace judge::cluster {
namespace {

constexpr std::size_t kMaxManifestBytes = 256 * kMiB;

/// Names become paths, and a shard may come from anywhere.
std::string checkedFileName(const std::string& name) {
  if (name.empty() || name == "." || name == ".." || name.find_first_of({'/', '\0'}) != std::string::npos) {
    throw std::invalid_argument(fmt::format("'{}' cannot name a student or a problem", name));
  }
  return name;
}

Manifest manifestFromJson(const report::OrderedJson& json, const fs::path& file) {
  Manifest manifest{.shard = {json.at("shard"), json.at("shards")},
                    .plan = {json.at("fingerprint").get<Fingerprint>(),
                             json.at("time_limits").get<std::map<std::string, double>>(),
                             json.at("class_verdicts"), json.at("public")},
                    .finished = json.at("finished")};
  if (!manifest.shard.isValid()) throw std::invalid_argument("there is no shard " + manifest.shard.text());
  for (const report::OrderedJson& entry : json.at("verdicts")) {
    manifest.entries.push_back(
        {checkedFileName(entry.at("student")), checkedFileName(entry.at("problem")), entry.at("sha256")});
  }
  if (json.contains("class")) {
    manifest.outline = report::outlineFromJson(json.at("class").dump(), file);
    for (const auto& student : manifest.outline->students) checkedFileName(student.key);
  }
  return manifest;
}

}  // namespace

fs::path manifestFile(const fs::path& folder, Shard shard) {
  return folder / fmt::format("shard-{}-of-{}.json", shard.index, shard.count);
}

std::optional<Shard> shardOfManifest(const fs::path& file) {
  const std::optional<Shard> shard = parseShard(replaced(replaced(file.stem(), "shard-", ""), "-of-", "/"));
  return shard && manifestFile({}, *shard) == file.filename() ? shard : std::nullopt;
}

fs::path shardVerdictFile(const fs::path& folder, const std::string& student, const std::string& problem) {
  return folder / "verdicts" / student / (problem + ".json");
}

void writeManifest(const fs::path& file, const Manifest& manifest) {
  report::JsonDocument document;
  document.field("schema", report::kResultsSchema);
  document.field("shard", manifest.shard.index);
  document.field("shards", manifest.shard.count);
  document.field("finished", manifest.finished);
  document.field("fingerprint", manifest.plan.fingerprint);
  document.field("time_limits", manifest.plan.timeLimits);
  document.field("class_verdicts", manifest.plan.verdicts);
  document.field("public", manifest.plan.isPublic);
  document.list("verdicts", manifest.entries, [](const Manifest::Entry& entry) {
    return report::OrderedJson{
        {"student", entry.student}, {"problem", entry.problem}, {"sha256", entry.sha256}};
  });
  if (manifest.outline)
    document.field("class", report::OrderedJson::parse(report::outlineToJson(*manifest.outline)));
  writeAtomically(file, document.finish());
}

Manifest readManifest(const fs::path& file) {
  const std::string text = readFile(file, kMaxManifestBytes);
  Manifest manifest;
  report::readJsonDocument(text, file, "a shard",
                           [&](const report::OrderedJson& json) { manifest = manifestFromJson(json, file); });
  return manifest;
}

}  // namespace judge::cluster
