#include "base/yaml.hpp"

#include "support/support.hpp"

namespace judge {

TEST(Yaml, ReadsFilesAsWindowsSavesThem) {
  EXPECT_EQ(Yaml::parse("\xef\xbb\xbf"
                        "a: 1.5\r\n\r\nb: x\r\n",
                        "f")["a"]
                .number(),
            1.5);
}

TEST(Yaml, OnlyValuesNeedAKnownEncoding) {
  EXPECT_EQ(Yaml::parse("a: 1 # caf\xe9\n", "f")["a"].number(), 1);
  EXPECT_THAT(operatorErrorOf([] { Yaml::parse("\na: [caf\xe9]\n", "f"); }),
              testing::AllOf(HasSubstr("f:2: a: "), HasSubstr("encoding:")));
  const TempFolder folder;
  writeFile(folder.path() / "judge.yaml", "a: \xe4\xe0\nencoding: windows-1251\n");
  EXPECT_EQ(Yaml::load(folder.path() / "judge.yaml")["a"].text(), "да");
}

TEST(Yaml, NamesTheFileTheLineAndTheCause) {
  EXPECT_EQ(operatorErrorOf([] { Yaml::parse("a: 1\na: 2\n", "f"); }), "f:2: a: this key appears twice");
  EXPECT_THAT(operatorErrorOf([] { Yaml::parse("\nb: 1,5\n", "f")["b"].number(); }), HasSubstr("f:2: b: "));
  EXPECT_EQ(operatorErrorOf([] { Yaml::parse("Limits: 1", "f").requireKnownKeys({"limits"}); }),
            "f:1: unknown key 'Limits'; did you mean 'limits'?");
}

TEST(Yaml, RefusesAliasesThatNeverEnd) {
  EXPECT_THAT(operatorErrorOf([] { Yaml::parse("&a [*a]", "f"); }), HasSubstr("64 levels"));
}

TEST(Yaml, RefusesSmallFilesThatTakeMuchMemory) {
  const auto repeated = [](const std::string& start, const std::string& part, int count) {
    std::string text = start;
    while (count-- > 0) text += part;
    return text;
  };
  const std::string anchor = "a: &a " + std::string(100'000, 'x') + "\nb:\n";
  const std::map<std::string, std::string> refusals{{repeated(anchor, "- *a\n", 1000), "8 MiB of text"},
                                                    {repeated(anchor, "- *a : 1\n", 1000), "8 MiB of text"},
                                                    {repeated(anchor, "- ? [*a]\n", 1000), "8 MiB of text"},
                                                    {repeated("[", "a,", 500'000), "400,000"},
                                                    {"%TAG ! long\n---\n[!a b]", "%TAG"}};
  for (const auto& refusal : refusals)
    EXPECT_THAT(operatorErrorOf([&] { Yaml::parse(refusal.first, "f"); }), HasSubstr(refusal.second));
}

}  // namespace judge
