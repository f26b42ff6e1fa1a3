#include "base/encoding.hpp"
#include "importers/coderunner_twig.hpp"
#include "importers/import.hpp"
#include "support/packing.hpp"
#include "support/verdicts.hpp"

namespace judge::importers::coderunner {
namespace {

struct MoodleTest {
  std::string code;
  std::string expected;
  std::string input;
  std::string display = "SHOW";
  std::string attributes = R"(mark="1.0000000")";
};

std::string moodleQuestion(const std::string& name, const std::string& type,
                           const std::vector<MoodleTest>& tests,
                           const std::map<std::string, std::string>& fields = {},
                           const std::string& files = "") {
  std::string xml = fmt::format(
      "<question type=\"coderunner\">\n<name><text>{}</text></name><coderunnertype>{}</coderunnertype>"
      "<defaultgrade>10.0000000</defaultgrade>",
      name, type);
  for (const auto& [field, text] : fields) xml += fmt::format("<{0}><![CDATA[{1}]]></{0}>", field, text);
  xml += "<testcases>";
  for (const MoodleTest& test : tests) {
    xml += fmt::format(
        "<testcase {}><testcode><text><![CDATA[{}]]></text></testcode><stdin><text>{}</text></stdin>"
        "<expected><text><![CDATA[{}]]></text></expected><display><text>{}</text></display></testcase>",
        test.attributes, test.code, test.input, test.expected, test.display);
  }
  return xml + files + "</testcases></question>\n";
}

std::string moodleQuiz(const std::string& questions) {
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<quiz>\n" + questions + "</quiz>\n";
}

const std::vector<MoodleTest> kSquares{{"print(sqr(2))", "4"},
                                       {"print(sqr(-3))", "9", "", "HIDE", R"(mark="3")"},
                                       {"print(sqr(5))", "25", "", "SHOW", R"(mark="1" useasexample="1")"}};
const std::string kSquare = "def sqr(n):\n    return n * n\n";

class CodeRunnerImport : public ::testing::Test {
 protected:
  Import import(const std::string& questions) {
    course.write({{"quiz.xml", moodleQuiz(questions)}});
    return importProblems(course / "quiz.xml", course / "made", "");
  }

  std::string verdictOn(const std::string& answer, const std::string& file = "answer.py",
                        const std::string& problem = "made") {
    course.write({{"work/" + file, answer}});
    const CommandResult result = course.judge({"run", problem, "work/" + file, "--json", "--public"});
    EXPECT_LT(result.exitCode, 2) << result.err << result.out;
    return result.out;
  }

  double score(const std::string& answer, const std::string& file = "answer.py",
               const std::string& problem = "made") {
    return std::stod(jsonAt(verdictOn(answer, file, problem), "/score"));
  }

  Course course;
};

TEST_F(CodeRunnerImport, GivesAllOrNothingAndKeepsTheQuestionsTexts) {
  const Import result =
      import(moodleQuestion("Square", "python3", kSquares,
                            {{"answer", kSquare},
                             {"answerpreload", "def sqr(n):\n"},
                             {"penaltyregime", "10, 20, ..."},
                             {"questiontext", "<p>Pay $1 or $2.</p>\n\n<pre>a * b * c</pre>"}}));
  EXPECT_THAT(result.warnings, ElementsAre("the penalty for each wrong attempt is left out: 'Square'"));
  EXPECT_EQ(course.read("made/starter/answer.py"), "def sqr(n):\n");
  EXPECT_EQ(course.judge({"verify", "made"}).exitCode, 0);
  EXPECT_EQ(score("\xEF\xBB\xBF"
                  "def sqr(n):\r\n    \"\"\"$(exit) \\\\\"\"\"\r\n    return n ** 2.0",
                  "mine.py"),
            10);
  EXPECT_EQ(score("def sqr(n):\n    return n * abs(n)\n"), 0);
  ASSERT_EQ(course.judge({"statement", "made", "--out", "page.html"}).exitCode, 0);
  EXPECT_THAT(course.read("page.html"), HasSubstr("<pre>a * b * c</pre>"));
  EXPECT_THAT(course.read("page.html"), Not(HasSubstr("<math")));
  EXPECT_THAT(course.read("page.html"), Not(HasSubstr("plan.json")));
  EXPECT_THAT(course.read("made/statement.md"), HasSubstr("print(sqr(5))"));
}

TEST_F(CodeRunnerImport, WeighsTestsAndStopsAtACrash) {
  import(moodleQuestion("Square", "python3", kSquares, {{ "allornothing", "0" }}));
  EXPECT_EQ(score("def sqr(n):\n    return n * abs(n)\n"), 4);
  EXPECT_EQ(score("def sqr(n):\n    assert n > 0\n    return n * n\n"), 2);
  // All tests share a program, so this line belongs to the first one's output.
  EXPECT_EQ(score(kSquare + "print('hello')\n"), 8);
  EXPECT_EQ(score(kSquare + "import sys\nprint('debug', file=sys.stderr)\n"), 0);
}

TEST_F(CodeRunnerImport, AVisibleTestCanReadNoSecret) {
  import(moodleQuestion("Words", "python3",
                        {{"print('open')", "open"},
                         { "print('code' + 'word')",
                           "codeword",
                           "",
                           "HIDE" }},
                        {{ "answer",
                           "sample = 1" }}));
  const std::string verdict = verdictOn(R"(import glob, os
texts = [open(name, errors="replace").read() for name in glob.glob("../../**", recursive=True) + glob.glob("../../.*/**", recursive=True) if os.path.isfile(name)]
for part in ["'op" "en'", "'co" "de'", "code" "word", "sample" " ="]:
    print("found" if any(part in text for text in texts) else "none", end="-")
)");
  EXPECT_THAT(verdict, HasSubstr("found-none-none-none-"));
}

TEST_F(CodeRunnerImport, AProgramThatDoesNotCompileCostsEveryTest) {
  import(moodleQuestion("Two", "c_function",
                        {{"printf(\"%d\", one())", "1"},
                         { "printf(\"%d\", two())",
                           "2",
                           "",
                           "HIDE" }},
                        {{ "allornothing",
                           "0" }}));
  const std::string one = "int one(void) { return abs(-1); }\n";
  EXPECT_EQ(score(one + "int two(void) { return 3; }", "answer.c"), 5);
  EXPECT_EQ(score(one, "answer.c"), 0);
  EXPECT_THAT(verdictOn(one + "int two(void) { int unused; return 2; }", "answer.c"),
              HasSubstr("unused variable"));
}

TEST_F(CodeRunnerImport, GivesInputAndSupportFilesAndComparesByTheGrader) {
  const std::string file = R"(<file name="greeting.txt" encoding="base64">SGk=</file>)";
  import(moodleQuestion("Near", "python3_w_input",
                        {{ "",
                           "name? zoë\n\nHI   zoë\\tbye",
                           "zoë" }},
                        {{ "grader",
                           "NearEqualityGrader" }},
                        file) +
         moodleQuestion("Regex", "python3",
                        {{ "",
                           "^a.{b}[[x&&]$\n" }},
                        {{ "grader",
                           "RegexGrader" }}));
  const std::string greet = "name = input('Name? ')\nprint(open('greeting.txt').read(), name + '\\tbye')\n";
  EXPECT_EQ(score(greet, "answer.py", "made/01-near"), 10);
  EXPECT_EQ(score(replaced(greet, "? ", "?"), "answer.py", "made/01-near"), 0);
  EXPECT_EQ(score("print('first\\na\\n{b}&\\nlast')", "answer.py", "made/02-regex"), 10);
  EXPECT_EQ(score("print('a\\nb&')", "answer.py", "made/02-regex"), 0);
}

TEST_F(CodeRunnerImport, HoldsAProgramToItsLimits) {
  import(moodleQuestion("Limits", "python3",
                        {{ "",
                           "ok" }},
                        {{"cputimelimitsecs", "1"},
                         { "memlimitmb",
                           "100" }}));
  EXPECT_EQ(score("room = bytearray(20 << 20)\nprint('ok')"), 10);
  EXPECT_EQ(score("room = bytearray(200 << 20)\nprint('ok')"), 0);
  EXPECT_THAT(verdictOn("import time\nwhile time.process_time() < 1.8: pass\nprint('ok')"),
              HasSubstr("time limit of 1 s"));
}

TEST_F(CodeRunnerImport, FindsAJavaProgramsClassAndAnAnswersLanguage) {
  import(moodleQuestion("Echo", "multilanguage",
                        {{ "",
                           "41",
                           "41" }},
                        {{"acelang", "java,python3*,cobol"},
                         { "answer",
                           "1" }}));
  EXPECT_TRUE(fs::exists(course / "made/solution/answer.py"));
  EXPECT_EQ(score("// public class Not\nclass A { public class Inner {} }\npublic final class Echo {\n"
                  "public static void main(String[] a) { System.out.println(41); } }",
                  "Echo.java"),
            10);
  EXPECT_EQ(score("print(input())", "echo.py"), 10);
}

TEST_F(CodeRunnerImport, TakesAPrototypeFromAnotherFileOfAZip) {
  const std::string prototype =
      moodleQuestion("Prototype", "repeated", {},
                     {{"prototypetype", "2"},
                      {"language", "python3"},
                      {"templateparams", R"({"times": 1, "mark": "!"})"},
                      {"template",
                       "print(\"\"\"{{ STUDENT_ANSWER | e('py') }}\"\"\" * {{ QUESTION.parameters.times }} + "
                       "'{{ mark }}', {{ TEST.testcode }})"}});
  const std::string question =
      moodleQuestion("Twice", "repeated", {{"1 + 1", "a\"a\"! 2"}},
                     {{"templateparams", R"({"times": 2})"}, {"hoisttemplateparams", "1"}});
  course.write(
      {{"bank.zip",
        packed({{"bank/A.XML", encodeText(replaced(moodleQuiz(question), "\n", "\r\n"), {"UTF-16LE", true})},
                {"bank/b.xml", moodleQuiz(prototype)},
                {"__MACOSX/bank/._b.xml", "junk"}})}});
  ASSERT_EQ(course.judge({"import", "bank.zip", "--out", "made"}).exitCode, 0);
  EXPECT_EQ(score("a\""), 10);
}

TEST_F(CodeRunnerImport, RefusesByNameWhatWouldGetOtherMarks) {
  const std::vector<std::pair<std::map<std::string, std::string>, std::string>> cases{
      {{{"grader", "TemplateGrader"}}, "it is marked by a TemplateGrader"},
      {{{"template", "{{ TESTCASES | json_encode }}"}}, "its template uses the expected output"},
      {{{"template", "{{ QUESTION.answer }}"}}, "its template uses the sample answer"},
      {{{"template", "{% if STUDENT_ANSWER == 'x' %}{% endif %}"}},
       "its template looks into the student's answer"},
      {{{"template", "{{ STUDENT.username }}"}}, "its template uses STUDENT"},
      {{{"templateparams", "{\"n\": {{ random(3) }} }"}}, "its parameters are drawn anew"},
      {{{"attachments", "1"}}, "students attach files"},
      {{{"language", "cobol"}}, "its language 'cobol' is not supported"},
      {{{"sandboxparams", R"({"runargs": ["; ls"]})"}},
       "its sandbox parameter 'runargs' is not a list of plain words"},
      {{{"coderunnertype", "python3_cs101"}}, "its type 'python3_cs101' is not built in"}};
  std::string questions = moodleQuestion("Good", "python3", kSquares) +
                          "<question type=\"essay\"><name><text>Essay</text></name></question>";
  for (const auto& [fields, cause] : cases) questions += moodleQuestion("Bad", "python3", kSquares, fields);
  const Import result =
      import(questions + moodleQuestion("Bad", "python3", kSquares, {}, R"(<file name="../x">SGk=</file>)"));
  EXPECT_THAT(result.problems, ElementsAre(course / "made/01-good"));
  EXPECT_THAT(result.warnings, Contains(HasSubstr("left out: 'Essay'")));
  ASSERT_EQ(result.refusals.size(), cases.size() + 1);
  for (std::size_t at = 0; at < cases.size(); ++at)
    EXPECT_THAT(result.refusals[at], HasSubstr("'Bad' was not imported: " + cases[at].second));
  EXPECT_THAT(result.refusals.back(), HasSubstr("'../x' is no name for a file"));
  EXPECT_THAT(result.refusals[0], HasSubstr("quiz.xml:5: "));
}

TEST(CodeRunnerTwig, FillsInAsTwigDoes) {
  const Json given = Json::parse(R"({"list": [1, "two", 2.5], "map": {"zero": "0"}, "text": "a\"\\\n"})");
  for (const auto& [source, filled] : std::vector<std::pair<std::string, std::string>>{
           {"{% for x in list %}\n{{ x }}{% if not loop.last %},{% endif %}\n{% endfor %}\n.", "1,two,2.5."},
           {"a {#- note -#} \n b {{- ' ' -}} c", "ab c"},
           {"{% if map.zero %}a{% elseif map.none is defined %}b{% elseif 1 == '1.0' %}c{% else %}d{% endif "
            "%}",
            "c"},
           {"{{ text | e('py') }}|{{ text | e('c') }}", "a\\\"\\\\\n|a\\\"\\\\\\n"},
           {"{{ 'abc' | replace({'a': 'b', 'ab': '}}', 'c': 'a'}) }}", "}}a"},
           {"{% set n = 0 %}{% for x in list %}{% set n = n ~ x %}{% set m = 1 %}{% endfor %}{{ n }}{{ m }}",
            "01two2.5"},
           {"{{ none | default(list[1]) }} {{ attribute(map, 'zero') }} {{ list | length }}", "two 0 3"}}) {
    EXPECT_EQ(Twig().renderText(source, given), filled) << source;
  }
}

TEST(CodeRunnerTwig, RefusesWhatItDoesNotKnowOrCannotHold) {
  std::string doubling = "{% set a = 'xx' %}";
  for (int step = 0; step < 30; ++step) doubling += "{% set a = a ~ a %}";
  for (const auto& [source, cause] : std::vector<std::pair<std::string, std::string>>{
           {"{{ 1 + 2 }}", "not supported: 1 + 2"},
           {"{% macro a() %}{% endmacro %}", "not supported: macro a()"},
           {"{% if a %}", "not ended"},
           {"{{ a", "not closed"},
           {"{{ " + std::string(1000, '(') + " }}", "nested too deeply"},
           {doubling, "too large"}}) {
    EXPECT_THAT(operatorErrorOf([&, &text = source] { Twig().render(text, Json::object()); }),
                HasSubstr(cause));
  }
}

}  // namespace
}  // namespace judge::importers::coderunner
