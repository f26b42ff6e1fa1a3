#include "package/generators.hpp"

#include "package/sample_package.hpp"

namespace judge::package {
namespace {

GeneratorPlan planOf(const std::string& yaml) {
  const SamplePackage package({{"problem.yaml", kCurrent},
                               {"submissions/accepted/a.c", ""},
                               {"generators/g.py", ""},
                               {"generators/hand/x.in", ""},
                               {"generators/generators.yaml", yaml}});
  return readGeneratorPlan(loadUnfinishedProblem(package.path()));
}

}  // namespace

TEST(GeneratorPlan, NamesAndSeedsAreThoseOfBapctools) {
  const GeneratorPlan plan = planOf(R"(
data:
  secret:
    data:
      - small:
          test_group.yaml: {max_score: 40, args: ['1']}
          data:
            - one: g.py 'a b' {seed} {name}
            - '': {generate: 'g.py {seed:2} {count}', count: 8, random_salt: pepper}
      - large:
          include: one
          data:
            hand: {copy: hand/x}
  sample:
    data:
      - first: {in: 1 2}
)");
  const std::vector<std::string> names = namesOf(plan.tests);
  ASSERT_EQ(names.size(), 12);
  EXPECT_EQ(names[0], "sample/01-first");
  EXPECT_EQ(names[1], "secret/1-small/02-one");
  EXPECT_EQ(names[9], "secret/1-small/10-8");
  EXPECT_EQ(names[10], "secret/2-large/02-one");
  EXPECT_EQ(names[11], "secret/2-large/hand");
  EXPECT_EQ(plan.tests[0].texts.at(".in"), "1 2\n");
  EXPECT_EQ(plan.tests[0].solution->name, "submissions/accepted/a.c");
  EXPECT_THAT(plan.tests[1].generator->argsWithSeed(5), ElementsAre("a b", "5", "testcase"));
  EXPECT_EQ(plan.tests[1].generator->seed, 1996932172);
  EXPECT_EQ(plan.tests[3].generator->seed, 836443732);
  EXPECT_THAT(plan.tests[3].generator->argsWithSeed(5), ElementsAre("5", "2"));
  EXPECT_EQ(plan.groupFiles.at("secret/1-small/test_group.yaml"), "{max_score: 40, args: [\"1\"]}\n");
}

TEST(GeneratorPlan, NamesWhatItDoesNotSupport) {
  const auto errorOf = [](const std::string& rule) {
    return operatorErrorOf([&] { planOf("data:\n  secret:\n    data:\n      " + rule); });
  };
  EXPECT_THAT(errorOf("a: {generate: g.py, cuont: 2}"), HasSubstr("generators.yaml:4: unknown key 'cuont'"));
  EXPECT_THAT(errorOf("a: h.py"), HasSubstr("generators/h.py does not exist"));
  EXPECT_THAT(errorOf("../a: g.py"), HasSubstr("cannot be the name"));
  EXPECT_THAT(errorOf("a: {generate: g.py, count: 1000000}"), HasSubstr("1 to 100"));
  EXPECT_THAT(errorOf("a:"), HasSubstr("expected a generator's command"));
  EXPECT_THAT(planOf("data: {secret: {data: {a: {in: x, match: y}}}}").warnings,
              ElementsAre(HasSubstr("'match'")));
}

}  // namespace judge::package
