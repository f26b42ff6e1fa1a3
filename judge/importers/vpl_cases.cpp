#include "importers/vpl_cases.hpp"

#include <regex.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "base/error.hpp"
#include "base/pattern.hpp"

namespace judge::importers::vpl {
namespace {

constexpr std::size_t kMostCases = 1000;
constexpr std::size_t kLongestExpression = 10000;

/// Only the letters before the first `=` count. Absent if the line has no `=`.
std::optional<std::string> keyOf(const std::string& line) {
  if (!contains(line, "=")) return std::nullopt;
  std::string key = lowerAscii(line.substr(0, line.find('=')));
  std::erase_if(key, [](char c) { return c < 'a' || c > 'z'; });
  return key;
}

/// A quote counts only at the start of an argument, and nothing is escaped.
std::vector<std::string> argumentsIn(std::string_view text) {
  std::vector<std::string> arguments;
  for (std::size_t at = 0; (at = text.find_first_not_of(' ', at)) != std::string_view::npos; ++at) {
    const char end = text[at] == '"' || text[at] == '\'' ? text[at++] : ' ';
    arguments.emplace_back(text.substr(at, text.find(end, at) - at));
    at += arguments.back().size();
  }
  return arguments;
}

class CaseReader {
 public:
  CaseReader(const std::string& text, std::string file)
      : lines_(splitLines(replaced(text, "\r", ""))), file_(std::move(file)) {
    for (; at_ < lines_.size(); ++at_) {
      if (const auto key = keyOf(lines_[at_])) take(*key, lines_[at_].substr(lines_[at_].find('=') + 1));
    }
    if (isInCase_) endCase();
    if (result.cases.empty()) throw OperatorError("{}: has no case", file_);
  }

  CaseFile result;

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw OperatorError("{}:{}: {}", file_, at_ + 1, cause);
  }

  void warn(const std::string& what) {
    constexpr std::size_t kMostWarnings = 20;
    if (result.warnings.size() < kMostWarnings)
      result.warnings.push_back(fmt::format("{}:{}: {}", file_, at_ + 1, what));
  }

  void refuseOtherEvaluator(const std::string& key) const {
    if (isOneOf(key, {"multilineend", "timelimit", "passmessage", "failoutputmessage", "timeoutmessage",
                      "failexitcodemessage", "finalreportmessage", "casetitleformat", "failmark", "passmark",
                      "errormark", "timeoutmark"}))
      fail("this key belongs to the evaluator GIOTES, whose rules are not supported");
  }

  void endCase() {
    if (result.cases.size() == kMostCases) fail(fmt::format("is over the limit of {} cases", kMostCases));
    result.cases.push_back(std::move(case_));
    case_ = {};
  }

  void take(const std::string& key, const std::string& rest) {
    const std::string value(trimmed(rest));
    if (key == "case" && isInCase_) endCase();
    if (case_.line == 0) case_.line = at_ + 1;
    isInCase_ = isInCase_ || isOneOf(key, {"case", "input", "output", "gradereduction"});
    if (key == "case") {
      case_.title = value;
    } else if (key == "input") {
      case_.input += block(rest, inputEnd_, false);
    } else if (key == "output") {
      addOutput(rest);
    } else if (key == "gradereduction") {
      case_.reduction = {std::strtod(value.c_str(), nullptr), value.ends_with('%')};
      if (!std::isfinite(case_.reduction->amount) || case_.reduction->amount < 0)
        fail("a grade reduction must be 0 or more");
    } else if (key == "expectedexitcode") {
      case_.exitCode = static_cast<int>(std::clamp(std::strtol(value.c_str(), nullptr, 10), -1L, 256L));
    } else if (key == "programtorun") {
      case_.program = value;
    } else if (key == "programarguments") {
      case_.arguments = argumentsIn(value);
    } else if (key == "failmessage") {
      case_.hasFailMessage = !value.empty();
    } else if (key == "variation") {
      case_.variation = lowerAscii(value);
    } else if (key == "inputend" || key == "outputend") {
      (key == "inputend" ? inputEnd_ : outputEnd_) = value;
    } else {
      refuseOtherEvaluator(key);
      warn("this is no key of VPL's, and is passed over");
    }
  }

  /// A text that starts on this line, and goes on up to `end` or else to one of a few keys.
  std::string block(std::string line, const std::string& end, bool isOutput) {
    std::string text;
    for (; end.empty() || !contains(line, end); line = lines_[at_]) {
      text += line + "\n";
      if (at_ + 1 == lines_.size()) return text;
      const std::string key = end.empty() ? keyOf(lines_[at_ + 1]).value_or("") : "";
      if (isOneOf(key, {"case", "output", "gradereduction"}) || (isOutput && key == "input")) return text;
      ++at_;
      refuseOtherEvaluator(key);
      if (isOneOf(key, {"input", "expectedexitcode", "programtorun", "programarguments", "failmessage",
                        "variation"}))
        warn(fmt::format("as in VPL, this line is part of the {} above it", isOutput ? "output" : "input"));
    }
    return text + line.substr(0, line.find(end));
  }

  void addOutput(const std::string& rest) {
    const std::size_t first = at_;
    case_.outputs.emplace_back(trimmed(block(rest, outputEnd_, true)));
    const std::size_t last = std::exchange(at_, first);
    checkExpression(case_.outputs.back());
    at_ = last;
  }

  void checkExpression(const std::string& output) const {
    const std::size_t end = output.rfind('/');
    if (!output.starts_with('/') || output.size() < 3 || end == 0) return;
    if (output.find_first_not_of("im ", end + 1) != std::string::npos)
      fail("a regular expression takes only the flags i and m");
    if (end > kLongestExpression) fail("the regular expression is over the limit of 10,000 characters");
    // The C library would unroll each repetition and follow each anchor, at any cost. The syntax is the same
    // without.
    static const Pattern costly(
        R"((?s)\[\^?+\]?+(?:\[:\w+:\]|[^\]])*+\]|(\\[bB<>`'1-9]|[$^])|\\.|((?:[*+?]|\{\d*,?\d*\})++))");
    const std::string cheap = costly.replaceAll(output.substr(1, end - 1), [](const Pattern::Groups& found) {
      return !found[1].empty() ? "a" : !found[2].empty() ? "{1}" : found[0];
    });
    regex_t compiled;
    if (regcomp(&compiled, cheap.c_str(), REG_EXTENDED | REG_NOSUB) != 0)
      fail("this is not a POSIX regular expression");
    regfree(&compiled);
  }

  std::vector<std::string> lines_;
  std::string file_;
  std::size_t at_ = 0;
  Case case_;
  bool isInCase_ = false;
  std::string inputEnd_;
  std::string outputEnd_;
};

}  // namespace

CaseFile readCases(const std::string& text, const std::string& file) {
  return CaseReader(text, file).result;
}

}  // namespace judge::importers::vpl
