#include "base/text.hpp"
#include "report/grades_csv.hpp"
#include "report/junit.hpp"
#include "report/markdown.hpp"
#include "report/published.hpp"

namespace judge::report {
namespace {

TEST(GradesCsv, OpensInExcelWithChineseNamesFractionsAndLeadingZeros) {
  Verdict verdict = sampleVerdict("partly", Result::WA);
  verdict.score = 100.0 / 3;
  const Published results;
  results.publish({verdict},
                  {{{"sum", 100}}, {{"partly", "半对, \"同学\"", "00123"}, {"absent", "=1+1", "42"}}});
  EXPECT_EQ(results.read("grades.csv"),
            "\xef\xbb\xbfstudent,name,id,sum,total,notes\r\n"
            "absent,'=1+1,42,0,0,sum: nothing handed in\r\n"
            "partly,\"半对, \"\"同学\"\"\",00123\t,33.3333,33.3333,\r\n");
}

TEST(GradesCsv, KeepsTextFromRunningOrChanging) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"+1", "'+1"},     {"-x", "'-x"},       {"@SUM(1)", "'@SUM(1)"},
      {" =1", "' =1"},   {"＝1", "'＝1"},     {"a;=1", "a;'=1"},
      {"\t=1", "\\t=1"}, {"\r=1", "\\x0d=1"}, {"202501010001", "202501010001\t"},
      {"1-2", "1-2\t"},  {"12e3", "12e3\t"},  {"first-route", "first-route"}};
  for (const auto& [text, cell] : cases) EXPECT_EQ(spreadsheetText(text), cell);
}

std::string xpathIn(const fs::path& file, const std::string& expression) {
  const CommandResult run = runCommand({"xmllint", "--xpath", expression, file});
  EXPECT_EQ(run.err, "");
  return std::string(trimmed(run.out));
}

TEST(Junit, IsValidWhateverAStudentPrinted) {
  if (!isInstalled("xmllint")) GTEST_SKIP() << "xmllint (libxml2-utils) is not installed";
  Verdict hostile = hostileVerdict("hostile");
  for (int byte = 0; byte < 256; ++byte) hostile.tests[0].message += static_cast<char>(byte);
  hostile.tests[1].verdict = Result::Skipped;
  const std::vector verdicts{hostile, sampleVerdict("typo", Result::CE),
                             sampleVerdict("unlucky", Result::JE)};
  ClassOutline outline = outlineOf(verdicts);
  outline.students.push_back({"absent"});
  const Published results;
  results.publish(verdicts, outline);
  const std::vector<std::pair<std::string, std::string>> cases{
      {"concat(count(//testcase), ' ', count(//failure), ' ', count(//error), ' ', count(//skipped))",
       "8 4 1 1"},
      {"concat(/*/@tests, ' ', /*/@failures, ' ', /*/@errors, ' ', sum(//testsuite/@skipped))", "8 4 1 1"},
      {"string(//testcase[@classname='typo.sum']/failure/@message)", "CE: sum.c:3:10: error: expected ';'"},
      {"string(//testcase[@classname='absent.sum']/failure/@type)", "MISSING"},
      {"contains(//testcase[@classname='hostile.sum']/failure, '<img src=x onerror=top.pwned=1>]]>')",
       "true"}};
  for (const auto& [expression, value] : cases) EXPECT_EQ(xpathIn(results / "junit.xml", expression), value);
}

TEST(Junit, HasOneCaseForEachSubmissionIfItWouldBeTooLarge) {
  const std::vector verdicts{sampleVerdict("correct", Result::AC), sampleVerdict("wrong", Result::WA)};
  const TempFolder folder;
  ClassResults results(outlineOf(verdicts));
  Spool spool(folder.path());
  JunitReport junit(results, spool);
  for (const Verdict& verdict : verdicts) junit.add(results.record(verdict), verdict);
  for (const auto& [maxBytes, counts] :
       {std::pair(10'000, R"(tests="6" failures="1")"), {100, R"(tests="2" failures="1")"}}) {
    junit.write(folder.path() / "junit.xml", maxBytes);
    EXPECT_THAT(readFile(folder.path() / "junit.xml"), HasSubstr(counts));
  }
}

std::string renderedMarkdown(const std::string& markdown) {
  return runCommand({"cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough"},
                    {.input = markdown})
      .out;
}

TEST(Markdown, ShowsAStudentsTextAsText) {
  if (!isInstalled("cmark-gfm")) GTEST_SKIP() << "cmark-gfm is not installed";
  for (const std::string text : {"*a* __b__ `c` ~~d~~ \\", "![a](b) [c][d]", "# a", "- a", "1. a", "+ a",
                                 "a | b", "https://example.org www.example.org", "WWW.example.org", "---"}) {
    EXPECT_EQ(renderedMarkdown("- " + markdownText(text) + "\n"), "<ul>\n<li>" + text + "</li>\n</ul>\n");
  }
  const Published results;
  results.publish({hostileVerdict("a|b <b> staff@example.org")});
  const std::string summary = renderedMarkdown(results.read("summary.md"));
  EXPECT_THAT(summary, HasSubstr("<td>a|b &lt;b&gt; staff@\u200bexample.org</td>\n<td>WA 50</td>"));
  const auto hasMarkup = testing::ContainsRegex("<(script|img|a |b>|!--)");
  EXPECT_THAT(summary, Not(hasMarkup));
  EXPECT_THAT(renderedMarkdown(verdictMarkdown(hostileVerdict("hostile"))), Not(hasMarkup));
}

}  // namespace
}  // namespace judge::report
