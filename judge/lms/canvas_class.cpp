#include "lms/canvas_class.hpp"

#include <algorithm>
#include <set>

#include "base/hash.hpp"
#include "base/pattern.hpp"

namespace judge::lms {
namespace {

class CanvasClassReader {
 public:
  CanvasClassReader(CanvasApi& api, const CanvasAssignment& assignment)
      : api_(api), assignment_(assignment) {}

  SiteClass read(const std::function<void(std::size_t, std::size_t)>& progress) && {
    readStudents();
    if (!assignment_.groupSet.empty()) readGroups();
    if (assignment_.isBlind) readAnonymousIds();
    const Fields fields{{"include[]", "submission_history"}, {"exclude_response_fields[]", "preview_url"}};
    // Only those to whom the assignment is given have a row, whether or not they handed anything in.
    api_.list(assignment_.path + "/submissions", fields, [&](const Json& row) {
      addSubmission(row);
      progress(found_.people.size(), enrolled_.size());
    });
    addTeamsWork();
    addNotes();
    // Canvas's order is that of the real ids.
    if (assignment_.isBlind)
      std::ranges::sort(found_.people, {}, [](const SitePerson& each) { return each.student.key; });
    return std::move(found_);
  }

 private:
  using Json = CanvasApi::Json;

  /// Canvas copies a group's hand-in to those who are in the group at that moment.
  struct SharedHandIn {
    SiteHandIn handIn;
    std::map<std::string, std::vector<std::string>>
        holders;  ///< By the team that they are in now, their keys.
  };

  /// This list has no Test Student, and nobody who has left or is inactive.
  void readStudents() {
    const Fields fields{{"enrollment_type[]", "student"},
                        {"enrollment_state[]", "active"},
                        {"enrollment_state[]", "invited"}};
    api_.list(assignment_.coursePath + "/users", fields, [&](const Json& user) {
      const std::string id = CanvasApi::idIn(user, "id");
      SitePerson& person = enrolled_[id] = {.user = id};
      if (assignment_.isBlind) return;
      person.student = studentCalled(user.at("name"), id);
      for (const char* key : {"sis_user_id", "login_id", "email", "integration_id"}) {
        const std::string other = CanvasApi::textIn(user, key);
        if (!other.empty() && !isOneOf(other, person.student.otherIds))
          person.student.otherIds.push_back(other);
      }
    });
  }

  static Student studentCalled(const std::string& name, const std::string& id) {
    return {name.empty() ? id : name, name, id, "canvas/" + id, Student::IdKind::Canvas};
  }

  void readGroups() {
    api_.list(assignment_.coursePath + "/groups", {{"include[]", "users"}}, [&](const Json& group) {
      if (CanvasApi::idIn(group, "group_category_id") != assignment_.groupSet) return;
      const std::string id = CanvasApi::idIn(group, "id");
      for (const Json& user : group.at("users")) {
        const auto member = enrolled_.find(CanvasApi::idIn(user, "id"));
        if (member == enrolled_.end()) continue;
        member->second.teamId = assignment_.isBlind ? pseudonymOf("group " + id) : id;
        member->second.team =
            assignment_.isBlind ? "Group " + member->second.teamId : group.at("name").get<std::string>();
      }
    });
  }

  /// The ids of SpeedGrader and of the download. A teacher gets them only in the place of the real ones.
  void readAnonymousIds() {
    const Fields fields{{"anonymize_user_id", "true"}, {"response_fields[]", "id"}};
    api_.list(assignment_.path + "/submissions", fields, [&](const Json& row) {
      anonymousIds_[CanvasApi::idIn(row, "id")] = CanvasApi::textIn(row, "anonymous_id");
    });
  }

  std::string pseudonymOf(const std::string& what) const {
    constexpr std::size_t kDigits = 10;
    return sha256(assignment_.path + " " + what).substr(0, kDigits);
  }

  void addSubmission(const Json& row) {
    const auto enrolled = enrolled_.find(row.at("user_id").dump());
    if (enrolled == enrolled_.end()) return;
    SitePerson& person = found_.people.emplace_back(enrolled->second);
    const std::string id = CanvasApi::idIn(row, "id");
    if (assignment_.isBlind)
      person.student = studentCalled("", anonymousIds_[id].empty() ? pseudonymOf(id) : anonymousIds_[id]);
    person.isExcused = CanvasApi::flagIn(row, "excused");
    person.due = dueIn(row);
    if (!person.teamId.empty()) ++teamSizes_[person.teamId];
    for (const Json& attempt : row.at("submission_history")) {
      const auto time = CanvasApi::timeIn(attempt, "submitted_at");
      if (time) addAttempt(person, id, attempt, *time);
    }
  }

  /// A person can give late work the status None or Extended.
  static std::optional<std::int64_t> dueIn(const Json& row) {
    const auto due = CanvasApi::timeIn(row, "cached_due_date");
    const bool isForgiven = isOneOf(CanvasApi::textIn(row, "late_policy_status"), {"none", "extended"});
    return due && isForgiven ? std::max(due, CanvasApi::timeIn(row, "submitted_at")) : due;
  }

  void addAttempt(const SitePerson& person, const std::string& submission, const Json& attempt,
                  std::int64_t time) {
    SiteHandIn handIn{.time = time, .files = filesIn(attempt)};
    if (CanvasApi::textIn(attempt, "submission_type") != "online_upload" || handIn.files.empty())
      withoutUpload_.insert(person.student.key);
    if (handIn.files.empty()) return;
    // The address of a file, and the links in a text, may be signed anew each time.
    FieldHasher files;
    for (const Json& file : CanvasApi::listIn(attempt, "attachments"))
      files.add("file", handIn.files[0].url.empty() ? "" : CanvasApi::idIn(file, "id"));
    const std::string origin = fmt::format("{}/{:.12}", time, files.finish());
    if (person.teamId.empty()) {
      handIn.user = person.user;
      handIn.origin = fmt::format("submission/{}/{}", submission, origin);
      found_.handIns.push_back(std::move(handIn));
      return;
    }
    // Two teams may type in their texts within one second.
    SharedHandIn& shared = shared_[{origin, handIn.files[0].content}];
    shared.handIn = std::move(handIn);
    shared.holders[person.teamId].push_back(person.student.key);
  }

  std::vector<SiteFile> filesIn(const Json& attempt) const {
    const std::string type = CanvasApi::textIn(attempt, "submission_type");
    if (type == "online_text_entry") return {typedFile("text.html", CanvasApi::textIn(attempt, "body"))};
    if (type == "online_url") return {typedFile("link.txt", CanvasApi::textIn(attempt, "url"))};
    if (type != "online_upload") return {};
    std::vector<SiteFile> files;
    std::vector<std::string> uploadedAs;
    for (const Json& attachment : CanvasApi::listIn(attempt, "attachments")) {
      files.push_back(api_.fileIn(attachment));
      uploadedAs.push_back(nameAtUpload(files.back().name, CanvasApi::textIn(attachment, "filename")));
    }
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (std::ranges::count(uploadedAs, uploadedAs[i]) == 1) files[i].name = uploadedAs[i];
    }
    return files;
  }

  static SiteFile typedFile(const std::string& name, const std::string& text) {
    return {.name = name, .bytes = static_cast<std::int64_t>(text.size()), .content = text};
  }

  /// Canvas shows a second "util.h" as "util-1.h", which no #include finds. The name under which it is stored
  /// tells that from a "part-1.c" of the student's own.
  static std::string nameAtUpload(const std::string& shown, const std::string& stored) {
    static const Pattern suffix(R"(-(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9]+)(?=\.|\z))");
    const auto isStoredAs = [&](const std::string& name) {
      return stored == name || stored.ends_with("__" + name);
    };
    for (const Pattern::Match& match : suffix.findAll(shown)) {
      std::string name = shown.substr(0, match.begin) + shown.substr(match.end);
      if (isStoredAs(name) || isStoredAs(replaced(urlEscaped(name), "%20", "+"))) return name;
    }
    return shown;
  }

  /// Canvas does not keep which group handed in. It was the one that has most of its members hold the work.
  void addTeamsWork() {
    for (const auto& [key, shared] : shared_) {
      const auto shareOf = [&](const auto& holders) {
        return static_cast<double>(holders.second.size()) / teamSizes_.at(holders.first);
      };
      const double largest = shareOf(*std::ranges::max_element(shared.holders, {}, shareOf));
      for (const auto& holders : shared.holders) {
        if (shared.holders.size() > 1) doubtfulTeams_.insert(holders.second.begin(), holders.second.end());
        if (shareOf(holders) < largest) continue;
        SiteHandIn& handIn = found_.handIns.emplace_back(shared.handIn);
        handIn.teamId = holders.first;
        handIn.origin = fmt::format("group/{}/{}", holders.first, key.first);
      }
    }
  }

  void addNotes() {
    const auto addNote = [&](const std::string& what, const std::set<std::string>& who) {
      if (!who.empty())
        found_.notes.push_back(what + ": " + api_.quoted(joined({who.begin(), who.end()}, ", ")));
    };
    addNote("These have an attempt with no uploaded file, such as a text, a link or a recording",
            withoutUpload_);
    addNote("These handed in together, but are in different groups now, so check their marks",
            doubtfulTeams_);
  }

  CanvasApi& api_;
  const CanvasAssignment& assignment_;
  SiteClass found_;
  std::map<std::string, SitePerson> enrolled_;       ///< By user.
  std::map<std::string, std::string> anonymousIds_;  ///< By submission.
  std::map<std::string, int> teamSizes_;
  std::map<std::pair<std::string, std::string>, SharedHandIn> shared_;  ///< By its origin and its text.
  std::set<std::string> withoutUpload_;
  std::set<std::string> doubtfulTeams_;
};

}  // namespace

SiteClass readCanvasClass(CanvasApi& api, const CanvasAssignment& assignment,
                          const std::function<void(std::size_t, std::size_t)>& progress) {
  return CanvasClassReader(api, assignment).read(progress);
}

}  // namespace judge::lms
