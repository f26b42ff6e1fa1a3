#pragma once

#include "course/assignment.hpp"
#include "model/mark.hpp"

namespace judge::course {

/// The term file. Assignments go by their names, as in Assignment::name().
struct Term {
  struct Group {
    std::string name;
    std::vector<std::string> assignments;
    double weight = 100;  ///< In percent.
    int dropLowest = 0;
  };

  fs::path file;
  std::vector<Group> groups;  ///< With none, every assignment belongs to the term.
  int freeLateDays = 0;
  fs::path results;                       ///< Holds a results folder for each assignment. Empty if not named.
  std::map<std::string, fs::path> files;  ///< By assignment, where the term file says that it is.

  /// Those of the groups, in order.
  std::vector<std::string> names() const;
  bool has(const std::string& assignment) const;

  /// Reads one of its assignments from where the term file says, or from the folder `nearby`. None if there
  /// is no such file, as for an assignment that is still to be written.
  std::optional<Assignment> assignmentNamed(const std::string& name, const std::string& encoding,
                                            const fs::path& nearby = {}) const;
  /// What has to be assumed of an assignment whose work is nowhere to be seen: nothing, unless somebody can
  /// have been late for it. Without its file, that is so if its group lists it before one of `seen`.
  std::optional<DayClaim> claimOfUnseen(const std::string& name, const std::optional<Assignment>& assignment,
                                        const std::vector<std::string>& seen, Moment moment) const;
};

/// Any mistake is an OperatorError that names the line. `encoding` is the stated one, or empty.
Term loadTerm(const fs::path& file, const std::string& encoding);

struct Earned {
  double points = 0;
  double most = 0;
};

/// The places of those to leave out, so that the rest have the highest share of their maxima. With unequal
/// maxima these need not be the lowest. One always stays, and so does extra credit, whose maximum is 0.
std::vector<std::size_t> bestToDrop(const std::vector<Earned>& marks, int count);

}  // namespace judge::course
