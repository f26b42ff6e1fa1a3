#pragma once

#include <cstdint>
#include <vector>

#include "base/source_file.hpp"

namespace judge::similar {

/// A token that a disguise cannot easily remove.
struct Term {
  std::uint32_t shape = 0;  ///< Equal for all names, for all strings, and for all built-in types.
  std::uint32_t text = 0;
  std::uint32_t file = 0;
  int firstLine = 0;
  int lastLine = 0;  ///< Of the braces and semicolons that follow it.
};

/// A program without its comments, layout, imports, braces and modifiers.
using Outline = std::vector<Term>;

enum class DeadCode { Drop, Keep };

/// Dead code is a statement that only declares or sets a variable which nothing reads.
Outline outlineOf(const SourceFiles& files, DeadCode deadCode = DeadCode::Drop);

/// The hash of a few terms in a row. Its lowest bits give its kind.
using Phrase = std::uint64_t;

enum PhraseKind {
  kShortShape,  ///< Survives an edit nearby.
  kLongShape,   ///< Seldom recurs by chance.
  kWording      ///< With the names and strings as they were written.
};

constexpr std::size_t kShortPhrase = 4;
constexpr std::size_t kLongPhrase = 10;
/// A phrase leaves its upper bits free, for the number of a program.
constexpr int kPhraseBits = 44;

inline PhraseKind kindOf(Phrase phrase) {
  return static_cast<PhraseKind>(phrase % 4);
}

/// The shape of the terms from `at` on, in which a name tells only where it last stood among them. 0 if the
/// file ends first.
Phrase shapeAt(const Outline& outline, std::size_t at, PhraseKind kind);

/// Sorted, and each only once.
std::vector<Phrase> phrasesOf(const Outline& outline);

}  // namespace judge::similar
