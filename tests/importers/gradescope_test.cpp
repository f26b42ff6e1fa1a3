#include "importers/imported_lab.hpp"
#include "importers/installs.hpp"

namespace judge::importers {
namespace {

const std::string kAnswerAutograder = R"(#!/bin/bash
cd /autograder/source
cmp -s answer.txt /autograder/submission/answer.txt && score=4 || score=0
echo "{\"tests\": [{\"name\": \"answer\", \"score\": $score, \"max_score\": 4}]}" > /autograder/results/results.json
)";

TEST(Gradescope, AZipFromWindowsGradesAsItStands) {
  const ImportedLab lab;
  const std::string script = "\xEF\xBB\xBF" + replaced(kAnswerAutograder, "\n", "\r\n");
  lab.write({{"autograder.zip", packed({{"hw1/run_autograder", script},
                                        {"hw1/setup.sh", "touch " + (lab / "ran").string() + "\r\n"},
                                        {"hw1/answer.txt", "42\n"},
                                        {"hw1/.hidden", "kept"},
                                        {"__MACOSX/hw1/._setup.sh", "x"}})}});
  const CommandResult result = lab.import("autograder.zip");
  ASSERT_EQ(result.exitCode, 0) << result.err;
  EXPECT_THAT(result.err, HasSubstr("set `max_score`"));
  EXPECT_EQ(lab.read("lab/source/run_autograder"), script);
  EXPECT_EQ(lab.read("lab/source/.hidden"), "kept");
  EXPECT_EQ(lab.grade({{"answer.txt", "42\n"}}), "4 AC");
  EXPECT_EQ(lab.grade({{"answer.txt", "41\n"}}), "0 WA");
  EXPECT_FALSE(fs::exists(lab / "ran"));
}

TEST(Gradescope, SaysWhatSetupWouldDo) {
  const ImportedLab lab(
      {{"run_autograder", kAnswerAutograder},
       {"setup.sh", R"(#!/bin/bash
set -e  # apt-get install in-a-comment
apt-get update && DEBIAN_FRONTEND=noninteractive sudo apt-get -y install bash \
  no-such-deb=1.0 >/dev/null
cd /autograder/source
python3 -m pip install --upgrade pip -r requirements.txt "no_such_wheel[extra]>=2"
npm ci
cat > /etc/motd <<END
gem install in-a-document
END
if true; then git clone https://example.org/tests.git; fi
)"},
       {"requirements.txt", "# Pinned.\r\nno-such-one==1.0 ; python_version > '3'\r\n-r more/base.txt\r\n"},
       {"more/base.txt", "no-such-two\n-r ../requirements.txt\n-r /etc/passwd\n"},
       {"package.json", R"({"devDependencies": {"@no/such": "^1"}})"}});
  const std::string said = lab.import().err;
  EXPECT_THAT(said, HasSubstr("with apt: bash, no-such-deb. "));
  if (isInstalled("dpkg-query")) {
    EXPECT_THAT(said, HasSubstr("Missing on this machine: no-such-deb\n"));
  }
  EXPECT_THAT(said, HasSubstr("Missing on this machine: no-such-one, no-such-two, no_such_wheel\n"));
  EXPECT_THAT(said, HasSubstr("with npm: @no/such. Missing"));
  EXPECT_THAT(said, HasSubstr("also install from /etc/passwd. "));
  EXPECT_THAT(said, HasSubstr("machine:\n  8: cat > /etc/motd <<END\n  11: if true; then git clone"));
  EXPECT_THAT(said, Not(HasSubstr("in-a-")));
}

TEST(Gradescope, NamesWhatCannotCarryOver) {
  const ImportedLab lab({{"run_autograder", "#!/bin/sh\n# git pull\nservice mysql start\ngit pull\n"},
                         {"README.md", "previous_submissions"},
                         {"tests/a.py",
                          "m['previous_submissions']\nm['created_at']\n@leaderboard('x')\n"
                          "@visibility('after_due_date')\nopen('/opt/data/a.csv')\n"}});
  const std::string said = lab.import().err;
  for (const char* part : {"run_autograder:3: `service mysql`", "run_autograder:4: `git pull`",
                           "a.py:1: `previous_submissions`", "a.py:2: `'created_at'`",
                           "a.py:3: `@leaderboard`", "a.py:4: `after_due_date`", "a.py:5: `/opt/data/a.csv`"})
    EXPECT_THAT(said, HasSubstr(part));
}

TEST(Gradescope, ALinkBringsInNothingFromOutside) {
  const ImportedLab lab({{"run_autograder", kAnswerAutograder}, {"real/a.txt", "inside"}});
  lab.write({{"private/key", "secret"}});
  fs::create_symlink("../private/key", lab / "source/file");
  fs::create_symlink("../private", lab / "source/folder");
  fs::create_symlink("..", lab / "source/real/circle");
  fs::create_symlink("real/a.txt", lab / "source/inner");
  EXPECT_THAT(lab.import().err, HasSubstr("left out file, folder, real/circle: a link"));
  EXPECT_THAT(readTree(lab / "lab/source").files, ElementsAre("inner", "real/a.txt", "run_autograder"));
  EXPECT_EQ(lab.read("lab/source/inner"), "inside");
}

TEST(Shell, OnlyTheCommandsThatInstallAreTakenOut) {
  for (const auto& [script, kept] : std::vector<std::pair<std::string, std::string>>{
           {"sudo -H pip3 install pytest; sudo make", "true; make"},
           {"if [[ -f a && -f b ]]; then npm i >log 2>&1; fi",
            "if [[ -f a && -f b ]]; then true >log 2>&1; fi"},
           {"case $1 in a) apt install -y \\\n x;; esac", "case $1 in a) true;; esac"},
           {"echo 'a; pip install x' $(date; true) \"&& npm ci\"", ""},
           {"make install && npm test && go test && pip list", ""}})
    EXPECT_EQ(withoutCommands(script, isInstall), kept.empty() ? script : kept);
}

}  // namespace
}  // namespace judge::importers
