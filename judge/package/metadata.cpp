#include <cmath>

#include "base/text.hpp"
#include "package/reading.hpp"

namespace judge::package {
namespace {

Format readFormat(const Yaml& version) {
  if (!version) return Format::Legacy;
  const std::string name = version.choice(
      {"legacy", "legacy-icpc", "2023-07-draft", "2023-07", "draft", "2025-09-draft", "2025-09"});
  if (name.starts_with("legacy")) return Format::Legacy;
  return name == "2025-09" ? Format::Version2025 : Format::Draft2023;
}

/// The words of a list, or of one string as the legacy format has it.
std::vector<std::string> readWords(const Yaml& value, const std::vector<std::string>& choices) {
  std::vector<std::string> words = splitWords(lowerAscii(joined(value.texts(), " ")));
  for (const std::string& word : words) {
    if (!isOneOf(word, choices)) value.fail("unknown value '{}'{}", word, didYouMean(word, choices));
  }
  return words;
}

void readType(Reading& reading, const Yaml& metadata) {
  Problem& problem = reading.problem;
  const Yaml typeValue = metadata["type"];
  const auto type =
      readWords(typeValue, {"pass-fail", "scoring", "interactive", "multi-pass", "submit-answer"});
  const auto validation =
      readWords(metadata["validation"], {"default", "custom", "interactive", "multi-pass", "score"});
  const auto either = [&](const char* word) { return isOneOf(word, type) || isOneOf(word, validation); };

  problem.takesAnswers = either("submit-answer");
  if (problem.takesAnswers && (either("interactive") || either("multi-pass")))
    typeValue.fail("a submit-answer problem cannot be interactive or multi-pass");
  if (either("scoring") && either("pass-fail")) typeValue.fail("cannot be both pass-fail and scoring");
  if (either("score") && !either("scoring")) metadata["validation"].fail("'score' needs 'type: scoring'");
  if (either("scoring")) {
    problem.scoring = problem.format == Format::Legacy ? Scoring::LegacyGrader : Scoring::Groups;
  }
  problem.checkerScores = either("score");
  problem.interactive = either("interactive");
  if (either("multi-pass")) problem.limits.passes = 2;
  reading.wantsChecker = either("custom") || either("interactive") || either("multi-pass");
}

double readLimit(const Yaml& value, double most, const char* unit) {
  if (value.positiveNumber() > most) value.fail("expected at most {} {}", most, unit);
  return value.number();
}

void readLimits(Problem& problem, const Yaml& given) {
  given.requireKnownKeys({"time_limit", "time_multipliers", "time_resolution", "time_multiplier",
                          "time_safety_margin", "memory", "output", "code", "compilation_time",
                          "compilation_memory", "validation_time", "validation_memory", "validation_output",
                          "validation_passes"});
  const Yaml multipliers = given["time_multipliers"];
  multipliers.requireKnownKeys({"ac_to_time_limit", "time_limit_to_tle"});
  const auto seconds = [](const Yaml& value, auto& limit) {
    if (value) limit = readLimit(value, 3600, "seconds");
  };
  const auto factor = [](const Yaml& value, double& limit) {
    if (value) limit = readLimit(value, 1000, "times");
  };
  const auto mebibytes = [](const Yaml& value, std::int64_t& limit) {
    if (value) limit = std::llround(readLimit(value, 1 << 20, "MiB") * kMiB);
  };

  ProblemLimits& limits = problem.limits;
  if (problem.format == Format::Legacy) {
    limits.acceptedToLimit = 5;
    limits.limitToTimeout = 2;
  }
  seconds(given["time_limit"], limits.timeSeconds);
  seconds(given["time_resolution"], limits.timeResolution);
  seconds(given["compilation_time"], limits.compileSeconds);
  seconds(given["validation_time"], limits.checkerSeconds);
  factor(given["time_multiplier"], limits.acceptedToLimit);
  factor(given["time_safety_margin"], limits.limitToTimeout);
  factor(multipliers["ac_to_time_limit"], limits.acceptedToLimit);
  factor(multipliers["time_limit_to_tle"], limits.limitToTimeout);
  mebibytes(given["memory"], limits.memoryBytes);
  mebibytes(given["output"], limits.outputBytes);
  mebibytes(given["compilation_memory"], limits.compileMemoryBytes);
  mebibytes(given["validation_memory"], limits.checkerMemoryBytes);
  mebibytes(given["validation_output"], limits.checkerOutputBytes);
  if (const Yaml code = given["code"])
    limits.codeBytes = std::llround(readLimit(code, 1 << 20, "KiB") * kKiB);
  if (const Yaml passes = given["validation_passes"]) {
    if (limits.passes == 1) passes.fail("only a multi-pass problem has passes");
    limits.passes = static_cast<int>(readLimit(passes, 1000, "passes"));
    if (limits.passes < 2 || limits.passes != passes.number()) passes.fail("expected a whole number from 2");
  }
}

void readConstants(Problem& problem, const Yaml& constants) {
  for (const auto& [name, constant] : constants.entries()) {
    const std::string value = (constant.isMap() ? constant["value"] : constant).text();
    problem.constants[name] = problem.constants[name + ".value"] = value;
    if (!constant.isMap()) continue;
    for (const auto& [variant, text] : constant.entries()) {
      problem.constants[fmt::format("{}.{}", name, variant)] = text.text();
    }
  }
}

void readTitles(Problem& problem, const Yaml& name) {
  if (name.isScalar()) {
    problem.titles["en"] = name.text();
    return;
  }
  for (const auto& [language, title] : name.entries()) problem.titles[language] = title.text();
}

void readObjective(Problem& problem, const Yaml& grading) {
  grading.requireKnownKeys({"objective", "show_test_data_groups"});
  const Yaml objective = grading["objective"];
  if (objective)
    problem.lowestWins = objective.choice({"min", "max"}) == "min" && problem.scoring != Scoring::PassFail;
}

/// The first file to state a time limit sets it.
void offerTimeLimit(Reading& reading, const std::string& where, std::string_view text) {
  const auto seconds = parseNumber(text);
  std::optional<double>& limit = reading.problem.limits.timeSeconds;
  if (!seconds || *seconds <= 0 || *seconds > 3600) {
    reading.faults.add("{}: expected a time limit in seconds, such as 2 or 1.5, got '{}'", where, text);
  } else if (!limit) {
    limit = seconds;
  } else if (*limit != *seconds) {
    reading.warn("{}: the time limit of {} s is not used, since another file sets {} s", where, *seconds,
                 *limit);
  }
}

std::string_view iniValue(std::string_view text) {
  text = trimmed(text);
  if (!text.starts_with('"') && !text.starts_with('\'')) return trimmed(text.substr(0, text.find(';')));
  return text.substr(1, text.find(text[0], 1) - 1);
}

void applyIniSetting(Reading& reading, const std::string& where, const std::string& key,
                     std::string_view value) {
  if (key == "timelimit") {
    offerTimeLimit(reading, where, value);
  } else if (key == "name") {
    reading.problem.titles.emplace("en", value);
  } else if (key == "special_compare_args") {
    if (reading.checkerArgs.empty()) reading.checkerArgs = splitWords(value);
  } else if (key == "special_compare" || key == "special_run") {
    if (value.empty() || reading.wantsChecker) return;
    reading.faults.add(
        "{}: {} names '{}', a program on a DOMjudge server; put it in output_validators/ and set "
        "'validation: custom' in problem.yaml",
        where, key, value);
  } else if (!isOneOf(key, {"allow_submit", "allow_judge", "color", "externalid", "points", "probid",
                            "short-name", "shortname"})) {
    reading.warn("{}: the key '{}' is not supported{}", where, key, didYouMean(key, {"timelimit", "name"}));
  }
}

}  // namespace

void readMetadata(Reading& reading) {
  Problem& problem = reading.problem;
  const fs::path file = problem.root / "problem.yaml";
  const bool present = entryExists(file);
  if (!present) reading.warn("{}: missing, so this is read as a legacy pass-fail package", file);
  const Yaml metadata = present ? Yaml::load(file, problem.encoding) : Yaml::parse("", file.string());
  problem.format = readFormat(metadata["problem_format_version"]);

  // Packages mix the keys of different versions. Each key means one thing only, so all are read.
  Faults& faults = reading.faults;
  faults.attempt([&] {
    metadata.requireKnownKeys(
        splitWords("problem_format_version type name uuid version credits author source source_url license "
                   "rights_owner embargo_until limits keywords languages allow_file_writing constants "
                   "validation validator_flags grading scoring"));
  });
  readType(reading, metadata);
  faults.attempt([&] { readLimits(problem, metadata["limits"]); });
  faults.attempt([&] { readConstants(problem, metadata["constants"]); });
  faults.attempt([&] { readTitles(problem, metadata["name"]); });
  for (const char* key : {"grading", "scoring"})
    faults.attempt([&] { readObjective(problem, metadata[key]); });

  reading.checkerArgs = metadata["validator_flags"].words();
  problem.languages = splitWords(lowerAscii(joined(metadata["languages"].texts(), " ")));
  if (isOneOf("all", problem.languages)) problem.languages.clear();
  if (isOneOf("python3numpy", problem.languages)) problem.languages.emplace_back("python3");
  if (const Yaml writing = metadata["allow_file_writing"]; !writing.flagOr(true)) {
    reading.warn("{}: not enforced: every program may write in its own scratch folder", writing.where());
  }
}

void readDomjudgeFiles(Reading& reading) {
  const fs::path timeLimit = reading.problem.root / ".timelimit";
  if (fs::exists(timeLimit))
    offerTimeLimit(reading, timeLimit.string(), trimmed(readSavedText(reading.problem, timeLimit)));

  const fs::path ini = reading.problem.root / "domjudge-problem.ini";
  if (!fs::exists(ini)) return;
  int number = 0;
  for (const std::string& fullLine : splitLines(readSavedText(reading.problem, ini))) {
    const std::string where = fmt::format("{}:{}", ini, ++number);
    const std::string_view line = trimmed(fullLine);
    if (line.empty() || line[0] == ';' || line[0] == '#' || line[0] == '[') continue;
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos) throw OperatorError("{}: expected 'key = value'", where);
    applyIniSetting(reading, where, lowerAscii(trimmed(line.substr(0, equals))),
                    iniValue(line.substr(equals + 1)));
  }
}

}  // namespace judge::package
