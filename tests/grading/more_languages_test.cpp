#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"
#include "base/yaml.hpp"
#include "grading/settings.hpp"
#include "support/verdicts.hpp"

namespace judge::grading {
namespace {

Yaml samplePrograms() {
  return Yaml::load(sourceFolder() / "tests/grading/more_languages.yaml");
}

/// Together the compilers take minutes, so only JUDGE_TRY_LANGUAGES asks for more than the quickest.
std::vector<std::string> codesToTry() {
  if (std::getenv("JUDGE_TRY_LANGUAGES") == nullptr) return {"pascal"};
  std::vector<std::string> codes;
  for (const build::Language& language : loadSettings({}).languages) {
    if (language.isFallback) codes.push_back(language.code);
  }
  return codes;
}

void addOneSumTest(const Course& course) {
  course.write({{"problems/sum/1.in", "1 2\n"},
                {"problems/sum/1.ans", "3\n"},
                {"problems/sum/grading.yaml", "time_limit: 1\nmemory_limit: 64\n"}});
}

class FallbackLanguage : public testing::TestWithParam<std::string> {};

TEST_P(FallbackLanguage, GivesEachVerdict) {
  const Yaml sample = samplePrograms()[GetParam()];
  ASSERT_TRUE(sample) << "more_languages.yaml has no programs for it";
  const std::vector<build::Language> languages = loadSettings({}).languages;
  const std::string compiler = std::ranges::find(languages, GetParam(), &build::Language::code)->compiler;
  if (!isInstalled(compiler)) GTEST_SKIP() << compiler << " is not installed";
  std::vector<VerdictCase> cases;
  for (const std::string& verdict : splitWords("AC WA RTE TLE MLE CE")) {
    cases.push_back({"earns-" + verdict, sample["file"].text(),
                     replaced(sample["program"].text(), "BODY", sample[verdict].text()), verdict});
  }
  const Course course;
  addOneSumTest(course);
  expectVerdicts(course, cases);
  if (hasIsolation("landlock")) expectVerdicts(course, cases, {"--isolation", "landlock"});
}

INSTANTIATE_TEST_SUITE_P(Each, FallbackLanguage, testing::ValuesIn(codesToTry()),
                         [](const auto& each) { return each.param; });

TEST(FallbackLanguages, CountOnlyWhereThereIsNoOtherAnswer) {
  const Course course;
  course.addSumProblem();
  course.addSumProblem("max");
  course.write({{"submissions/beside/sum.c", sumProgram()},
                {"submissions/beside/sum.js", "draft"},
                {"submissions/beside/max.rs", "fn main() {}"},
                {"submissions/in-folder/sum/lab.c", sumProgram()},
                {"submissions/in-folder/sum/main.go", "package main"},
                {"submissions/2025001_collect.rb", "puts 1"}});
  const std::string found = course.judge({"grade", "--dry-run"}).out;
  EXPECT_THAT(found, testing::ContainsRegex("beside +max +beside/max.rs"));
  EXPECT_THAT(found, HasSubstr("beside/sum.js: beside/sum.c counts for sum instead"));
  EXPECT_THAT(found, HasSubstr("main.go: in-folder/sum/lab.c counts for sum instead"));
  EXPECT_THAT(found, HasSubstr("2025001_collect.rb: belongs to no student"));
  EXPECT_EQ(course.judge({"run", "sum", "submissions/in-folder/sum"}).exitCode, 0);
  course.write({{"judge.yaml", "languages: {javascript: }"}});
  EXPECT_THAT(course.judge({"grade", "--dry-run"}).out, HasSubstr("could each be the answer to sum"));
}

TEST(FallbackLanguages, SayWhatToInstall) {
  const Course course;
  addOneSumTest(course);
  course.write({{"judge.yaml", "languages: {haskell: {compiler: no-such-ghc}}"}});
  expectVerdicts(course, {{"functional", "sum.hs", "main = print 3", "JE", "sudo apt install ghc"}});
}

TEST(FallbackLanguages, GiveWayToAWholeEntryOfTheSameName) {
  const TempFolder folder;
  writeFile(folder.path() / "judge.yaml",
            "languages: {php: {extensions: [.php, .rs], run: [php, '{main}']}}");
  const std::vector<build::Language> languages = loadSettings(folder.path() / "judge.yaml").languages;
  EXPECT_THAT(std::ranges::find(languages, "php", &build::Language::code)->compile, IsEmpty());
  EXPECT_EQ(std::ranges::count(languages, "rust", &build::Language::code), 0);
}

}  // namespace
}  // namespace judge::grading
