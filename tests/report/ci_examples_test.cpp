#include "base/text.hpp"
#include "base/yaml.hpp"
#include "support/support.hpp"

namespace judge::report {
namespace {

fs::path ciExample(const std::string& name) {
  return sourceFolder() / "examples/ci" / name;
}

void expectSuccess(const CommandResult& run) {
  EXPECT_EQ(run.exitCode, 0) << run.out << run.err;
}

TEST(CiExamples, PassYamllint) {
  if (!isInstalled("yamllint")) GTEST_SKIP() << "yamllint is not installed";
  const std::string rules =
      "{extends: default, rules: {document-start: disable, truthy: {check-keys: false}, line-length: {max: "
      "110}}}";
  expectSuccess(
      runCommand({"yamllint", "--strict", "-d", rules, sourceFolder() / "action.yml", ciExample("")}));
}

TEST(CiExamples, PassActionlint) {
  if (!isInstalled("actionlint")) GTEST_SKIP() << "actionlint (conda-forge) is not installed";
  // As a local action, action.yml is checked too, and so are the inputs that the examples give it.
  const TempFolder repository;
  writeTree(repository.path(),
            {{".git/HEAD", ""}, {"judge/action.yml", readFile(sourceFolder() / "action.yml")}});
  for (const fs::path& file : listFolder(ciExample(""))) {
    if (!file.filename().string().starts_with("github-")) continue;
    writeFile(repository.path() / ".github/workflows" / file.filename(),
              replaced(readFile(file), "your-school/judge@main", "./judge"));
  }
  expectSuccess(runCommand({"actionlint"}, {.folder = repository.path()}));
}

/// A checkout to run the commands of an example in. The judge's own repository is a stand-in whose
/// scripts/build links the judge that is built already.
class CiJob : public testing::Test {
 protected:
  void SetUp() override {
    if (!isInstalled("git")) GTEST_SKIP() << "git is not installed";
    writeTree(
        remotes_.path() / "judge",
        {{"scripts/build",
          "#!/bin/sh\ncd \"$(dirname \"$0\")/..\" && mkdir -p build/bin && ln -sf \"$BUILT\" build/bin/\n"},
         {"CMakeLists.txt", ""},
         {"cmake/empty", ""},
         {"judge/empty", ""}});
    fs::permissions(remotes_.path() / "judge/scripts/build", fs::perms::owner_all);
    writeTree(remotes_.path() / "problems",
              {{"sgmaze/1.in", "1 2\n"}, {"sgmaze/1.ans", "3\n"}, {"judge.yaml", ""}});
    expectSuccess(
        run("for each in \"$JUDGE_URL\" \"$PROBLEMS_URL\"; do (cd \"$each\"; " + kCommit + "); done"));
  }

  CommandResult run(const std::string& script) const {
    CommandOptions options = checkout.options();
    const fs::path& remotes = remotes_.path();
    options.environment.insert({{"BUILT", judgeProgram()},
                                {"JUDGE_URL", remotes / "judge"},
                                {"PROBLEMS_URL", remotes / "problems"},
                                {"GITHUB_ACTION_PATH", remotes / "judge"},
                                {"GITHUB_OUTPUT", remotes / "output"},
                                {"GITHUB_PATH", remotes / "path"}});
    return runCommand({"bash", "-eo", "pipefail", "-c", script}, options);
  }

  CommandResult runOnGitlab(const std::string& example) const {
    const Yaml job = Yaml::load(ciExample(example)).entries().at(0).second;
    return run("rm -rf .judge class; " + kCommit + "\n" + joined(job["before_script"].texts(), "\n") + "\n" +
               joined(job["script"].texts(), "\n"));
  }

  CommandResult runOnGithub(const std::string& example) const {
    const Yaml job = Yaml::load(ciExample(example))["jobs"].entries().at(0).second;
    return run("export GITHUB_ACTIONS=true; : > \"$GITHUB_PATH\"\n" + scriptOf(job["steps"]));
  }

  Course checkout;

 private:
  static inline const std::string kCommit =
      "git init -q; git add -A; git -c user.name=student -c user.email=student@example.org commit -qm work "
      "--allow-empty";

  static std::string scriptOf(const Yaml& steps) {
    std::string script;
    for (const Yaml& step : steps.items()) {
      if (step["run"]) {
        const std::string condition = step["if"] ? "[ -z \"$JUDGE_ARGS\" ] || " : "";
        script += condition + "(PATH=$(cat \"$GITHUB_PATH\"):$PATH\n" + step["run"].text() + "\n)\n";
      } else if (step["uses"].text().starts_with("your-school/judge@")) {
        script += "JUDGE_ARGS='" + joined(step["with"]["args"].texts(), "") + "'\n";
        script += scriptOf(Yaml::load(sourceFolder() / "action.yml")["runs"]["steps"]);
      } else if (step["with"]["repository"]) {
        script += "git clone -q \"$PROBLEMS_URL\" " + step["with"]["path"].text() + "\n";
      }
    }
    return script;
  }

  TempFolder remotes_;
};

TEST_F(CiJob, GradesAStudentsPush) {
  for (const bool correct : {true, false}) {
    checkout.write(
        {{"sgmaze.cpp", sumProgram(correct ? "a + b" : "a + typo")}, {"judge.yaml", "never: read"}});
    removeTree(checkout / "problems");
    const CommandResult gitlab = runOnGitlab("gitlab-student.yml");
    EXPECT_EQ(gitlab.exitCode, correct ? 0 : 1) << gitlab.out << gitlab.err;
    EXPECT_THAT(checkout.read("results/junit.xml"), HasSubstr(correct ? "failures=\"0\"" : "type=\"CE\""));
    removeTree(checkout / "problems");
    const CommandResult github = runOnGithub("github-student.yml");
    EXPECT_EQ(github.exitCode, correct ? 0 : 1) << github.err;
    EXPECT_THAT(github.out, HasSubstr(correct ? "AC (accepted)" : "\n::error file=sgmaze.cpp,line=5,"));
  }
}

TEST_F(CiJob, VerifiesACourse) {
  checkout.write({{"problems/sum/problem.yaml", "name: Sum\n"},
                  {"problems/sum/problem_statement/problem.en.tex", "Add two numbers.\n"},
                  {"problems/sum/data/sample/1.in", "1 2\n"},
                  {"problems/sum/data/sample/1.ans", "3\n"},
                  {"problems/sum/data/secret/1.in", "2 2\n"},
                  {"problems/sum/data/secret/1.ans", "4\n"},
                  {"problems/sum/input_validators/any.c", "int main(void) { return 42; }\n"},
                  {"problems/sum/submissions/accepted/sum.c", sumProgram()},
                  {"submissions/correct/sum.c", sumProgram()}});
  expectSuccess(checkout.judge({"grade"}));
  fs::copy(checkout / "results/summary.json", checkout / "expected.json");
  expectSuccess(runOnGithub("github-course.yml"));
  expectSuccess(runOnGitlab("gitlab-course.yml"));
  checkout.write({{"submissions/correct/sum.c", sumProgram("a * b")}});
  for (const CommandResult& moved : {runOnGithub("github-course.yml"), runOnGitlab("gitlab-course.yml")}) {
    EXPECT_EQ(moved.exitCode, 1);
    EXPECT_THAT(moved.out, HasSubstr("1 mark moved"));
  }
}

}  // namespace
}  // namespace judge::report
