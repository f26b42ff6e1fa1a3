#include "intake/class.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "intake/roster.hpp"
#include "intake/work.hpp"

namespace judge::intake {
namespace {

constexpr std::size_t kLongestKey = 120;

std::string safeKey(const std::string& label) {
  std::string key = shortened(printableLine(trimmed(label)), kLongestKey);
  std::ranges::replace_if(
      key, [](char c) { return c == '/' || c == '\\'; }, '_');
  return key.empty() || key.starts_with('.') ? "_" + key : key;
}

/// Namesakes are told apart by their ids, or else counted.
void makeKeysUnique(std::vector<Author>& authors) {
  std::map<std::string, int> uses;
  for (Author& author : authors) ++uses[foldedText(author.student.key = safeKey(author.student.key))];
  std::set<std::string> given;
  for (Author& author : authors) {
    Student& student = author.student;
    const bool isShared = uses[foldedText(student.key)] > 1;
    const bool addsId = isShared && !student.id.empty() && student.key.find(student.id) == std::string::npos;
    const std::string base = addsId ? student.key + "-" + safeKey(student.id) : student.key;
    const auto isFree = [&](const std::string& key) {
      return (key == student.key || !uses.contains(foldedText(key))) && given.insert(foldedText(key)).second;
    };
    std::string key = base;
    for (int count = 2; !isFree(key); ++count) key = fmt::format("{}-{}", base, count);
    student = {key, printableLine(student.name), printableLine(student.id)};
  }
}

/// A link in the place of a student's folder could lead to anyone's work.
void refuseLinkedFolders(Author& author) {
  for (Handin& handin : author.handins) {
    if (handin.entry.kind != Entry::Kind::Link || !handin.namesStudent) continue;
    handin.entry.kind = Entry::Kind::Folder;
    handin.entry.fault = "is a link, which is not followed; put the work itself here";
  }
}

void sortLists(Class& found) {
  const auto byStudent = [](const auto& each) { return std::tie(each.student, each.problem); };
  std::ranges::sort(found.students, {}, &Student::key);
  std::ranges::sort(found.submissions, {}, byStudent);
  std::ranges::sort(found.undecided, {}, byStudent);
  std::ranges::stable_sort(found.unmatched, {}, &UnmatchedFile::path);
}

}  // namespace

Class readClass(const fs::path& path, const IntakeRules& rules) {
  const std::optional<Roster> roster =
      rules.roster.empty() ? std::nullopt : std::optional(readRoster(rules.roster, rules.encoding));
  const Entry top = entryAt(path);
  Class found{.unpacked = std::make_shared<TempFolder>()};
  const Explorer explorer(found.unpacked->path(), rules.encoding, rules.ownFolders);
  const ProblemIndex problems(rules.problems);
  std::vector<Author> authors;
  try {
    authors = authorsIn(top, explorer, problems, rules.sourceExtensions, found.unmatched);
  } catch (const OperatorError& fault) {
    throw OperatorError("{}: {}", path.string(), fault.what());
  }
  if (authors.empty() && !roster) {
    throw OperatorError("{}: no student's work is here; it belongs in <student>/<problem>.<ext>",
                        path.string());
  }
  auto strangers = roster ? applyRoster(*roster, authors) : std::map<std::string, std::string>();
  makeKeysUnique(authors);
  for (Author& author : authors) {
    const Student& student = found.students.emplace_back(author.student);
    refuseLinkedFolders(author);
    addWork(student, handedFiles(author.handins, explorer, rules.sourceExtensions), problems, found);
    if (strangers.contains(author.identity)) {
      const std::string shown = author.handins.empty() ? student.key : author.handins.front().entry.shown;
      found.unmatched.push_back({shown, student.key, "is graded, but " + strangers[author.identity]});
    }
    if (author.doubt.empty()) continue;
    for (const std::string& problem : problems.names())
      found.undecided.push_back({student.key, problem, author.doubt});
  }
  sortLists(found);
  return found;
}

}  // namespace judge::intake
