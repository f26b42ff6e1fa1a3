#include "intake/class.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <tuple>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "intake/layouts.hpp"
#include "intake/work.hpp"
#include "people/matcher.hpp"
#include "people/roster.hpp"

namespace judge::intake {
namespace {

constexpr ArchiveLimits kClassLimits{.bytes = 4 * kGiB, .entries = 500'000, .fileBytes = 256 * kMiB};
/// To look into what may be a student's archive: every file is over this limit, and so is only named.
constexpr ArchiveLimits kNamesOnly{.bytes = 256 * kMiB, .entries = 10'000, .fileBytes = 0};
constexpr int kMaxWrappers = 6;
/// With more at the top, they are students, and need not be opened to find that out.
constexpr std::size_t kMaxGroups = 32;

/// Among this many folders, one may be a student called Max or a template, and numbers are not dates.
constexpr std::size_t kFoldersOfAClass = 5;

/// What tells a folder of several students from the folder of one.
struct GroupSigns {
  const ProblemIndex& problems;
  const std::vector<std::string>& sourceExtensions;

  /// How many students handed in code, if `content` is a course site's download.
  std::size_t studentsOfSite(const std::vector<Entry>& content) const {
    const auto mayBeCode = [&](const Entry& entry) {
      return entry.holdsFiles() || isSourceName(entry.name, sourceExtensions);
    };
    const std::optional<Layout> site = siteLayoutOf(content, problems);
    // A student's data files may be called "maze_10_20_a.txt", and no name of theirs may speak for others.
    if (!site || std::ranges::any_of(site->rest, mayBeCode)) return 0;
    std::set<std::string> students;
    for (const Author& author : site->authors) {
      if (!author.handins.empty() && mayBeCode(author.handins.front().entry))
        students.insert(author.student.identity);
    }
    return students.size();
  }

  bool areNumberedStudents(const std::vector<Entry>& content) const {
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

  bool isOneStudents(const Entry& folder, const std::vector<Entry>& content) const {
    const auto isWork = [&](const Entry& entry) {
      if (entry.holdsFiles()) return namesProblem(entry) || isProjectPart(entry.name);
      return isSourceName(entry.name, sourceExtensions) &&
             (namesProblem(entry) || lowerAscii(entry.stem()) == "main");
    };
    const std::size_t work = std::ranges::count_if(content, isWork);
    const std::size_t folders = std::ranges::count_if(content, &Entry::holdsFiles);
    if (work * kFoldersOfAClass > folders || folder.isBareRepository()) return true;
    return folders < kFoldersOfAClass && (folder.isRepository() || !studentNumbersIn(folder.stem()).empty());
  }

  bool namesProblem(const Entry& entry) const {
    return problems.match(entry.stem()).fit == Fit::Whole && studentNumbersIn(entry.stem()).empty();
  }
};

/// Joins the authors that have one identity.
std::vector<Author> merged(std::vector<Author> authors) {
  std::vector<Author> all;
  std::map<std::string, std::size_t> places;
  for (Author& author : authors) {
    const auto [place, isNew] = places.try_emplace(author.student.identity, all.size());
    if (isNew) {
      all.push_back(std::move(author));
    } else {
      Author& first = all[place->second];
      first.handins.insert(first.handins.end(), author.handins.begin(), author.handins.end());
      first.stamps.merge(author.stamps);
    }
  }
  return all;
}

/// Goes down through the folders and archives that wrap a class or divide it, to the students.
class ClassWalker {
 public:
  ClassWalker(const Explorer& explorer, const ProblemIndex& problems,
              const std::vector<std::string>& extensions, std::vector<UnmatchedFile>& unmatched)
      : explorer_(explorer), problems_(problems), extensions_(extensions), unmatched_(unmatched) {}

  /// Everyone who handed in something, once each. What belongs to nobody goes to `unmatched`.
  std::vector<Author> run(const Entry& top) {
    read(wholeContentOf(top), {});
    std::vector<Student*> typed;
    for (Author& author : authors_) {
      if (author.isTyped) typed.push_back(&author.student);
    }
    people::joinByNumber(typed);
    return merged(std::move(authors_));
  }

 private:
  struct Level {
    std::string problem;  ///< That a folder above is named after, or empty.
    int depth = 0;
    bool isWholeClass = true;
  };

  void read(const std::vector<Entry>& entries, const Level& level) {
    const std::optional<Layout> site = siteLayoutOf(entries, problems_);
    if (site) add(site->authors, level.problem);
    const std::vector<Entry> rest = site ? site->rest : readGroups(entries, level);
    const bool isBesideStudents = rest.size() < entries.size();
    const Layout plain = plainLayoutOf(rest, problems_, extensions_);
    for (const Author& author : plain.authors) {
      const Entry& entry = author.handins.front().entry;
      const bool isStray = isBesideStudents && entry.kind == Entry::Kind::File && author.student.id.empty();
      isStray ? listStray(entry) : add({author}, level.problem);
    }
    for (const Entry& entry : plain.rest) listStray(entry);
  }

  /// Reads the entries that hold several students, and returns the others.
  std::vector<Entry> readGroups(const std::vector<Entry>& entries, const Level& level) {
    const std::size_t count = std::ranges::count_if(entries, &Entry::holdsFiles);
    if (count > kMaxGroups || level.depth >= kMaxWrappers) return entries;
    const auto isNumberedFile = [](const Entry& entry) {
      return !entry.holdsFiles() && !studentNumbersIn(entry.stem()).empty();
    };
    const bool isAlone = level.isWholeClass && count == 1 && std::ranges::none_of(entries, isNumberedFile);
    std::vector<std::vector<Entry>> contents;
    std::size_t groups = 0;
    for (const Entry& entry : entries) {
      groups +=
          isGroup(entry, contents.emplace_back(contentOf(entry, isAlone)), isAlone, level.depth) ? 1 : 0;
    }
    std::vector<Entry> rest;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const Entry& entry = entries[i];
      if (!entry.holdsFiles() || (groups < count && signs_.studentsOfSite(contents[i]) < 2)) {
        rest.push_back(entry);
        continue;
      }
      const NameMatch match = problems_.match(entry.stem());
      const std::string& problem = match.namesOne() ? *match.problems.begin() : level.problem;
      read(isAlone ? contents[i] : wholeContentOf(entry), {problem, level.depth + 1, isAlone});
    }
    return rest;
  }

  std::vector<Entry> wholeContentOf(const Entry& entry) {
    try {
      return explorer_.list(entry.kind == Entry::Kind::Folder ? entry
                                                              : explorer_.unpack(entry, kClassLimits, used_));
    } catch (const OperatorError& fault) {
      if (entry.shown.empty()) throw;
      throw OperatorError("{}: {}", entry.shown, fault.what());
    }
  }

  /// What cannot be opened here is taken for a student's, and its fault comes to light with their work.
  std::vector<Entry> contentOf(const Entry& entry, bool isAlone) {
    try {
      if (entry.kind != Entry::Kind::Archive || isAlone)
        return entry.holdsFiles() ? wholeContentOf(entry) : std::vector<Entry>();
      ArchiveUse used;
      return explorer_.list(explorer_.unpack(entry, kNamesOnly, used));
    } catch (const OperatorError&) {
      return {};
    }
  }

  bool isGroup(const Entry& entry, const std::vector<Entry>& content, bool isAlone, int depth) {
    if (content.empty() || depth >= kMaxWrappers) return false;
    if (signs_.areNumberedStudents(content) || signs_.studentsOfSite(content) > (isAlone ? 0 : 1))
      return true;
    const std::size_t folders = std::ranges::count_if(content, &Entry::holdsFiles);
    if (content.size() == 1 && folders == 1 && !signs_.namesProblem(content[0])) {
      const std::vector<Entry> inner = contentOf(content[0], false);
      if (isGroup(content[0], inner, isAlone && inner.size() > 1, depth + 1)) return true;
    }
    if (signs_.isOneStudents(entry, content)) return false;
    const bool isPacked = entry.wasPacked || entry.kind == Entry::Kind::Archive;
    return signs_.namesProblem(entry) || (isAlone && (folders > 1 || isPacked));
  }

  void add(const std::vector<Author>& authors, const std::string& problem) {
    for (const Author& author : authors) {
      for (Handin& handin : authors_.emplace_back(author).handins) {
        if (handin.problem.empty()) handin.problem = problem;
      }
    }
  }

  void listStray(const Entry& entry) {
    if (kindOfFile(entry.name, extensions_) == FileKind::Project) return;
    unmatched_.push_back(
        {entry.shown, "", entry.fault.empty() ? "belongs to no student" : printableLine(entry.fault)});
  }

  const Explorer& explorer_;
  const ProblemIndex& problems_;
  const std::vector<std::string>& extensions_;
  std::vector<UnmatchedFile>& unmatched_;
  const GroupSigns signs_{problems_, extensions_};
  ArchiveUse used_;
  std::vector<Author> authors_;
};

/// Gives the authors their names, and adds those who handed in nothing.
void applyRoster(const people::Roster& roster, std::vector<Author>& authors) {
  std::vector<Student> students;
  students.reserve(authors.size());
  for (const Author& author : authors) students.push_back(author.student);
  const std::vector<people::Enrolled> enrolled = people::enrol(students, roster);
  authors.resize(enrolled.size());
  for (std::size_t i = 0; i < authors.size(); ++i) {
    authors[i].student = enrolled[i].student;
    authors[i].listing = enrolled[i];
  }
  authors = merged(std::move(authors));
}

/// That of the handin that holds `shown`; for an empty path, the latest. Failing that, the roster's.
SubmissionTime stampOf(const Author& author, const std::string& shown) {
  SubmissionTime latest;
  for (const auto& [path, stamp] : author.stamps) {
    if (shown.empty() || isWithin(shown, path)) latest = std::max(latest, stamp);
  }
  if (latest.time.empty()) latest.time = printableLine(author.listing.handedIn);
  return latest;
}

/// A link in the place of a student's folder could lead to anyone's work.
void refuseLinkedFolders(Author& author) {
  for (Handin& handin : author.handins) {
    if (handin.entry.kind != Entry::Kind::Link || !handin.namesStudent) continue;
    handin.entry.kind = Entry::Kind::Folder;
    handin.entry.fault = "is a link, which is not followed; put the work itself here";
  }
}

/// None unless all that the student has are repositories, and no course site has given the time.
std::vector<Clone> clonesOf(const Author& author) {
  std::vector<Clone> clones;
  if (!author.listing.doubt.empty() || stampOf(author, "") != SubmissionTime()) return {};
  for (const Handin& handin : author.handins) {
    const Entry& entry = handin.entry;
    if (!entry.fault.empty() || !handin.namesStudent || !entry.isRepository()) return {};
    clones.push_back({author.student.key, handin.problem, entry.path, entry.shown, entry.isBareRepository()});
  }
  return clones;
}

/// Files with `layoutExtensions` are those that show where a student's work begins.
Class classIn(const fs::path& path, const IntakeRules& rules,
              const std::vector<std::string>& layoutExtensions) {
  const std::optional<people::Roster> roster =
      rules.roster.empty() ? std::nullopt : std::optional(people::readRoster(rules.roster, rules.encoding));
  const Entry top = entryAt(path, rules.encoding);
  Class found{.unpacked = std::make_shared<TempFolder>()};
  const bool hasProjects =
      std::ranges::any_of(rules.problems, [](const ProblemNames& each) { return each.wanted.isProject(); });
  const Explorer explorer(found.unpacked->path(), rules.encoding, rules.ownFolders, hasProjects);
  const ProblemIndex problems(rules.problems);
  std::vector<Author> authors;
  try {
    authors = ClassWalker(explorer, problems, layoutExtensions, found.unmatched).run(top);
  } catch (const OperatorError& fault) {
    throw OperatorError("{}: {}", path.string(), fault.what());
  }
  if (authors.empty() && !roster) return found;
  if (roster) applyRoster(*roster, authors);
  std::vector<Student*> students;
  students.reserve(authors.size());
  for (Author& author : authors) students.push_back(&author.student);
  people::makeKeysUnique(students);
  for (const Author& author : authors) found.students.push_back(author.student);
  std::map<std::string, FileChoice> choices = choicesOf(found.students, rules, problems);
  for (Author& author : authors) {
    const Student& student = author.student;
    const FileChoice& choice = choices[student.key];
    const auto doubtAll = [&](const std::string& doubt) {
      for (const std::string& problem : problems.names())
        found.submissions.push_back({.student = student.key, .problem = problem, .doubt = doubt});
    };
    const std::string shown = author.handins.empty() ? student.key : author.handins.front().entry.shown;
    if (isUndecodedName(student.name) && !author.handins.empty()) {
      doubtAll(fmt::format("{}: its name {}", shown, kUnknownEncoding));
      continue;
    }
    const std::size_t first = found.submissions.size();
    refuseLinkedFolders(author);
    const std::vector<Clone> clones = rules.leavesClones ? clonesOf(author) : std::vector<Clone>();
    found.clones.insert(found.clones.end(), clones.begin(), clones.end());
    try {
      if (clones.empty())
        addWork(student,
                handedFiles(author.handins, explorer, rules.sourceExtensions, rules.fallbackExtensions),
                problems, found, choice.files);
    } catch (const OperatorError& fault) {
      if (choice.files.empty()) throw;
      throw OperatorError("{}: file: {}", choice.where, fault.what());
    }
    for (Submission& work : std::span(found.submissions).subspan(first))
      work.time = stampOf(author, work.shownPath);
    if (!author.listing.stranger.empty())
      found.unmatched.push_back({shown, student.key, "is graded, but " + author.listing.stranger});
    if (!author.listing.doubt.empty()) doubtAll(author.listing.doubt);
  }
  sortLists(found);
  return found;
}

}  // namespace

std::map<std::string, FileChoice> choicesOf(const std::vector<Student>& students, const IntakeRules& rules,
                                            const ProblemIndex& problems) {
  if (rules.choices.empty()) return {};
  const people::Directory directory(students);
  std::map<std::string, FileChoice> choices;
  for (const FileChoice& choice : rules.choices) {
    choices[students[directory.find(choice.who, choice.where)].key] = choice;
    for (const auto& [problem, file] : choice.files) {
      if (problems.names().contains(problem)) continue;
      throw OperatorError("{}: file: '{}' is not a problem of this assignment{}", choice.where, problem,
                          didYouMean(problem, {problems.names().begin(), problems.names().end()}));
    }
  }
  return choices;
}

void sortLists(Class& found) {
  const auto byStudent = [](const auto& each) { return std::tie(each.student, each.problem); };
  std::ranges::sort(found.students, {}, &Student::key);
  std::ranges::stable_sort(found.submissions, {}, byStudent);
  std::ranges::stable_sort(found.unmatched, {}, &UnmatchedFile::path);
}

Class readClass(const fs::path& path, const IntakeRules& rules) {
  std::vector<std::string> firstChoices = rules.sourceExtensions;
  std::erase_if(firstChoices, [&](const std::string& each) {
    return std::ranges::count(rules.fallbackExtensions, each) > 0;
  });
  Class found = classIn(path, rules, firstChoices);
  // A teacher's script is no student, unless the class writes in nothing but such languages.
  const auto isFirstChoice = [&](const Submission& work) {
    return work.doubt.empty() && isSourceName(work.files.front().name, firstChoices);
  };
  if (!rules.fallbackExtensions.empty() && found.clones.empty() &&
      std::ranges::none_of(found.submissions, isFirstChoice))
    found = classIn(path, rules, rules.sourceExtensions);
  if (found.students.empty() && rules.roster.empty()) {
    throw OperatorError("{}: no student's work is here; it belongs in <student>/<problem>.<ext>",
                        path.string());
  }
  return found;
}

}  // namespace judge::intake
