#include "totals.hpp"

#include "report/verdict_json.hpp"

namespace judge::explain {
namespace {

const char* const kTotalGenerator = R"(#include <stdio.h>
#include <stdlib.h>
int main(int argc, char** argv) {
  int n = atoi(argv[1]), most = atoi(argv[2]);
  unsigned long long state = atoi(argv[3]);
  printf("%d\n", n);
  for (int i = 1; i <= n; i++) {
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    printf("%d%c", (int)((state >> 33) % (most + 1)), i < n ? ' ' : '\n');
  }
})";

const char* const kTotalValidator = R"(#include <stdio.h>
int main(void) {
  int n, x;
  if (scanf("%d", &n) != 1 || n < 1 || n > 50 || getchar() != '\n') return 43;
  for (int i = 1; i <= n; i++) {
    if (scanf("%d", &x) != 1 || x < 0 || getchar() != (i < n ? ' ' : '\n')) return 43;
  }
  return getchar() == EOF ? 42 : 43;
})";

const char* const kTotalRecipes = R"(data:
  sample:
    data:
      "1": {in: "3\n10 20 30"}
  secret:
    data:
      tiny: {in: "1\n0"}
      marked: {in: "2\n1777000777 1"}
      small: gen.c 8 9 {seed}
      large: gen.c 50 1000000000 {seed}
)";

}  // namespace

std::string totalProgram(const std::string& step, const std::string& end, const std::string& top) {
  return "#include <stdio.h>\n" + top + R"(
int main(void) {
  int n = 0, x = 0; long long sum = 0;
  scanf("%d", &n);
  for (int i = 0; i < n; i++) {
    scanf("%d", &x);
    )" + step +
         "\n  }\n  " + end + "\n  printf(\"%lld\\n\", sum);\n}\n";
}

void addTotalProblem(const Course& course) {
  writeTree(course / "problems/total",
            {{"problem.yaml",
              "problem_format_version: 2025-09\nname: Total\nlimits: {time_limit: 1, memory: 32}\n"},
             {"generators/gen.c", kTotalGenerator},
             {"generators/generators.yaml", kTotalRecipes},
             {"input_validators/valid.c", kTotalValidator},
             {"submissions/accepted/total.c", totalProgram("sum += x;")}});
  const CommandResult made = course.judge({"gen", "total"});
  EXPECT_EQ(made.exitCode, 0) << made.err;
}

const Course& sharedCourse() {
  static const Course course;
  if (!fs::exists(course / "problems/total")) addTotalProblem(course);
  return course;
}

void addVariant(const std::string& name, const std::map<std::string, std::string>& files) {
  const fs::path problems = sharedCourse() / "problems";
  fs::remove_all(problems / name);
  fs::copy(problems / "total", problems / name, fs::copy_options::recursive);
  writeTree(problems / name, files);
}

Explained explained(const std::string& file, const std::string& text, const std::string& problem,
                    const std::vector<std::string>& flags) {
  sharedCourse().write({{"work/" + file, text}});
  std::vector<std::string> args{"run", problem, "work/" + file, "--explain", "--no-repair", "--json"};
  args.insert(args.end(), flags.begin(), flags.end());
  const CommandResult result = sharedCourse().judge(args);
  EXPECT_LE(result.exitCode, 1) << result.err;
  return {report::verdictFromJson(result.out, "stdout"), result.err};
}

}  // namespace judge::explain
