#include "explain/edits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace judge::explain {
namespace {

using source::Syntax;
using source::Token;
using source::TokenKind;

bool isAmong(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool isTypeWord(std::string_view word) {
  return isAmong(word, {"int", "long", "short", "char", "float", "double", "unsigned", "bool"});
}

std::string asLiteral(std::string text, bool isFormat) {
  for (const auto& [from, to] : {std::pair("\\", R"(\\)"), {"\"", R"(\")"}, {"\t", R"(\t)"}, {"\n", R"(\n)"}})
    text = replaced(std::move(text), from, to);
  return isFormat ? replaced(text, "%", "%%") : text;
}

/// A format that prints `wanted` with the conversions of `format` in the places of its numbers.
std::optional<std::string> formatFor(const std::string& wanted, const std::string& format, bool isFormat) {
  static const Pattern conversion(R"(%[-+ 0-9.]*(l*[diufg]))");
  static const Pattern number(R"(-?(\d+)(?:\.(\d+))?)");
  const std::vector<Pattern::Match> conversions = conversion.findAll(format);
  const std::vector<Pattern::Match> numbers = number.findAll(wanted);
  if (wanted.empty() || wanted.size() > 200 || conversions.size() != numbers.size()) return std::nullopt;
  std::size_t width = 0;
  for (const Pattern::Match& one : numbers) {
    if (one.groups[1].size() > 1 && one.groups[1].starts_with('0')) width = one.groups[1].size();
  }
  std::string made;
  for (std::size_t at = 0, from = 0; at < numbers.size(); from = numbers[at++].end) {
    const std::string& letters = conversions[at].groups[1];
    const std::size_t decimals = numbers[at].groups[2].size();
    made += asLiteral(wanted.substr(from, numbers[at].begin - from), isFormat);
    if (letters.ends_with('f') || letters.ends_with('g')) {
      made += decimals == 6 ? "%f" : fmt::format("%.{}f", decimals);
    } else {
      made += width == 0 ? "%" + letters : fmt::format("%0{}{}", width, letters);
    }
  }
  return made + asLiteral(wanted.substr(numbers.empty() ? 0 : numbers.back().end), isFormat);
}

class LineEditor {
 public:
  LineEditor(std::string_view text, Syntax syntax, const OutputHint& hint)
      : text_(text), syntax_(syntax), hint_(hint), tokens_(source::tokensOf(text, syntax)) {
    for (at_ = 0; at_ < tokens_.size(); ++at_) {
      const Token& token = tokens_[at_];
      if (token.startsLine || isAmong(wordAt(-1), {";", "{", "}"})) statement_ = at_;
      if (token.kind == TokenKind::Number) editNumber();
      if (token.inDirective) continue;
      if (token.kind == TokenKind::String) editString();
      editPrinting();
      editOperator();
      editDeclaration();
    }
  }

  std::vector<LineEdit> edits;

 private:
  std::string_view wordAt(int ahead) const {
    return at_ + ahead < tokens_.size() ? tokens_[at_ + ahead].text : "";
  }
  bool statementHas(std::initializer_list<std::string_view> words) const {
    return std::any_of(tokens_.begin() + statement_, tokens_.begin() + at_,
                       [&](const Token& token) { return isAmong(token.text, words); });
  }
  bool isPrinting() const {
    return statementHas({"printf", "puts", "putchar", "cout", "print", "println", "write"});
  }

  /// Puts `text` in the place of `count` tokens.
  void offer(EditKind kind, const std::string& text, std::size_t count = 1) {
    const std::size_t from = tokens_[at_].offset;
    const std::size_t to = tokens_[at_ + count - 1].end();
    const std::size_t start = text_.substr(0, from).rfind('\n') + 1;
    std::size_t end = std::min(text_.find('\n', from), text_.size());
    if (end > to && text_[end - 1] == '\r') --end;
    if (to > end || end - start > 300 || text == text_.substr(from, to - from)) return;
    std::string after =
        fmt::format("{}{}{}", text_.substr(start, from - start), text, text_.substr(to, end - to));
    if (offered_.emplace(start, after).second) edits.push_back({kind, tokens_[at_].line, std::move(after)});
  }

  void editNumber() {
    const std::string digits(wordAt(0));
    if (digits.size() > 9 || digits.find_first_not_of("0123456789") != std::string::npos) return;
    const int value = std::stoi(digits);
    if (wordAt(-1) == "return" || wordAt(-2) == "exit") offer(EditKind::Number, "0");
    offer(EditKind::Number, std::to_string(value + 1));
    if (value > 0) offer(EditKind::Number, std::to_string(value - 1));
    if (wordAt(-1) == "/") offer(EditKind::Type, digits + ".0");
  }

  void editString() {
    const std::string literal(wordAt(0));
    const char quote = literal.back();
    const std::size_t open = literal.find(quote) + 1;
    if ((quote != '"' && quote != '\'') || open == literal.size()) return;
    const std::string inside = literal.substr(open, literal.size() - open - 1);
    const auto become = [&](const std::string& text) {
      offer(EditKind::Output, literal.substr(0, open) + text + quote);
    };
    if (wordAt(-2) == "input") become("");
    if (!hint_.got.empty())
      become(replaced(inside, asLiteral(hint_.got, false), asLiteral(hint_.wanted, false)));
    if (!isPrinting()) return;
    const bool endsLine = syntax_ == Syntax::Python || statementHas({"puts", "println"});
    const bool isFormat = statementHas({"printf"}) || wordAt(1) == "%";
    for (const std::string& wanted : {hint_.wantedLine, std::string(trimmed(hint_.answer))}) {
      const auto format = statementHas({"putchar"}) ? std::nullopt : formatFor(wanted, inside, isFormat);
      if (format) become(*format + (endsLine ? "" : R"(\n)"));
    }
    const bool hasLineEnd = inside.ends_with(R"(\n)");
    const std::string bare = hasLineEnd ? inside.substr(0, inside.size() - 2) : inside;
    const std::string tight = bare.substr(0, bare.find_last_not_of(' ') + 1);
    if (!endsLine) become(tight + R"(\n)");
    for (const std::string& text :
         {tight, bare + " ", replaced(inside, " ", R"(\t)"), replaced(inside, " ", R"(\n)")})
      become(text);
    if (!isFormat) become("");
    static const Pattern precision(R"(\.\d+f)");
    const auto stated = precision.find(inside);
    const std::size_t point = hint_.wanted.find('.');
    if (stated && point != std::string::npos)
      become(replaced(inside, stated->groups[0], fmt::format(".{}f", hint_.wanted.size() - point - 1)));
  }

  void editPrinting() {
    const std::string_view word = wordAt(0);
    if (syntax_ == Syntax::Java && isAmong(word, {"print", "println"}))
      offer(EditKind::Output, word == "print" ? "println" : "print");
    if (word == ";" && statementHas({"cout"})) offer(EditKind::Output, R"( << '\n';)");
    const bool startsOne =
        syntax_ == Syntax::Python
            ? word == "print"
            : isAmong(word, {"printf", "puts", "putchar", "cout", "System"}) || wordAt(2) == "cout";
    if (at_ != statement_ || !startsOne) return;
    std::size_t count = 1;
    while (at_ + count < tokens_.size() && !tokens_[at_ + count].startsLine &&
           wordAt(static_cast<int>(count) - 1) != ";")
      ++count;
    offer(EditKind::Output, syntax_ == Syntax::Python ? "pass" : "", count);
  }

  void editOperator() {
    static const std::map<std::string_view, std::vector<std::string>> comparisons{
        {"<", {"<=", ">"}},  {"<=", {"<", ">="}}, {">", {">=", "<"}},
        {">=", {">", "<="}}, {"==", {"!="}},      {"!=", {"=="}}};
    static const std::map<std::string_view, std::string> operators{
        {"&&", "||"}, {"||", "&&"}, {"and", "or"}, {"or", "and"}, {"+", "-"},   {"-", "+"},   {"*", "+"},
        {"/", "%"},   {"%", "/"},   {"//", "/"},   {"+=", "-="},  {"-=", "+="}, {"++", "--"}, {"--", "++"}};
    const std::string_view word = wordAt(0);
    const bool isOfTemplate = isTypeWord(wordAt(1)) || isTypeWord(wordAt(-1));
    if (const auto others = comparisons.find(word); others != comparisons.end() && !isOfTemplate) {
      offer(EditKind::Comparison, others->second.front());
      offer(EditKind::Operator, others->second.back());
    }
    if (word == "=" && statementHas({"if", "while"}) && syntax_ == Syntax::C)
      offer(EditKind::Comparison, "==");
    if (isAmong(word, {"+", "-"}) && wordAt(1) == "1") offer(EditKind::Number, "", 2);
    if (word == ")" && wordAt(1) == ":" && statementHas({"range"})) {
      for (const char* change : {" + 1)", " - 1)"}) offer(EditKind::Number, change);
    }
    if (word == "/") offer(EditKind::Type, syntax_ == Syntax::Python ? "//" : "* 1.0 /");
    if (const auto other = operators.find(word); other != operators.end())
      offer(EditKind::Operator, other->second);
  }

  void editDeclaration() {
    const std::string word(wordAt(0));
    const bool isName = tokens_[at_].kind == TokenKind::Identifier;
    if (isName && wordAt(-1) == "," && statementHas({"scanf"})) offer(EditKind::Type, "&" + word);
    if (isName && syntax_ == Syntax::C && isAmong(wordAt(1), {",", ";"}) &&
        (isTypeWord(wordAt(-1)) || wordAt(-1) == ",") &&
        (isTypeWord(tokens_[statement_].text) ? !statementHas({"("}) : wordAt(-3) == "for")) {
      for (const char* value : {" = 0", " = 1"}) offer(EditKind::InitialValue, word + value);
    }
    if (wordAt(1) == "main" || statementHas({"for"})) return;
    if (syntax_ == Syntax::Python) {
      if (isAmong(word, {"int", "float"})) offer(EditKind::Type, word == "int" ? "float" : "int");
    } else if (word == "int") {
      for (const char* type : {syntax_ == Syntax::Java ? "long" : "long long", "double"})
        offer(EditKind::Type, type);
    } else if (isAmong(word, {"float", "double"})) {
      offer(EditKind::Type, word == "float" ? "double" : "float");
    }
  }

  std::string_view text_;
  Syntax syntax_;
  const OutputHint& hint_;
  source::Tokens tokens_;
  std::size_t at_ = 0;
  std::size_t statement_ = 0;  ///< Its first token.
  std::set<std::pair<std::size_t, std::string>> offered_;
};

}  // namespace

std::vector<LineEdit> editsOf(std::string_view text, source::Syntax syntax, const OutputHint& hint) {
  return LineEditor(text, syntax, hint).edits;
}

}  // namespace judge::explain
