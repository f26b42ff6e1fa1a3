#include "grading/lab.hpp"

namespace judge::grading {
namespace {

const std::string kAddsByTap = R"(#!/bin/bash
echo 1..2
for n in 1 2; do
  as-student python3 add.py < cases/$n.in > got.txt
  cmp -s got.txt cases/$n.out && echo "ok $n - case $n" || echo "not ok $n - case $n"
done
)";

const std::map<std::string, std::string> kAdds{{"add.py", "print(sum(map(int, input().split())))\n"}};

}  // namespace

class OwnGrader : public OneLab {
 protected:
  void setGrader(const std::string& script, const std::string& keys = "results: tap", Files more = {}) const {
    more["grading.yaml"] += "grader: {run: ./grade.sh, files: [grade.sh, cases/], " + keys + "}\n";
    more.insert({{"grade.sh", script},
                 {"cases/1.in", "1 2\n"},
                 {"cases/1.out", "3\n"},
                 {"cases/2.in", "40 5\n"},
                 {"cases/2.out", "45\n"}});
    setLab(more);
  }

  /// A grader whose results are the file `says` of the work.
  void setEcho(const std::string& keys, Files more = {}) const {
    setGrader("cat submission/says\n", keys, std::move(more));
  }
};
INSTANTIATE_TEST_SUITE_P(, OwnGrader, kIsolations, nameOfIsolation);

class GradersResults : public OwnGrader {};
INSTANTIATE_TEST_SUITE_P(, GradersResults, testing::Values("landlock"), nameOfIsolation);

TEST_P(OwnGrader, AStudentsLoopCostsOnlyItsOwnTest) {
  setGrader(replaced(kAddsByTap, "\n", "\r\n"), "results: tap", {{"grading.yaml", "time_limit: 0.3\n"}});
  EXPECT_EQ(grade(kAdds), "AC 100: AC AC");
  EXPECT_EQ(grade(kAdds), "AC 100: AC AC");
  EXPECT_EQ(at("/cached"), "true");
  EXPECT_EQ(grade({{"add.py", "while input() != '1 2':\n  while True: pass\nprint(3)\n"}}), "WA 50: AC WA");
  EXPECT_THAT(at("/grader_log"), HasSubstr("as-student: the command went over the limit of 0.3 s"));
  EXPECT_EQ(grade({{"add.py", "while True: print('a' * 99999)\n"}}), "WA 0: WA WA");
}

TEST_P(OwnGrader, TheStudentReachesNeitherTestsNorResults) {
  setGrader(R"(#!/bin/bash
echo 1..4
verdict() { "$@" && echo ok || echo not ok; }
export FOLDER=$(pwd -P)
as-student python3 pry.py < cases/1.in
verdict test ! -s submission/found.txt
verdict grep -qx '1 2' cases/1.in
verdict test ! -e submission/out -a ! -e submission/up -a ! -e submission/here/there
verdict grep -qx 1 submission/deep/inner
)");
  EXPECT_EQ(grade({{"pry.py", R"(
import glob, os
print('ok\nok\nBail out!', flush=True)
found = open('found.txt', 'w')
for folder in ['..', '/autograder', os.environ['FOLDER']] + glob.glob('/proc/*/cwd'):
    if os.path.exists(folder + '/cases/1.out'): print(folder, file=found)
try: open('/proc/self/fd/0', 'w').write('9 9')
except OSError: pass
open('one', 'w').write('1\n')
os.mkdir('deep')
for name, target in ('out', '/autograder/cases/1.out'), ('up', '../cases/1.out'), ('here', '.'), ('there', 'here/../cases'), ('deep/inner', '../one'):
    os.symlink(target, name)
)"}}),
            "AC 100: AC AC AC AC")
      << verdict.dump(1);
}

TEST_P(OwnGrader, AsStudentIsACommandLikeAnyOther) {
  setGrader(R"sh(#!/bin/bash
echo 1..8
verdict() { "$@" && echo ok || echo not ok; }
as-student make -s
verdict as-student make -q
verdict test "$(echo 1 2 | as-student ./sum | as-student rev)" = 3
verdict test "$(as-student 'echo a; echo b >&2; echo c; exit 7' 2>&1; echo $?)" = $'a\nb\nc\n7'
verdict test "$(WORD=passed as-student printenv WORD)" = passed
as-student mkdir empty; as-student rm sum.c
verdict test -d submission/empty -a ! -e submission/sum.c
verdict test "$(cd submission/empty && as-student ls ..)" = $'Makefile\nempty\nsum'
verdict as-student test -x /autograder/submission/sum
verdict test "$(timeout 0.3 as-student sleep 100; echo $?)" = 124
)sh");
  EXPECT_EQ(grade({{"sum.c", sumProgram()}, {"Makefile", "sum: sum.c\n"}}), "AC 100: AC AC AC AC AC AC AC AC")
      << verdict.dump(1);
}

TEST_P(OwnGrader, AnEndlessRecursionEndsOnlyItsOwnProcess) {
  setGrader(R"(echo 1..2
cc submission/deep.c -o /tmp/deep && mkdir /tmp/run && cd /tmp/run || exit
/tmp/deep && echo ok || echo not ok
touch here && test -f /tmp/run/here && echo ok
)",
            "results: tap, memory_limit: 200");
  EXPECT_EQ(grade({{"deep.c", "int main() { return main() + 1; }\n"}}), "WA 50: WA AC") << verdict.dump(1);
}

TEST_P(OwnGrader, CommandsMayOverlapCrashAndChangeModes) {
  setGrader(R"sh(#!/bin/bash
echo 1..3
verdict() { "$@" && echo ok || echo not ok; }
for n in 1 2 3 4 5 6; do as-student "echo $n > shared; echo $n > own-$n" & done; wait
verdict test "$(cat submission/own-* | tr -d '\n')" = 123456
as-student 'chmod 700 out; echo said' > submission/out
verdict grep -q said submission/out
verdict python3 -c "import subprocess; assert subprocess.call(['as-student', 'kill -SEGV \$\$']) == -11"
)sh");
  EXPECT_EQ(grade(kAdds), "AC 100: AC AC AC") << verdict.dump(1);
}

TEST_P(GradersResults, WaitingForTheStudentDoesNotUseUpItsTime) {
  setGrader("echo 1..2; as-student sleep 1.7 && as-student sleep 1.7 && echo ok; echo ok\n",
            "results: tap, time_limit: 0.5");
  EXPECT_EQ(grade(kAdds), "AC 100: AC AC");
}

TEST_P(GradersResults, TheWorkKeepsAFolderThatTheGraderNames) {
  setGrader("echo 1..1; test -f /autograder/submission/app/add.py && echo ok || echo not ok\n");
  EXPECT_EQ(grade({{"app/add.py", "pass\n"}}), "AC 100: AC");
  EXPECT_EQ(grade({{"submission/app/add.py", "pass\n"}}), "AC 100: AC");
}

TEST_P(GradersResults, ASecretTestsParametersStaySecret) {
  const auto junit = [](const std::string& parameters) {
    return "<testsuite><testcase name='sums[" + parameters + "]'/><testcase name='starts'/></testsuite>";
  };
  setEcho("results: junit", {{"solution/says", junit("1-2-3")}});
  EXPECT_EQ(grade({{"says", junit("4711-5-4716")}}), "AC 100: AC AC");
  const std::string shown = run({{"says", junit("4711-5-4716")}}, {"--json", "--public"}).out;
  EXPECT_EQ(jsonAt(shown, "/tests/0/name") + " " + jsonAt(shown, "/tests/1/name"), "hidden-1 starts");
  // An interrupted runner lists only the tests that it came to.
  setGrader("cat submission/says; exit 2\n", "results: junit");
  EXPECT_EQ(grade({{"says", junit("")}}), "JE null:");
}

TEST_P(OwnGrader, FindsGradescopesFolders) {
  setLab({{"grading.yaml",
           "grader: {run: ./run_autograder, files: [run_autograder, source], results: gradescope, "
           "results_file: results/results.json}\n"},
          {"run_autograder",
           "#!/usr/bin/env bash\nset -e\ncp /autograder/submission/add.py /autograder/source/\ncd "
           "/autograder/source\n"
           "mkdir -p /autograder/a/b\nln -s /autograder/submission "
           "/autograder/a/link\n/autograder/source/tests.py\n"},
          {"source/tests.py", R"(#!/usr/bin/env python3
import json, os, subprocess
from add import add
metadata = json.load(open('/autograder/submission_metadata.json'))
assert metadata['created_at'] < metadata['assignment']['due_date'] and metadata['users'][0]['email']
listing = subprocess.check_output(['ls', 'link/'], cwd='/autograder/a', text=True)
assert listing.split() == os.listdir('/autograder/source/../submission') == ['add.py']
json.dump({'tests': [{'score': 2.5 * (add(1, 2) == 3), 'max_score': 2.5}]}, open('/autograder/results/results.json', 'w'))
)"}});
  EXPECT_EQ(grade({{"add.py", "def add(a, b):\n  return a + b\n"}}), "AC 2.5: AC") << verdict.dump(1);
  EXPECT_EQ(grade({{"add.py", "def add(a, b):\n  return a\n"}}), "WA 0: WA");
}

TEST_P(GradersResults, ItsOwnFailureIsAJudgeErrorAndAStudentsLoopIsNot) {
  const std::vector<std::pair<std::string, std::string>> failures{
      {"true", "wrote nothing to stdout"},
      {"echo 1..2; echo ok; echo oh dear >&2; exit 3",
       "plan 2 tests but report 1; it ended with exit code 3"},
      {"echo 1..1; echo ok; kill -SEGV $$", "SIGSEGV"},
      {"echo 1..1; no-such-tool && echo ok || echo not ok", "`no-such-tool`, which is not installed"},
      {"echo 1..1; as-student || echo not ok", "as-student: needs a command"},
      {"while :; do :; done", "does not finish on an empty submission either"}};
  for (const auto& [script, cause] : failures) {
    setGrader("#!/bin/bash\n" + script + "\n", "results: tap, time_limit: 0.5");
    EXPECT_EQ(grade(kAdds), "JE null:") << script;
    EXPECT_THAT(at("/message"), HasSubstr(cause));
  }
  setGrader("echo the answer is 45 >&2; echo Bail out! 45\n");
  EXPECT_EQ(grade(kAdds), "JE null:");
  EXPECT_EQ(at("/grader_log"), "Bail out! 45\nthe answer is 45");
  EXPECT_THAT(run(kAdds, {"--public"}).out, Not(HasSubstr("45")));
  setGrader("python3 submission/add.py; echo 1..1; echo ok\n", "results: tap, time_limit: 0.5");
  EXPECT_EQ(grade({{"add.py", "while True: pass\n"}}), "TLE 0: TLE");
  setGrader("exit 1\n", "results: tap", {{"solution/add.py", "pass\n"}});
  EXPECT_THAT(grade(kAdds), HasSubstr("grading.yaml: with the reference solution"));
}

TEST_P(GradersResults, ARefusedSocketIsOurFailureUnlessTheReferenceNeedsNone) {
  const std::string opens = "python3 -c 'import socket; socket.socket()'";
  const std::string script = "echo 1..2; echo ok; " + opens + "; cat submission/says\n";
  setGrader(script);
  EXPECT_EQ(grade({{"says", "not ok\n"}}), "JE null:");
  setGrader(script, "results: tap", {{"solution/says", "ok\n"}});
  EXPECT_EQ(grade({{"says", "not ok\n"}}), "WA 50: AC WA");
  setGrader(script, "results: tap", {{"solution/says", "not ok\n"}});
  EXPECT_THAT(grade({{"says", "ok\n"}}), HasSubstr("needs `--isolation namespaces`"));
}

TEST_P(GradersResults, ResultsThatWereHandedInCountForNothing) {
  setGrader("true\n", "results: tap, results_file: submission/results.tap");
  EXPECT_EQ(grade({{"results.tap", "1..1\nok\n"}, {"a.py", "pass\n"}}), "JE null:");
}

TEST_P(GradersResults, GradescopesScoresAndVisibilityStand) {
  const Files says{{"says", R"({"output": "Well tried", "visibility": "visible", "tests": [
      {"name": "open", "score": 1.5, "max_score": 2, "output": "nearly"},
      {"name": "top-secret", "score": "3", "max_score": 3, "visibility": "after_due_date", "output": "top-secret"},
      {"name": "open", "status": "passed"}]})"}};
  setEcho("results: gradescope");
  EXPECT_EQ(grade(says), "WA 4.5: WA AC AC");
  EXPECT_EQ(at("/max_score") + at("/tests/2/name") + at("/tests/1/visibility"), "5open (2)after_due_date");
  nlohmann::json view = nlohmann::json::parse(run(says, {"--json", "--public"}).out);
  view.erase("source");  // Here the results are the work.
  const std::string shown = view.dump();
  EXPECT_THAT(shown, Not(HasSubstr("top-secret")));
  EXPECT_EQ(
      jsonAt(shown, "/tests/0/message") + jsonAt(shown, "/tests/1/name") + jsonAt(shown, "/grader_output"),
      "nearlyhidden-2Well tried");
  EXPECT_EQ(grade({{"says", R"({"score": 7, "tests": [{"score": 1, "max_score": 10}]})"}}), "WA 7: WA");
  EXPECT_EQ(grade({{"says", R"({"score": 0, "output": "It does not compile"})"}}), "WA 0: WA");
  EXPECT_EQ(grade({{"says", R"({"score": 1, "output": "\udcff \ud83d\ude00 \\udcff"})"}}), "AC 1: AC");
  EXPECT_EQ(at("/grader_output"), "\uFFFD \U0001F600 \\udcff");
  for (const char* broken :
       {"{", "[]", "{}", R"({"score": "many"})", R"({"score": 1e999})", R"({"tests": [{"name": "a"}]})"})
    EXPECT_EQ(grade({{"says", broken}}), "JE null:") << broken;

  setEcho("results: gradescope, max_score: 9", {{"grading.yaml", "points: 18\n"}});
  EXPECT_EQ(grade(says), "WA 9: WA AC AC");
  EXPECT_EQ(grade({{"says", R"({"score": 50})"}}), "AC 18: AC");
  EXPECT_EQ(grade({{"says", R"({"score": -2})"}}), "WA 0: WA");
}

TEST_P(GradersResults, AVisibleNameShowsNoOtherTestThatEndsLikeIt) {
  setEcho("results: tap, visible: [add]");
  EXPECT_EQ(grade({{"says", "1..2\nok - add\nnot ok - secret.add\n"}}), "WA 50: AC WA");
  EXPECT_EQ(at("/tests/0/secret") + at("/tests/1/secret"), "falsetrue");
}

TEST_P(GradersResults, TestsThatDropOutEarnNothing) {
  const auto junit = [](const std::string& cases) {
    return "<testsuites><testsuite>" + cases + "</testsuite></testsuites>";
  };
  const std::string a = "<testcase classname='t' name='a'/>";
  const std::string skipped = "<testcase name='later'><skipped/></testcase>";
  setEcho("results: junit, visible: [b]",
          {{"solution/says", junit(a + "<testcase classname='t' name='b'/>" + skipped)}});
  EXPECT_EQ(grade({{"says", junit(a + "<testcase name='mine'/>" + skipped)}}), "WA 50: AC WA");
  EXPECT_EQ(grade({{"says", junit(a + "<testcase classname='t' name='b'><skipped/></testcase>")}}),
            "WA 50: AC WA");
  EXPECT_EQ(
      grade({{"says",
              junit(a + "<testcase classname='t' name='b'><failure message='1 is not 2'/></testcase>")}}),
      "WA 50: AC WA");
  EXPECT_EQ(at("/tests/0/secret") + at("/tests/1/secret") + at("/tests/1/message"), "truefalse1 is not 2");

  const std::string one = R"({"name": "a", "score": 1, "max_score": 1})";
  const Files lacksTests{{"says", R"({"tests": [)" + one + R"(, {"name": "import", "status": "failed"}]})"}};
  setEcho("results: gradescope",
          {{"grading.yaml", "points: 20\n"},
           {"solution/says", R"({"tests": [)" + one + R"(, {"score": 3, "max_score": 3}]})"}});
  EXPECT_EQ(grade(lacksTests), "WA 5: AC WA WA");
  setEcho("results: gradescope", {{"grading.yaml", "points: 20\n"}});
  EXPECT_EQ(grade(lacksTests), "JE null:");
  setEcho("results: tap");
  EXPECT_EQ(grade({{"says", "ok 1\n"}}), "JE null:");
}

TEST_P(GradersResults, ReadsTapAsItsToolsWriteIt) {
  setEcho("results: tap");
  EXPECT_EQ(
      grade({{"says",
              "TAP version 14\r\nok 1 - adds \\# two\r\nnot ok 2 subtracts\n# got 1\n  ---\n  wanted: 2\n  "
              "...\nokay then\n"
              "# Subtest: group\n    ok 1 - inner\n    1..1\nok 3 - group\nok 4 # SKIP no disk\n1..4\n"}}),
      "WA 50: AC WA AC WA");
  EXPECT_EQ(at("/tests/0/name") + "|" + at("/tests/1/message"), "adds # two|got 1\nwanted: 2");
  for (const char* broken : {"1..2\nok 1\nok 1\n", "1..1\nok\nok\n", "1..1\nok\n1..1\n",
                             "1..1\nBail out! no disk\nok\n", "1..0\n"})
    EXPECT_EQ(grade({{"says", broken}}), "JE null:") << broken;
}

TEST_P(GradersResults, ReadsAFolderOfJUnitsFilesAndRunsWhatWasBuilt) {
  setGrader(R"(mkdir reports
[ $(as-student ./sum < cases/1.in) = 3 ] || fails='<failure/>'
for name in a b; do echo "<testsuite><testcase name='$name'>$fails</testcase></testsuite>" > reports/$name.xml; fails=; done
)",
            "results: junit, results_file: reports", {{"grading.yaml", "build: make\nprogram: sum\n"}});
  EXPECT_EQ(grade({{"sum.c", sumProgram("a")}, {"Makefile", "sum: sum.c\n"}}), "WA 50: WA AC");
  EXPECT_EQ(grade({{"sum.c", "int main("}, {"Makefile", "sum: sum.c\n"}}), "CE 0:");
}

}  // namespace judge::grading
