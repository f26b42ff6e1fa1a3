#include "package/build_keys.hpp"

#include "base/files.hpp"
#include "base/text.hpp"

namespace judge::package {

void readBuildKeys(GradingRules& rules, const Yaml& build, const Yaml& program, bool hasShellLines) {
  if (program && !build && !hasShellLines)
    program.fail("names the file that a build makes, so it needs 'build', as in 'build: make'");
  if (!build && rules.grader) rules.recipe.tool = BuildRecipe::Tool::AsIs;
  if (build.isMap()) {
    build.requireKnownKeys({"run"});
    rules.recipe = {BuildRecipe::Tool::Command, build["run"].textOr("")};
    if (trimmed(rules.recipe.command).empty())
      build.fail("needs 'run', the shell line that builds the program");
  } else if (build) {
    const std::string tool = build.choice({"make", "cmake", "none"});
    rules.recipe.tool = tool == "make"    ? BuildRecipe::Tool::Make
                        : tool == "cmake" ? BuildRecipe::Tool::CMake
                                          : BuildRecipe::Tool::AsIs;
  }
  if (program && rules.recipe.isAsIs()) program.fail("has no effect, since nothing is built");
  if (!program && build && !rules.recipe.isAsIs())
    build.fail("needs 'program', the file that the build must make");
  if (!program) return;
  const fs::path path = fs::path(replaced(program.text(), "\\", "/")).lexically_normal();
  if (!path.has_filename() || path.is_absolute() || path == "." || *path.begin() == "..")
    program.fail("expected a file in the project's folder, such as bin/app, got '{}'", program.text());
  rules.madeProgram = path;
}

}  // namespace judge::package
