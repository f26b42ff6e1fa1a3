#include "intake/group_signs.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace judge::intake {
namespace {

/// Among this many folders, one may be a student called Max or a template, and numbers are not dates.
constexpr std::size_t kFoldersOfAClass = 5;

}  // namespace

std::size_t GroupSigns::studentsOfSite(const std::vector<Entry>& content) const {
  const auto mayBeCode = [&](const Entry& entry) {
    return entry.holdsFiles() || isSourceName(entry.name, sourceExtensions);
  };
  const std::optional<Layout> site = siteLayoutOf(content, problems);
  // A student's data files may be called "maze_10_20_a.txt", and no name of theirs may speak for others.
  if (!site || std::ranges::any_of(site->rest, mayBeCode)) return 0;
  std::set<std::string> students;
  for (const Author& author : site->authors) {
    if (!author.handins.empty() && mayBeCode(author.handins.front().entry)) students.insert(author.identity);
  }
  return students.size();
}

bool GroupSigns::areNumberedStudents(const std::vector<Entry>& content) const {
  const auto isNumbered = [](const Entry& entry) { return !studentNumbersIn(entry.stem()).empty(); };
  if (std::ranges::count_if(content, isNumbered) < 2) return false;
  std::set<std::string> numbers;
  std::set<std::string> names;
  for (const Author& author : plainLayoutOf(content, problems, sourceExtensions).authors) {
    if (author.student.id.empty()) continue;
    numbers.insert(author.student.id);
    names.insert(author.student.name);
  }
  return numbers.size() > 1 && (names.size() > 1 || numbers.size() >= kFoldersOfAClass);
}

bool GroupSigns::isOneStudents(const Entry& folder, const std::vector<Entry>& content) const {
  const auto isWork = [&](const Entry& entry) {
    if (entry.holdsFiles()) return namesProblem(entry) || isProjectPart(entry.name);
    return isSourceName(entry.name, sourceExtensions) &&
           (namesProblem(entry) || lowerAscii(entry.stem()) == "main");
  };
  const std::size_t work = std::ranges::count_if(content, isWork);
  const std::size_t folders = std::ranges::count_if(content, &Entry::holdsFiles);
  std::error_code unreadable;
  if (work * kFoldersOfAClass > folders) return true;
  return folders < kFoldersOfAClass &&
         (fs::exists(folder.path / ".git", unreadable) || !studentNumbersIn(folder.stem()).empty());
}

bool GroupSigns::namesProblem(const Entry& entry) const {
  return problems.match(entry.stem()).fit == Fit::Whole && studentNumbersIn(entry.stem()).empty();
}

}  // namespace judge::intake
