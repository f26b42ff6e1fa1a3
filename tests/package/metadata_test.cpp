#include "package/sample_package.hpp"

namespace judge::package {

TEST(Metadata, ReadsTheLimitsOfEachVersion) {
  const Problem current = SamplePackage({{"problem.yaml", std::string(kCurrent) + R"(
name: {en: Sum, zh: 求和}
type: [interactive, multi-pass]
languages: [c, cpp]
limits: {time_limit: 2.5, memory: 64, output: 3, code: 7, validation_passes: 4, time_multipliers: {ac_to_time_limit: 3}}
)"},
                                         {"output_validator/v.py", ""}},
                                        {"secret/1"})
                              .load();
  EXPECT_EQ(current.limits.timeSeconds, 2.5);
  EXPECT_EQ(current.limits.memoryBytes, 64 * kMiB);
  EXPECT_EQ(current.limits.outputBytes, 3 * kMiB);
  EXPECT_EQ(current.limits.codeBytes, 7 * kKiB);
  EXPECT_EQ(current.limits.passes, 4);
  EXPECT_EQ(current.limits.acceptedToLimit, 3);
  EXPECT_TRUE(current.interactive);
  EXPECT_EQ(current.titles.at("zh"), "求和");
  EXPECT_THAT(current.languages, ElementsAre("c", "cpp"));

  const Problem legacy = SamplePackage({{"problem.yaml", ""}}, {"secret/1"}).load();
  EXPECT_EQ(legacy.format, Format::Legacy);
  EXPECT_FALSE(legacy.limits.timeSeconds);
  EXPECT_EQ(legacy.limits.acceptedToLimit, 5);
}

TEST(Metadata, ReadsAFileSavedOnWindows) {
  const SamplePackage package({{"problem.yaml", "\xEF\xBB\xBFlimits:\r\n  memory: 64\r\n"},
                               {".timelimit",
                                "\xEF\xBB\xBF"
                                "3\r\n"}},
                              {"secret/1"});
  EXPECT_EQ(package.load().limits.memoryBytes, 64 * kMiB);
  EXPECT_EQ(package.load().limits.timeSeconds, 3);
}

TEST(Metadata, ReadsDomjudgeFilesAndSaysWhenTheyDisagree) {
  const SamplePackage package(
      {{"domjudge-problem.ini", "; note\nname = \"A; B\"\ntimelimit='1.5'\ncolor = '#fff'\n"}}, {"secret/1"});
  EXPECT_EQ(package.load().limits.timeSeconds, 1.5);
  EXPECT_EQ(package.load().titles.at("en"), "A; B");
  writeFile(package.path() / ".timelimit", "4\n");
  EXPECT_EQ(package.load().limits.timeSeconds, 4);
  EXPECT_THAT(package.load().warnings,
              Contains(HasSubstr("domjudge-problem.ini:3: the time limit of 1.5 s is not used")));
}

TEST(Metadata, RefusesWhatCouldChangeAVerdict) {
  const std::vector<std::pair<std::map<std::string, std::string>, std::string>> cases{
      {{{"problem.yaml", "limits:\n  time_limt: 1\n"}},
       "problem.yaml:2: unknown key 'time_limt'; did you mean 'time_limit'?"},
      {{{"problem.yaml", "limits:\r  memory: x\r"}}, "problem.yaml:2: memory"},
      {{{"problem.yaml", "limits:\n\tmemory: 1\n\tcode: 1\n"}}, "line 2 starts with a tab"},
      {{{"problem.yaml", "limits: {memory: -1}"}}, "above 0"},
      {{{"problem.yaml", "limits: {memory: 1e30}"}}, "at most"},
      {{{"problem.yaml", "problem_format_version: 2031-01"}}, "got '2031-01'"},
      {{{"problem.yaml", "type: submit-answer interactive"}}, "cannot be interactive"},
      {{{"problem.yaml", "type: scoring\ngrading: {objective: min}"}, {"grading.yaml", "points: 5"}},
       "needs a finite 'range'"},
      {{{"problem.yaml", "type: scoring"}, {"data/testdata.yaml", "grading: custom"}},
       "needs one program in graders/"},
      {{{"problem.yaml", "validation: custom"}}, "needs an output validator"},
      {{{"problem.yaml", ""}, {"output_validators/v.py", ""}}, "'validation: custom'"},
      {{{"problem.yaml", kCurrent}, {"static_validator/v.py", ""}}, "static validators"},
      {{{"problem.yaml", kCurrent}, {"data/secret/test_group.yaml", "max_score: 5"}}, "'type: scoring'"},
      {{{"problem.yaml", kCurrent}, {"data/Sample/1.in", ""}}, "tests belong in"},
      {{{"problem.yaml", ""}, {"domjudge-problem.ini", "special_compare = float"}}, "on a DOMjudge server"},
      {{{"problem.yaml", ""}, {".timelimit", "1,5"}}, ".timelimit: expected a time limit"},
  };
  for (const auto& [files, cause] : cases)
    EXPECT_THAT(SamplePackage(files, {"secret/1"}).error(), HasSubstr(cause));
}

TEST(Metadata, SaysThatWritingFilesIsNeverForbidden) {
  const SamplePackage package({{"problem.yaml", "allow_file_writing: false"}}, {"secret/1"});
  EXPECT_THAT(package.load().warnings, Contains(HasSubstr("problem.yaml:1: not enforced")));
}

TEST(Metadata, ListsEveryFaultAtOnce) {
  const SamplePackage package(
      {{"problem.yaml", "nmae: x\n"}, {"data/secret/2.in", ""}, {"data/secret/3.in", ""}});
  EXPECT_THAT(package.error(), HasSubstr("unknown key 'nmae'"));
  EXPECT_THAT(package.error(), HasSubstr("2.in: has no answer"));
  EXPECT_THAT(package.error(), HasSubstr("3.in: has no answer"));
}

}  // namespace judge::package
