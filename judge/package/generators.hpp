#pragma once

#include "package/problem.hpp"

namespace judge::package {

/// One run of a generator. It writes the input to stdout, or to the file `testcase.in`.
struct GeneratorCall {
  PackageProgram program;
  std::vector<std::string> args;  ///< May hold `{seed}`.
  std::uint32_t seed = 0;         ///< The one that BAPCtools would use.
  int retries = 1;                ///< Runs to try, each with the next seed.

  bool usesSeed() const;
  std::vector<std::string> argsWithSeed(std::uint32_t value) const;
};

/// How one test is made. Its files come from the generator, then `copies`, then `texts`; the last one wins.
struct TestRecipe {
  std::string name;   ///< Such as "secret/small/03-open".
  std::string where;  ///< "file:line".
  std::optional<GeneratorCall> generator;
  std::map<std::string, fs::path> copies;    ///< By extension, such as ".in".
  std::map<std::string, std::string> texts;  ///< Likewise.
  std::map<std::string, std::string> links;  ///< Files that repeat another, such as ".in.download" for ".in".
  std::optional<PackageProgram> solution;    ///< Makes the answer, if nothing above does.
};

/// What generators/generators.yaml, in the format of BAPCtools, asks for.
struct GeneratorPlan {
  bool present = false;  ///< Whether the problem has that file.
  std::vector<TestRecipe> tests;
  std::map<std::string, std::string> groupFiles;  ///< Each test_group.yaml, by its path under data/.
  std::vector<std::string> warnings;
};

/// Runs nothing. A key that is not supported is a warning, or an OperatorError if it could change the tests.
GeneratorPlan readGeneratorPlan(const Problem& problem);

/// The extensions of the files that a recipe can make.
inline const std::vector<std::string> kTestFileExtensions{
    ".in",           ".ans",           ".out",         ".yaml",        ".interaction",
    ".in.statement", ".ans.statement", ".in.download", ".ans.download"};

}  // namespace judge::package
