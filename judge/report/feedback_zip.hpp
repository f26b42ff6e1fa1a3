#pragma once

#include "report/results_folder.hpp"

namespace judge::report {

/// Whether Moodle's numbers are known for any of these students.
bool hasMoodleParticipants(const std::vector<Student>& students);

/// The students' feedback pages in `folder`, under the names by which Moodle gives each to its participant.
std::string feedbackZip(const std::vector<Student>& students, const ResultsFolder& folder);

}  // namespace judge::report
