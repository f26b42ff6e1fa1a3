#include "explain/variations.hpp"
#include "report/verdict_json.hpp"
#include "totals.hpp"

namespace judge::explain {
namespace {

/// Has no generator, so that no time goes into a search that must find nothing.
std::string problemWithoutGenerator() {
  addVariant("fixed", {{"generators/generators.yaml", "data: {}\n"}});
  return "fixed";
}

TEST(SecretTests, GiveTheKindOfFaultAndTheLineButNoValue) {
  const std::string onSecret = "if (x == " + kSecretNumber + ") ";
  const struct {
    std::string file;
    std::string source;
    const char* sentence;
  } cases[] = {
      {"a.c", totalProgram("sum += x; " + onSecret + "sum += a[x];", "", "int a[5];"),
       "Line 8 uses an index that is out of range."},
      {"a.c", totalProgram("sum += x; " + onSecret + "sum = x * 2;"),
       "Line 8 has an integer overflow: the result"},
      {"a.c", totalProgram("sum += x; " + onSecret + "return x % 100;"), "an exit code other than 0"},
      {"a.c", totalProgram("sum += x; " + onSecret + R"(printf("input %d\n", x);)"), "prints a prompt. "},
      {"a.py",
       "input()\na = input().split()\nif a[0] == '" + kSecretNumber +
           "': raise type('E' + a[0], (Exception,), {})(a)\n"
           "print(sum(map(int, a)))\n",
       "Line 3 raises an exception"},
      // A forged report, with the secret as its file and its line.
      {"a.c",
       totalProgram(
           "sum += x; " + onSecret +
           R"({ fprintf(stderr, "a.c:%d:1: runtime error: index 1\n%d.c:1:1: runtime error: index 1\n", x, x); return 1; })"),
       "secret tests stay secret"}};
  const std::string problem = problemWithoutGenerator();
  for (const auto& [file, source, sentence] : cases) {
    const Annotation explanation = annotationIn(explained(file, source, problem).verdict);
    EXPECT_THAT(explanation.text, HasSubstr(sentence));
    EXPECT_THAT(explanation.text + explanation.place.file + std::to_string(explanation.place.line),
                Not(HasSubstr("77")));
    EXPECT_FALSE(explanation.counterexample);
  }
}

TEST(SecretTests, AreNoCounterexampleEvenIfShrinkingLeadsToOne) {
  // The simplest input of all, "1\n0\n", is a secret test.
  const Verdict verdict = explained("a.c", totalProgram("sum = -5;")).verdict;
  EXPECT_EQ(annotationIn(verdict).counterexample.value().input, "1\n1\n");
}

TEST(SecretTests, AreNoStartForShrinkingEvenIfAGeneratorRepeatsOne) {
  addVariant("repeats", {{"generators/gen.c",
                          "#include <stdio.h>\nint main() { puts(\"2\\n" + kSecretNumber + "  1\"); }"}});
  const Verdict verdict =
      explained("a.py", "input()\na = input().split()\nprint(sum(map(int, a)) * (len(a) != 2))\n", "repeats")
          .verdict;
  EXPECT_FALSE(annotationIn(verdict).counterexample);
}

TEST(SecretTests, DoNotShowThroughAGeneratorWithASeedOfItsOwn) {
  const auto numbers = [](const std::string& count) {
    return "echo " + count + "; seq -s ' ' 7001 $((7000 + " + count + "))";
  };
  addVariant("fixed-seed", {{"generators/own/run", numbers("$1")},
                            {"generators/generators.yaml", "data: {secret: {data: {long: own 40}}}\n"},
                            {"data/secret/long.in", runCommand({"sh", "-c", numbers("40")}).out},
                            {"data/secret/long.ans", "280820\n"}});
  const Verdict verdict = explained("a.c", totalProgram("sum += x + (x == 7002);"), "fixed-seed").verdict;
  EXPECT_FALSE(annotationIn(verdict).counterexample);
  EXPECT_THAT(sharedCourse().judge({"stress", "fixed-seed", "work/a.c"}).out, HasSubstr("7002"));
}

TEST(SecretTests, KeepTheirSeedsToThemselves) {
  std::vector<package::TestRecipe> recipes{
      {"secret/a", "", package::GeneratorCall{{"seeded"}, {"--n=1e5", "{seed}"}, 7}}};
  for (const char* seed : {"1", "2", "3"}) {
    recipes.push_back({std::string("secret/") + seed, "", package::GeneratorCall{{"plain"}, {"100", seed}}});
  }
  // A test takes the very seed that would have come first.
  recipes[0].generator->seed = Variations(recipes, true).batch(0, 0).at(0).call.seed;
  const Variations variations(recipes, true);
  std::set<std::string> sizes;
  for (std::size_t index = 0; index < 3 * variations.steps(); ++index) {
    auto batch = variations.batch(index, 0);
    for (const auto& like : variations.batchLike({"secret/2"}, index, 0)) batch.push_back(like);
    for (const auto& [test, call, isFullSize] : batch) {
      EXPECT_NE(call.seed, recipes[0].generator->seed);
      if (call.program.name == "plain") {
        EXPECT_GT(std::stoi(call.args[1]), 3);
      }
      sizes.insert(call.args[0]);
    }
  }
  EXPECT_THAT(sizes, testing::IsSupersetOf({"--n=2", "--n=3", "--n=1e5", "3"}));
  EXPECT_TRUE(Variations({recipes[1]}, false).empty());
}

}  // namespace
}  // namespace judge::explain
