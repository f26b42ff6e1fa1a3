#include "grading/grader_results.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "package/xml.hpp"

namespace judge::grading {
namespace {

using Json = nlohmann::json;

constexpr double kLargestScore = 1e9;
constexpr std::size_t kLongestReportedMessage = 8 * kKiB;

ReportedTest& addTest(GraderResults& results) {
  if (results.tests.size() == kMostReportedTests)
    throw JudgeError("are over the limit of {} tests", kMostReportedTests);
  return results.tests.emplace_back();
}

/// JUnit and TAP have no weights.
void setOutcome(ReportedTest& test, bool passed, bool isSkipped) {
  test.passed = passed && !isSkipped;
  test.isSkipped = isSkipped;
  test.score = test.passed ? 1 : 0;
  test.maxScore = 1;
}

const Json& fieldOf(const Json& object, const char* key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

std::string textIn(const Json& object, const char* key, const std::string& ifAbsent = "") {
  const Json& value = fieldOf(object, key);
  if (value.is_structured()) throw JudgeError("have a list or an object as '{}'", key);
  return value.is_null() ? ifAbsent : value.is_string() ? value.get<std::string>() : value.dump();
}

/// A shell script may well put a number in quotes.
std::optional<double> scoreIn(const Json& object, const char* key) {
  if (fieldOf(object, key).is_null()) return std::nullopt;
  const std::string text = textIn(object, key);
  const std::optional<double> score = parseNumber(trimmed(text));
  if (!score || std::abs(*score) > kLargestScore)
    throw JudgeError("have a '{}' that is no number\n{}", key, printableLine(shortened(text, 40)));
  return score;
}

/// Empty for "visible".
std::string visibilityIn(const Json& object, const char* key, const std::string& inherited) {
  const std::string word = textIn(object, key, inherited);
  if (isOneOf(word, {"", "visible"})) return "";
  return isOneOf(word, {"after_due_date", "after_published"}) ? word : "hidden";
}

/// Python writes a byte that is not UTF-8 as half a pair, which is no character.
std::string withoutLoneSurrogates(std::string json) {
  const auto isHalf = [&](std::size_t at, std::string_view digits) {
    return at + 6 <= json.size() && lowerAscii(json.substr(at, 3)) == "\\ud" &&
           contains(digits, lowerAscii(json.substr(at + 3, 1)));
  };
  for (std::size_t at = 0; (at = json.find('\\', at)) != std::string::npos; at += 2) {
    if (isHalf(at, "89ab") && isHalf(at + 6, "cdef")) {
      at += 6;
    } else if (isHalf(at, "89abcdef")) {
      json.replace(at + 2, 4, "fffd");
    }
  }
  return json;
}

void readGradescopeTest(const Json& given, const std::string& visibility, ReportedTest& test) {
  if (!given.is_object()) throw JudgeError("have a test that is no object");
  test = {.name = textIn(given, "name", textIn(given, "number")),
          .message = shortened(textIn(given, "output"), kLongestReportedMessage),
          .score = scoreIn(given, "score"),
          .maxScore = scoreIn(given, "max_score"),
          .visibility = visibilityIn(given, "visibility", visibility)};
  const std::string status = textIn(given, "status");
  test.passed = isOneOf(status, {"passed", "failed"}) ? status == "passed"
                                                      : test.score.value_or(0) >= test.maxScore.value_or(0);
}

void readTestCase(pugi::xml_node given, ReportedTest& test) {
  const std::string suite = given.attribute("classname").value();
  test.name = given.attribute("name").value();
  if (!suite.empty() && suite != test.name) test.name.insert(0, suite + ".");
  bool hasFailed = false;
  // GoogleTest says it in attributes.
  bool isSkipped = isOneOf(given.attribute("status").value(), {"notrun", "disabled"});
  for (const pugi::xml_node part : given.children()) {
    if (!isOneOf(part.name(), {"failure", "error", "skipped"})) continue;
    (part.name() == std::string("skipped") ? isSkipped : hasFailed) = true;
    const std::string headline = part.attribute("message").value();
    const std::string body(trimmed(part.text().get()));
    if (test.message.empty())
      test.message =
          shortened(trimmed(body.starts_with(headline) ? body : fmt::format("{}\n{}", headline, body)),
                    kLongestReportedMessage);
  }
  setOutcome(test, !hasFailed, isSkipped && !hasFailed);
}

class TapReader {
 public:
  void read(const std::string& line) {
    static const Pattern plan(R"(\A1\.\.(\d{1,9})\h*+(?:#|\z))");
    static const Pattern point(R"(\A(not )?ok(?:\h++(\d{1,9}))?(?:\h++(?:-\h*+)?(.*+))?\z)");
    if (lowerAscii(line.substr(0, 9)) == "bail out!")
      throw JudgeError("bail out\n{}", printableLine(shortened(line, 200)));
    if (const auto found = line.starts_with("1..") ? plan.find(line) : std::nullopt) {
      if (planned_) throw JudgeError("have two plans");
      planned_ = std::stoul(found->groups[1]);
    } else if (const auto test =
                   line.starts_with("ok") || line.starts_with("not ok") ? point.find(line) : std::nullopt) {
      readPoint(test->groups);
    } else {
      readRemark(line);
    }
  }

  GraderResults finish() && {
    if (planned_ && *planned_ != results_.tests.size())
      throw JudgeError("plan {} but report {}", counted(*planned_, "test"), results_.tests.size());
    results_.hasEnd = planned_.has_value();
    return std::move(results_);
  }

 private:
  void readPoint(const Pattern::Groups& groups) {
    static const Pattern directive(R"((?i)(?:\A|\h)#\h*+(skip|todo)\S*+\h*+(.*+))");
    // Among numbered tests, a bare "ok" is a harness's summary or a program's chatter.
    if (hasNumbers_ && groups[0] == "ok") return;
    hasNumbers_ = !groups[2].empty();
    ReportedTest& test = addTest(results_);
    if (!groups[2].empty() && std::stoul(groups[2]) != results_.tests.size())
      throw JudgeError("have test {} in the place of test {}", groups[2], results_.tests.size());
    const auto found = directive.find(groups[3]);
    test.name = replaced(groups[3].substr(0, found ? found->begin : std::string::npos), "\\#", "#");
    const bool isOk = groups[1].empty();
    setOutcome(test, isOk, found && (!isOk || lowerAscii(found->groups[1]) == "skip"));
    if (test.isSkipped && found) test.message = found->groups[2];
    if (!isOk) test.message += subtests_;
    subtests_.clear();
    isInYaml_ = false;
  }

  /// Comments and a block of YAML follow their test, but subtests come before theirs.
  void readRemark(const std::string& line) {
    const bool isComment = line.starts_with('#') && !line.starts_with("# Subtest");
    if (line == "  ---" || line == "  ...") {
      isInYaml_ = line == "  ---";
    } else if (!isInYaml_ && line.starts_with("    ")) {
      if (subtests_.size() < kLongestReportedMessage) subtests_ += line.substr(4) + "\n";
    } else if ((isInYaml_ || isComment) && !results_.tests.empty() && !results_.tests.back().passed) {
      std::string& message = results_.tests.back().message;
      if (message.size() < kLongestReportedMessage)
        message += std::string(trimmed(line.substr(isComment ? 1 : 0))) + "\n";
    }
  }

  GraderResults results_;
  std::optional<std::size_t> planned_;
  std::string subtests_;
  bool isInYaml_ = false;
  bool hasNumbers_ = false;
};

}  // namespace

double GraderResults::earned() const {
  double sum = 0;
  for (const ReportedTest& test : tests) sum += test.score.value_or(0);
  return score.value_or(sum);
}

double GraderResults::possible() const {
  double sum = 0;
  for (const ReportedTest& test : tests) sum += test.maxScore.value_or(0);
  return maxScore.value_or(sum);
}

GraderResults readGradescopeResults(const std::string& json) try {
  static constexpr int kDeepest = 64;
  static constexpr int kMostValues = 500'000;
  const auto bounded = [values = 0](int depth, Json::parse_event_t, Json&) mutable {
    if (depth > kDeepest || ++values > kMostValues)
      throw JudgeError("are over the limit of {} levels or {} values", kDeepest, kMostValues);
    return true;
  };
  // A script may have pasted in whatever bytes a student's program printed.
  const Json given = Json::parse(withoutLoneSurrogates(lossyText(json, "UTF-8")), bounded);
  if (!given.is_object()) throw JudgeError("are no JSON object");
  const std::string visibility = visibilityIn(given, "visibility", "");
  GraderResults results{.score = scoreIn(given, "score"),
                        .maxScore = scoreIn(given, "max_score"),
                        .output = textIn(given, "output"),
                        .showsOutput = visibility.empty(),
                        .showsLog = visibilityIn(given, "stdout_visibility", "hidden").empty()};
  const Json& tests = fieldOf(given, "tests");
  if (!tests.is_null() && !tests.is_array()) throw JudgeError("have 'tests' that are no list");
  for (const Json& test : tests) readGradescopeTest(test, visibility, addTest(results));
  return results;
} catch (const Json::exception& error) {
  throw JudgeError("are not JSON\n{}", printableLine(shortened(error.what(), 300)));
}

GraderResults readJUnitResults(const std::string& xml) try {
  const package::XmlFile file("XML", lossyText(xml, "UTF-8"));
  GraderResults results;
  std::vector<pugi::xml_node> waiting{file.root()};
  while (!waiting.empty()) {
    const pugi::xml_node node = waiting.back();
    waiting.pop_back();
    if (node.name() == std::string("testcase")) readTestCase(node, addTest(results));
    if (!isOneOf(node.name(), {"testsuites", "testsuite"})) continue;
    for (pugi::xml_node child = node.last_child(); !child.empty(); child = child.previous_sibling())
      waiting.push_back(child);
  }
  return results;
} catch (const OperatorError& error) {
  throw JudgeError("cannot be read: {}", error.what());
}

GraderResults readTapResults(const std::string& text) {
  TapReader reader;
  const std::string lines = printable(text);
  for (std::size_t at = 0, end = 0; at < lines.size(); at = end + 1) {
    end = std::min(lines.find('\n', at), lines.size());
    reader.read(shortened(std::string_view(lines).substr(at, end - at), kLongestReportedMessage));
  }
  return std::move(reader).finish();
}

}  // namespace judge::grading
