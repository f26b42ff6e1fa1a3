#include "intake/authors.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "intake/group_signs.hpp"

namespace judge::intake {
namespace {

constexpr ArchiveLimits kClassLimits{.bytes = 4 * kGiB, .entries = 500'000, .fileBytes = 256 * kMiB};
/// To look into what may be a student's archive: every file is over this limit, and so is only named.
constexpr ArchiveLimits kNamesOnly{.bytes = 256 * kMiB, .entries = 10'000, .fileBytes = 0};
constexpr int kMaxWrappers = 6;
/// With more at the top, they are students, and need not be opened to find that out.
constexpr std::size_t kMaxGroups = 32;

/// Goes down through the folders and archives that wrap a class or divide it, to the students.
class ClassWalker {
 public:
  ClassWalker(const Explorer& explorer, const ProblemIndex& problems,
              const std::vector<std::string>& extensions, std::vector<UnmatchedFile>& unmatched)
      : explorer_(explorer), problems_(problems), extensions_(extensions), unmatched_(unmatched) {}

  std::vector<Author> run(const Entry& top) {
    read(wholeContentOf(top), {});
    joinByNumber(authors_);
    return mergedAuthors(std::move(authors_));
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

}  // namespace

std::vector<Author> authorsIn(const Entry& top, const Explorer& explorer, const ProblemIndex& problems,
                              const std::vector<std::string>& sourceExtensions,
                              std::vector<UnmatchedFile>& unmatched) {
  return ClassWalker(explorer, problems, sourceExtensions, unmatched).run(top);
}

}  // namespace judge::intake
