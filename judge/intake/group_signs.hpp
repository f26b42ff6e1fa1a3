#pragma once

#include "intake/authors.hpp"

namespace judge::intake {

/// What tells a folder of several students from the folder of one.
struct GroupSigns {
  const ProblemIndex& problems;
  const std::vector<std::string>& sourceExtensions;

  /// How many students handed in code, if `content` is a course site's download.
  std::size_t studentsOfSite(const std::vector<Entry>& content) const;
  bool areNumberedStudents(const std::vector<Entry>& content) const;
  bool isOneStudents(const Entry& folder, const std::vector<Entry>& content) const;
  bool namesProblem(const Entry& entry) const;
};

}  // namespace judge::intake
