#include "grading/work_as_is.hpp"

#include <algorithm>

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace judge::grading {
namespace {

/// The paths in submission/ that its files name, and what they give to `as-student`.
std::string whatGraderSaysOfWork(const package::CourseGrader& grader) {
  static const Pattern mention(R"((?:\bsubmission/|\bas-student\h)([^\n<>|;&]*+))");
  static const Pattern elsewhere(R"(/autograder/(?!submission/)\S*+|/autograder/submission/)");
  std::string text = grader.shellLine;
  for (const auto& [name, path] : grader.files) {
    const std::string start = fs::is_regular_file(path) ? readStart(path, 64 * kKiB) : "";
    if (contains(start, "submission/") || contains(start, "as-student")) text += "\n" + start;
  }
  std::string said;
  for (const Pattern::Match& match : mention.findAll(printable(text)))
    said += elsewhere.replaceAll(match.groups[1], [](const Pattern::Groups&) { return " "; }) + "\n";
  return said;
}

/// The files with this extension that the tests name, and do not bring themselves.
std::set<std::string> namesInTests(const package::Problem& problem, const std::string& extension) {
  static const Pattern path(R"([\w+-][\w./+-]*+)");
  std::set<std::string> names;
  for (const Pattern::Match& match : path.findAll(printable(whatTestsSayOfWork(problem)))) {
    const std::string& name = match.groups[0];
    const auto bringsIt = [&](const package::TestCase& test) {
      return test.traits().effects.files.contains(name);
    };
    if (extensionOf(name) == extension && !contains(name, "..") && !hasFile(problem.rules.provided, name) &&
        std::ranges::none_of(problem.tests, bringsIt))
      names.insert(name);
  }
  return names;
}

}  // namespace

std::string whatTestsSayOfWork(const package::Problem& problem) {
  std::string text = problem.rules.grader ? whatGraderSaysOfWork(*problem.rules.grader) : "";
  for (const package::TestCase& test : problem.tests) text += test.traits().effects.shellLine + "\n";
  return text;
}

bool nameAsTestsExpect(const package::Problem& problem, SubmittedFiles& work) {
  std::vector<SourceFile*> files;
  for (SourceFiles* some : {&work.files, &work.tree.files}) {
    for (SourceFile& file : *some) files.push_back(&file);
  }
  const std::vector<std::string>& submit = problem.rules.submit;
  const auto isThere = [&](const std::string& name) {
    return std::ranges::count(files, name, &SourceFile::name) > 0;
  };
  // Windows ignores letter case, and Notepad adds ".txt".
  for (const std::string& wanted : submit) {
    const auto isAlike = [&](const SourceFile* file) {
      return isOneOf(lowerAscii(file->name), {lowerAscii(wanted), lowerAscii(wanted) + ".txt"});
    };
    if (!isThere(wanted) && std::ranges::count_if(files, isAlike) == 1)
      (*std::ranges::find_if(files, isAlike))->name = wanted;
  }
  // A file that comes by itself may have any name, and pasted code has the problem's.
  if (files.size() == 1 && (!submit.empty() || stemOf(files[0]->name) == problem.name)) {
    const std::string extension = extensionOf(files[0]->name);
    std::set<std::string> meant =
        submit.empty() ? namesInTests(problem, extension) : std::set(submit.begin(), submit.end());
    std::erase_if(meant, [&](const std::string& name) { return extensionOf(name) != extension; });
    if (meant.size() == 1) files[0]->name = *meant.begin();
  }
  return submit.empty() || std::ranges::any_of(submit, isThere);
}

}  // namespace judge::grading
