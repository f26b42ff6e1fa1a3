#pragma once

#include <map>
#include <optional>

#include "intake/handed_files.hpp"
#include "intake/problem_index.hpp"
#include "model/class.hpp"
#include "people/roster.hpp"

namespace judge::intake {

/// A student as the names of the files give them, with all that they handed in.
struct Author {
  Student student;       ///< The key is not yet unique.
  bool isTyped = false;  ///< Whether people typed the name and the id, and so may have got them wrong.
  std::vector<Handin> handins;
  std::map<std::string, SubmissionTime> stamps;  ///< By the path of a handin in the class.
  people::Enrolled listing;                      ///< What the roster says, if there is one.
};

/// What the names in one folder of the class tell.
struct Layout {
  std::vector<Author> authors;  ///< A person may come more than once.
  std::vector<Entry> rest;
};

/// Canvas, Moodle, Blackboard or Autolab, if most names are in the form of one of them.
std::optional<Layout> siteLayoutOf(const std::vector<Entry>& entries, const ProblemIndex& problems);

/// Folders, archives and files that are named after their students.
Layout plainLayoutOf(const std::vector<Entry>& entries, const ProblemIndex& problems,
                     const std::vector<std::string>& sourceExtensions);

/// The student numbers in a name, as in "2025001-name" or "name_s1234567".
std::vector<std::string> studentNumbersIn(const std::string& name);

}  // namespace judge::intake
