#include "base/encoding.hpp"

#include "support/support.hpp"

namespace judge {
namespace {

TEST(Encoding, ReadsUnicodeInEveryForm) {
  const std::string text = "int main() {  // 迷宫\n  return 0;\n}\n";
  for (const Encoding& encoding : std::vector<Encoding>{
           {"UTF-16LE", true}, {"UTF-16BE", true}, {"UTF-16LE", false}, {"UTF-8", true}, {"UTF-8", false}})
    EXPECT_EQ(savedText(encodeText(text, encoding), "", "f"), text) << encoding.name;
  EXPECT_EQ(savedText("", "", "f"), "");
}

TEST(Encoding, DetectsThatOfALongerText) {
  for (const auto& [encoding, text] : std::map<std::string, std::string>{
           {"GBK", "我们在这个问题中要找到一条从入口到出口的最短的路，如果没有就输出一个负数。"},
           {"Big5", "我們在這個問題中要找到一條從入口到出口的最短的路，如果沒有就輸出一個負數。"},
           {"Shift_JIS", "この問題では、入口から出口までの最も短い道をさがして、その長さを表示します。"}})
    EXPECT_EQ(savedText(encodeText(text, {encoding}), "", "f"), text) << encoding;
}

TEST(Encoding, NamesTheFileAndTheKeyWhereItIsNotSure) {
  for (const auto& [encoding, word] : std::map<std::string, std::string>{
           {"GBK", "迷宫"}, {"windows-1252", "Größe"}, {"windows-1250", "błąd"}, {"windows-1251", "да"}}) {
    const std::string text = "print the answer to the question, and then the word " + word;
    const std::string bytes = encodeText(text, {encoding});
    EXPECT_THAT(operatorErrorOf([&] { savedText(bytes, "", "a.txt"); }),
                testing::AllOf(testing::StartsWith("a.txt: "), HasSubstr("encoding:")));
    EXPECT_EQ(savedText(bytes, encoding, "a.txt"), text);
  }
  EXPECT_EQ(lossyText("caf\xe9", ""), "caf\uFFFD");
}

TEST(Encoding, NamesThatItCannotReadStayApart) {
  const auto nameOf = [](const std::string& bytes) { return decodeName(bytes, encodingOf(bytes)); };
  EXPECT_TRUE(isUtf8(nameOf("Ren\xe9")));
  EXPECT_TRUE(isUndecodedName(nameOf("Ren\xe9")));
  EXPECT_NE(foldedText(nameOf("Ren\xe9")), foldedText(nameOf("Ren\xe8")));
  EXPECT_FALSE(isUndecodedName(nameOf("René")));
}

TEST(Encoding, AStatedOneYieldsToUnicode) {
  EXPECT_EQ(encodingOf("\xc3\xd4", "Big5").name, "Big5");
  EXPECT_EQ(encodingOf("迷宫", "Big5").name, "UTF-8");
  EXPECT_TRUE(isKnownEncoding("gbk"));
  EXPECT_FALSE(isKnownEncoding("chinese-ish"));
}

TEST(Encoding, EveryLineEndBecomesOneLineFeed) {
  for (const std::string text : {"a\nb\n", "a\r\nb\r\n", "a\rb\r", "a\r\r\nb\n"})
    EXPECT_EQ(withLineFeeds(text), "a\nb\n");
}

TEST(Encoding, FoldsCaseWidthAndAccentsThatComeApart) {
  EXPECT_EQ(foldedText("ＬＡＢ１ E\u0301"), "lab1 é");
}

}  // namespace
}  // namespace judge
