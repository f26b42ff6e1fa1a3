#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "explain/sanitized_run.hpp"

namespace judge::explain {
namespace {

constexpr std::size_t kMostTrials = 4;

/// The sources with `= {0}` in the declaration of `name`, which suits numbers, pointers, arrays and structs.
std::optional<SourceFiles> withInitialValue(SourceFiles files, const std::string& name,
                                            const SourcePlace& declared) {
  const Pattern declarator(fmt::format(R"(\b{}\b(\s*\[[^\]]*\])*(?=\s*[,;]))", name));
  for (SourceFile& file : files) {
    if (file.name != declared.file) continue;
    std::vector<std::string> lines = splitLines(file.text);
    // Adapting a source to this machine can put lines above it.
    const auto renumbering = std::find(lines.begin(), lines.end(), "#line 1");
    const std::size_t index =
        (renumbering == lines.end() ? 0 : renumbering - lines.begin() + 1) + declared.line - 1;
    const auto match = index < lines.size() ? declarator.find(lines[index]) : std::nullopt;
    if (!match) break;
    lines[index].insert(match->end, " = {0}");
    file.text = joined(lines, "\n") + "\n";
    return files;
  }
  return std::nullopt;
}

/// The compiler also warns of variables that every valid input sets. Only one that is really read can change
/// the outcome by its initial value.
bool initialValueMatters(const Evidence& evidence, const job::Outcome& before, const std::string& name,
                         const SourcePlace& declared) {
  const auto files = withInitialValue(evidence.graded.request.files, name, declared);
  if (!files) return false;
  try {
    const job::Outcome after = sanitizedRun(evidence, *files);
    return after.succeeded() != before.succeeded() || after.output != before.output ||
           showsOddValue(after) != showsOddValue(before);
  } catch (const JudgeError&) {
    return false;  // Its type takes no such value.
  }
}

std::vector<std::string> warningFlags(const Evidence& evidence) {
  const build::Toolchain& tools =
      evidence.grader.bench().builder.toolchain(*evidence.graded.program.language);
  if (tools.version.find("clang") != std::string::npos)
    return {"-O0", "-Wuninitialized", "-Wconditional-uninitialized"};
  // GCC's constant propagation picks a value for many such variables before anything looks for them.
  return {"-Og", "-fno-tree-ccp", "-Wuninitialized", "-Wmaybe-uninitialized", "-Wno-unused-result"};
}

}  // namespace

std::optional<Finding> unsetVariableIn(const Evidence& evidence, const job::Outcome& sanitized) {
  static const Pattern warning(
      R"(^(.+?):(\d+):\d+: warning: (?:variable )?[‘']([A-Za-z_]\w*).* uninitialized.*\n)"
      R"((?:(?!.*: warning: ).*\n)*?(.+?):(\d+):\d+: note: .*(?:declared here|initialize the variable))");
  const build::Program program = rebuilt(evidence, evidence.graded.request.files, warningFlags(evidence));
  std::set<std::string> tried;
  for (const Pattern::Match& match : warning.findAll(program.compile.message)) {
    const std::string& name = match.groups[3];
    const auto used = evidence.sources.placeOf(match.groups[1], match.groups[2]);
    const auto declared = evidence.sources.placeOf(match.groups[4], match.groups[5]);
    if (!used || !declared || tried.size() == kMostTrials ||
        !tried.insert(name + " " + match.groups[5]).second)
      continue;
    if (!initialValueMatters(evidence, sanitized, name, *declared)) continue;
    Finding finding = findingAt(*used, "unset-variable");
    finding.kind.values["name"] = name;
    return finding;
  }
  return std::nullopt;
}

}  // namespace judge::explain
