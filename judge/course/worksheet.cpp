#include "course/worksheet.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"

namespace judge::course {
namespace {

using Seconds = std::optional<std::int64_t>;

/// The sheet's times have no seconds, and Moodle allows for that.
constexpr std::int64_t kSheetMinute = 60;
/// How far the zones reach to the west and to the east of UTC.
constexpr std::int64_t kMostWest = std::int64_t{12} * 60 * 60;
constexpr std::int64_t kMostEast = std::int64_t{14} * 60 * 60;

Seconds secondsInSheet(const Clock& clock, const std::string& text,
                       Clock::Twice twice = Clock::Twice::Second) {
  try {
    return text.empty() ? Seconds() : clock.read(text, twice).seconds;
  } catch (const OperatorError&) {
    return std::nullopt;
  }
}

class WorksheetFollower {
 public:
  WorksheetFollower(ClassOutline& outline, const people::Worksheet& sheet, const Assignment& assignment)
      : outline_(outline),
        sheet_(sheet),
        clock_(assignment.clock),
        hasDeadline_(assignment.due || assignment.late) {
    if (assignment.due) classDue_ = assignment.due->seconds;
    setAsideDue_ = dueToSetAside();
    // A file that is older than all work has lost its date.
    const auto isInDownload = [&](const people::Listed& person) {
      const Seconds time = earliestReadingOf(person.handedIn);
      return time && *time <= outline.downloaded;
    };
    knowsDownload_ = outline.downloaded > 0 && std::ranges::any_of(sheet.list.people, isInDownload);
  }

  void run(const people::Matches& matches) {
    std::map<std::string, people::Places> teams;
    for (std::size_t i = 0; i < outline_.students.size(); ++i) {
      const people::Places& places = matches.students[i].places;
      if (const std::string team = teamOf(outline_.students[i]); !team.empty())
        teams[team].insert(places.begin(), places.end());
    }
    for (std::size_t i = 0; i < outline_.students.size(); ++i) {
      const Student& student = outline_.students[i];
      const people::Places& places = matches.students[i].places;
      if (places.empty()) continue;
      if (hasDeadline_)
        addDeadline(student.key, teamOf(student).empty() ? places : teams.at(teamOf(student)));
      addHandIn(student.key, *places.begin());
    }
  }

 private:
  std::string teamOf(const Student& student) const {
    const auto team = outline_.teams.find(student.key);
    return team == outline_.teams.end() ? "" : team->second.key;
  }

  /// Once anybody has an override, everybody's row has a deadline. Moodle's for the class does not undo a
  /// later one in the assignment file.
  Seconds dueToSetAside() const {
    std::map<Seconds, int> uses;
    for (const people::WorksheetRow& row : sheet_.rows) ++uses[secondsInSheet(clock_, row.due)];
    uses.erase(std::nullopt);
    if (uses.empty() || uses.contains(classDue_)) return classDue_;
    const Seconds commonest = std::ranges::max_element(uses, {}, &decltype(uses)::value_type::second)->first;
    return commonest < classDue_ ? commonest : classDue_;
  }

  Seconds earliestReadingOf(const std::string& text) const {
    const Seconds time = secondsInSheet(clock_, text, Clock::Twice::First);
    return time && clock_.zone().empty() ? *time - kMostEast : time;
  }

  void note(const std::string& student, const std::string& reason) {
    const auto isSame = [&](const UnmatchedFile& each) {
      return each.student == student && each.reason == reason;
    };
    if (std::ranges::none_of(outline_.unmatched, isSame))
      outline_.unmatched.push_back({student, student, reason});
  }

  /// A team hands in once, so the latest of its members' deadlines holds for all of them.
  void addDeadline(const std::string& student, const people::Places& places) {
    std::map<Seconds, std::string> deadlines;
    for (const std::size_t place : places) {
      const people::WorksheetRow& row = sheet_.rows[place];
      const Seconds due = secondsInSheet(clock_, row.due);
      deadlines.insert(due && due != setAsideDue_ ? std::pair(due, row.due)
                                                  : std::pair(classDue_, std::string()));
      if (const Seconds extension = secondsInSheet(clock_, row.extension))
        deadlines.emplace(extension, row.extension);
      for (const std::string& text : {row.due, row.extension}) {
        if (!text.empty() && !secondsInSheet(clock_, text))
          note(student, fmt::format("is graded without Moodle's deadline '{}', which cannot be read", text));
      }
    }
    const std::string& latest = deadlines.rbegin()->second;
    SiteTerms& terms = outline_.siteTerms[student];
    if (!latest.empty()) terms.due = latest;
  }

  void addHandIn(const std::string& student, std::size_t place) {
    const std::string& text = sheet_.list.people[place].handedIn;
    const people::WorksheetRow& row = sheet_.rows[place];
    if (row.status == people::WorksheetRow::Status::Draft)
      note(student, "is graded, but is a draft in Moodle, and was not submitted");
    const Seconds time = knowsDownload_ ? earliestReadingOf(text) : std::nullopt;
    const bool isNewer = time && *time > outline_.downloaded && *time <= now().seconds;
    if (isNewer) note(student, "is graded, but has changed in Moodle since the download");
    if (!text.empty() && (isNewer || row.share)) outline_.sheetTimes[student] = {text, isNewer, row.share};
  }

  ClassOutline& outline_;
  const people::Worksheet& sheet_;
  const Clock& clock_;
  bool hasDeadline_;
  Seconds classDue_;
  Seconds setAsideDue_;
  bool knowsDownload_ = false;
};

}  // namespace

void followWorksheet(ClassOutline& outline, const people::Worksheet& sheet, const people::Matches& matches,
                     const Assignment& assignment) {
  if (std::ranges::all_of(sheet.list.people, &std::string::empty, &people::Listed::participant)) return;
  WorksheetFollower(outline, sheet, assignment).run(matches);
}

void noteTeamOf(ClassOutline& outline, const Student& student, const people::Listed& person) {
  if (!person.team.empty() && !person.participant.empty()) outline.teams.try_emplace(student.key);
}

std::int64_t dateOfFile(const fs::path& file) {
  struct stat status {};
  return stat(file.c_str(), &status) == 0 && !S_ISDIR(status.st_mode) ? status.st_mtime : 0;
}

bool mayBeOfLaterUpload(const ClassOutline::SheetTime& time, const Mark& mark) {
  // Two decimals of a maximum of 5 points.
  constexpr double kRounding = 0.001;
  if (mark.latePercent == 0) return false;
  if (time.isAfterDownload) return true;
  const double whole = mark.subtotal / mark.maxTotal;
  const auto fits = [&](double percent) {
    return time.share && std::abs(*time.share - whole * (100 - percent) / 100) <= kRounding;
  };
  if (fits(mark.latePercent)) return false;
  // Where all is lost, the price of one day is not known.
  const int days = mark.latePercent < 100 ? mark.lateDays : 1;
  for (int day = 0; day < days; ++day) {
    if (fits(mark.latePercent * day / days)) return true;
  }
  return false;
}

std::vector<std::optional<Moment>> knownUntil(const people::Worksheet& sheet, const Clock& clock,
                                              std::int64_t saved) {
  const Clock utc;
  // The file's date settles what the zone leaves open, and the zones limit what a copy does to that date.
  const auto bound = [&](const std::string& text) -> Seconds {
    const Seconds wall = secondsInSheet(utc, text);
    if (!wall) return std::nullopt;
    const Seconds stated = clock.zone().empty() ? std::nullopt : secondsInSheet(clock, text);
    return std::max(stated.value_or(*wall - kMostEast), std::min(saved - kSheetMinute, *wall + kMostWest));
  };
  std::vector<Seconds> own;
  Seconds latest;
  for (std::size_t i = 0; i < sheet.rows.size(); ++i) {
    own.push_back(std::max(bound(sheet.rows[i].marked), bound(sheet.list.people[i].handedIn)));
    latest = std::max(latest, own.back());
  }
  std::vector<std::optional<Moment>> all(own.size());
  for (std::size_t i = 0; i < own.size() && latest; ++i) all[i] = Moment{own[i].value_or(*latest), true};
  return all;
}

}  // namespace judge::course
