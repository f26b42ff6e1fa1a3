#include "source/lexer.hpp"

#include <random>

#include "support/support.hpp"

namespace judge::source {
namespace {

/// Tokens with "|" between them, and "¶" before each that starts a line.
std::string spelled(const Tokens& tokens) {
  std::string text;
  for (const Token& token : tokens) text.append(token.startsLine ? "¶" : "|").append(token.text);
  return text;
}

TEST(Lexer, C) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"a+++b<<=c->d", "¶a|++|+|b|<<=|c|->|d"},
      {"1'000 .5e-3f 0xe+1", "¶1'000|.5e-3f|0xe|+|1"},
      {R"(L"a\"b" '"' x"y")", R"(¶L"a\"b"|'"'|x|"y")"},
      {"R\"x(a)\"\n)x\" b", "¶R\"x(a)\"\n)x\"|b"},
      {"a /* \" */ b // c \\\n d\ne", "¶a|b¶e"},
      {"/*/ a */ b", "¶b"},
      {"# include <a//b.h> // c\nx<a>b", "¶#|include|<a//b.h>¶x|<|a|>|b"},
      {"#include \"dir\\\"\nx", "¶#|include|\"dir\\\"¶x"},
      {"#define A \\\r\n 1\rb", "¶#|define|A|1¶b"},
      {"\"open\nb /* open", "¶\"open¶b"}};
  for (const auto& [source, tokens] : cases) EXPECT_EQ(spelled(tokensOf(source, Syntax::C)), tokens);
}

TEST(Lexer, JavaPythonAndOthers) {
  EXPECT_EQ(spelled(tokensOf("a$b >>>= \"\"\"\n\"//\n\"\"\" // \\\nc", Syntax::Java)),
            "¶a$b|>>>=|\"\"\"\n\"//\n\"\"\"¶c");
  EXPECT_EQ(spelled(tokensOf("f(a,\n b//2) # '\nc = \\\n rb'\\''", Syntax::Python)),
            "¶f|(|a|,|b|//|2|)¶c|=|rb'\\''");
  EXPECT_EQ(spelled(tokensOf("f'{{{a['k']:>{w}} {b}' c\nd", Syntax::Python)),
            "¶f'{{{|a|[|'k'|]|:>{|w|}} {|b|}'|c¶d");
  EXPECT_EQ(spelled(tokensOf("x := 'a' // b", Syntax::Unknown)), "¶x|:|=|'|a|'|/|/|b");
}

TEST(Lexer, GivesKindsAndPlaces) {
  const Tokens tokens = tokensOf("#include <a.h>\n/* 1\n2 */ int x = 'c' + 1", Syntax::C, Comments::Keep);
  using enum TokenKind;
  std::vector<TokenKind> kinds;
  for (const Token& token : tokens) kinds.push_back(token.kind);
  ASSERT_THAT(kinds, ElementsAre(Symbol, Identifier, HeaderName, Comment, Keyword, Identifier, Symbol, String,
                                 Symbol, Number));
  EXPECT_TRUE(tokens[2].inDirective);
  EXPECT_FALSE(tokens[4].inDirective);
  EXPECT_EQ(tokens[4].line, 3);
  EXPECT_EQ(tokens[4].offset, 25);
}

TEST(Lexer, LosesNothingButSpace) {
  std::mt19937 random(1);
  const std::string alphabet = "\"\"''//**#{}():Rf1. \n\r";
  for (int round = 0; round < 4000; ++round) {
    std::string source;
    for (int i = 0; i < 20; ++i) source += alphabet[random() % alphabet.size()];
    std::string rest = source;
    for (const Token& token : tokensOf(source, static_cast<Syntax>(round % 4), Comments::Keep))
      rest.replace(token.offset, token.text.size(), token.text.size(), ' ');
    ASSERT_EQ(rest.find_first_not_of(" \n\r"), std::string::npos) << source;
  }
}

TEST(Lexer, LiveTokensLeaveOutOtherPlatforms) {
  const std::string source =
      "#ifdef _WIN32\na\n#if X\nb\n#else\nc\n#endif\n#else\nd\n#endif\n#if 0\ne\n#endif\nf";
  std::string names;
  for (const Token& token : liveTokensOf(source, Syntax::C)) names += token.inDirective ? "" : token.text;
  EXPECT_EQ(names, "df");
}

}  // namespace
}  // namespace judge::source
