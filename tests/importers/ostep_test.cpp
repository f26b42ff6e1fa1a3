#include "importers/imported_lab.hpp"

namespace judge::importers {
namespace {

/// Tests of `show`, which prints a file. The files that a test does not give are empty, or 0.
ImportedLab::Files ostepTests(int count, ImportedLab::Files given) {
  for (int number = 1; number <= count; ++number) {
    for (const std::string ending : {"out", "err", "rc"})
      given.emplace(fmt::format("{}.{}", number, ending), ending == "rc" ? "0\n" : "");
  }
  ImportedLab::Files files;
  for (const auto& [name, text] : given) files["tests/" + name] = text;
  return files;
}

std::string showProgram(const std::string& ifMissing, const std::string& atEnd = "") {
  return "#include <stdio.h>\nint main(int n, char** v) { FILE* f = fopen(v[1], \"r\"); if (!f) { " +
         ifMissing + " } for (int c; (c = getc(f)) != EOF;) putchar(c); " + atEnd + " }\n";
}

TEST(Ostep, EachFileOfATestCounts) {
  const ImportedLab lab(ostepTests(5, {{"1.run", "./show\n  tests/1.in\n"},
                                       {"1.desc", "Shows a file.\n"},
                                       {"1.in", "a\r\n"},
                                       {"1.out", "a\r\n"},
                                       {"2.run", "./show tests/none\n"},
                                       {"2.err", "no file\n"},
                                       {"2.rc", "1\n"},
                                       {"pre", "word=made\n"},
                                       {"3.pre", "echo $word > made.txt\n"},
                                       {"3.run", "./show made.txt > copy.txt\n"},
                                       {"3.post", "mv copy.txt tests-out/3.other; false\n"},
                                       {"3.other", "made\n"},
                                       {"4.pre", "cat tests/shared.txt > tests/4.out\n"},
                                       {"4.run", "./show tests/shared.txt\n"},
                                       {"shared.txt", "shared\n"},
                                       {"5.run", "ls tests\n"},
                                       {"5.out", "pre\nshared.txt\n"},
                                       {"7.run", "false\n"}}));
  EXPECT_THAT(lab.import().err, HasSubstr("there is no test 6"));
  EXPECT_THAT(lab.read("lab/grading.yaml"), HasSubstr("name: 1-shows-a-file\n"));
  const std::string complaint = R"(fputs("no file\n", stderr); return 1;)";
  EXPECT_EQ(lab.grade({{"show.c", showProgram(complaint)}}), "100 AC AC AC AC AC");
  EXPECT_EQ(lab.grade({{"show.c", showProgram("return 1;", "putchar('!');")}}), "20 WA WA WA WA AC");
}

TEST(Ostep, ACheckoutFromWindowsGivesTheSameProblem) {
  ImportedLab::Files files =
      ostepTests(1, {{"1.run", "./show tests/1.in\n"}, {"1.in", "a\n"}, {"1.out", "a\n"}});
  const ImportedLab plain(files);
  for (auto& [name, text] : files) text = replaced(text, "\n", "\r\n");
  const ImportedLab windows(files);
  ASSERT_EQ(plain.import().exitCode, 0);
  ASSERT_EQ(windows.import("source/tests").exitCode, 0);
  for (const char* file : {"lab/grading.yaml", "lab/tests/1.in", "lab/tests/1.out"})
    EXPECT_EQ(windows.read(file), plain.read(file));
}

TEST(Ostep, SeveralProjectsBecomeSeveralProblems) {
  const ImportedLab lab;
  writeTree(lab / "source/cat", ostepTests(1, {{"1.run", "./cat"}, {"2.run", "./cat"}, {"2.rc", "0"}}));
  writeTree(lab / "source/kernel", ostepTests(1, {{"1.run", "../tester/boot.exp"}}));
  const CommandResult result = lab.import();
  EXPECT_EQ(result.exitCode, 2);
  EXPECT_EQ(result.out, "lab/01-cat\n");
  EXPECT_THAT(result.err, HasSubstr("cat: left out test 2: tests/2.out is missing"));
  EXPECT_THAT(result.err, HasSubstr("kernel: left out test 1: it runs ../tester/boot.exp"));
  EXPECT_THAT(result.err, HasSubstr("'kernel' was not imported"));
}

}  // namespace
}  // namespace judge::importers
