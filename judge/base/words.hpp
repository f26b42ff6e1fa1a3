#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace judge::inline base {

/// A run of letters, a run of digits or one Chinese character in a name.
struct Word {
  std::string text;  ///< Without letter case or leading zeros.
  std::size_t begin = 0;
  std::size_t end = 0;

  bool isNumber() const { return text[0] >= '0' && text[0] <= '9'; }
};

/// "Lab01_gridPath" has lab, 1, grid and path.
std::vector<Word> wordsOf(std::string_view name);

/// The same for every way to space and capitalise a name; only numbers stay apart.
std::string squashed(const std::vector<Word>& words, std::size_t first, std::size_t end);
std::string squashed(std::string_view name);

/// The squashed parts of a person's name, which only spaces, punctuation and numbers divide.
std::vector<std::string> namePartsOf(std::string_view name);

/// Without the spaces and punctuation that join the parts of a file's name, at either end.
std::string withoutSeparators(std::string_view text);

/// The longest start that all `names` share and that ends in one of `separators`.
std::string sharedPrefix(const std::vector<std::string>& names, std::string_view separators);

/// A name without what a browser or a course site adds to a second file of that name.
struct Resubmission {
  std::string base;
  int number = 0;         ///< 0 if nothing was added.
  bool isCertain = true;  ///< "sum (2)" is; "lab-2" may be the name itself.
};
Resubmission resubmissionOf(const std::string& stem);

using WordSet = std::set<std::string, std::less<>>;
WordSet wordSet(std::string_view spacedWords);

}  // namespace judge::inline base
