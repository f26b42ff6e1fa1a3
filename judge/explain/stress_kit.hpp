#pragma once

#include "grading/grader.hpp"
#include "package/generators.hpp"

namespace judge::explain {

/// Hears of a fault of the package or of the judge that leaves a search or an explanation poorer.
using Warn = std::function<void(const std::string&)>;

/// The programs of a package that make and shrink inputs, all built. One that is broken is left out.
struct StressKit {
  std::optional<package::PackageProgram> solution;  ///< Without it, the kit holds nothing but the visualizer.
  std::vector<package::TestRecipe> recipes;         ///< Each has a generator.
  std::optional<package::PackageProgram> shrinker;
  std::optional<package::PackageProgram> visualizer;
};

/// Without a generators.yaml, each program in generators/ is taken to want a seed as its one argument.
StressKit stressKitOf(grading::Grader& grader, const Warn& warn);

/// The settings that a new test would get in the folder of the test of this name. None if its program would
/// get more than the input, since a counterexample could not show that.
std::optional<package::TestCase> settingsBeside(const package::Problem& problem, const std::string& testName);

}  // namespace judge::explain
