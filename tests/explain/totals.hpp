#pragma once

#include "model/verdict.hpp"
#include "support/support.hpp"

namespace judge::explain {

/// Adds problems/total, which asks for the sum of 1 to 50 numbers and brings no shrinker. Only one secret
/// test holds kSecretNumber, and no generator can make it.
void addTotalProblem(const Course& course);
inline const std::string kSecretNumber = "1777000777";

/// A C program for it. `step` runs for each number `x`, on line 8, and `end` runs on line 10.
std::string totalProgram(const std::string& step, const std::string& end = "", const std::string& top = "");

/// The one course that the tests share, so that the package's programs are built once. Tests that change a
/// problem add their own.
const Course& sharedCourse();

/// A copy of problems/total in the shared course, with files added or replaced.
void addVariant(const std::string& name, const std::map<std::string, std::string>& files);

/// Throws if the verdict has none.
inline Annotation annotationIn(const Verdict& verdict, Annotation::Kind kind = Annotation::Explanation) {
  return verdict.all(kind).at(0);
}

struct Explained {
  Verdict verdict;
  std::string warnings;
};

/// `judge run --explain` in the shared course, on a source with this name and text.
Explained explained(const std::string& file, const std::string& text, const std::string& problem = "total",
                    const std::vector<std::string>& flags = {});

}  // namespace judge::explain
