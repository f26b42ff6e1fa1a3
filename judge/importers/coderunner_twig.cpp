#include "importers/coderunner_twig.hpp"

#include <algorithm>
#include <cctype>
#include <optional>
#include <utility>

#include "base/error.hpp"

namespace judge::importers::coderunner {
namespace {

constexpr int kDeepestTwig = 40;
constexpr std::int64_t kCostOfValue = 32;
constexpr const char* kTwigSpaces = " \t\n\r\v";

// NOLINTNEXTLINE(bugprone-exception-escape): it takes an empty Json for one that may throw.
struct Value {
  Json data;
  std::optional<std::vector<Replacements>> answer;  ///< If set, it is the answer, changed in these ways.
  bool isDefined = true;
};

[[noreturn]] void unsupported(std::string_view what) {
  throw OperatorError("uses Twig that is not supported: {}", printableLine(shortened(trimmed(what), 60)));
}

void spend(std::int64_t& budget, std::size_t bytes) {
  budget -= static_cast<std::int64_t>(bytes) + kCostOfValue;
  if (budget < 0) throw OperatorError("is too large when it is filled in");
}

/// Pays for a copy.
void spendOn(std::int64_t& budget, const Json& data, int depth = 0) {
  if (depth > kDeepestTwig) throw OperatorError("is nested too deeply");
  spend(budget, data.is_string() ? data.get_ref<const std::string&>().size() : 0);
  if (!data.is_structured()) return;
  for (const auto& [key, member] : data.items()) {
    spend(budget, key.size());
    spendOn(budget, member, depth + 1);
  }
}

void refuseWithheld(const Json& data) {
  if (data.is_binary())
    throw OperatorError("uses {}", std::string(data.get_binary().begin(), data.get_binary().end()));
}

const Json& knownData(const Value& value) {
  if (value.answer) throw OperatorError("looks into the student's answer");
  refuseWithheld(value.data);
  return value.data;
}

/// As PHP prints it.
std::string printed(const Json& data) {
  refuseWithheld(data);
  if (data.is_string()) return data;
  if (data.is_number_float()) return fmt::format("{:.14G}", data.get<double>());
  if (data.is_structured()) unsupported("a list or a map as a text");
  return data.is_null() || data == false ? "" : data == true ? "1" : data.dump();
}

bool isTrue(const Json& data) {
  return data.is_structured() ? !data.empty() : !isOneOf(printed(data), {"", "0"});
}

/// PHP's `==`.
bool areEqual(const Json& left, const Json& right) {
  if (left.is_boolean() || right.is_boolean()) return isTrue(left) == isTrue(right);
  if (left.is_null() || right.is_null()) {
    const Json& other = left.is_null() ? right : left;
    return !isTrue(other) && other != "0";
  }
  const auto number = parseNumber(trimmed(printed(left)));
  return number ? number == parseNumber(trimmed(printed(right))) : printed(left) == printed(right);
}

void refuseWithheldWithin(const Json& data) {
  refuseWithheld(data);
  if (data.is_structured()) std::for_each(data.begin(), data.end(), refuseWithheldWithin);
}

std::vector<Replacements> escapesFor(const std::string& language) {
  if (language == "py" || language == "python") return {{{"\\", "\\\\"}, {"\"", "\\\""}}};
  if (language == "c" || language == "java") {
    return {{{"\\", "\\\\"},
             {"'", "\\'"},
             {"\"", "\\\""},
             {"\n", "\\n"},
             {"\r", "\\r"},
             {"\t", "\\t"},
             {"\f", "\\f"}}};
  }
  if (language == "ml" || language == "matlab")
    return {{{"\\n", "\\\\n"}, {"'", "''"}, {"\n", "\\n"}, {"\r", ""}, {"%", "%%"}}};
  if (language != "html") unsupported("escaping for " + language);
  return {{{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#039;"}}};
}

struct Scope {
  const Json& given;
  std::map<std::string, Value> own;
  std::int64_t& budget;
};

/// Works out an expression as it reads it.
class Expression {
 public:
  Expression(std::string_view text, Scope& scope) : whole_(text), rest_(text), scope_(scope) {
    spend(scope.budget, text.size());
  }

  Value toTheEnd() {
    Value value = choice();
    if (!trimmed(rest_).empty()) unsupported(whole_);
    return value;
  }

  std::string name() {
    rest_ = trimmed(rest_);
    std::string word(rest_.begin(), std::find_if_not(rest_.begin(), rest_.end(), isInName));
    if (word.empty()) unsupported(whole_);
    rest_.remove_prefix(word.size());
    return word;
  }

  bool takes(std::string_view token) {
    rest_ = trimmed(rest_);
    if (!rest_.starts_with(token)) return false;
    if (isInName(token[0]) && rest_.size() > token.size() && isInName(rest_[token.size()])) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void require(std::string_view token) {
    if (!takes(token)) unsupported(whole_);
  }

 private:
  static bool isInName(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

  Value choice() {
    if (++depth_ > kDeepestTwig) throw OperatorError("is nested too deeply");
    Value value = either();
    if (takes("?")) {
      Value first = choice();
      require(":");
      Value second = choice();
      value = isTrue(knownData(value)) ? std::move(first) : std::move(second);
    }
    --depth_;
    return value;
  }

  Value either() {
    Value value = both();
    while (takes("or")) value = {isTrue(knownData(both())) || isTrue(knownData(value))};
    return value;
  }

  Value both() {
    Value value = comparison();
    while (takes("and")) value = {isTrue(knownData(comparison())) && isTrue(knownData(value))};
    return value;
  }

  Value comparison() {
    Value left = joining();
    if (takes("==")) return {areEqual(knownData(left), knownData(joining()))};
    if (takes("!=")) return {!areEqual(knownData(left), knownData(joining()))};
    return left;
  }

  Value joining() {
    Value value = negation();
    while (takes("~")) {
      value = {printed(knownData(value)) + printed(knownData(negation()))};
      spendOn(scope_.budget, value.data);
    }
    return value;
  }

  Value negation() {
    const bool isNegated = takes("not");
    Value value = primary();
    while (takes("|")) value = filtered(std::move(value));
    if (takes("is")) {
      const bool wanted = !takes("not");
      const std::string test = name();
      if (test != "defined" && test != "empty") unsupported(whole_);
      value = {(test == "defined" ? value.isDefined : isEmpty(value)) == wanted};
    }
    return isNegated ? Value{!isTrue(knownData(value))} : value;
  }

  static bool isEmpty(const Value& value) {
    const Json& data = knownData(value);
    return data.is_structured() ? data.empty() : printed(data).empty();
  }

  Json listUpTo(std::string_view end) {
    Json list = Json::array();
    while (!takes(end)) {
      list.push_back(knownData(choice()));
      if (!takes(",") && !trimmed(rest_).starts_with(end)) unsupported(whole_);
    }
    return list;
  }

  Json mapLiteral() {
    Json map = Json::object();
    while (!takes("}")) {
      const std::string key = rest_.starts_with('\'') || rest_.starts_with('"') ? quoted() : name();
      require(":");
      spend(scope_.budget, map.size());
      Json member = knownData(choice());
      map[key] = std::move(member);
      if (!takes(",") && !rest_.starts_with('}')) unsupported(whole_);
    }
    return map;
  }

  std::string quoted() {
    static const std::map<char, char> escapes{{'n', '\n'},  {'t', '\t'},  {'r', '\r'},
                                              {'\\', '\\'}, {'\'', '\''}, {'"', '"'}};
    std::string text;
    for (std::size_t at = 1; at < rest_.size(); ++at) {
      if (rest_[at] == rest_[0]) {
        rest_.remove_prefix(at + 1);
        return text;
      }
      if (rest_[0] == '"' && rest_.substr(at).starts_with("#{")) break;
      const bool isEscape = rest_[at] == '\\';
      if (isEscape && (++at == rest_.size() || !escapes.contains(rest_[at]))) break;
      text += isEscape ? escapes.at(rest_[at]) : rest_[at];
    }
    unsupported(whole_);
  }

  static const Json* memberOf(const Json* data, const std::string& key) {
    if (data == nullptr) return nullptr;
    refuseWithheld(*data);
    if (data->is_object()) return data->contains(key) ? &data->at(key) : nullptr;
    const double index = parseNumber(key).value_or(-1);
    const bool isInside = data->is_array() && index >= 0 && index < static_cast<double>(data->size());
    return isInside ? &data->at(static_cast<std::size_t>(index)) : nullptr;
  }

  /// Follows the `.name` and `[key]` that come next.
  Value within(const Json* data) {
    for (bool isName = takes("."); isName || takes("["); isName = takes(".")) {
      data = memberOf(data, isName ? name() : printed(knownData(choice())));
      if (!isName) require("]");
    }
    if (data == nullptr) return {.isDefined = false};
    spendOn(scope_.budget, *data);
    return {*data};
  }

  Value primary() {
    if (takes("(")) {
      Value value = choice();
      require(")");
      return value;
    }
    if (const bool isList = takes("["); isList || takes("{")) {
      const Json literal = isList ? listUpTo("]") : mapLiteral();
      return within(&literal);
    }
    if (rest_.starts_with('\'') || rest_.starts_with('"')) return {quoted()};
    const std::string word = name();
    if (std::isdigit(static_cast<unsigned char>(word[0])) != 0) {
      const Json number = Json::parse(takes(".") ? word + "." + name() : word, nullptr, false);
      if (!number.is_number()) unsupported(whole_);
      return {number};
    }
    if (isOneOf(lowerAscii(word), {"true", "false"})) return {lowerAscii(word) == "true"};
    if (takes("(")) {
      const Json arguments = listUpTo(")");
      if (word != "attribute" || arguments.size() != 2) unsupported(whole_);
      return within(memberOf(&arguments.front(), printed(arguments[1])));
    }
    return variable(word);
  }

  Value variable(const std::string& word) {
    if (const auto own = scope_.own.find(word); own != scope_.own.end()) {
      for (const Replacements& step : own->second.answer.value_or(std::vector<Replacements>()))
        spendOn(scope_.budget, step);
      return own->second.answer ? own->second : within(&own->second.data);
    }
    if (word == "STUDENT_ANSWER") return {.answer = std::vector<Replacements>()};
    if (word == "ESCAPED_STUDENT_ANSWER") return {.answer = escapesFor("py")};
    if (word == "MATLAB_ESCAPED_STUDENT_ANSWER") return {.answer = escapesFor("matlab")};
    return within(memberOf(&scope_.given, word));
  }

  Value filtered(Value value) {
    const std::string filter = name();
    const Json arguments = takes("(") ? listUpTo(")") : Json::array();
    if (filter == "raw") return value;
    if (filter == "e" || filter == "escape")
      return changed(std::move(value), escapesFor(arguments.empty() ? "html" : printed(arguments[0])));
    if (filter == "replace" && arguments.size() == 1 && arguments[0].is_object()) {
      Replacements step;
      for (const auto& [from, to] : arguments[0].items()) step[from] = printed(to);
      step.erase("");
      return changed(std::move(value), {step});
    }
    if (filter == "default" && arguments.size() == 1) return isEmpty(value) ? Value{arguments[0]} : value;
    const Json& data = knownData(value);
    if (!arguments.empty()) unsupported(whole_);
    if (filter == "trim") return {std::string(trimmed(printed(data)))};
    if (filter == "length" && data.is_structured()) return {data.size()};
    if (filter != "json_encode") unsupported(whole_);
    refuseWithheldWithin(data);
    Value encoded{replaced(data.dump(-1, ' ', true, Json::error_handler_t::replace), "/", "\\/")};
    spendOn(scope_.budget, encoded.data);
    return encoded;
  }

  Value changed(Value value, const std::vector<Replacements>& steps) {
    for (const Replacements& step : steps) {
      if (value.answer) {
        value.answer->push_back(step);
      } else {
        value = {withReplacements(printed(value.data), step)};
      }
    }
    return value;
  }

  std::string withReplacements(std::string_view text, const Replacements& step) {
    for (const auto& [from, to] : step) spend(scope_.budget, text.size() * from.size());
    std::string result;
    while (!text.empty()) {
      // Of two keys that fit, the longer sorts last.
      const auto found = std::find_if(step.rbegin(), step.rend(),
                                      [&](const auto& pair) { return text.starts_with(pair.first); });
      if (found != step.rend()) spend(scope_.budget, found->second.size());
      result += found == step.rend() ? text.substr(0, 1) : found->second;
      text.remove_prefix(found == step.rend() ? 1 : found->first.size());
    }
    return result;
  }

  std::string_view whole_;
  std::string_view rest_;
  Scope& scope_;
  int depth_ = 0;
};

struct Part {
  char kind = 0;  ///< `{` for an expression, `%` for a statement, and 0 for text.
  std::string_view text;
  std::string keyword;
};

/// Where the `}}`, `%}` or `#}` of a tag stands. One in a string or a map does not count.
std::size_t endOfTag(std::string_view source, char kind) {
  int depth = 0;
  char quote = 0;
  for (std::size_t at = 0; at + 1 < source.size(); ++at) {
    const char c = source[at];
    if (quote != 0) {
      if (c == quote) quote = 0;
      if (c == '\\') ++at;
    } else if (depth == 0 && c == (kind == '{' ? '}' : kind) && source[at + 1] == '}') {
      return at;
    } else if (kind != '#') {
      if (c == '\'' || c == '"') quote = c;
      depth += static_cast<int>(c == '{') - static_cast<int>(c == '}');
    }
  }
  throw OperatorError("has a Twig tag that is not closed");
}

std::vector<Part> partsOf(std::string_view source, std::int64_t& budget) {
  std::vector<Part> parts;
  for (std::size_t at = 0; at + 1 < source.size();) {
    const char kind = source[at + 1];
    if (source[at] != '{' || (kind != '{' && kind != '%' && kind != '#')) {
      ++at;
      continue;
    }
    spend(budget, 2 * sizeof(Part));
    std::string_view before = source.substr(0, at);
    source.remove_prefix(std::exchange(at, 0) + 2);
    std::string_view inside = source.substr(0, endOfTag(source, kind));
    source.remove_prefix(inside.size() + 2);
    if (inside.starts_with('-')) {
      inside.remove_prefix(1);
      before = before.substr(0, before.find_last_not_of(kTwigSpaces) + 1);
    }
    if (inside.ends_with('-')) {
      inside.remove_suffix(1);
      source.remove_prefix(std::min(source.size(), source.find_first_not_of(kTwigSpaces)));
    } else if (kind != '{' && source.starts_with('\n')) {
      source.remove_prefix(1);
    }
    parts.push_back({.text = before});
    inside = trimmed(inside);
    if (kind == '#') continue;
    const std::string_view word = inside.substr(0, inside.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
    parts.push_back({kind, inside, std::string(kind == '%' ? word : "")});
  }
  parts.push_back({.text = source});
  return parts;
}

class Rendering {
 public:
  Rendering(const std::string& source, const Json& variables, std::int64_t& budget)
      : parts_(partsOf(source, budget)), scope_{variables, {}, budget} {
    spend(budget, source.size());
    run(0, parts_.size(), 0);
  }

  std::vector<Piece> pieces;

 private:
  void run(std::size_t at, std::size_t end, int depth) {
    if (depth > kDeepestTwig) throw OperatorError("is nested too deeply");
    for (; at < end; ++at) {
      const Part& part = parts_[at];
      if (part.kind == 0) {
        add(part.text);
      } else if (part.kind == '{') {
        const Value value = afterKeyword(at).toTheEnd();
        if (value.answer) pieces.push_back({.isAnswer = true, .replacements = *value.answer});
        if (!value.answer) add(printed(value.data));
      } else if (part.keyword == "if") {
        at = runBranches(at, depth + 1);
      } else if (part.keyword == "for") {
        at = runLoop(at, depth + 1);
      } else if (part.keyword == "set") {
        Expression expression = afterKeyword(at);
        const std::string name = expression.name();
        expression.require("=");
        scope_.own.insert_or_assign(name, expression.toTheEnd());
      } else {
        unsupported(part.text);
      }
    }
  }

  void add(std::string_view text) {
    spend(scope_.budget, text.size());
    if (pieces.empty() || pieces.back().isAnswer) pieces.emplace_back();
    pieces.back().text += text;
  }

  Expression afterKeyword(std::size_t at) {
    return {parts_[at].text.substr(parts_[at].keyword.size()), scope_};
  }

  /// The next statement that continues or ends the block at `at`.
  std::size_t nextInBlock(std::size_t at) {
    for (int depth = 0; ++at < parts_.size();) {
      spend(scope_.budget, 0);
      const std::string& keyword = parts_[at].keyword;
      const bool ends = keyword == "endif" || keyword == "endfor";
      if (depth == 0 && (ends || keyword == "else" || keyword == "elseif")) return at;
      depth += static_cast<int>(keyword == "if" || keyword == "for") - static_cast<int>(ends);
    }
    throw OperatorError("has a Twig 'if' or 'for' that is not ended");
  }

  std::size_t runBranches(std::size_t at, int depth) {
    for (bool isDone = false; parts_[at].keyword != "endif"; at = nextInBlock(at)) {
      if (parts_[at].keyword == "endfor") unsupported(parts_[at].text);
      if (isDone) continue;
      isDone = parts_[at].text == "else" || isTrue(knownData(afterKeyword(at).toTheEnd()));
      if (isDone) run(at + 1, nextInBlock(at), depth);
    }
    return at;
  }

  std::size_t runLoop(std::size_t at, int depth) {
    const std::size_t end = nextInBlock(at);
    if (parts_[end].keyword != "endfor") unsupported(parts_[end].text);
    Expression expression = afterKeyword(at);
    const std::string name = expression.name();
    expression.require("in");
    const Json list = knownData(expression.toTheEnd());
    // PHP holds a parameter's map as an object, and Twig passes over what it cannot count.
    if (list.is_object()) unsupported(parts_[at].text);
    for (const auto& [key, value] : scope_.own) spendOn(scope_.budget, value.data);
    std::map<std::string, Value> outer = scope_.own;
    for (std::size_t index = 0; list.is_array() && index < list.size(); ++index) {
      const std::size_t left = list.size() - index;
      scope_.own[name] = {list[index]};
      scope_.own["loop"] = {{{"index", index + 1},
                             {"index0", index},
                             {"revindex", left},
                             {"revindex0", left - 1},
                             {"first", index == 0},
                             {"last", left == 1},
                             {"length", list.size()},
                             {"parent", withheld("loop.parent")}}};
      spendOn(scope_.budget, scope_.own["loop"].data);
      run(at + 1, end, depth);
    }
    // Only what was there before the loop keeps its new value.
    for (auto& [key, value] : scope_.own) {
      if (key != name && key != "loop" && (outer.contains(key) || scope_.given.contains(key)))
        outer[key] = std::move(value);
    }
    scope_.own = std::move(outer);
    return end;
  }

  std::vector<Part> parts_;
  Scope scope_;
};

}  // namespace

Json withheld(const std::string& why) {
  return Json::binary({why.begin(), why.end()});
}

std::vector<Piece> Twig::render(const std::string& source, const Json& variables) {
  return Rendering(source, variables, budget_).pieces;
}

std::string Twig::renderText(const std::string& source, const Json& variables) {
  const std::vector<Piece> pieces = render(source, variables);
  if (pieces.size() > 1) throw OperatorError("uses the student's answer");
  return pieces[0].text;
}

}  // namespace judge::importers::coderunner
