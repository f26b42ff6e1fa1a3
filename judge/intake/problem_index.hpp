#pragma once

#include <map>
#include <set>

#include "base/words.hpp"
#include "intake/class.hpp"

namespace judge::intake {

/// How well a name fits a problem: "sum_v2" wholly, and "sum_by_loop" in part.
enum class Fit { None, Part, Whole };

struct NameMatch {
  std::set<std::string> problems;  ///< More than one if the name is ambiguous.
  Fit fit = Fit::None;
  bool isAside = false;   ///< Whether the rest of the name says that it is a test, a tool or a backup.
  std::size_t begin = 0;  ///< Where the problem's name stands.
  std::size_t end = 0;

  bool namesOne() const { return problems.size() == 1; }
};

/// Tells which problem the name of a file or a folder means.
class ProblemIndex {
 public:
  explicit ProblemIndex(const std::vector<ProblemNames>& problems);

  const std::set<std::string>& names() const { return names_; }

  /// `stem` has no extension. The words of `owner`, the student's name, may stand in it too.
  NameMatch match(const std::string& stem, const std::string& owner = "") const;

 private:
  NameMatch matchWords(const std::string& stem, const std::string& owner) const;

  std::set<std::string> names_;
  std::map<std::string, std::set<std::string>> byFoldedName_;
  std::map<std::string, std::set<std::string>> bySquashedName_;
  std::size_t longestName_ = 0;
};

}  // namespace judge::intake
