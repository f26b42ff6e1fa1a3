#include "lms/moodle_class.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "base/hash.hpp"

namespace judge::lms {
namespace {

class MoodleClassReader {
 public:
  using Json = nlohmann::json;

  MoodleClassReader(MoodleService& service, const MoodleAssignment& assignment)
      : service_(service), assignment_(assignment) {}

  SiteClass run(const std::function<void(std::size_t, std::size_t)>& progress) && {
    readPeople();
    readWork();
    const std::map<std::string, std::int64_t> extensions =
        numbersByUser("mod_assign_get_user_flags", "userflags", "extensionduedate");
    const std::size_t count = found_.people.size();
    for (std::size_t done = 0; done < count; done += kBatch) {
      progress(done, count);
      const std::span some = std::span(found_.people).subspan(done, std::min(kBatch, count - done));
      readDeadlines(some, extensions);
      readStudentNumbers(some);
      readEarlierAttempts(some);
    }
    return std::move(found_);
  }

 private:
  /// Moodle works through the whole class for each deadline, and a request must stay well within the timeout.
  static constexpr std::size_t kBatch = 25;
  static constexpr const char* kDefaultTeam = "0";

  std::map<std::string, std::int64_t> numbersByUser(const std::string& function, const char* list,
                                                    const char* key) {
    std::map<std::string, std::int64_t> numbers;
    for (const Json& row : assignment_.rows(service_, function, list))
      numbers[row.at("userid").dump()] = fieldOr<std::int64_t>(row, key, 0);
    return numbers;
  }

  Json participants() {
    try {
      return service_.call(
          "mod_assign_list_participants",
          {{"assignid", assignment_.id}, {"groupid", 0}, {"filter", ""}, {"includeenrolments", 0}});
    } catch (const MoodleError& error) {
      if (!error.code.starts_with("nopermission")) throw;
      throw OperatorError("{}: this token's owner may not mark the assignment. {}", assignment_.address,
                          error.what());
    }
  }

  void readPeople() {
    Json rows = participants();
    // Under blind marking, it is the first look at the list that has Moodle give out its numbers.
    const auto lacksNumber = [](const Json& row) { return row.at("recordid") <= 0; };
    if (assignment_.described.isBlind && std::ranges::any_of(rows, lacksNumber)) rows = participants();
    if (!rows.is_array()) throw SiteError("{} gave no list of participants", service_.root());
    if (rows.empty() && assignment_.hasSeparateGroups) {
      throw OperatorError(
          "{}: Moodle lists no students. With separate groups, the token's owner needs access to all",
          assignment_.address);
    }
    std::map<std::string, std::int64_t> numbers = participantNumbers(rows);
    for (const Json& row : rows) {
      SitePerson person{.user = row.at("id").dump()};
      person.student = studentIn(row, numbers[person.user]);
      if (assignment_.hasTeams && row.contains("groupid")) {
        person.teamId = row.at("groupid").dump();
        person.team = moodleNameIn(fieldOr(row, "groupname", "Group " + person.teamId));
      } else if (assignment_.hasDefaultTeam) {
        person.teamId = kDefaultTeam;
        person.team = "Default group";
      }
      found_.people.push_back(std::move(person));
    }
    if (assignment_.described.isBlind)
      std::ranges::sort(found_.people, {}, [&](const SitePerson& each) { return numbers[each.user]; });
  }

  /// Those in the download's names. Without blind marking, there are none before the first download.
  std::map<std::string, std::int64_t> participantNumbers(const Json& rows) {
    std::map<std::string, std::int64_t> numbers;
    if (assignment_.described.isBlind) {
      for (const Json& row : rows) numbers[row.at("id").dump()] = row.at("recordid");
      return numbers;
    }
    try {
      return numbersByUser("mod_assign_get_user_mappings", "mappings", "id");
    } catch (const OperatorError&) {
      return numbers;  // A non-editing teacher is not told them, and needs none.
    }
  }

  Student studentIn(const Json& row, std::int64_t number) const {
    const bool isBlind = assignment_.described.isBlind;
    if (isBlind && number <= 0) throw SiteError("Moodle has given a participant no number; try again");
    // Some roles are told the real name even under blind marking.
    const std::string name = isBlind ? "Participant" : row.at("fullname").get<std::string>();
    Student student{name, name, "", "moodle/user-" + row.at("id").dump()};
    if (number != 0) {
      student.id = std::to_string(number);
      student.identity = "moodle/" + student.id;
      student.idKind = Student::IdKind::Moodle;
    }
    for (const char* key : {"idnumber", "username", "email"}) {
      if (!isBlind) addOtherId(student, fieldOr(row, key, std::string()));
    }
    return student;
  }

  static void addOtherId(Student& student, const std::string& id) {
    if (!id.empty() && !isOneOf(id, student.otherIds)) student.otherIds.push_back(id);
  }

  /// What owns a person's hand-ins, and the same for a row of the submissions.
  std::string authorOf(const SitePerson& person) const {
    return assignment_.hasTeams ? person.teamId : person.user;
  }
  std::string authorIn(const Json& submission) const {
    return submission.at(assignment_.hasTeams ? "groupid" : "userid").dump();
  }

  void readWork() {
    std::map<std::string, std::size_t> sizes;
    for (const SitePerson& person : found_.people) ++sizes[authorOf(person)];
    std::size_t leftOut = 0;
    for (const Json& submission : assignment_.rows(service_, "mod_assign_get_submissions", "submissions")) {
      // Each member of a team has a row too, which holds nothing.
      if (assignment_.hasTeams != (submission.at("userid") == 0)) continue;
      const std::string author = authorIn(submission);
      if (!sizes.contains(author)) {
        leftOut += handInOf(submission).files.empty() ? 0 : 1;
        continue;
      }
      if (submission.at("attemptnumber") != 0) reopened_.insert(author);
      if (add(submission) && author == kDefaultTeam && sizes.at(author) > 1) {
        found_.notes.push_back(
            fmt::format("{} students are in no group or in several, and so share the work and the mark of "
                        "Moodle's default group",
                        sizes.at(author)));
      }
    }
    if (leftOut > 0) {
      found_.notes.push_back(
          fmt::format("left out: {} of people whom Moodle does not list, as after a suspension",
                      counted(leftOut, "hand-in")));
    }
  }

  SiteHandIn handInOf(const Json& submission) const {
    const Json& plugins = submission.at("plugins");
    SiteHandIn handIn{.time = submission.at("timemodified"),
                      .isDraft = submission.at("status") != "submitted",
                      .files = moodleFilesIn(plugins, "submission_files")};
    (assignment_.hasTeams ? handIn.teamId : handIn.user) = authorIn(submission);
    if (const std::string text = moodleTextIn(plugins, "onlinetext"); !text.empty()) {
      handIn.files.push_back(
          {.name = "onlinetext.html", .bytes = static_cast<std::int64_t>(text.size()), .content = text});
    }
    // The plugins' names are left out, since they change with the teacher's language.
    FieldHasher state;
    state.add("time", std::to_string(handIn.time)).add("draft", handIn.isDraft);
    for (const SiteFile& file : handIn.files)
      state.add(file.name, std::to_string(file.bytes)).add("text", file.content);
    constexpr std::size_t kDigits = 12;
    handIn.origin = fmt::format("moodle-{}-{}", submission.at("id").get<std::int64_t>(),
                                state.finish().substr(0, kDigits));
    return handIn;
  }

  bool add(const Json& submission) {
    SiteHandIn handIn = handInOf(submission);
    if (handIn.files.empty()) return false;
    found_.handIns.push_back(std::move(handIn));
    return true;
  }

  std::vector<MoodleService::Answer> askAbout(std::span<const SitePerson> people, const std::string& function,
                                              const char* key, std::int64_t id) {
    std::vector<Json> arguments;
    for (const SitePerson& person : people) arguments.push_back({{key, id}, {"userid", person.user}});
    return service_.callEach(function, arguments);
  }

  /// No call lists the overrides. A deadline that cannot be read stops the pull, or on-time work would be
  /// late.
  void readDeadlines(std::span<SitePerson> people, const std::map<std::string, std::int64_t>& extensions) {
    const auto answers = askAbout(people, "mod_assign_get_participant", "assignid", assignment_.id);
    for (std::size_t i = 0; i < people.size(); ++i) {
      const std::optional<MoodleError>& error = answers[i].error;
      if (error && error->code == "userisfilteredout") {
        throw OperatorError(
            "{}: Moodle tells no deadline for students whom your grading table hides; open the assignment's "
            "submissions, clear every filter, and try again",
            assignment_.address);
      }
      if (error) throw SiteError("a student's deadline cannot be read. {}", error->what());
      const std::int64_t due = answers[i].value.at("duedate");
      const auto extension = extensions.find(people[i].user);
      if (due != 0) people[i].due = std::max(due, extension == extensions.end() ? 0 : extension->second);
    }
  }

  /// Most sites tell them only in the gradebook, whose report on a whole class is too large and too slow.
  void readStudentNumbers(std::span<SitePerson> people) {
    if (assignment_.described.isBlind || !seesGradebook_) return;
    const auto answers = askAbout(people, "gradereport_user_get_grade_items", "courseid", assignment_.course);
    seesGradebook_ = std::ranges::any_of(answers, [](const auto& each) { return !each.error; });
    for (std::size_t i = 0; i < people.size(); ++i) {
      if (answers[i].error) continue;
      addOtherId(people[i].student,
                 fieldOr(answers[i].value.at("usergrades").at(0), "useridnumber", std::string()));
    }
  }

  /// The list of submissions has only the latest attempt.
  void readEarlierAttempts(std::span<const SitePerson> people) {
    for (const SitePerson& person : people) {
      if (reopened_.erase(authorOf(person)) == 0) continue;
      const Json status = service_.call("mod_assign_get_submission_status",
                                        {{"assignid", assignment_.id}, {"userid", person.user}});
      for (const Json& attempt : status.at("previousattempts")) add(attempt.at("submission"));
    }
  }

  MoodleService& service_;
  const MoodleAssignment& assignment_;
  SiteClass found_;
  std::set<std::string> reopened_;  ///< Authors whose earlier attempts are still to be read.
  bool seesGradebook_ = true;
};

}  // namespace

SiteClass readMoodleClass(MoodleService& service, const MoodleAssignment& assignment,
                          const std::function<void(std::size_t, std::size_t)>& progress) {
  return MoodleClassReader(service, assignment).run(progress);
}

}  // namespace judge::lms
