#include "base/thread_pool.hpp"
#include "report/console.hpp"
#include "report/published.hpp"

namespace judge::report {
namespace {

using ::testing::Key;
using ::testing::StartsWith;

TEST(Publisher, PrintsTheClassTable) {
  const std::vector verdicts{sampleVerdict("slow", Result::TLE), sampleVerdict("正确", Result::AC)};
  ClassOutline outline = outlineOf(verdicts);
  outline.problems.push_back({"maze", 20});
  const CommandResult run = Published().publish(verdicts, outline);
  EXPECT_EQ(run.exitCode, 0);
  EXPECT_THAT(run.out, StartsWith("student  maze     sum      total\n"
                                  "slow     MISSING  TLE  50     50\n"
                                  "正确     MISSING  AC  100    100\n\n"
                                  "2 students, 2 problems: 1 of 2 submissions accepted\n"));
  EXPECT_EQ(run.err, "");
}

TEST(Publisher, GivesTheSameFilesInAnyOrderAndFromAnyThread) {
  std::vector<Verdict> verdicts;
  for (int i = 0; i < 24; ++i) {
    const std::string student = "student-" + std::to_string(i);
    verdicts.push_back(i % 3 == 0 ? explainedVerdict(student)
                                  : sampleVerdict(student, static_cast<Result>(i % 8)));
  }
  const Published inOrder;
  inOrder.publish(verdicts);
  std::ranges::reverse(verdicts);
  const Published threaded;
  captured([&] {
    Publisher publisher(threaded.beside("results"), {}, outlineOf(verdicts), true);
    ThreadPool(4).forEach(verdicts.size(), [&](std::size_t i) { publisher.add(verdicts[i]); });
    return publisher.finish(marksOf(verdicts, outlineOf(verdicts)));
  });
  EXPECT_EQ(inOrder.files().size(), 5 + 2 * verdicts.size());
  EXPECT_TRUE(inOrder.files() == threaded.files());
}

TEST(Publisher, ShowsAJudgeErrorAsNoScoreEverywhere) {
  const Published results;
  const CommandResult run = results.publish({sampleVerdict("unlucky", Result::JE)});
  EXPECT_EQ(run.exitCode, 3);
  EXPECT_THAT(run.out, HasSubstr("unlucky  JE       ?\n"));
  EXPECT_THAT(run.err, HasSubstr("unlucky, sum: secret/2: " + kSecret));
  EXPECT_THAT(results.read("summary.json"), HasSubstr(R"("verdict":"JE","score":null)"));
  EXPECT_THAT(results.read("grades.csv"), HasSubstr("unlucky,,,,,sum: judge error"));
  EXPECT_THAT(results.read("junit.xml"), HasSubstr("failures=\"0\" errors=\"1\""));
  EXPECT_THAT(results.read("feedback/unlucky.html"), HasSubstr("not a zero"));
}

TEST(Publisher, ListsUnmatchedFilesInEveryReport) {
  const std::vector verdicts{sampleVerdict("tidy", Result::AC), sampleVerdict("untidy", Result::AC)};
  ClassOutline outline = outlineOf(verdicts);
  outline.unmatched = {{"untidy/essay.doc", "untidy", "fits no problem"}, {"stray.c", "", "has no owner"}};
  const Published results;
  std::vector<std::string> reports{results.publish(verdicts, outline).err};
  for (const char* name : {"summary.json", "summary.md", "grades.csv", "junit.xml", "report.html"}) {
    reports.push_back(results.read(name));
  }
  for (const std::string& report : reports) {
    EXPECT_THAT(report, HasSubstr("untidy/essay.doc"));
    EXPECT_THAT(report, HasSubstr("stray.c"));
  }
  EXPECT_THAT(results.read("feedback/untidy.html"), HasSubstr("essay.doc"));
  EXPECT_THAT(results.read("feedback/tidy.html"), Not(testing::ContainsRegex("essay|stray|untidy")));
}

TEST(ResultsFolder, LosesStaleResultsAndKeepsEverythingElse) {
  const Published results;
  results.publish({sampleVerdict("left", Result::AC), sampleVerdict("stays", Result::WA),
                   sampleVerdict("withdrew", Result::AC)});
  writeTree(results / "", {{"notes.txt", "mine"},
                           {"verdicts/stays/copy.json", results.read("verdicts/stays/sum.json")},
                           {"feedback/index.html", "mine"},
                           {"verdicts/killed/.0123456789abcdef.tmp", "half a verdict"}});
  ClassOutline outline =
      outlineOf({sampleVerdict("stays", Result::AC), sampleVerdict("withdrew", Result::AC)});
  results.publish({sampleVerdict("stays", Result::AC)}, outline);
  EXPECT_THAT(results.files(),
              ElementsAre(Key("feedback/index.html"), Key("feedback/stays.html"),
                          Key("feedback/withdrew.html"), Key("grades.csv"), Key("junit.xml"),
                          Key("notes.txt"), Key("report.html"), Key("summary.json"), Key("summary.md"),
                          Key("verdicts/stays/copy.json"), Key("verdicts/stays/sum.json")));
  EXPECT_THAT(listFolder(results / "verdicts"), ElementsAre(results / "verdicts/stays"));
  EXPECT_THAT(results.read("verdicts/stays/sum.json"), HasSubstr("\"score\": 100"));
}

TEST(ResultsFolder, RefusesToReplaceSomebodyElsesFile) {
  for (const std::string name : {"grades.csv", "report.html", "summary.json", "feedback/correct.html"}) {
    const Published results;
    writeFile(results / name, "a term's work");
    const CommandResult run = results.publish({sampleVerdict("correct", Result::AC)});
    EXPECT_EQ(run.exitCode, 2);
    EXPECT_THAT(run.err, HasSubstr(name + ": the judge did not write this"));
    EXPECT_THAT(results.files(), ElementsAre(testing::Pair(name, "a term's work")));
  }
}

TEST(ResultsFolder, ReplacesFilesWholeAndNeverWritesIntoThem) {
  const Published results;
  results.publish({sampleVerdict("improves", Result::WA)});
  const auto before = results.files();
  fs::copy(results / "", results.beside("links"),
           fs::copy_options::recursive | fs::copy_options::create_hard_links);
  results.publish({sampleVerdict("improves", Result::AC)});
  for (const auto& [name, text] : before) {
    EXPECT_NE(results.read(name), text) << name;
    EXPECT_EQ(readFile(results.beside("links") / name), text) << name;
  }
}

TEST(Palette, ColoursOnlyATerminalAndObeysNoColor) {
  const auto painted = [](const char* device, const char* noColor) {
    setenv("TERM", "xterm", 1);
    setenv("NO_COLOR", noColor, 1);
    std::FILE* stream = std::fopen(device, "w");
    const Palette palette(stream);
    std::fclose(stream);
    return palette.paint("AC", Result::AC);
  };
  EXPECT_EQ(painted("/dev/ptmx", "1"), "AC");
  EXPECT_EQ(painted("/dev/ptmx", ""), "\x1b[32mAC\x1b[0m");
  EXPECT_EQ(painted("/dev/null", ""), "AC");
}

}  // namespace
}  // namespace judge::report
