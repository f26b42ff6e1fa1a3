#include <sys/stat.h>
#include <unistd.h>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "intake/findings.hpp"

namespace judge::intake {
namespace {

SubmittedFiles readSubmission(const Submission& submission, const SubmissionSpec& spec) {
  return readAttempt(bytesOf(submission, spec), submission.problem, spec);
}

class Reading : public ::testing::Test {
 protected:
  SubmittedFiles read(const std::string& path, std::int64_t maxBytes = 1000) const {
    return readSubmission({"a", "sum", folder_.path() / "a" / path, folder_.path() / "a"},
                          {.maxBytes = maxBytes, .sourceExtensions = rules_.sourceExtensions});
  }

  TempFolder folder_;
  IntakeRules rules_ = rulesFor("sum");
};

TEST_F(Reading, TheTextIsCleanAndTheHashIsOfTheBytes) {
  const std::string bytes = encodeText("// 迷宫\r\nint x;\r\n\x1a", {"UTF-16LE", true});
  writeClass(folder_.path(), {{"a/sum.c", bytes}});
  EXPECT_THAT(read("sum.c").files, ElementsAre(SourceFile{"sum.c", "// 迷宫\nint x;\n"}));
  EXPECT_EQ(read("sum.c").sha256, sha256(bytes));
}

TEST_F(Reading, PythonIsReadAsItDeclaresAndThenDeclaresUtf8) {
  writeClass(folder_.path(),
             {{"a/sum.py", encodeText("#!python\n# coding: cp1251\nprint('да')\n", {"cp1251"})}});
  EXPECT_EQ(read("sum.py").files.at(0).text, "#!python\n# coding: utf-8\nprint('да')\n");
}

TEST_F(Reading, OnlyCodeCountsTowardsTheLimit) {
  writeClass(folder_.path(), {{"a/work/main.c", kFirst}, {"a/work/input.txt", std::string(2000, '1')}});
  const auto size = static_cast<std::int64_t>(kFirst.size());
  EXPECT_THAT(read("work", size).files, ElementsAre(SourceFile{"main.c", kFirst}));
  EXPECT_THAT(read("work", size - 1).refusal, HasSubstr("over the limit"));
  writeClass(folder_.path(), {{"a/sum.c", std::string((1 << 20) + 1, ' ')}});
  EXPECT_THAT(read("sum.c", 1 << 20).refusal, HasSubstr("over the limit of 1024 KiB"));
}

TEST_F(Reading, DataFilesAreThoseNamedAndTheSmallOnesBeside) {
  const std::string large(2 << 20, 'x');
  writeClass(folder_.path(),
             {{"a/work/src/main.c", "char* s[] = {\"data/far.txt\", \"big.bin\", \"out.txt\"};" + kFirst},
              {"a/work/data/far.txt", "1\r\n"},
              {"a/work/data/unnamed.txt", ""},
              {"a/work/src/big.bin", large},
              {"a/work/src/input.txt", ""},
              {"a/work/src/out.txt", "-> ../../../b/sum.c"},
              {"b/sum.c", kSecond}});
  EXPECT_THAT(read("work").dataFiles,
              ElementsAre(SourceFile{"big.bin", large}, SourceFile{"data/far.txt", "1\r\n"}));
  writeClass(folder_.path(),
             {{"a/small/main.c", kFirst}, {"a/small/levels/1.txt", "1"}, {"a/small/report.pdf", large}});
  EXPECT_THAT(read("small").dataFiles, ElementsAre(SourceFile{"levels/1.txt", "1"}));
  fs::resize_file(folder_.path() / "a/work/src/big.bin", 17 << 20);
  EXPECT_THAT(read("work").doubt,
              HasSubstr("big.bin: the program's data files are over the limit of 16 MiB"));
}

TEST_F(Reading, AFolderOrAnArchiveGivesTheProblemsProgram) {
  writeClass(folder_.path(), {{"a/work.zip", packed({{"x/max.c", kSecond}, {"x/sum.c", kFirst}})},
                              {"a/two/a.c", kFirst},
                              {"a/two/b.c", kSecond},
                              {"a/none/sum.exe", ""}});
  EXPECT_THAT(read("work.zip").files, ElementsAre(SourceFile{"sum.c", kFirst}));
  EXPECT_THAT(read("two").doubt, HasSubstr("two/a.c and two/b.c could each be the answer"));
  EXPECT_THAT(read("none").refusal, HasSubstr("no source file"));
}

TEST_F(Reading, NoLinkLeadsOutOfAStudentsWork) {
  const std::string refused = "is a link to a file that is not in the submission";
  const std::vector<std::pair<Files, std::string>> cases{
      {{{"a/sum.c", "-> ../b/sum.c"}}, refused},
      {{{"a/sum.c", "-> absent.c"}}, refused},
      {{{"a/sum.c", "-> sum.c"}}, refused},
      {{{"a/sum", "-> ../b"}}, refused},
      {{{"a/sum.zip", "-> ../b/sum.c"}}, refused},
      {{{"a/up", "-> .."}, {"a/sum.c", "-> up/b/sum.c"}}, refused},
      {{{"a/sum.c", "#include \"x.h\"\n" + kFirst}, {"a/x.h", "-> ../b/sum.c"}}, refused},
      {{{"a_1_100_sum.c", "-> b/sum.c"}}, refused},
      {{{"a/sum.c", "-> real.txt"}, {"a/real.txt", kFirst}, {"a/loop", "-> ."}}, ""},
      {{{"a/sum", "-> project"}, {"a/project/main.c", kFirst}}, ""}};
  for (const auto& [files, refusal] : cases) {
    emptyFolder(folder_.path());
    writeClass(folder_.path(), files);
    writeClass(folder_.path(), {{"b/sum.c", kSecond}});
    const Class found = readClass(folder_.path(), rules_);
    ASSERT_EQ(found.submissions.size(), 2) << findingsIn(found);
    const SubmittedFiles submitted =
        readSubmission(found.submissions[0], {.maxBytes = 1000, .sourceExtensions = rules_.sourceExtensions});
    EXPECT_THAT(submitted.refusal, HasSubstr(refusal)) << files.begin()->first;
    EXPECT_EQ(submitted.files.size(), refusal.empty() ? 1 : 0) << files.begin()->first;
  }
}

TEST_F(Reading, AStudentsFolderThatIsALinkIsUndecided) {
  writeClass(folder_.path(), {{"a", "-> b"}, {"b/sum.c", kFirst}});
  EXPECT_EQ(findingsIn(readClass(folder_.path(), rules_)), "a sum:?\nb sum:sum.c\n!a");
}

TEST_F(Reading, WhatWeMayNotReadIsUndecided) {
  if (geteuid() == 0) GTEST_SKIP() << "root can read everything";
  writeClass(folder_.path(),
             {{"a/sum.c", kFirst}, {"a/notes", ""}, {"b/sum.c", kFirst}, {"c/sum.c", kFirst}});
  fs::permissions(folder_.path() / "a", fs::perms::owner_read);
  fs::permissions(folder_.path() / "b", fs::perms::none);
  EXPECT_EQ(findingsIn(readClass(folder_.path(), rules_)), "a sum:?\nb sum:?\nc sum:sum.c\n!a\n!b");
}

TEST_F(Reading, APipeBlocksNothing) {
  writeClass(folder_.path(), {{"a/README", ""}, {"b/sum.c", kFirst}});
  ASSERT_EQ(mkfifo((folder_.path() / "a/sum.c").c_str(), 0600), 0);
  EXPECT_EQ(findingsIn(readClass(folder_.path(), rules_)), "a sum:?\nb sum:sum.c\n!a/sum.c");
  EXPECT_THAT(read("sum.c").doubt, HasSubstr("not a regular file"));
}

}  // namespace
}  // namespace judge::intake
