#pragma once

#include <optional>

#include "intake/handed_files.hpp"
#include "intake/problem_index.hpp"

namespace judge::intake {

/// A student as the names of the files give them, with all that they handed in.
struct Author {
  Student student;          ///< The key is not yet unique.
  std::string identity;     ///< The same only for the same person.
  bool isTyped = false;     ///< Whether people typed the name and the id, and so may have got them wrong.
  bool idIsOfSite = false;  ///< A number from the site's own count, which may be anyone's on a roster.
  std::vector<Handin> handins;
  std::string doubt;  ///< Why every mark of this student must wait, or empty.
};

/// What the names in one folder of the class tell.
struct Layout {
  std::vector<Author> authors;  ///< A person may come more than once.
  std::vector<Entry> rest;
};

/// Canvas, Moodle or Blackboard, if most names are in the form of one of them.
std::optional<Layout> siteLayoutOf(const std::vector<Entry>& entries, const ProblemIndex& problems);

/// Folders, archives and files that are named after their students.
Layout plainLayoutOf(const std::vector<Entry>& entries, const ProblemIndex& problems,
                     const std::vector<std::string>& sourceExtensions);

/// The student numbers in a name, as in "2025001-name" or "name_s1234567".
std::vector<std::string> studentNumbersIn(const std::string& name);

/// Everyone who handed in something under `top`, once each. What belongs to nobody goes to `unmatched`.
std::vector<Author> authorsIn(const Entry& top, const Explorer& explorer, const ProblemIndex& problems,
                              const std::vector<std::string>& sourceExtensions,
                              std::vector<UnmatchedFile>& unmatched);

/// Gives one identity to a typed number under names that agree. Otherwise it is a date, or mistyped, and no
/// id.
void joinByNumber(std::vector<Author>& authors);

/// Joins the authors that have one identity.
std::vector<Author> mergedAuthors(std::vector<Author> authors);

}  // namespace judge::intake
