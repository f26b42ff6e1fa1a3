#include "authoring/completeness.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"

namespace judge::authoring {
namespace {

void checkLicence(const Yaml& metadata, Findings& findings) {
  const Yaml value = metadata["license"];
  if (!value) return;
  const std::vector<std::string> known{"unknown",  "public domain", "cc0",       "cc by",
                                       "cc by-sa", "educational",   "permission"};
  const std::string licence = lowerAscii(value.text());
  const bool hasOwner =
      metadata["rights_owner"] || metadata["credits"] || metadata["author"] || metadata["source"];
  std::string fault;
  if (std::find(known.begin(), known.end(), licence) == known.end()) {
    fault = fmt::format("the license '{}' is not one of {}", value.text(), joined(known, ", "));
  } else if (licence == "public domain") {
    if (metadata["rights_owner"]) fault = "a problem in the public domain has no rights_owner";
  } else if (licence != "unknown" && !hasOwner) {
    fault = "this license needs a rights_owner";
  }
  if (!fault.empty()) findings.errors.push_back(value.where() + ": " + fault);
}

std::set<std::string> statementLanguages(const package::Problem& problem) {
  std::set<std::string> languages;
  for (const char* folder : {"statement", "problem_statement"}) {
    if (!fs::is_directory(problem.root / folder)) continue;
    for (const fs::path& file : listFolder(problem.root / folder)) {
      const fs::path type = file.extension();
      if (file.stem().stem() != "problem" || (type != ".md" && type != ".tex" && type != ".pdf")) continue;
      languages.insert(file.stem().has_extension() ? file.stem().extension().string().substr(1) : "en");
    }
  }
  return languages;
}

void checkStatements(const package::Problem& problem, Findings& findings) {
  const std::set<std::string> languages = statementLanguages(problem);
  if (languages.empty())
    findings.warnings.emplace_back("there is no statement, such as statement/problem.en.md");
  if (languages.empty() || problem.titles.empty() || problem.format == package::Format::Legacy) return;
  for (const std::string& language : languages) {
    if (problem.titles.contains(language)) continue;
    findings.errors.push_back(fmt::format("problem.yaml has no name for the statement in '{}'", language));
  }
  for (const auto& [language, title] : problem.titles) {
    if (languages.contains(language)) continue;
    findings.errors.push_back(
        fmt::format("problem.yaml has a name in '{}', but no statement is in it", language));
  }
}

}  // namespace

void checkCompleteness(const package::Problem& problem, Findings& findings) {
  if (problem.format == package::Format::Bare) return;
  checkStatements(problem, findings);
  if (!problem.reference) findings.errors.emplace_back("submissions/accepted has no solution");
  if (problem.inputValidators.empty()) {
    findings.warnings.emplace_back("no input was checked, since there is no input validator to run");
  }
  const fs::path file = problem.root / "problem.yaml";
  if (!fs::exists(file)) return;
  const Yaml metadata = Yaml::parse(readFile(file), (problem.origin / "problem.yaml").string());
  checkLicence(metadata, findings);
  if (problem.format == package::Format::Legacy) return;
  for (const char* key : {"name", "uuid"}) {
    if (!metadata[key]) findings.errors.push_back(fmt::format("problem.yaml needs the key '{}'", key));
  }
}

}  // namespace judge::authoring
