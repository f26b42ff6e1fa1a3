#include "source/lexer.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "base/files.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "source/cells.hpp"
#include "source/magics.hpp"

namespace judge::source {
namespace {

using Vocabulary = std::unordered_set<std::string_view>;

Vocabulary vocabularyOf(std::string_view words) {
  Vocabulary vocabulary;
  for (std::size_t at = 0, end = 0; at < words.size(); at = end + 1) {
    end = std::min(words.find(' ', at), words.size());
    vocabulary.insert(words.substr(at, end - at));
  }
  return vocabulary;
}

/// Words and operators. Python has `//` and `**` where the others have `++` and `--`.
const Vocabulary& reservedIn(Syntax syntax) {
  static const std::array<Vocabulary, 4> reserved{
      vocabularyOf("alignas alignof and asm auto bool break case catch char class const const_cast constexpr "
                   "continue decltype default delete do double dynamic_cast else enum explicit extern false "
                   "float for friend goto if inline int long mutable namespace new noexcept not nullptr "
                   "operator or private protected public register reinterpret_cast return short signed "
                   "sizeof static static_assert static_cast struct switch template this throw true try "
                   "typedef typeid typename union unsigned using virtual void volatile while xor _Bool "
                   "<<= >>= <=> ... ->* -> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= :: ##"),
      vocabularyOf(
          "abstract assert boolean break byte case catch char class const continue default do double "
          "else enum extends false final finally float for goto if implements import instanceof int "
          "interface long native new null package private protected public return short static "
          "strictfp super switch synchronized this throw throws transient true try void volatile "
          "while >>>= >>> <<= >>= ... -> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= ::"),
      vocabularyOf("False None True and as assert async await break class continue def del elif else except "
                   "finally for from global if import in is lambda nonlocal not or pass raise return try "
                   "while with yield **= //= <<= >>= ** // -> << >> <= >= == != += -= *= /= %= &= |= ^= :="),
      Vocabulary()};
  return reserved.at(static_cast<std::size_t>(syntax));
}

bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

class Lexer {
 public:
  Lexer(std::string_view source, Syntax syntax, Comments comments)
      : source_(source), syntax_(syntax), comments_(comments), reserved_(reservedIn(syntax)) {}

  Tokens tokens() && {
    const std::string_view whole = source_;
    for (const Cell& cell : syntax_ == Syntax::Python ? cellsOf(whole) : std::vector<Cell>()) {
      source_ = whole.substr(0, at_ + cell.heading.size() + cell.code.size());
      takeCell(cell);
    }
    takeAll();
    return std::move(tokens_);
  }

 private:
  /// Nothing that one cell leaves open reaches the next.
  void takeCell(const Cell& cell) {
    const std::size_t code = at_ + cell.heading.size();
    isInCell_ = startsLine_ = true;
    brackets_ = 0;
    openStrings_.clear();
    takeComment();
    if (const CellMagic magic = cellMagicOf(cell.code); magic.kind != CellMagic::None) {
      moveTo(code + magic.begin);
      take(TokenKind::Comment,
           code + (magic.holdsPython() ? magic.end : cell.code.find_last_not_of('\n') + 1));
    }
    takeAll();
  }

  bool takeMagic() {
    const bool mayBeOne = isInCell_ && brackets_ == 0 && (startsLine_ || followsEquals_);
    const std::size_t size = mayBeOne ? lineMagicSize(source_.substr(at_), startsLine_) : 0;
    return size > 0 && take(TokenKind::Comment, at_ + size);
  }

  void takeAll() {
    while (at_ < source_.size()) {
      if (const std::size_t end = afterSplice(at_); end > at_) {
        moveTo(end);
      } else if (isLineEnd(at_)) {
        startsLine_ = startsLine_ || syntax_ != Syntax::Python || brackets_ == 0;
        inDirective_ = false;
        moveTo(at_ + 1);
      } else if (byte(at_) == ' ' || (byte(at_) >= '\t' && byte(at_) <= '\r')) {
        ++at_;
      } else if (!takeComment() && !takeMagic() && !takeHeaderName() && !takeRestOfFString() &&
                 !takeNumber()) {
        takeWordStringOrSymbol();
      }
    }
  }

  /// An f-string, one of whose expressions is being read.
  struct OpenString {
    std::string_view quote;
    int brackets;
  };

  char byte(std::size_t at) const { return at < source_.size() ? source_[at] : '\0'; }
  bool has(std::size_t at, std::string_view text) const { return source_.substr(at).starts_with(text); }
  bool isLineEnd(std::size_t at) const {
    return byte(at) == '\n' || (byte(at) == '\r' && byte(at + 1) != '\n');
  }

  std::size_t afterSplice(std::size_t at) const {
    if (byte(at) != '\\') return at;
    return has(at + 1, "\r\n") ? at + 3 : isLineEnd(at + 1) ? at + 2 : at;
  }

  std::size_t past(std::string_view closer, std::size_t from) const {
    const std::size_t found = source_.find(closer, from);
    return found == std::string_view::npos ? source_.size() : found + closer.size();
  }

  void moveTo(std::size_t end) {
    for (; at_ < end; ++at_) line_ += isLineEnd(at_) ? 1 : 0;
  }

  bool take(TokenKind kind, std::size_t end) {
    end = std::min(end, source_.size());
    const std::string_view text = source_.substr(at_, end - at_);
    if (kind != TokenKind::Comment) {
      followsEquals_ = text == "=";
      wantsHeader_ = inDirective_ && wordsInDirective_++ == 0 && text.starts_with("include");
      if (startsLine_ && syntax_ == Syntax::C && text == "#") {
        inDirective_ = true;
        wordsInDirective_ = 0;
      }
    }
    if (kind != TokenKind::Comment || comments_ == Comments::Keep)
      tokens_.push_back({kind, text, at_, line_, startsLine_, inDirective_});
    startsLine_ = startsLine_ && kind == TokenKind::Comment;
    moveTo(end);
    return true;
  }

  bool takeComment() {
    if (syntax_ == Syntax::Unknown) return false;
    if (syntax_ != Syntax::Python && has(at_, "/*")) return take(TokenKind::Comment, past("*/", at_ + 2));
    if (!has(at_, syntax_ == Syntax::Python ? "#" : "//")) return false;
    std::size_t end = at_;
    while (end < source_.size() && byte(end) != '\n' && byte(end) != '\r')
      end = std::max(end + 1, syntax_ == Syntax::C ? afterSplice(end) : end);
    return take(TokenKind::Comment, end);
  }

  bool takeHeaderName() {
    if (!wantsHeader_ || !inDirective_ || (byte(at_) != '<' && byte(at_) != '"')) return false;
    const std::size_t end = source_.find_first_of(byte(at_) == '<' ? ">\r\n" : "\"\r\n", at_ + 1);
    return (byte(end) == '>' || byte(end) == '"') && take(TokenKind::HeaderName, end + 1);
  }

  bool takeNumber() {
    if (!isDigit(byte(at_)) && (byte(at_) != '.' || !isDigit(byte(at_ + 1)))) return false;
    const std::string_view exponents = has(at_, "0x") || has(at_, "0X") ? "pP" : "eE";
    std::size_t end = at_ + 1;
    const auto continues = [&](char c) {
      if (c == '+' || c == '-') return exponents.find(byte(end - 1)) != std::string_view::npos;
      return isIdentifierByte(c) || c == '.' ||
             (c == '\'' && syntax_ == Syntax::C && isIdentifierByte(byte(end + 1)));
    };
    while (continues(byte(end))) ++end;
    return take(TokenKind::Number, end);
  }

  bool isStringPrefix(std::string_view word) const {
    static const Vocabulary ofC = vocabularyOf("L u U u8 R LR uR UR u8R");
    if (syntax_ == Syntax::Python)
      return word.size() <= 2 && word.find_first_not_of("rbuftRBUFT") == word.npos;
    return syntax_ != Syntax::Unknown && (word.empty() || (syntax_ == Syntax::C && ofC.contains(word)));
  }

  void takeText(std::size_t end, std::string_view quote, bool hasExpressions) {
    while (end < source_.size() && !has(end, quote) && !(quote.size() == 1 && isLineEnd(end))) {
      if (hasExpressions && byte(end) == '{' && byte(++end) != '{') {
        take(TokenKind::String, end);
        openStrings_.push_back({quote, ++brackets_});
        return;
      }
      end = std::max(afterSplice(end), end + (byte(end) == '\\' && byte(end + 1) != '{' ? 2 : 1));
    }
    take(TokenKind::String, end < source_.size() && has(end, quote) ? end + quote.size() : end);
  }

  bool takeRestOfFString() {
    if (openStrings_.empty() || openStrings_.back().brackets != brackets_) return false;
    if (byte(at_) != '}' && byte(at_) != ':') return false;
    const std::string_view quote = openStrings_.back().quote;
    openStrings_.pop_back();
    --brackets_;
    takeText(at_ + 1, quote, true);
    return true;
  }

  void takeString(std::string_view prefix, std::size_t open) {
    constexpr std::size_t kLongestDelimiter = 16;
    const std::size_t delimiter = source_.substr(open + 1, kLongestDelimiter + 1).find('(');
    if (syntax_ == Syntax::C && prefix.ends_with('R') && byte(open) == '"' && delimiter != prefix.npos) {
      take(TokenKind::String, past(")" + std::string(source_.substr(open + 1, delimiter)) + '"', open));
      return;
    }
    const bool isTriple = syntax_ != Syntax::C && has(open, std::string(3, byte(open)));
    const std::string_view quote = source_.substr(open, isTriple ? 3 : 1);
    takeText(open + quote.size(), quote, prefix.find_first_of("ftFT") != prefix.npos);
  }

  void takeWordStringOrSymbol() {
    std::size_t end = at_;
    while (isIdentifierByte(byte(end))) ++end;
    const std::string_view word = source_.substr(at_, end - at_);
    if ((byte(end) == '"' || byte(end) == '\'') && isStringPrefix(word)) {
      takeString(word, end);
    } else if (!word.empty()) {
      take(reserved_.contains(word) ? TokenKind::Keyword : TokenKind::Identifier, end);
    } else {
      constexpr std::string_view kInOperators = "<>=.*+-&|/:#";
      std::size_t size = 1;
      while (size < 4 && kInOperators.find(byte(at_ + size)) != kInOperators.npos) ++size;
      while (size > 1 && !reserved_.contains(source_.substr(at_, size))) --size;
      const char c = byte(at_);
      if (c == '(' || c == '[' || c == '{') ++brackets_;
      if (c == ')' || c == ']' || c == '}') brackets_ = std::max(0, brackets_ - 1);
      take(TokenKind::Symbol, at_ + size);
    }
  }

  std::string_view source_;
  Syntax syntax_;
  Comments comments_;
  const Vocabulary& reserved_;
  Tokens tokens_;
  std::vector<OpenString> openStrings_;
  std::size_t at_ = 0;
  int line_ = 1;
  int brackets_ = 0;
  int wordsInDirective_ = 0;
  bool startsLine_ = true;
  bool inDirective_ = false;
  bool wantsHeader_ = false;
  bool isInCell_ = false;
  bool followsEquals_ = false;
};

}  // namespace

Syntax syntaxOf(const std::string& name) {
  static const Vocabulary cFamily =
      vocabularyOf(".c .cc .cpp .cxx .c++ .h .hh .hpp .hxx .h++ .inc .inl .ipp .tpp");
  const std::string extension = lowerAscii(extensionOf(name));
  if (cFamily.contains(extension)) return Syntax::C;
  if (extension == ".java") return Syntax::Java;
  const bool isPython = extension == ".py" || extension == ".py3" || extension == kNotebookExtension;
  return isPython ? Syntax::Python : Syntax::Unknown;
}

Tokens tokensOf(std::string_view source, Syntax syntax, Comments comments) {
  return Lexer(source, syntax, comments).tokens();
}

/// Knows only the conditions by which students make their code portable.
Tokens liveTokensOf(std::string_view source, Syntax syntax, Macros macros) {
  static const Vocabulary conditionals = vocabularyOf("if ifdef ifndef elif elifdef elifndef else endif");
  static const Pattern windowsOnly(
      R"(\A(?:[\s()|]|defined|_{0,2}WIN(?:32|64|DOWS)_{0,2}|_MSC_VER|__MINGW(?:32|64)__|0|>=?\s*\d+)++\z)");
  static const Pattern holdsHere(
      R"(\A[\s(]*+(?:!.*(?:WIN32|_MSC_VER)|[^!&]*__(?:linux|unix|GNUC)__)[^&]*\z)");
  constexpr std::size_t kLongestCondition = 200;
  struct Branch {
    bool isDead = false;
    bool restIsDead = false;
  };
  const Tokens all = tokensOf(source, syntax);
  Tokens live;
  std::vector<Branch> open;
  for (auto line = all.begin(), end = line; line != all.end(); line = end) {
    end = std::find_if(line + 1, all.end(), [](const Token& token) { return token.startsLine; });
    const std::string_view word = line->inDirective && end - line > 1 ? line[1].text : "";
    Branch before;
    if (conditionals.contains(word) && !word.starts_with("if") && !open.empty()) {
      before = open.back();
      open.pop_back();
    }
    const bool isInDead = !open.empty() && open.back().isDead;
    if (!isInDead) live.insert(live.end(), line, end);
    if (!conditionals.contains(word) || word == "endif") continue;
    std::string condition = word.ends_with("ifndef") ? "!" : "";
    for (auto token = line + 2; token != end; ++token) condition.append(token->text).append(" ");
    const bool isCertain = word == "if" && condition == "0 ";
    if (condition.size() > kLongestCondition || (macros == Macros::Unknown && !isCertain)) condition.clear();
    open.push_back({isInDead || before.restIsDead || windowsOnly.find(condition),
                    before.restIsDead || holdsHere.find(condition)});
  }
  return live;
}

CodeView viewOf(std::string_view source, Syntax syntax) {
  std::string blank(source);
  std::ranges::replace_if(
      blank, [](char c) { return c != '\n'; }, ' ');
  CodeView view{blank, blank};
  for (const Token& token : liveTokensOf(source, syntax)) {
    view.text.replace(token.offset, token.text.size(), token.text);
    if (token.kind == TokenKind::String || token.text[0] == '"') {
      view.code[token.offset] = '"';
      if (token.text.back() != '\n') view.code[token.end() - 1] = '"';
    } else {
      view.code.replace(token.offset, token.text.size(), token.text);
    }
  }
  return view;
}

bool isIdentifierByte(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || isDigit(c) || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

}  // namespace judge::source
