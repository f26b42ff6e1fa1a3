#include <unistd.h>

#include "base/text.hpp"
#include "report/class_page.hpp"
#include "report/published.hpp"

namespace judge::report {
namespace {

/// What use_pages.html saw, one line for each observation.
std::vector<std::string> seenInBrowser(const Published& results) {
  fs::copy(sourceFolder() / "tests/report/use_pages.html", results / "");
  std::vector<std::string> args = splitWords(
      "timeout 120 chromium --headless --disable-gpu --disable-quic --no-first-run "
      "--disable-background-networking "
      "--disable-component-update --disable-sync --allow-file-access-from-files --virtual-time-budget=60000 "
      "--dump-dom");
  if (geteuid() == 0) args.emplace_back("--no-sandbox");
  args.push_back("--user-data-dir=" + results.beside("profile").string());
  args.push_back("file://" + (results / "use_pages.html").string());
  const CommandResult run = runCommand(args, {.environment = {{"HOME", results.beside("home")}}});
  EXPECT_EQ(run.exitCode, 0) << run.err;
  std::vector<std::string> lines = splitLines(run.out);
  std::erase_if(lines, [](const std::string& line) { return !line.starts_with("saw "); });
  return lines;
}

TEST(Pages, WorkInABrowser) {
  if (!isInstalled("chromium")) GTEST_SKIP() << "chromium is not installed";
  const std::vector verdicts{sampleVerdict("correct", Result::AC), hostileVerdict("hostile"),
                             explainedVerdict("subtracts"),        sampleVerdict("times-out", Result::TLE),
                             sampleVerdict("typo", Result::CE),    sampleVerdict("unlucky", Result::JE)};
  ClassOutline outline = outlineOf(verdicts);
  outline.students[1].name = kHostile;
  outline.students[2].id = "00123";
  outline.students.push_back({"absent"});
  outline.unmatched = {{kHostile, "hostile", kHostile}};
  const Published results;
  results.publish(verdicts, outline);
  ClassOutline large = outlineOf({});
  for (int i = 0; i < 100; ++i) large.students.push_back({std::to_string(i)});
  captured([&] { return Publisher(results / "large", {}, large, true).finish(); });
  EXPECT_EQ(joined(seenInBrowser(results), "\n"),
            R"(saw rows: absent correct hostile subtracts times-out typo unlucky
saw signs: – ✓ ✗ ✗ ✗ ✗ ?
saw worst first: unlucky absent typo hostile subtracts times-out correct
saw search for 00123: subtracts
saw search for TIMES: times-out
saw search for ce: typo
saw search for wa sub: subtracts
saw histogram: 1 0 0 0 0 3 0 0 0 0 1
saw pass rates: 0/1 3/3 4/4 1/4
saw groups: subtracts+times-out hostile typo
saw counterexample of the first group: 2 1
saw opened: subtracts, return 0;, picture 40 wide
saw after closing: closed
saw hostile text in the report: as text
saw hostile text in the feedback: as text, picture 40 wide
saw rows of a large class after sorting: 100 from 99
saw wider than a phone: none
saw scripts of a student that ran: none)");
}

TEST(Pages, LeaveOutSubmissionsPastTheSizeLimitButKeepTheirMarks) {
  const std::vector verdicts{sampleVerdict("first", Result::AC), sampleVerdict("second", Result::AC)};
  const TempFolder folder;
  ClassResults results(outlineOf(verdicts));
  Spool spool(folder.path());
  ClassPage page(results, spool);
  for (const Verdict& verdict : verdicts)
    page.add(results.record(verdict), verdict, std::string(10'000, 'x'));
  page.write(folder.path() / "report.html", 15'000);
  const std::string html = readFile(folder.path() / "report.html");
  EXPECT_THAT(html, HasSubstr("id=\"text-0\""));
  EXPECT_THAT(html, Not(HasSubstr("id=\"text-1\"")));
  EXPECT_THAT(html, HasSubstr("href=\"#1\">AC"));
}

}  // namespace
}  // namespace judge::report
