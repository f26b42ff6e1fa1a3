#pragma once

#include <unordered_set>

#include "model/similarity.hpp"
#include "similar/outline.hpp"

namespace judge::similar {

/// A program made ready for finding its passages in others.
class Searchable {
 public:
  /// `ignored` are the long phrases of starter code and of most of the class.
  Searchable(const SourceFiles& files, const std::unordered_set<Phrase>& ignored);

  /// A passage may have small gaps, where one program has a statement more or has it otherwise.
  std::vector<Passage> passagesWith(const Searchable& other) const;

 private:
  struct Run;
  std::vector<Run> runsWith(const Searchable& other) const;

  Outline outline_;
  std::vector<Phrase> shapes_;  ///< The short one at each term; 0 within a long stretch that is ignored.
  std::vector<std::pair<Phrase, std::size_t>> places_;  ///< Sorted.
  std::vector<bool> isIgnored_;
};

}  // namespace judge::similar
