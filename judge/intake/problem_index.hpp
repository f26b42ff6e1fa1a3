#pragma once

#include <map>
#include <set>

#include "base/words.hpp"
#include "intake/class.hpp"
#include "source/programs.hpp"

namespace judge::intake {

using source::Fit;
using source::NameMatch;

/// Tells which problem the name of a file or a folder means.
class ProblemIndex {
 public:
  explicit ProblemIndex(const std::vector<ProblemNames>& problems);

  const std::set<std::string>& names() const { return names_; }
  /// Of the problems that say anything of their files.
  const std::map<std::string, SubmissionSpec>& wanted() const { return wanted_; }

  /// `stem` has no extension. The words of `owner`, the student's name, may stand in it too.
  NameMatch match(const std::string& stem, const std::string& owner = "") const;

 private:
  NameMatch matchWords(const std::string& stem, const std::string& owner) const;

  std::set<std::string> names_;
  std::map<std::string, SubmissionSpec> wanted_;
  std::map<std::string, std::set<std::string>> byFoldedName_;
  std::map<std::string, std::set<std::string>> bySquashedName_;
  std::size_t longestName_ = 0;
};

}  // namespace judge::intake
