#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/catalogue.hpp"

namespace judge::inline model {

enum class Audience { Teacher, Student };

/// A line of a program.
struct Place {
  std::string file;  ///< Empty if it is not known.
  int line = 0;      ///< 0 if it is not known. In a notebook, it is that of the script of its cells.
  int cell = 0;      ///< Where its author finds that line in a notebook; else 0.
  int cellLine = 0;

  auto operator<=>(const Place&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

/// An input that the program fails. It never comes from a secret test.
struct Counterexample {
  std::string input;
  std::string expected;
  std::string output;
  std::string message;      ///< The checker's, or how the program ended.
  std::string pictureSvg;   ///< From the package's visualizer, or empty.
  std::string pictureText;  ///< The same for a terminal, or empty.

  bool operator==(const Counterexample&) const = default;
};

/// A remark on a program. A page renders `messages` in its reader's language, and other outputs show `text`.
struct Annotation {
  enum Kind {
    Habit,        ///< Something that worked on the student's machine, or came with pasted text.
    Deduction,    ///< What a rule of grading.yaml took off the score.
    Explanation,  ///< Why the program fails.
    Repair,       ///< A change of one line after which every test passes.
    Luck,         ///< Undefined behaviour in an accepted program.
    FailedCell,   ///< A cell of a notebook that fails whatever the test is.
  };

  Kind kind = Explanation;
  /// What programs with the same mistake share: a habit's name, a deduction's rule or an explanation's cause.
  std::string name;
  Place place;
  std::vector<Message> messages;  ///< None in a verdict that an earlier release stored.
  std::string text;               ///< The messages in the language that they were first written in.
  std::optional<double> points;   ///< What a deduction costs, even if the score had less left.
  bool adapted = false;           ///< Whether the judge made a habit work.
  std::string before;             ///< The line that a repair changes.
  std::string after;
  std::optional<Counterexample> counterexample;
  std::vector<std::string> alsoFails;  ///< The SHA-256 of each counterexample of this cause that it fails.

  /// What a student may read tells nothing of a secret test, and gives no solution away.
  Audience audience() const {
    const bool isAllowed =
        kind == Habit || kind == Deduction || kind == Explanation || kind == Luck || kind == FailedCell;
    return isAllowed ? Audience::Student : Audience::Teacher;
  }

  bool operator==(const Annotation&) const = default;
};

inline Annotation annotate(Annotation::Kind kind, const std::string& name, const Place& place,
                           const std::vector<Message>& messages, const std::string& language = kEnglish) {
  return {kind, name, place, withShownValues(messages), renderMessages(messages, language)};
}

}  // namespace judge::inline model
