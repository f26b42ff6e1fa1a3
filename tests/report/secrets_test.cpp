#include "report/published.hpp"
#include "report/student_view.hpp"

namespace judge::report {
namespace {

/// The marker, and the time and memory of the last secret test, in every form that they are shown in.
const auto kShowsASecret = testing::ContainsRegex(kSecret + R"(|777\.7|888\.8|99999|97\.7 MiB|0\.778)");

std::vector<Verdict> classWithSecrets() {
  Verdict lucky = sampleVerdict("lucky", Result::AC);
  lucky.testGap = TestGap{{.input = "gap " + kSecret}, "judge add sum " + kSecret};
  lucky.annotations = {
      {.kind = Annotation::Repair, .place = {"sum.c", 1}, .before = "before", .after = kSecret}};
  return {lucky, explainedVerdict("echoes"), sampleVerdict("crashes", Result::RTE),
          sampleVerdict("unlucky", Result::JE)};
}

TEST(StudentView, HoldsWhatIsAllowedAndNothingElse) {
  const Verdict whole = fullVerdict();
  Verdict allowed = whole;
  allowed.testGap.reset();
  allowed.graderLog.clear();
  allowed.annotations.pop_back();
  allowed.annotations[2].alsoFails.clear();
  allowed.tests[0].message = "for the team";
  allowed.tests[0].teamMessage.reset();
  allowed.tests[1] = {
      .name = "hidden-2", .verdict = Result::RTE, .partial = true, .visibility = "after_due_date"};
  allowed.tests[2] = {.name = "secret/2", .verdict = Result::WA};
  EXPECT_TRUE(studentView(whole) == allowed);
  EXPECT_TRUE(studentView(whole, Reader::Public) == allowed);
}

TEST(StudentView, LeavesOutAKindOrAFieldThatItDoesNotList) {
  Verdict verdict;
  verdict.verdict = Result::WA;
  verdict.annotations = {{.kind = static_cast<Annotation::Kind>(Annotation::FailedCell + 1), .text = kSecret},
                         {.kind = Annotation::Luck, .before = kSecret, .after = kSecret}};
  EXPECT_TRUE(studentView(verdict).annotations == std::vector{Annotation{Annotation::Luck}});
}

TEST(StudentView, TellsTheAuthorOfAJudgeErrorNothingOfTheRun) {
  Verdict whole = fullVerdict();
  whole.verdict = Result::JE;
  whole.score.reset();
  Verdict early = whole;
  early.tests = {};
  early.groups = {};
  early.annotations = {};
  early.compile = {};
  early.passed = 0;
  early.cached = false;
  early.message = "another cause";
  const Verdict shown = studentView(whole);
  EXPECT_TRUE(shown == studentView(early));
  EXPECT_THAT(shown.message, HasSubstr("That is not a zero"));
  EXPECT_EQ(shown.sources, whole.sources);
  const Verdict forCi = studentView(whole, Reader::Public);
  EXPECT_EQ(forCi.message, "a cause");
  EXPECT_EQ(forCi.tests.size(), 3);

  const Published results;
  results.publish({sampleVerdict("unlucky", Result::JE)});
  EXPECT_THAT(results.read("feedback/unlucky.html"),
              AllOf(HasSubstr("not a zero"), Not(HasSubstr("secret/"))));
}

TEST(Secrets, ReachTheTeacherAndNoFeedbackPage) {
  const Published results;
  results.publish(classWithSecrets());
  for (const auto& [name, text] : results.files()) {
    const bool detailed = !name.starts_with("feedback/") && name != "summary.json" && name != "grades.csv";
    EXPECT_EQ(testing::Matches(kShowsASecret)(text), detailed) << name;
  }
  EXPECT_THAT(results.read("report.html"), HasSubstr("judge add sum"));
  const std::string page = results.read("feedback/echoes.html");
  for (const char* part :
       {"secret/2", "it subtracts", "data:image/svg+xml", "use fgets", "// by echoes", "1.5 ms"}) {
    EXPECT_THAT(page, HasSubstr(part));
  }
  EXPECT_THAT(page, Not(testing::ContainsRegex("lucky|crashes|<script|<svg")));
}

TEST(Secrets, AreInNoOutputOfAPublicClass) {
  Published results;
  results.publish(classWithSecrets());
  results.flags.isPublic = true;
  results.github = {{"GITHUB_ACTIONS", "true"}, {"GITHUB_STEP_SUMMARY", results / "job.md"}};
  const CommandResult run = results.publish(classWithSecrets());
  EXPECT_THAT(run.out + run.err, Not(kShowsASecret));
  EXPECT_THAT(results.read("job.md"), HasSubstr("secret/2"));
  for (const auto& [name, text] : results.files()) EXPECT_THAT(text, Not(kShowsASecret)) << name;
}

TEST(Secrets, AreInNoOutputOfAPublicRun) {
  for (const Verdict& verdict : classWithSecrets()) {
    for (const int mode : {0, 1, 2, 3}) {
      const TempFolder folder;
      const VerdictFlags flags{
          .json = mode % 2 == 1, .isPublic = mode >= 2, .gradescope = folder.path() / "results.json"};
      const CommandResult run =
          captured([&] { return publishVerdict(verdict, flags, {}, false); },
                   {{"GITHUB_ACTIONS", "true"}, {"GITHUB_STEP_SUMMARY", folder.path() / "job.md"}});
      const std::string all =
          run.out + run.err + readFile(flags.gradescope) + readFile(folder.path() / "job.md");
      EXPECT_EQ(testing::Matches(kShowsASecret)(all), !flags.isPublic) << all;
    }
  }
}

}  // namespace
}  // namespace judge::report
