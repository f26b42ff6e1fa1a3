#include <algorithm>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "intake/authors.hpp"

namespace judge::intake {
namespace {

constexpr int kDigitsOfStudentNumber = 6;

/// Takes the problem's name out of a student's: "name_sum (2)" leaves "name".
std::string withoutProblem(const std::string& stem, const NameMatch& match) {
  if (match.fit == Fit::None) return stem;
  const std::string before = withoutSeparators(stem.substr(0, match.begin));
  std::string after = stem.substr(match.end);
  if (!before.empty() && resubmissionOf("_" + after).base == "_") after.clear();
  return withoutSeparators(before + "-" + withoutSeparators(after));
}

class PlainReader {
 public:
  PlainReader(const std::vector<Entry>& entries, const ProblemIndex& problems) : problems_(problems) {
    std::map<std::string, std::size_t> counts;
    for (const Entry& entry : entries) {
      for (const std::string& number : studentNumbersIn(entry.stem())) ++counts[number];
      if (entry.kind == Entry::Kind::File) continue;
      std::error_code unreadable;
      const bool isPackage =
          entry.kind == Entry::Kind::Archive || fs::exists(entry.path / ".git", unreadable);
      packagesNameProblems_ = packagesNameProblems_ && isPackage && problems.match(entry.stem()).namesOne();
    }
    for (const auto& [number, count] : counts) {
      if (count * 2 > entries.size()) commonNumbers_.insert(number);
    }
  }

  /// A date or a course's number may stand beside the student's.
  std::string numberOf(const Entry& entry) const {
    const std::vector<std::string> numbers = studentNumbersIn(entry.stem());
    const auto own =
        std::ranges::find_if(numbers, [&](const auto& each) { return !commonNumbers_.contains(each); });
    return own != numbers.end() ? *own : numbers.empty() ? "" : numbers.front();
  }

  /// The key is empty if the name is only a problem's.
  Author authorOf(const Entry& entry) const {
    const std::string id = numberOf(entry);
    std::string stem = entry.stem();
    Handin handin{.entry = entry, .namesStudent = entry.kind != Entry::Kind::File};
    const bool mayNameProblem = entry.kind == Entry::Kind::File || !id.empty() || packagesNameProblems_;
    const NameMatch match =
        mayNameProblem ? problems_.match(stem, withoutProblemWords(stem, id)) : NameMatch();
    if (match.namesOne()) handin.problem = *match.problems.begin();
    const Resubmission again = resubmissionOf(stem);
    const bool isAgain =
        again.number > 0 && again.base.size() >= match.end &&
        (again.base.size() == match.end || (!id.empty() && again.base.find(id) != std::string::npos));
    if (isAgain && match.begin + id.size() > 0) {
      stem = again.base;
      handin.attempt = fmt::format("{:03}", again.number);
    }
    const std::string label = withoutProblem(stem, match);
    const bool keepsName = entry.kind == Entry::Kind::Folder && !(packagesNameProblems_ && !label.empty());
    const std::string key = keepsName                              ? entry.name
                            : label.empty() && handin.namesStudent ? entry.stem()
                                                                   : label;
    const std::string name = id.empty() ? key : withoutSeparators(replaced(label, id, ""));
    return {.student = {key, name, id}, .identity = "plain/" + key, .isTyped = true, .handins = {handin}};
  }

 private:
  /// Beside a student number, "A" or "2" is a problem if it stands last: the rest is the student's name.
  static std::string withoutProblemWords(const std::string& stem, const std::string& id) {
    const std::vector<Word> words = wordsOf(stem);
    return id.empty() || words.empty() ? "" : stem.substr(0, words.back().begin);
  }

  const ProblemIndex& problems_;
  std::set<std::string> commonNumbers_;
  bool packagesNameProblems_ = true;
};

}  // namespace

std::vector<std::string> studentNumbersIn(const std::string& name) {
  static const Pattern number(
      R"((?:(?<![A-Za-z0-9])(?:[A-Z]{1,3}|[a-z]))?(?<![0-9])[0-9]{6,}(?:[A-Z](?![A-Za-z0-9]))?)");
  std::vector<std::string> numbers;
  if (std::ranges::count_if(name, [](char c) { return c >= '0' && c <= '9'; }) < kDigitsOfStudentNumber)
    return numbers;
  for (const Pattern::Match& match : number.findAll(name)) numbers.push_back(match.groups[0]);
  return numbers;
}

Layout plainLayoutOf(const std::vector<Entry>& entries, const ProblemIndex& problems,
                     const std::vector<std::string>& sourceExtensions) {
  const PlainReader reader(entries, problems);
  // Beside students' folders, a loose source is likelier the teacher's.
  const bool hasFolders = std::ranges::count(entries, Entry::Kind::Folder, &Entry::kind) > 0;
  Layout layout;
  std::vector<Entry> documents;
  for (const Entry& entry : entries) {
    const bool isFile =
        entry.kind == Entry::Kind::File || (entry.kind == Entry::Kind::Link && entry.stem() != entry.name);
    const bool isSource = kindOfFile(entry.name, sourceExtensions) == FileKind::Source;
    Author author = reader.authorOf(entry);
    if (!isFile || (isSource && !author.student.key.empty() && (!hasFolders || !author.student.id.empty()))) {
      layout.authors.push_back(std::move(author));
    } else {
      documents.push_back(entry);
    }
  }
  std::map<std::string, std::size_t> byNumber;
  for (std::size_t i = 0; i < layout.authors.size(); ++i) byNumber.emplace(layout.authors[i].student.id, i);
  byNumber.erase("");
  for (const Entry& entry : documents) {
    const auto owner = byNumber.find(reader.numberOf(entry));
    if (owner == byNumber.end()) layout.rest.push_back(entry);
    if (owner != byNumber.end()) layout.authors[owner->second].handins.push_back({entry});
  }
  return layout;
}

}  // namespace judge::intake
