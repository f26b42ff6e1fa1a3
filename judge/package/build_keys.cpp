#include "package/build_keys.hpp"

#include "base/files.hpp"
#include "base/text.hpp"

namespace judge::package {

void readBuildKeys(GradingRules& rules, const Yaml& build, const Yaml& program) {
  if (program && !build)
    program.fail("names the file that a build makes, so it needs 'build', as in 'build: make'");
  if (!build) return;
  if (build.isMap()) {
    build.requireKnownKeys({"run"});
    rules.recipe = {BuildRecipe::Tool::Command, build["run"].textOr("")};
    if (trimmed(rules.recipe.command).empty())
      build.fail("needs 'run', the shell line that builds the program");
  } else {
    const bool isMake = build.choice({"make", "cmake"}) == "make";
    rules.recipe.tool = isMake ? BuildRecipe::Tool::Make : BuildRecipe::Tool::CMake;
  }
  if (!program) build.fail("needs 'program', the file that the build must make");
  const fs::path path = fs::path(replaced(program.text(), "\\", "/")).lexically_normal();
  if (!path.has_filename() || path.is_absolute() || path == "." || *path.begin() == "..")
    program.fail("expected a file in the project's folder, such as bin/app, got '{}'", program.text());
  rules.madeProgram = path;
}

}  // namespace judge::package
