#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "base/source_file.hpp"

namespace judge::inline model {

/// One student's program, as it is compared with others.
struct ComparedProgram {
  std::string student;  ///< A key. That of an earlier year begins with the name of its class.
  std::string name;     ///< The student's name and id.
  bool isPast = false;
  SourceFiles files;
};

struct LineRange {
  std::size_t file = 0;  ///< Among the program's files.
  int firstLine = 0;
  int lastLine = 0;
};

/// A passage that two programs have in common.
struct Passage {
  LineRange a;
  LineRange b;
};

struct AlikePair {
  std::size_t a = 0;  ///< Among the problem's programs, and less than `b`.
  std::size_t b = 0;
  double score = 0;
  std::vector<Passage> passages;  ///< In the order of `a`.
};

/// How alike the programs for one problem are.
struct Similarity {
  static constexpr std::size_t kBins = 50;
  static constexpr double kCutoff = 0.5;  ///< The score from which a pair stands out.

  std::string problem;
  std::vector<ComparedProgram> programs;  ///< This year's come first.
  std::vector<std::string> leftOut;       ///< The work that could not be read, and why.
  std::size_t tooSmall = 0;  ///< How many of this year's have too little code of their own to stand out.
  bool isTooSmall = false;   ///< Whether most have.
  std::array<std::uint64_t, kBins> histogram{};    ///< Of the scores of all pairs that were compared.
  std::vector<std::vector<std::size_t>> clusters;  ///< Linked by pairs that stand out.
  std::vector<AlikePair> pairs;                    ///< The highest first.
};

}  // namespace judge::inline model
