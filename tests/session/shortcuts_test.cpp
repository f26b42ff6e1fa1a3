#include "session/shortcuts.hpp"

#include "support/support.hpp"

namespace judge::session {
namespace {

const std::string kCppSum =
    "#include <cstdio>\n#include <functional>\n"
    "int main() { long a, b; std::scanf(\"%ld %ld\", &a, &b); std::printf(\"%ld\\n\", std::plus()(a, b)); "
    "}\n";
const SourceFile kJavaProgram{"A.java", "class A { public static void main(String[] a) {} }"};

class Shortcuts : public testing::Test {
 protected:
  Shortcuts() { course.addSumProblem(); }

  const grading::PreparedProblem& load(Options options = {}) {
    options.problems = course / "problems";
    options.cache = course / "cache";
    pipeline.reset();
    session.emplace(options, status);
    session->loadProblems();
    return pipeline.emplace(*session).prepared("sum");
  }

  void prepareAfter(const SourceFile& file, const Options& options = {}) {
    course.write({{file.name, file.text}});
    const grading::PreparedProblem& prepared = load(options);
    ClassRecord record(*session, session->readSource(course / file.name));
    preparationForNextRun(*session, prepared, record, record.chooseWork(false).at(0).attempt)();
  }

  bool buildsFast(const SourceFile& file) {
    build::Builder& builder = session->execution().builder;
    const build::Language* language = build::languageOf({file}, session->execution().settings.languages);
    if (language->family == &build::kJavaFamily)
      return builder.fast().javacArchive(builder.toolchain(*language)).has_value();
    const auto outcome = builder.fast().compile(builder.toolchain(*language), {{{file}}, language});
    return outcome && outcome->succeeded();
  }

  /// In the cache, known by GCC's mark.
  int precompiledHeaders() const {
    if (!fs::exists(course / "cache")) return 0;
    int count = 0;
    for (const fs::path& file : fs::recursive_directory_iterator(course / "cache"))
      count += fs::is_regular_file(file) && readStart(file, 4) == "gpch";
    return count;
  }

  int runSum(std::vector<std::string> flags) const {
    flags.insert(flags.begin(), {"run", "sum", "sum.cpp", "--cache", "cache"});
    return course.judge(flags).exitCode;
  }

  Course course;
  Status status;
  std::optional<Session> session;
  std::optional<Pipeline> pipeline;
};

TEST_F(Shortcuts, OfAProblemCoverTheCommonestHeadersAndTheTeachersOwn) {
  course.write({{"problems/sum/grading.yaml", "submit: [sum.cpp]"},
                {"problems/sum/solution.cpp", kCppSum},
                {"problems/sum/starter/sum.cpp", "#include <memory>\n"}});
  prepareShortcuts(load());
  EXPECT_EQ(precompiledHeaders(), 4);
  EXPECT_TRUE(buildsFast({"sum.cpp", kCppSum}));
  EXPECT_FALSE(buildsFast({"sum.c", sumProgram()})) << "the problem takes no C";
  EXPECT_FALSE(buildsFast(kJavaProgram));
}

TEST_F(Shortcuts, OfAProblemAreForTheLanguagesThatItAllowsAndTheMachineHas) {
  course.write({{"problems/sum/problem.yaml",
                 "problem_format_version: 2025-09\nname: Sum\nlanguages: [c, cpp, java]\n"
                 "limits: {time_limit: 2}\n"},
                {"problems/sum/data/secret/1.in", "1 2\n"},
                {"problems/sum/data/secret/1.ans", "3\n"},
                {"missing.yaml", "languages: {cpp: {compiler: no-such-compiler}}"}});
  prepareShortcuts(load({.config = course / "missing.yaml"}));
  EXPECT_TRUE(buildsFast({"sum.c", sumProgram()}));
  EXPECT_TRUE(buildsFast(kJavaProgram));
}

TEST_F(Shortcuts, AreNotPreparedOnceStoppedOrIfTurnedOff) {
  std::stop_source stop;
  stop.request_stop();
  prepareShortcuts(load(), stop.get_token());
  EXPECT_FALSE(buildsFast({"sum.c", sumProgram()}));
  prepareShortcuts(load({.noFastBuild = true}));
  EXPECT_EQ(precompiledHeaders(), 0);
}

TEST_F(Shortcuts, OfOneRunServeTheNext) {
  for (const SourceFile& file : {SourceFile{"sum.c", sumProgram()}, kJavaProgram}) {
    load();
    EXPECT_FALSE(buildsFast(file));
    prepareAfter(file);
    load();
    EXPECT_TRUE(buildsFast({file.name, file.text + "\n// Another."}));
  }
}

TEST_F(Shortcuts, ARunLeavesAHeaderOnlyWhereItWillBeUsed) {
  course.write({{"sum.cpp", kCppSum}});
  EXPECT_EQ(runSum({"--no-fast-build"}), 0);
  EXPECT_EQ(runSum({"--gradescope", "results.json"}), 0);
  course.write({{"sum.cpp", kCppSum + "// Second."}});
  EXPECT_EQ(runSum({"--cache-size", "200"}), 0);
  EXPECT_EQ(precompiledHeaders(), 0);
  course.write({{"sum.cpp", kCppSum + "// Third."}});
  EXPECT_EQ(runSum({"-j", "1"}), 0);
  EXPECT_EQ(precompiledHeaders(), 1);
  course.write({{"sum.cpp", "#include <climits>\n" + kCppSum}});
  EXPECT_EQ(runSum({"-j", "2"}), 0);
  EXPECT_EQ(precompiledHeaders(), 1) << "the first one fits";
  course.write({{"sum.cpp", "#include <memory>\n" + kCppSum}});
  EXPECT_EQ(runSum({"-j", "2"}), 0);
  EXPECT_EQ(precompiledHeaders(), 2);
}

}  // namespace
}  // namespace judge::session
