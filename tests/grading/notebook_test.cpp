#include <random>

#include "base/text.hpp"
#include "base/units.hpp"
#include "support/notebooks.hpp"
#include "support/packing.hpp"
#include "support/verdicts.hpp"

namespace judge::grading {
namespace {

const std::string kAddCell = "def add(a, b):\n    return a + b";
const std::string kHalfCell = "def half(n):\n    return n / 2";
const std::string kSumCell = "a, b = map(int, input().split())\nprint(a + b)";

class NotebookLab : public testing::Test {
 protected:
  void addLab(const std::string& framework = "unittest",
              const std::string& more = "submit: [lab.py]\n") const {
    course.write(
        {{"problems/lab/grading.yaml",
          fmt::format(
              "time_limit: 5\nunit_tests: {{framework: {}, files: [test_lab.py], visible: ['*add']}}\n{}",
              framework, more)},
         {"problems/lab/test_lab.py",
          "import unittest\nfrom lab import add, half\nclass Lab(unittest.TestCase):\n"
          "    def test_add(self):\n        self.assertEqual(add(1, 2), 3)\n"
          "    def test_half(self):\n        self.assertEqual(half(3), 1.5)\n"},
         {"problems/lab/solution/lab.py", kAddCell + "\n" + kHalfCell}});
  }

  std::string run(const std::string& problem, const std::vector<std::string>& cells) const {
    course.write({{"work/" + problem + ".ipynb", notebookOf(cells)}});
    const CommandResult result = course.judge({"run", problem, "work/" + problem + ".ipynb", "--json"});
    EXPECT_THAT(result.out, Not(IsEmpty())) << result.err;
    return result.out;
  }

  static std::string placeOf(const std::string& verdict, const std::string& remark) {
    return jsonAt(verdict, remark + "/cell") + ":" + jsonAt(verdict, remark + "/cell_line");
  }

  Course course;
};

TEST_F(NotebookLab, CellsThatFailCostOnlyWhatNeedsThem) {
  for (const char* framework : {"unittest", "pytest"}) {
    addLab(framework);
    const std::string verdict =
        run("lab", {"# Text", "!pip install numpy\ndisplay(get_ipython().system('ls'))\nopen('gone.csv')",
                    "%%time\nn = input()\n" + kAddCell, "x = 1\ndef half(n)\n    return n / 2", "exit()",
                    "1 / 0\n" + kHalfCell});
    EXPECT_EQ(jsonAt(verdict, "/score"), "50") << verdict;
    std::vector<std::string> places(5);
    for (std::size_t at = 0; at < places.size(); ++at)
      places[at] = placeOf(verdict, fmt::format("/failed_cells/{}", at));
    EXPECT_THAT(places, ElementsAre("2:3", "3:2", "4:2", "5:1", "6:1"));
    EXPECT_THAT(jsonAt(verdict, "/failed_cells/2/summary"), HasSubstr("Cell 4 is left out"));
  }
}

TEST_F(NotebookLab, ATestThatOpensItsFileFindsTheCode) {
  addLab("pytest");
  course.write({{"problems/lab/test_lab.py",
                 "import ast\ndef test_add():\n    from lab import add\n    assert add(1, 2) == 3\n"
                 "def test_no_loop():\n    nodes = ast.walk(ast.parse(open('lab.py').read()))\n"
                 "    assert not any(isinstance(node, ast.For) for node in nodes)\n"}});
  EXPECT_EQ(jsonAt(run("lab", {"%pwd\n1 / 0", kAddCell}), "/score"), "100");
  EXPECT_EQ(jsonAt(run("lab", {"for n in []: pass", kAddCell}), "/score"), "50");
}

TEST_F(NotebookLab, GivesErrorsAndDeductionsByCell) {
  addLab("unittest", "submit: [lab.ipynb]\ndeductions: {warnings: 1, forbidden: {names: [sum], cost: 2}}\n");
  const std::string verdict =
      run("lab", {"# Text", kHalfCell + "\nhalf is 1", "def add(a, b):\n    return sum(a)", "sum"});
  EXPECT_EQ(jsonAt(verdict, "/score"), "47");
  EXPECT_THAT(jsonAt(verdict, "/tests/0/message"), HasSubstr("(lab.ipynb, cell 3, line 2)"));
  EXPECT_EQ(placeOf(verdict, "/deductions/0"), "2:3");
  EXPECT_EQ(placeOf(verdict, "/deductions/1"), "3:2");
  EXPECT_THAT(jsonAt(verdict, "/deductions/1/message"), HasSubstr("see also lab.ipynb, cell 4, line 1"));
}

TEST_F(NotebookLab, RemarksHoldNothingSecret) {
  addLab("unittest", "submit: [lab.py]\nprovide: [key.txt]\n");
  course.write({{"problems/lab/key.txt", "hidden words"}, {"problems/lab/starter/key.txt", "sample"}});
  const std::string verdict = run("lab", {kAddCell, kHalfCell,
                                          "import glob\nraise Exception([open(f).read() for f in "
                                          "glob.glob('/box/*/[kt]*')])"});
  EXPECT_THAT(jsonAt(verdict, "/failed_cells/0/summary"), testing::EndsWith("Exception: []"));
}

TEST_F(NotebookLab, TakesDoctestsFromANotebook) {
  const std::string examples =
      "def add(a, b):\n    \"\"\"\n    >>> add(1, 2)\n    3\n    \"\"\"\n    return a + b";
  course.write(
      {{"problems/lab/grading.yaml", "submit: [lab.ipynb]\nunit_tests: {framework: python-doctest}\n"},
       {"problems/lab/solution.ipynb", notebookOf({"%matplotlib inline", examples})}});
  EXPECT_EQ(jsonAt(run("lab", {"1 / 0", kAddCell}), "/verdict"), "AC");
  EXPECT_EQ(jsonAt(run("lab", {"def add(a, b):\n    return 0"}), "/verdict"), "WA");
}

TEST_F(NotebookLab, AProgramThatCrashesDoesNotPass) {
  course.addSumProblem();
  course.write({{"problems/sum/grading.yaml", "feedback: all\n"}});
  expectVerdicts(
      course,
      {{"magics", "sum.ipynb", notebookOf({"%%bash\necho 1", "x = !ls", kSumCell, "a + b"}), "AC"},
       {"fails-before-input", "sum.ipynb", notebookOf({"import no_such_module", "f(", kSumCell}), "AC"},
       {"fails-after-answer", "sum.ipynb", notebookOf({kSumCell, "x = 1\n1 / 0", "exit(0)"}), "RTE"},
       {"never-reads", "sum.ipynb", notebookOf({"1 / 0", "exit(0)"}), "RTE"},
       {"only-stored-output", "sum.ipynb", notebookOf({"3"}), "WA"},
       {"nothing-compiles", "sum.ipynb", notebookOf({"!ls", "x = 1\nprint("}), "CE",
        "sum.ipynb, cell 2, line 2"},
       {"other-kernel", "sum.ipynb", notebookOf({kSumCell}, 0, "julia"), "CE", "a notebook for julia"},
       {"large-picture", "sum.ipynb", notebookOf({kSumCell}, 3 * kMiB), "AC"},
       {"huge-picture", "sum.ipynb", std::string(32 * kMiB + 1, ' '), "CE", "limit of 32 MiB"},
       {"too-much-code", "sum.ipynb", notebookOf({kSumCell, std::string(kMiB, '#')}), "CE", "1024 KiB"}});
  EXPECT_EQ(placeOf(verdictFile(course, "fails-before-input"), "/failed_cells/0"), "1:1");
  EXPECT_THAT(jsonAt(verdictFile(course, "fails-after-answer"), "/tests/0/stderr"),
              testing::StartsWith("Traceback (most recent call last):\n"
                                  "  File \"sum.ipynb\", cell 2, line 2, in <module>\n    1 / 0\n"));
}

TEST_F(NotebookLab, ExplainsAndRepairsByCell) {
  course.addSumProblem();
  course.write({{"class/divides/sum.ipynb", notebookOf({"# Text", kSumCell, "x = 1\nx / 0"})},
                {"class/subtracts/sum.ipynb",
                 notebookOf({"!ls", "a, b = map(int, input().split(\" \"))\nprint(a - b, end=\"\\n\")"})}});
  course.judge({"grade", "class", "--explain"});
  EXPECT_THAT(jsonAt(verdictFile(course, "divides"), "/explanation/summary"),
              HasSubstr("Cell 3, line 2 divides"));
  EXPECT_EQ(placeOf(verdictFile(course, "subtracts"), "/repair"), "2:2");
  EXPECT_EQ(jsonAt(verdictFile(course, "subtracts"), "/repair/after"), "print(a + b, end=\"\\n\")");
}

TEST_F(NotebookLab, FindsTheWorkInADownload) {
  course.addSumProblem();
  const std::string right = notebookOf({kSumCell});
  const std::string wrong = notebookOf({"print(0)"});
  const std::vector<std::multimap<std::string, std::string>> handins{
      {{"sum.ipynb", right}, {".ipynb_checkpoints/sum-checkpoint.ipynb", wrong}},
      {{"sum.ipynb", right}, {"sum.py", "# In[1]:\nget_ipython().system('ls')\n"}},
      {{"sum.ipynb", wrong}, {"sum.py", kSumCell}},
      {{"report.ipynb", wrong}, {"main.c", sumProgram()}},
      {{"sum/try.ipynb", notebookOf({"print(0)\nimport sum"})}, {"sum/sum.py", kSumCell}},
      {{"Untitled.ipynb", notebookOf({"from own import add\nprint(add(*map(int, input().split())))"}, kMiB)},
       {"own.py", kAddCell}}};
  std::multimap<std::string, std::string> download{{"again_7_70_sum.ipynb", wrong},
                                                   {"again_7_71_sum-1.ipynb", right}};
  for (std::size_t at = 0; at < handins.size(); ++at)
    download.emplace(fmt::format("case{0}_1{0}_10{0}_work.zip", at), packed(handins[at]));
  course.write({{"canvas.zip", packed(download)}});
  EXPECT_EQ(course.judge({"grade", "canvas.zip"}).exitCode, 0);
  const std::vector<fs::path> students = listFolder(course / "results/verdicts");
  EXPECT_EQ(students.size(), handins.size() + 1);
  for (const fs::path& student : students)
    EXPECT_EQ(jsonAt(verdictFile(course, student.filename()), "/verdict"), "AC") << student;
}

TEST_F(NotebookLab, AProjectGetsItAsItWasSaved) {
  const std::string saved = "\uFEFF" + replaced(notebookOf({"x <- 1"}, 1000, "R"), "\n", "\r\n");
  course.write(
      {{"problems/lab/grading.yaml",
        "submit: [lab.ipynb]\nbuild: {run: cmp lab.ipynb saved && cp /bin/true done}\nprogram: done\n"
        "provide: [saved]\ntests: [{name: builds}]\n"},
       {"problems/lab/saved", saved},
       {"class/in-r/lab.ipynb", saved}});
  course.judge({"grade", "class"});
  EXPECT_EQ(jsonAt(verdictFile(course, "in-r", "lab"), "/verdict"), "AC")
      << verdictFile(course, "in-r", "lab");
}

TEST_F(NotebookLab, AShellLineGetsItsModuleOrElseItsFile) {
  const std::string saved = notebookOf({"# Text"}, 1000);
  course.write(
      {{"problems/lab/grading.yaml",
        "submit: [lab.ipynb]\ntests:\n- {name: adds, run: \"python3 -c 'import lab; print(lab.add(1, 2))'\", "
        "stdout: \"3\\n\"}\n"},
       {"problems/essay/grading.yaml",
        "build: none\nsubmit: [essay.ipynb]\ntests: [{name: same, run: cmp essay.ipynb saved, files: "
        "[saved]}]\n"},
       {"problems/essay/saved", saved},
       {"class/both/essay/essay.ipynb", saved},
       {"class/both/essay/essay.py", "print(1)\n"},
       {"class/both/lab.ipynb", notebookOf({"1 / 0", kAddCell})}});
  course.judge({"grade", "class"});
  for (const char* problem : {"lab", "essay"})
    EXPECT_EQ(jsonAt(verdictFile(course, "both", problem), "/verdict"), "AC")
        << verdictFile(course, "both", problem);
  EXPECT_EQ(placeOf(verdictFile(course, "both", "lab"), "/failed_cells/0"), "1:1");
}

TEST_F(NotebookLab, IsComparedByItsCode) {
  course.addSumProblem();
  const auto codeOf = [](int seed) {
    std::mt19937 random(seed);
    std::string code;
    for (int line = 0; line < 40; ++line) {
      code += fmt::format("print(a{} {} {} {} b)\n", seed, "+-*/%&|^"[random() % 8], random() % 1000,
                          "+-*/%&|^"[random() % 8]);
    }
    return code;
  };
  course.write({{"class/original/sum.ipynb", notebookOf({"# Text", "%matplotlib inline\n" + codeOf(0)})},
                {"class/copy/sum.py", codeOf(0)}});
  for (int at = 1; at <= 8; ++at)
    course.write({{fmt::format("class/own-{}/sum.ipynb", at), notebookOf({codeOf(at)})}});
  ASSERT_EQ(course.judge({"similar", "class"}).exitCode, 0);
  const std::string found = course.read("results/similarity.json");
  EXPECT_EQ(jsonAt(found, "/pairs/0/b"), "original");
  EXPECT_EQ(jsonAt(found, "/pairs/0/matches/0/b/first_cell"), "2");
  EXPECT_EQ(jsonAt(found, "/pairs/0/matches/0/b/first_cell_line"), "2");
}

}  // namespace
}  // namespace judge::grading
