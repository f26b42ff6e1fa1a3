#pragma once

// The part of the Twig language that CodeRunner's templates commonly use. A template is filled in before
// there is an answer, so the answer stays a gap.

#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace judge::importers::coderunner {

using Json = nlohmann::ordered_json;

/// Texts that are replaced in one pass, the longest first.
using Replacements = std::map<std::string, std::string>;

/// A text, or the student's answer after each of `replacements` in turn.
struct Piece {
  std::string text;
  bool isAnswer = false;
  std::vector<Replacements> replacements;
};

/// A variable's value that a template must not use. `why` ends the sentence "the template uses ...".
Json withheld(const std::string& why);

class Twig {
 public:
  /// Whatever Twig might fill in otherwise is an OperatorError, whose message starts with a verb.
  std::vector<Piece> render(const std::string& source, const Json& variables);

  /// The same for a text in which the answer has no place.
  std::string renderText(const std::string& source, const Json& variables);

 private:
  /// Bytes that all templates of a question may handle together.
  std::int64_t budget_ = 64 << 20;
};

}  // namespace judge::importers::coderunner
