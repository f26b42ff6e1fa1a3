#include "base/text.hpp"
#include "package/load.hpp"
#include "package/reading.hpp"

namespace judge::package {
namespace {

std::vector<std::string> withTestKeys(std::vector<std::string> keys) {
  keys.insert(keys.end(), {"args", "input_validator_args", "input_validator_flags", "output_validator_args",
                           "output_validator_flags", "input_visualizer_args", "output_visualizer_args",
                           "full_feedback", "hint", "description"});
  return keys;
}

std::vector<std::string> readArgs(const Yaml& value) {
  return value.isScalar() ? splitWords(value.text()) : value.texts();
}

ArgsByProgram readArgsByProgram(const Yaml& value) {
  if (!value.isMap()) return {{"", readArgs(value)}};
  if (value["name"].isScalar()) return {{value["name"].text(), readArgs(value["flags"])}};
  ArgsByProgram args;
  for (const auto& [name, given] : value.entries()) args[name] = readArgs(given);
  return args;
}

std::vector<std::string> readCheckerArgs(const Reading& reading, const Yaml& value) {
  if (value.isMap() && reading.problem.checkers.size() > 1) {
    value.fail("choosing one of several output validators is not supported");
  }
  std::vector<std::string> args = reading.checkerArgs;
  for (std::string& arg : readArgs(value.isMap() ? value["flags"] : value)) args.push_back(std::move(arg));
  return args;
}

Yaml loadWithConstants(const Problem& problem, const fs::path& file) {
  return Yaml::parse(withConstants(problem, readFile(file, 4 * kMiB)), file.string());
}

}  // namespace

std::optional<Yaml> loadGroupSettings(Reading& reading, const fs::path& folder) {
  const fs::path current = folder / "test_group.yaml";
  const fs::path older = folder / "testdata.yaml";
  const bool hasCurrent = fs::exists(fs::symlink_status(current));
  const bool hasOlder = fs::exists(fs::symlink_status(older));
  if (!hasCurrent && !hasOlder) return std::nullopt;
  if (hasCurrent && hasOlder) {
    throw OperatorError("{}: has both test_group.yaml and testdata.yaml; keep one", folder.string());
  }
  const Yaml settings = loadWithConstants(reading.problem, hasCurrent ? current : older);
  settings.requireKnownKeys(
      withTestKeys({"max_score", "score_aggregation", "require_pass", "scoring", "static_validation_score",
                    "static_validator_args", "on_reject", "grading", "grader_flags", "accept_score",
                    "reject_score", "range"}));
  if (const Yaml score = settings["static_validation_score"])
    score.fail("static validators are not supported");
  if (hasOlder && settings && reading.problem.format == Format::Version2025) {
    reading.warn("{}: read as test_group.yaml, which is its name in version 2025-09", older.string());
  }
  return settings;
}

void applyTestSettings(Reading& reading, const Yaml& settings, TestCase& test) {
  for (const auto& [key, value] : settings.entries()) {
    if (key == "args") {
      test.args = readArgs(value);
    } else if (key == "input_validator_args" || key == "input_validator_flags") {
      test.validatorArgs = readArgsByProgram(value);
    } else if (key == "output_validator_args" || key == "output_validator_flags") {
      test.checkerArgs = readCheckerArgs(reading, value);
    } else if (key == "output_visualizer_args") {
      test.visualizerArgs = readArgs(value);
    } else if (key == "full_feedback") {
      test.secret = !value.flag();
    }
  }
}

void readTestSettings(Reading& reading, const fs::path& file, TestCase& test) {
  const Yaml settings = loadWithConstants(reading.problem, file);
  settings.requireKnownKeys(withTestKeys({}));
  applyTestSettings(reading, settings, test);
}

}  // namespace judge::package
