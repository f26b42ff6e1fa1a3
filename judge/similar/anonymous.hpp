#pragma once

#include "model/similarity.hpp"

namespace judge::similar {

/// Gives each student a number, the same for every problem, and takes what could name them out of the
/// programs that are in a pair: file names, comments, and their own and their partners' names. Lines keep
/// their numbers.
void hideNames(std::vector<Similarity>& problems);

}  // namespace judge::similar
