// A file that the judge passes over may have been meant to decide verdicts, so it is always named.

#include "base/text.hpp"
#include "base/words.hpp"
#include "package/reading.hpp"

namespace judge::package {
namespace {

bool looksLikeChecker(const Problem& problem, const fs::path& path) {
  std::vector<std::string> words;
  const std::string stem = path.stem().string();
  for (const Word& word : wordsOf(stem)) {
    if (!word.isNumber()) words.push_back(word.text);
  }
  if (isSourceFile(path) && fs::is_regular_file(path)) {
    const std::string start = readStart(path, kMiB);
    for (const char* sign : {"registerTestlibCmd(", "registerInteraction(", "judgemessage.txt"}) {
      if (contains(start, sign)) return true;
    }
  }
  // The task itself may be to write a spell checker.
  if (squashed(stem) == squashed(problem.name)) return false;
  const auto isTelling = [](const std::string& word) {
    return isOneOf(word, {"checker", "checkers", "chk", "spj", "tpj", "interactor", "scorer", "comparator"});
  };
  return std::ranges::any_of(words, isTelling) ||
         isOneOf(joined(words, ""), {"check", "compare", "judge", "specialjudge", "outputvalidator",
                                     "outputvalidators", "verifier", "evaluator"});
}

}  // namespace

bool isDocument(const fs::path& path) {
  const std::string extension = lowerExtension(path);
  if (isOneOf(extension, {".md", ".rst", ".tex", ".pdf", ".html", ".doc", ".docx", ".odt", ".rtf", ".png",
                          ".jpg", ".jpeg", ".gif", ".svg"}))
    return true;
  return isOneOf(extension, {"", ".txt"}) &&
         isOneOf(lowerAscii(path.stem().string()),
                 {"readme", "license", "statement", "problem", "task", "notes"});
}

void nameUnusedFiles(Reading& reading, const std::vector<fs::path>& paths) {
  constexpr std::size_t kMostNamed = 10;
  const Problem& problem = reading.problem;
  const bool comparesByDefault =
      problem.checkers.empty() && !reading.changes.comparison && !reading.hasListedTests();
  std::vector<std::string> names;
  for (const fs::path& path : paths) {
    if (isDocument(path)) continue;
    const fs::path name = path.lexically_relative(problem.root);
    if (comparesByDefault && (looksLikeChecker(problem, path) || looksLikeChecker(problem, *name.begin()))) {
      reading.faults.add(
          "{}: looks like a checker, but would not be used. {}. If it is none, remove it or set 'compare' in "
          "grading.yaml",
          path,
          problem.format == Format::Bare
              ? "A bare folder's checker is checker.c, .cpp, .py or .java, or a folder checker/ with a "
                "program in any language"
              : "A package's checker lies in output_validator/, or in a legacy one's output_validators/");
    } else {
      names.push_back(name.string());
    }
  }
  if (names.empty()) return;
  const std::size_t all = names.size();
  names.resize(std::min(all, kMostNamed));
  reading.warn("{}: not used: {}{}", problem.root, joined(names, ", "),
               all > kMostNamed ? fmt::format(" and {} more", all - kMostNamed) : "");
}

}  // namespace judge::package
