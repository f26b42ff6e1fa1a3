// A Gradescope autograder is a zip with `run_autograder` and `setup.sh`. It becomes a `grader`.

#include <algorithm>

#include "base/pattern.hpp"
#include "importers/grading_file.hpp"
#include "importers/installs.hpp"

namespace judge::importers {
namespace {

const std::string kRunAutograder = "run_autograder";
const std::string kSetupScript = "setup.sh";

bool isGradescope(const Source& source) {
  return source.isFile ? source.named.filename() == kRunAutograder
                       : std::ranges::count(source.files, source.root / kRunAutograder) > 0;
}

/// Whether it leaves nothing behind that a grader could need.
bool leavesNothing(const ShellCommand& command) {
  return !command.writesFile &&
         isOneOf(command.program(), {"cd", "set", "echo", "printf", "export", "true", ":", "exit", "ls",
                                     "pwd", "which", "test", "[", "[[", "update-ca-certificates"});
}

void reportSetup(const SourceTree& tree, Output& output) {
  const std::string script = tree.textOf(kSetupScript);
  const std::vector<std::string> lines = splitLines(script);
  Installs installs(tree, "/autograder/source");
  installs.add(script);
  std::map<int, std::string> others;
  for (const ShellCommand& command : commandsOf(script)) {
    const bool changesSources = isOneOf(command.program(), {"add-apt-repository", "apt-key"});
    if (leavesNothing(command) || (isInstall(command) && !changesSources)) continue;
    others[command.line] = trimmed(lines.at(command.line - 1));
    installs.add(
        tree.textOf(fs::path(replaced(command.script(), "/autograder/source/", "")).lexically_normal()));
  }
  installs.report("setup.sh is not run. It", output);
  if (others.empty()) return;
  constexpr std::size_t kLongestLine = 200;
  std::string shown;
  for (const auto& [number, line] : others)
    shown += fmt::format("\n  {}: {}", number, shortened(line, kLongestLine));
  output.warn(
      "setup.sh is not run. If the tests need what these lines do, do it by hand, under source/ or on this "
      "machine:{}",
      shown);
}

/// What works on Gradescope and not here, by the text that gives it away.
struct Difference {
  Pattern sign;
  const char* consequence;
};

void reportDifferences(const SourceTree& tree, Output& output) {
  static const std::vector<Difference> differences{
      {Pattern(R"(previous_submissions)"),
       "the metadata lists no earlier submissions here; limit attempts in the assignment file"},
      {Pattern(R"(["'](?:created_at|(?:late_)?due_date|release_date)["'])"),
       "by the metadata, all work is on time here; put deadlines and penalties in the assignment file"},
      {Pattern(R"(@[Ll]eaderboard|["']leaderboard["'])"), "leaderboards are dropped"},
      {Pattern(R"((?i)after_due_date|after_published)"), "such tests stay secret here, also after that date"},
      {Pattern(
           R"(\bgit (?:clone|pull|fetch)\b|\b(?:curl|wget) +[-"'$h]|\b(?:pip3?|npm|apt-get|apt) install\b)"
           R"(|\brequests\.(?:get|post)\b|\burlopen\b)"),
       "a grader has no network here; put what it would fetch under source/"},
      {Pattern(R"(\bmvn |\bgradlew? )"), "it cannot download anything here, so it must work offline"},
      {Pattern(R"((?<![^\s"'=:])(?:/(?:root|home|opt|var|srv|mnt|data|usr/local)|~)/[\w./-]+)"),
       "it lies outside /autograder, so it may be missing or read-only here"},
      {Pattern(
           R"((?:^[ \t]*|["'])(?:sudo|su|runuser|useradd|adduser|chown|systemctl|service) +[\w-]+|\bos\.set[ug]id\b)"),
       "a grader is not root here, and has no other users or services; `as-student` keeps a student's code "
       "apart"},
      {Pattern(R"(BEGIN [A-Z ]*PRIVATE KEY)"),
       "a student's code could read this key; delete it from source/"}};
  std::vector<bool> isSaid(differences.size());
  for (const fs::path& file : tree.files) {
    if (file == kSetupScript ||
        isOneOf(lowerExtension(file), {".md", ".rst", ".html", ".txt", ".in", ".out"}))
      continue;
    static const Pattern comment(R"(^[ \t]*(?:#|//).*)");
    const std::string text = comment.replaceAll(tree.textOf(file), [](const Pattern::Groups&) { return ""; });
    for (std::size_t i = 0; i < differences.size(); ++i) {
      const auto match = isSaid[i] ? std::nullopt : differences[i].sign.find(text);
      if (!match) continue;
      isSaid[i] = true;
      const auto line = std::ranges::count(std::string_view(text).substr(0, match->end), '\n') + 1;
      output.warn("source/{}:{}: `{}`: {}", file, line, listed({std::string(trimmed(match->groups[0]))}),
                  differences[i].consequence);
    }
  }
}

/// Gradescope passes its copy of the script through dos2unix, and makes it executable.
std::string placeRunAutograder(const fs::path& folder) {
  const std::string bytes = readFile(folder / "source" / kRunAutograder);
  std::string script = bytes;
  if (script.find('\0') == std::string::npos) script = replaced(script, "\r\n", "\n");
  if (script.starts_with("\xEF\xBB\xBF")) script.erase(0, 3);
  std::string path = script == bytes ? "source/" + kRunAutograder : kRunAutograder;
  writeScript(folder / path, script);
  return path;
}

void convertGradescope(const Source& source, Output& output) {
  const SourceTree tree(source.root, source.encoding);
  if (!tree.has(kRunAutograder)) throw OperatorError("{}: a link to a file outside its folder", source.named);
  output.addProblem(source.named.stem(), [&](const fs::path& folder) {
    constexpr int kGradescopeSeconds = 600;
    copyTree(tree.root, tree, folder / "source");
    const Settings files{{"source", "source/"}, {kRunAutograder, placeRunAutograder(folder)}};
    writeGradingFile(folder, {{"grader",
                               {{"run", "./" + kRunAutograder},
                                {"files", files},
                                {"results", "gradescope"},
                                {"results_file", "results/results.json"},
                                {"time_limit", kGradescopeSeconds}}}});
  });
  warnOfLeftOut(tree.leftOut, output);
  reportSetup(tree, output);
  reportDifferences(tree, output);
  output.warn(
      "the zip does not say what the score is out of. In grading.yaml, set `max_score` under `grader` to the "
      "assignment's Autograder Points, or add a folder solution/ that gets full marks");
}

}  // namespace

const Format kGradescope{isGradescope, convertGradescope};

}  // namespace judge::importers
