#pragma once

#include "course/assignment.hpp"

namespace judge::course {

/// Whether a row about another student or item is a mistake, or only about work that is not at hand.
enum class Scope { Whole, Part };

/// A row of the marks file that holds points or a comment.
struct MarksRow {
  std::string who;
  std::size_t item = 0;  ///< In `Assignment::items`.
  std::optional<double> points;
  std::string comment;
  std::string where;
};

/// The cells of one row, checked against a fitted assignment. A mistake is an OperatorError with only the
/// cause.
MarksRow marksRowOf(const Assignment& assignment, const std::string& who, const std::string& item,
                    const std::string& points, const std::string& comment);

/// The rows of the marks file of a fitted assignment; none if there is no such file yet. The OperatorError
/// for rows with an unknown item, or with points that cannot be right, names them.
std::vector<MarksRow> readMarksFile(const Assignment& assignment, const std::string& encoding,
                                    Scope scope = Scope::Whole);

constexpr std::size_t kMostFaultsNamed = 20;

/// Throws one OperatorError with these, unless there are none.
void refuseFaults(std::vector<std::string> faults);

}  // namespace judge::course
