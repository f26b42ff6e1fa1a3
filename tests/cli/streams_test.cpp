#include <gtest/gtest-spi.h>

#include "support/verdicts.hpp"

namespace judge::cli {
namespace {

struct BadStream {
  const char* name;
  const char* redirection;  ///< Descriptor 4 is a pipe that nobody reads.
  const char* cause;        ///< Null where a reader has left, which is no failure.
};

class BadStreams : public testing::TestWithParam<BadStream> {
 protected:
  BadStreams() {
    course_.addSumProblem();
    course_.write({{"submissions/correct/sum.c", sumProgram()}});
  }

  /// Runs the judge with that stream broken. With no isolation, it has a warning to print.
  CommandResult judgeWithBad(int stream, const std::string& arguments) const {
    const std::string script = fmt::format(
        "rm -f pipe; mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; JUDGE_ISOLATION=none exec \"$0\" {} {}{}",
        arguments, stream, GetParam().redirection);
    return runCommand({"sh", "-c", script, judgeProgram()}, course_.options());
  }

  void expectResults() const {
    EXPECT_EQ(jsonAt(verdictFile(course_, "correct"), "/verdict"), "AC");
    EXPECT_THAT(course_.read("results/grades.csv"), HasSubstr("correct"));
    EXPECT_TRUE(fs::exists(course_ / "results/report.html"));
  }

  Course course_;
};

TEST_P(BadStreams, StderrCostsOnlyTheMessages) {
  const CommandResult graded = judgeWithBad(2, "grade");
  EXPECT_EQ(graded.exitCode, 0);
  EXPECT_THAT(graded.out, HasSubstr("1 of 1 submission accepted"));
  expectResults();
  EXPECT_EQ(judgeWithBad(2, "grade no-such-class").exitCode, 2);
}

TEST_P(BadStreams, StdoutIsAFailureOnceTheResultsAreWritten) {
  // The man page is larger than a stream's buffer, and the version is smaller.
  for (const char* arguments : {"grade", "run sum submissions/correct/sum.c --json", "manual", "--version"}) {
    const CommandResult result = judgeWithBad(1, arguments);
    EXPECT_EQ(result.exitCode, GetParam().cause != nullptr ? 3 : 0) << arguments;
    if (GetParam().cause == nullptr) continue;
    EXPECT_THAT(result.err, HasSubstr(std::string("cannot write to standard output: ") + GetParam().cause));
  }
  expectResults();
  EXPECT_EQ(judgeWithBad(1, "grade --quiet <&-").exitCode, 0) << "nothing was to be printed";
}

INSTANTIATE_TEST_SUITE_P(Each, BadStreams,
                         testing::Values(BadStream{"Full", ">/dev/full", "No space"},
                                         BadStream{"Closed", ">&-", "Bad file descriptor"},
                                         BadStream{"BrokenPipe", ">&4", nullptr}),
                         [](const auto& test) { return test.param.name; });

TEST(Harness, FailsATestWhoseJudgeHasASanitizersReportThoughItIsKilled) {
  const auto reportAndBeKilled = [] {
    runCommand({"sh", "-c", "echo 'WARNING: ThreadSanitizer: data race' >&2; kill -9 $$", judgeProgram()});
  };
  EXPECT_NONFATAL_FAILURE(reportAndBeKilled(), "data race");
}

}  // namespace
}  // namespace judge::cli
