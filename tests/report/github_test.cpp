#include "report/github.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "report/published.hpp"
#include "report/verdict_json.hpp"

namespace judge::report {
namespace {

/// The lines that a runner would obey, other than the judge's own stop-commands pairs.
std::vector<std::string> commandsIn(const std::string& log) {
  std::vector<std::string> commands;
  std::string token = "none";
  for (const std::string& line : splitLines(replaced(log, "\r", "\n"))) {
    if (line.starts_with("::stop-commands::")) {
      token = line.substr(line.rfind(':') + 1);
    } else if (line != "::" + token + "::" &&
               (trimmed(line).starts_with("::") || line.find("##[") != std::string::npos)) {
      commands.push_back(line);
    }
  }
  return commands;
}

TEST(Github, MarksTheFailingLine) {
  Published results;
  fs::create_directories(results.beside("typo"));
  fs::create_directories(results.beside("wrong, again"));
  results.github = {{"GITHUB_ACTIONS", "true"}, {"GITHUB_WORKSPACE", results.beside("")}};
  const CommandResult run =
      results.publish({sampleVerdict("correct", Result::AC), sampleVerdict("typo", Result::CE),
                       explainedVerdict("wrong, again")});
  EXPECT_THAT(commandsIn(run.out),
              ElementsAre(testing::StartsWith("::error file=typo/sum.c,line=3,title=typo%2C sum%3A CE"),
                          testing::StartsWith("::error file=wrong%2C again/sum.c,line=3,title=")));
}

TEST(Github, KeepsTheFewAnnotationsThatAreShownForJudgeErrorsFirst) {
  std::vector verdicts{sampleVerdict("z-unlucky", Result::JE)};
  for (int i = 0; i < 20; ++i) verdicts.push_back(sampleVerdict("wrong-" + std::to_string(i), Result::WA));
  Published results;
  results.github = {{"GITHUB_ACTIONS", "true"}};
  const std::vector<std::string> commands = commandsIn(results.publish(verdicts).out);
  ASSERT_EQ(commands.size(), 11);
  EXPECT_THAT(commands.front(), HasSubstr("z-unlucky"));
  EXPECT_THAT(commands.back(), testing::StartsWith("::warning title=Judge errors"));
}

TEST(Github, TakesNoCommandFromAStudent) {
  const Verdict hostile = hostileVerdict("::error::name");
  const auto isOurs =
      testing::AllOf(testing::MatchesRegex("::(error|warning) (file|title)=.*"), Not(HasSubstr("##[")));
  for (const bool inActions : {false, true}) {
    Published results;
    if (inActions) results.github = {{"GITHUB_ACTIONS", "true"}};
    ClassOutline outline = outlineOf({hostile});
    outline.unmatched = {{"::error::file\n::error::file ##[error]", "", kHostile}};
    std::vector runs{results.publish({hostile}, outline)};
    for (const bool json : {false, true}) {
      runs.push_back(
          captured([&] { return publishVerdict(hostile, {.json = json}, {}, false); }, results.github));
    }
    for (const CommandResult& run : runs) {
      const std::vector<std::string> commands = commandsIn(run.out + run.err);
      EXPECT_EQ(commands.empty(), !inActions);
      EXPECT_THAT(commands, testing::Each(isOurs));
      EXPECT_THAT(run.out + run.err, Not(HasSubstr("\x1b")));
    }
    EXPECT_EQ(verdictToJson(verdictFromJson(runs.back().out, "stdout")), verdictToJson(hostile));
  }
}

TEST(Github, AppendsToTheJobSummaryUpToItsLimit) {
  Published results;
  const fs::path summary = results.beside("job.md");
  results.github = {{"GITHUB_STEP_SUMMARY", summary}};
  writeFile(summary, "earlier\n");
  results.publish({sampleVerdict("correct", Result::AC)});
  EXPECT_EQ(readFile(summary), "earlier\n" + results.read("summary.md") + "\n");
  writeFile(summary, std::string(kMiB - 120, '\n'));
  results.publish({sampleVerdict("correct", Result::AC)});
  EXPECT_LE(fs::file_size(summary), kMiB);
  EXPECT_TRUE(readFile(summary).ends_with("accepted.\n\n\nThe rest is too long for a job summary.\n"));
}

}  // namespace
}  // namespace judge::report
