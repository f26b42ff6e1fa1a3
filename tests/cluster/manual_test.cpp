#include "base/text.hpp"
#include "cluster/classes.hpp"

namespace judge::cluster {
namespace {

/// What bash offers for the last of `words`.
std::vector<std::string> bashOffers(const Course& course, const std::vector<std::string>& words) {
  const char* script = R"sh(source <("$0" completion bash); COMP_WORDS=(judge "$@"); COMP_CWORD=$#
                            _judge judge "${!#}"; printf '%s\n' "${COMPREPLY[@]}" | sort)sh";
  return splitLines(trimmed(
      runCommand(std::vector<std::string>{"bash", "-c", script, judgeProgram()} + words, course.options())
          .out));
}

TEST(Completion, OffersCommandsFlagsChoicesAndPathsInBash) {
  const Course course;
  course.addSumProblem();
  course.write({{"sum of two.c", ""}});
  using Words = std::vector<std::string>;
  for (const auto& [typed, offers] :
       std::vector<std::pair<Words, Words>>{{{"me"}, {"merge"}},
                                            {{"grade", "--slurm-"}, {"--slurm-arg", "--slurm-shards"}},
                                            {{"grade", "--isolation", "n"}, {"namespaces", "none"}},
                                            {{"grade", "--isolation", "=", "l"}, {"landlock"}},
                                            {{"grade", "-j", ""}, {}},
                                            {{"merge", "one", ""}, {"problems"}},
                                            {{"cache", ""}, {"clear", "info"}},
                                            {{"run", "--time-limit", "2", "--all", "s"}, {"sum"}},
                                            {{"run", "sum", "s"}, {"sum of two.c"}}}) {
    EXPECT_EQ(bashOffers(course, typed), offers) << joined(typed, " ");
  }
}

TEST(Completion, AnswersTheTabKeyInZsh) {
  if (!isInstalled("zsh")) GTEST_SKIP() << "zsh is not installed";
  const char* script = R"sh(zmodload zsh/zpty; zpty shell zsh -f
    zpty -w shell "fpath=(${(q)0} \$fpath); autoload compinit; compinit -uD; judge() { echo got:\$@; exit }"
    zpty -w shell $'judge gra\t--isol\tla\t'; zpty -r shell)sh";
  const CommandResult run =
      runCommand({"timeout", "20", "zsh", "-fc", script, buildFolder() / "share/zsh/site-functions"},
                 {.environment = {{"TERM", "xterm"}}});
  EXPECT_THAT(run.out, HasSubstr("got:grade --isolation landlock"));
}

TEST(Manual, RendersWithoutWarningsAndHasEveryCommandAndFlag) {
  if (!isInstalled("groff")) GTEST_SKIP() << "groff is not installed";
  const Course course;
  const CommandResult page =
      runCommand({"groff", "-ww", "-man", "-Tascii", "-P-cbu"}, {.input = course.judge({"manual"}).out});
  EXPECT_EQ(page.err, "");
  const std::vector<std::string> commands = bashOffers(course, {""});
  EXPECT_THAT(commands, Contains("grade"));
  for (const std::string& command : commands) {
    EXPECT_THAT(page.out, HasSubstr("\n   judge " + command));
    for (const std::string& word : splitWords(course.judge({command, "--help"}).out)) {
      const bool isFlag = word.starts_with("--") && std::isalpha(word.back()) != 0;
      EXPECT_TRUE(!isFlag || page.out.find(word) != std::string::npos) << word;
    }
  }
}

}  // namespace
}  // namespace judge::cluster
