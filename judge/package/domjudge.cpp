#include "base/encoding.hpp"
#include "base/text.hpp"
#include "package/reading.hpp"

namespace judge::package {
namespace {

std::string readSmallText(const fs::path& file) {
  return withLineFeeds(decodeText(readFile(file, 64 * kKiB)));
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

void readDomjudgeFiles(Reading& reading) {
  const fs::path timeLimit = reading.problem.root / ".timelimit";
  if (fs::exists(timeLimit)) offerTimeLimit(reading, timeLimit.string(), trimmed(readSmallText(timeLimit)));

  const fs::path ini = reading.problem.root / "domjudge-problem.ini";
  if (!fs::exists(ini)) return;
  int number = 0;
  for (const std::string& fullLine : splitLines(readSmallText(ini))) {
    const std::string where = fmt::format("{}:{}", ini.string(), ++number);
    const std::string_view line = trimmed(fullLine);
    if (line.empty() || line[0] == ';' || line[0] == '#' || line[0] == '[') continue;
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos) throw OperatorError("{}: expected 'key = value'", where);
    applyIniSetting(reading, where, lowerAscii(trimmed(line.substr(0, equals))),
                    iniValue(line.substr(equals + 1)));
  }
}

}  // namespace judge::package
