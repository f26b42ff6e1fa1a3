#pragma once

#include "lms/moodle_service.hpp"

namespace judge::lms {

/// The settings of an assignment on Moodle.
struct MoodleAssignment {
  /// An OperatorError if the address leads to none that the teacher can see.
  MoodleAssignment(MoodleService& service, const SiteAddress& place);

  /// What a call that takes a list of assignments gives for this one under `key`.
  nlohmann::json rows(MoodleService& service, const std::string& function, const char* key,
                      nlohmann::json arguments = nlohmann::json::object()) const;

  /// Its row in what the gradebook says of one student, or an empty one.
  nlohmann::json gradeItemIn(const nlohmann::json& report) const;

  std::string address;
  std::int64_t id = 0;
  std::int64_t course = 0;
  bool hasTeams = false;
  bool hasDefaultTeam =
      false;  ///< Whoever is in no group, or in several, hands in with all others like them.
  bool hasSeparateGroups = false;
  bool hasWorkflow = false;
  SiteAssignment described;
};

}  // namespace judge::lms
