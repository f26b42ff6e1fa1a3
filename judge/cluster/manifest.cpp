#include "cluster/manifest.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "report/json_fields.hpp"
#include "report/summary_json.hpp"

namespace judge::cluster {
namespace {

constexpr std::size_t kMaxManifestBytes = 256 * kMiB;

/// Names become paths, and a shard may come from anywhere.
void requireFileName(const std::string& name) {
  if (name.empty() || name == "." || name == ".." || name.find_first_of({'/', '\0'}) != std::string::npos) {
    throw std::invalid_argument(fmt::format("'{}' cannot name a student or a problem", name));
  }
}

}  // namespace

static void listFields(report::JsonFields& json, Manifest::Entry& entry) {
  json.required("student", entry.student).required("problem", entry.problem).required("sha256", entry.sha256);
}

static void listFields(report::JsonFields& json, Manifest& manifest) {
  auto& [shard, plan, finished, outline, entries] = manifest;
  json.schema().required("shard", shard.index).required("shards", shard.count).required("finished", finished);
  json.required("fingerprint", plan.fingerprint).required("time_limits", plan.timeLimits);
  json.required("class_verdicts", plan.verdicts).required("public", plan.isPublic);
  json.required("verdicts", entries).optional("class", outline);
}

fs::path manifestFile(const fs::path& folder, Shard shard) {
  return folder / fmt::format("shard-{}-of-{}.json", shard.index, shard.count);
}

std::optional<Shard> shardOfManifest(const fs::path& file) {
  const std::optional<Shard> shard = parseShard(replaced(replaced(file.stem(), "shard-", ""), "-of-", "/"));
  return shard && manifestFile({}, *shard) == file.filename() ? shard : std::nullopt;
}

void writeManifest(const fs::path& file, const Manifest& manifest) {
  writeAtomically(file, report::JsonDocument(report::JsonFields::write(manifest)).finish());
}

Manifest readManifest(const fs::path& file) {
  Manifest manifest;
  const auto read = [&](const report::OrderedJson& json) {
    report::JsonFields::read(json, manifest);
    if (!manifest.shard.isValid()) throw std::invalid_argument("there is no shard " + manifest.shard.text());
    for (const Manifest::Entry& entry : manifest.entries) {
      requireFileName(entry.student);
      requireFileName(entry.problem);
    }
    for (const Student& student : manifest.outline.value_or(ClassOutline()).students)
      requireFileName(student.key);
  };
  report::readJsonDocument(readFile(file, kMaxManifestBytes), file, "a shard", read);
  return manifest;
}

}  // namespace judge::cluster
