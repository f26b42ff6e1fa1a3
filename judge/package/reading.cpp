#include "package/reading.hpp"

#include "base/text.hpp"
#include "source/source_text.hpp"

namespace judge::package {

std::vector<fs::path> packageEntries(Reading& reading, const fs::path& folder) {
  std::vector<fs::path> entries;
  if (!fs::is_directory(folder)) return entries;
  for (const fs::path& entry : entriesWithoutClutter(folder)) {
    if (isPackageName(entry.filename().string())) {
      entries.push_back(entry);
    } else {
      reading.warn("{}: ignored: a name in a package has only letters, digits, '_', '.' and '-'", entry);
    }
  }
  return entries;
}

std::string readSavedText(const Problem& problem, const fs::path& file) {
  return source::decodeSource(file, readFile(file, 4 * kMiB), problem.encoding);
}

std::optional<std::vector<std::string>> splitCommand(const std::string& command) {
  std::vector<std::string> words;
  bool inWord = false;
  char quote = 0;
  for (std::size_t i = 0; i < command.size(); ++i) {
    const char c = command[i];
    const char next = i + 1 < command.size() ? command[i + 1] : '\0';
    if (!quote && trimmed({&c, 1}).empty()) {
      inWord = false;
      continue;
    }
    if (!std::exchange(inWord, true)) words.emplace_back();
    if (c == '\\' && next && (!quote || (quote == '"' && (next == '"' || next == '\\')))) {
      words.back() += command[++i];
    } else if (quote ? c == quote : c == '"' || c == '\'') {
      quote = quote ? '\0' : c;
    } else {
      words.back() += c;
    }
  }
  return quote ? std::nullopt : std::optional(words);
}

fs::path madeFile(Problem& problem, const std::string& name) {
  if (!problem.tidied) problem.tidied = std::make_shared<TempFolder>();
  return problem.tidied->path() / name;
}

void takeAsReference(Problem& problem, const fs::path& path) {
  problem.reference = programAt(problem, path);
  problem.examples.push_back({*problem.reference, {{.tests = problem.groups[0].tests, .permitted = {"AC"}}}});
}

void allowOutputOf(Problem& problem, const fs::path& answer) {
  std::error_code reportedLater;
  const auto size = fs::file_size(answer, reportedLater);
  if (!reportedLater)
    problem.limits.outputBytes = std::max<std::int64_t>(problem.limits.outputBytes, 2 * size);
}

void appendTest(Problem& problem, std::size_t group, TestCase test) {
  const std::size_t index = problem.tests.size();
  test.group = group;
  problem.tests.push_back(std::move(test));
  problem.groups[group].members.push_back({false, index});
  for (; group != 0; group = problem.groups[group].parent) problem.groups[group].tests.push_back(index);
  problem.groups[0].tests.push_back(index);
}

std::size_t appendGroup(Problem& problem, std::size_t parent, const std::string& name) {
  const std::size_t index = problem.groups.size();
  problem.groups.push_back({.name = name, .parent = parent});
  problem.groups[parent].members.push_back({true, index});
  return index;
}

}  // namespace judge::package
