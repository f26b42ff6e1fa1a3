#include "cli/command.hpp"
#include "support/support.hpp"

namespace judge::cli {
namespace {

TEST(Flags, NoneIsHiddenButTheOneThatSlurmTasksGet) {
  CLI::App app;
  std::vector<std::string> hidden;
  for (const auto& [name, subcommand] : Subcommand::all()) {
    CLI::App& command = *app.add_subcommand(name);
    subcommand->define(command);
    for (const CLI::Option* option : command.get_options()) {
      if (option->get_group().empty()) hidden.push_back(name + " --" + option->get_single_name());
    }
  }
  EXPECT_THAT(hidden, ElementsAre("grade --slurm-plan"));
}

TEST(Flags, OneThatWouldHaveNoEffectIsRefused) {
  const Course course;
  for (const std::vector<std::string>& args :
       std::vector<std::vector<std::string>>{{"run", "sum", "sum.c", "--out=results"},
                                             {"gen", "--time-limit=2"},
                                             {"doctor", "--quiet"},
                                             {"cache", "info", "--no-fast-build"},
                                             {"import", "a.xml", "--out=new", "--no-fast-build"},
                                             {"merge", "shards", "--no-fast-build"},
                                             {"similar", "--no-fast-build"},
                                             {"serve", "--explain"},
                                             {"serve", "--no-repair"}}) {
    const CommandResult result = course.judge(args);
    EXPECT_EQ(result.exitCode, 2) << args[0];
    EXPECT_THAT(result.err, HasSubstr("unknown flag '" + args.back().substr(0, args.back().find('='))));
  }
}

TEST(Flags, IsolationInTheEnvironmentReachesOnlyCommandsThatRunPrograms) {
  const Course course;
  course.addSumProblem();
  course.write({{"submissions/correct/sum.c", sumProgram()}});
  CommandOptions options = course.options();
  options.environment["JUDGE_ISOLATION"] = "none";
  EXPECT_THAT(runCommand({judgeProgram(), "grade", "--shard", "1/1", "--out", "shard"}, options).err,
              HasSubstr("no isolation"));
  for (const char* value : {"none", "no-such-mode"}) {
    options.environment["JUDGE_ISOLATION"] = value;
    EXPECT_EQ(runCommand({judgeProgram(), "merge", "shard"}, options).exitCode, 0) << value;
    EXPECT_EQ(runCommand({judgeProgram(), "similar"}, options).exitCode, 0) << value;
    EXPECT_EQ(runCommand({judgeProgram(), "cache", "info"}, options).exitCode, 0) << value;
  }
  EXPECT_THAT(runCommand({judgeProgram(), "grade"}, options).err, HasSubstr("no-such-mode"));
}

}  // namespace
}  // namespace judge::cli
