#include "source/source_text.hpp"

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "support/support.hpp"

namespace judge::source {
namespace {

/// The first three end in the byte of a backslash, and the fourth has those of both braces.
const std::vector<std::pair<std::string, std::string>> kWordsInEncodings{{"乗", "GBK"},
                                                                         {"成功", "Big5"},
                                                                         {"表", "Shift_JIS"},
                                                                         {"マ本", "Shift_JIS"},
                                                                         {"l'été d'abord", "windows-1252"},
                                                                         {"ответ", "windows-1251"}};

TEST(SourceText, ACommentMayBeInAnyEncoding) {
  const std::map<std::string, std::string> programs{
      {"a.c", "int a; // @\nint b; /* @ */\n#if 0\n@\n#endif\n"},
      {"A.java", "// @unit\nclass A {}\n"},
      {"a.py", "def f():\n  \"\"\"@\"\"\"\n  return '#' # @\n"},
      {"a.rs", "fn f<'a>(x: &'a str) {} // @\n"},
      {"a.js", "let a = '\"'; /* @\n@ */\n"},
      {"a.hs", "f' = 1 -- @\n{- @ -}\n"},
      {"a.ml", "(* @ *)\n"},
      {"a.pas", "begin { @ } end. // @\n"},
      {"a.rb", "puts 1 # @\n"},
      {"src/Makefile", "# @\nall:\n"},
      {"a.lua", "print(1) -- @\n"}};
  for (const auto& [name, program] : programs) {
    for (const auto& [word, encoding] : kWordsInEncodings) {
      const std::string bytes = encodeText(replaced(program, "@", word), {encoding});
      for (const char* stated : {"", "windows-1252"})
        EXPECT_THAT(decodeSource(name, bytes, stated), Not(testing::ContainsRegex("\\\\[\nu\"]")))
            << name << encoding;
      EXPECT_EQ(decodeSource(name, bytes, encoding), replaced(program, "@", word));
    }
  }
  for (const std::string stated : {"", "GBK", "windows-1252"})
    EXPECT_THAT(decodeSource("a.c", "puts(\"你好\"); // \xc4\xe3\xba\xc3\n", stated),
                HasSubstr("puts(\"你好\");"))
        << stated;
  EXPECT_THAT(decodeSource("a.py", "print('résultat')  # caf\xe9\n", ""), HasSubstr("'résultat'"));
  EXPECT_THAT(decodeSource("a.c", "puts(\"\xc3\xa9\"); // \xc4\xe3\xba\xc3\n", "GBK"), HasSubstr("茅"));
  EXPECT_NO_THROW(decodeSource("a.py", "def f(): \"\"\"caf\xe9\"\"\"\n", ""));
  EXPECT_NO_THROW(decodeSource("a.cpp", "#pragma region \xca\xe4\xc8\xeb\nint x;\n", ""));
  EXPECT_EQ(decodeSource("a.pas", "{ \x83} }", ""), "{ \uFFFD  }");
}

TEST(SourceText, AStringNeedsAKnownEncoding) {
  for (const auto& [name, program] : std::map<std::string, std::string>{{"a.c", "puts(\"// @\"); // @\n"},
                                                                        {"a.py", "print(\n'# @'\n)\n"},
                                                                        {"a.go", "i--; f(`\n// @`)\n"},
                                                                        {"a.lua", "print(\" -- @\")\n"}}) {
    for (const auto& [word, encoding] : kWordsInEncodings) {
      const std::string& file = name;
      const std::string bytes = encodeText(replaced(program, "@", word), {encoding});
      EXPECT_THAT(operatorErrorOf([&] { decodeSource(file, bytes, ""); }),
                  testing::AllOf(testing::StartsWith(name), HasSubstr("encoding:")));
      EXPECT_EQ(decodeSource(name, bytes, encoding), replaced(program, "@", word));
    }
  }
}

TEST(SourceText, WhatIsNoTextIsLeftToTheCompiler) {
  EXPECT_EQ(operatorErrorOf([] { decodeSource("a.c", std::string("%PDF\xe2\xe3\0\x01", 8), ""); }),
            "no error");
}

}  // namespace
}  // namespace judge::source
