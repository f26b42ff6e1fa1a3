#include "intake/layouts.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "base/words.hpp"

namespace judge::intake {
namespace {

/// The author of one entry. `fileName` is the student's own name for it, or empty if it is their folder.
Author siteAuthor(std::string_view site, Student::IdKind kind, const std::string& name, const std::string& id,
                  Entry entry, const std::string& fileName) {
  if (!fileName.empty()) entry.name = fileName;
  return {.student = {name.empty() ? id : name, name, id, fmt::format("{}/{}", site, id.empty() ? name : id),
                      kind},
          .handins = {{.entry = entry, .namesStudent = fileName.empty()}}};
}

/// `<name>_<participant or group id>_assignsubmission_file`, as a folder or before the file's name.
Layout moodleLayout(const std::vector<Entry>& entries) {
  static const Pattern form(R"(\A(.+?)(?:_([0-9]+))?_assignsubmission_[a-z]+(?:_(.*)|\.zip)?\z)");
  Layout layout;
  for (const Entry& entry : entries) {
    const auto match =
        entry.name.find("_assignsubmission_") == std::string::npos ? std::nullopt : form.find(entry.name);
    if (!match) layout.rest.push_back(entry);
    if (match)
      layout.authors.push_back(siteAuthor("moodle", Student::IdKind::Moodle, match->groups[1],
                                          match->groups[2], entry, match->groups[3]));
  }
  return layout;
}

/// Every way to read a name as Canvas's. There are several if the student's name or file's holds numbers.
std::vector<Author> canvasReadings(const Entry& entry) {
  static const Pattern numbers(
      R"(_(?=([1-9][0-9]{0,17})_(?:([1-9][0-9]{0,17})_(.+)|((?:text|link)\.html))\z))");
  static const Pattern anonymous(R"(\A(?:LATE_)?anon_([0-9A-Za-z]{5})_([1-9][0-9]{0,17})_(.+)\z)");
  static const Pattern name(R"(\A(?=.*\p{L})([\w&&\P{Lu}]+?)(_LATE|_late)?\z)");
  std::vector<Author> readings;
  if (entry.kind == Entry::Kind::Folder || entry.name.find('_') == std::string::npos) return readings;
  const auto add = [&](const std::string& person, const std::vector<std::string>& groups,
                       const std::string& file, bool isLate) {
    readings.push_back(siteAuthor("canvas", Student::IdKind::Canvas, person, groups[1], entry, file));
    readings.back().handins[0].upload = groups[2].empty() ? 0 : std::stoll(groups[2]);
    readings.back().stamps[entry.shown].isLate = isLate;
  };
  if (const auto match = anonymous.find(entry.name)) {
    add("", match->groups, match->groups[3], entry.name.starts_with("LATE_"));
    return readings;
  }
  for (const Pattern::Match& match : numbers.findAll(entry.name)) {
    const auto person = name.find(std::string_view(entry.name).substr(0, match.begin));
    if (person)
      add(person->groups[1], match.groups, match.groups[3] + match.groups[4], !person->groups[2].empty());
  }
  return readings;
}

/// `<name>_[LATE_]<user id>_<file id>_<file>`. No authors if the numbers cannot be Canvas's.
Layout canvasLayout(const std::vector<Entry>& entries) {
  const auto uploadOf = [](const Author& author) { return author.handins[0].upload; };
  std::vector<std::vector<Author>> readings;
  std::vector<std::int64_t> sureUploads;
  for (const Entry& entry : entries) {
    const std::vector<Author>& ways = readings.emplace_back(canvasReadings(entry));
    if (ways.size() == 1 && uploadOf(ways[0]) > 0) sureUploads.push_back(uploadOf(ways[0]));
  }
  // The files of one assignment were uploaded at about one time, so their numbers lie close together.
  std::ranges::sort(sureUploads);
  const auto distance = [&](const Author& reading) {
    return sureUploads.empty() ? 0 : std::abs(uploadOf(reading) - sureUploads[sureUploads.size() / 2]);
  };
  Layout layout;
  std::set<std::int64_t> uploads;
  std::map<std::string, std::string> names;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (readings[i].empty()) layout.rest.push_back(entries[i]);
    if (readings[i].empty()) continue;
    const Author& author = layout.authors.emplace_back(std::ranges::min(readings[i], {}, distance));
    // Canvas gives no number twice, so these names were typed: "a_2025001_1_sum.c" and "b_2025002_1_sum.c".
    const bool repeatsUpload = uploadOf(author) > 0 && !uploads.insert(uploadOf(author)).second;
    const bool repeatsId =
        names.try_emplace(author.student.identity, author.student.name).first->second != author.student.name;
    if ((repeatsUpload && uploadOf(author) < 100) || repeatsId) return {};
  }
  // One student with a tiny id is "hw_1_2025001_a.zip" and "hw_1_2025002_b.zip".
  const bool isTyped =
      names.size() == 1 && layout.authors.size() > 1 && layout.authors[0].student.id.size() < 3;
  return isTyped ? Layout() : layout;
}

/// The student's name and user name, from the first line of Blackboard's receipt.
std::optional<Pattern::Match> receiptOf(const Entry& entry) {
  static const Pattern line(R"(\A[^:：\n]*[:：]\s*(.*?)\s*\(([^()\n]+)\)\s*$)");
  if (entry.kind != Entry::Kind::File || !entry.fault.empty()) return {};
  try {
    const std::string start = readStart(entry.path, kKiB);
    return line.find(savedText(start.substr(0, start.find('\n')), "", entry.shown));
  } catch (const OperatorError&) {
    return {};  // The names of the files are enough.
  }
}

/// `<title>_<user>_attempt_<time>_<file>`, with a receipt for each attempt.
Layout blackboardLayout(const std::vector<Entry>& entries, const ProblemIndex& problems) {
  static const Pattern form(R"(\A(.+_.+?)_[^_]+_([0-9]{4}(?:-[0-9]{2}){5})(?:_(.+)|\.txt)\z)");
  Layout layout;
  std::vector<std::pair<const Entry*, std::vector<std::string>>> matches;
  std::map<std::string, std::vector<std::string>> receipts;
  std::vector<std::string> heads;
  for (const Entry& entry : entries) {
    const auto match = std::ranges::count(entry.name, '-') < 5 ? std::nullopt : form.find(entry.name);
    if (!match) layout.rest.push_back(entry);
    if (!match) continue;
    const std::string& head = heads.emplace_back(matches.emplace_back(&entry, match->groups).second[1]);
    const auto receipt = match->groups[3].empty() ? receiptOf(entry) : std::nullopt;
    if (receipt && head.ends_with("_" + receipt->groups[2])) receipts[head] = receipt->groups;
  }
  // Both the title and the user name may hold '_'. Without a receipt, the title is what all names share.
  const std::size_t shared = sharedPrefix(heads, "_").size();
  for (const auto& [entry, groups] : matches) {
    const std::string& head = groups[1];
    const auto receipt = receipts.find(head);
    const std::string user = receipt != receipts.end()
                                 ? receipt->second[2]
                                 : head.substr(shared > 0 ? shared : head.rfind('_') + 1);
    Author& author = layout.authors.emplace_back(
        siteAuthor("blackboard", Student::IdKind::Own, receipt != receipts.end() ? receipt->second[1] : user,
                   user, *entry, groups[3]));
    author.student.key = user;
    const std::string& time = groups[2];
    author.stamps[entry->shown].time = time.substr(0, 10) + " " + replaced(time.substr(11), "-", ":");
    const NameMatch title = problems.match(head.substr(0, head.size() - user.size() - 1));
    author.handins[0].attempt = groups[2];
    author.handins[0].problem = title.namesOne() ? *title.problems.begin() : "";
    if (groups[3].empty()) author.handins.clear();
  }
  return layout;
}

/// `<email>_<version>_<file>`. Some releases put the assessment's name, or the address again, before the
/// version.
Layout autolabLayout(const std::vector<Entry>& entries) {
  static const Pattern form(R"(\A([^@\s]+@[^@_\s]+)_(?:\D.*?_)??([0-9]{1,4})_(.+)\z)");
  Layout layout;
  for (const Entry& entry : entries) {
    const bool isAutolabsOwn = entry.name.starts_with("annotated_") || entry.name.ends_with("_autograde.txt");
    const auto match = contains(entry.name, "@") ? form.find(entry.name) : std::nullopt;
    if (!match) layout.rest.push_back(entry);
    if (!match || isAutolabsOwn) continue;
    const std::string& address = match->groups[1];
    Author& author = layout.authors.emplace_back(
        siteAuthor("autolab", Student::IdKind::Own, address, address, entry, match->groups[3]));
    author.handins[0].attempt = fmt::format("{:0>4}", match->groups[2]);
  }
  return layout;
}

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
      const bool isPackage = entry.kind == Entry::Kind::Archive || entry.isRepository();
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
    const std::string key = keepsName || (label.empty() && handin.namesStudent) ? entry.stem() : label;
    const std::string name = id.empty() ? key : withoutSeparators(replaced(label, id, ""));
    return {.student = {key, name, id, "plain/" + key}, .isTyped = true, .handins = {handin}};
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

std::optional<Layout> siteLayoutOf(const std::vector<Entry>& entries, const ProblemIndex& problems) {
  const auto fits = [&](const Layout& layout) {
    return !layout.authors.empty() && layout.authors.size() * 2 >= entries.size();
  };
  if (Layout layout = moodleLayout(entries); !layout.authors.empty()) return layout;
  if (Layout layout = blackboardLayout(entries, problems); fits(layout)) return layout;
  if (Layout layout = autolabLayout(entries);
      !layout.authors.empty() && layout.authors.size() >= layout.rest.size())
    return layout;
  if (Layout layout = canvasLayout(entries); fits(layout)) return layout;
  return std::nullopt;
}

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
