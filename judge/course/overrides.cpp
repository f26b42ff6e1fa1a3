#include "course/overrides.hpp"

#include <algorithm>
#include <iterator>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "people/matcher.hpp"

namespace judge::course {
namespace {

class OverridesReader {
 public:
  OverridesReader(const Assignment& assignment, const std::vector<Student>& students, const Teams& teams,
                  Scope scope)
      : assignment_(assignment), students_(students), directory_(students), scope_(scope) {
    for (const Student& student : students) all_[student.key].entries.resize(assignment.items.size());
    for (const auto& [name, members] : teams)
      std::ranges::copy(members, std::back_inserter(teams_[foldedText(name)]));
  }

  std::map<std::string, StudentOverrides> run(const std::vector<MarksRow>& rows) && {
    for (const Assignment::Exception& exception : assignment_.students) {
      for (const std::string& student : find(exception.who, exception.where)) add(student, exception);
    }
    for (const MarksRow& row : rows) {
      for (const std::string& student : find(row.who, row.where)) add(student, row);
    }
    refuseFaults(faults_);
    return std::move(all_);
  }

 private:
  std::vector<std::string> find(const std::string& who, const std::string& where) {
    if (faults_.size() > kMostFaultsNamed) return {};
    const bool isStudent = !directory_.candidates(who).empty();
    if (const auto team = teams_.find(foldedText(who)); team != teams_.end()) {
      if (!isStudent) return team->second;
      faults_.push_back(fmt::format("{}: '{}' is both a team and a student; rename the team", where, who));
    }
    try {
      if (isStudent || scope_ == Scope::Whole) return {students_[directory_.find(who, where)].key};
    } catch (const OperatorError& fault) {
      faults_.emplace_back(fault.what());
    }
    return {};
  }

  void add(const std::string& student, const Assignment::Exception& exception) {
    if (const auto [earlier, isNew] = excepted_.emplace(student, exception.where); !isNew)
      faults_.push_back(fmt::format("{}: {} is about the same student, {}; join them", exception.where,
                                    earlier->second, student));
    StudentOverrides& own = all_[student];
    own = {own.entries, exception.due, exception.handedIn, exception.isExcused};
  }

  void add(const std::string& student, const MarksRow& row) {
    StudentOverrides::Entry& entry = all_[student].entries[row.item];
    if (!row.comment.empty() && row.comment != entry.comment)
      entry.comment += (entry.comment.empty() ? "" : "\n") + row.comment;
    if (!row.points) return;
    const std::string& first = decided_.emplace(&entry, row.where).first->second;
    if (entry.points && entry.points != row.points) {
      faults_.push_back(fmt::format("{}: {} gives {} other points for '{}'; keep one row", row.where, first,
                                    student, assignment_.items[row.item].name));
    }
    entry.points = row.points;
  }

  const Assignment& assignment_;
  const std::vector<Student>& students_;
  const people::Directory directory_;
  Scope scope_;
  Teams teams_;
  std::map<std::string, StudentOverrides> all_;
  std::vector<std::string> faults_;
  std::map<std::string, std::string> excepted_;
  std::map<const StudentOverrides::Entry*, std::string> decided_;
};

}  // namespace

std::map<std::string, StudentOverrides> overridesOf(const Assignment& assignment,
                                                    const std::vector<MarksRow>& rows,
                                                    const std::vector<Student>& students, const Teams& teams,
                                                    Scope scope) {
  return OverridesReader(assignment, students, teams, scope).run(rows);
}

}  // namespace judge::course
