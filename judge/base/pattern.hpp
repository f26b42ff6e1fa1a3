#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace judge::inline base {

/// An ICU regular expression over UTF-8 text, in which `^` starts any line. Threads may share one.
class Pattern {
 public:
  using Groups = std::vector<std::string>;  ///< The whole match first. A group that took no part is empty.
  struct Match {
    std::size_t begin = 0;
    std::size_t end = 0;
    Groups groups;
  };

  /// In ICU's steps of about a millisecond. Students write the text, so no search may run away.
  static constexpr int kSearchSteps = 5000;

  explicit Pattern(std::string_view expression);

  /// A search that runs away ends with what it has found. To learn of that, give it `steps`, of under a
  /// millisecond each: it takes what it uses from them, and leaves a negative number if they were too few.
  std::vector<Match> findAll(std::string_view text, int* steps = nullptr) const;
  std::optional<Match> find(std::string_view text, int* steps = nullptr) const;

  /// The text with what `replace` returns in the place of each match.
  std::string replaceAll(std::string_view text, const std::function<std::string(const Groups&)>& replace,
                         int* steps = nullptr) const;

 private:
  struct Compiled;

  std::vector<Match> findUpTo(std::size_t count, std::string_view text, int* steps) const;

  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace judge::inline base
