#pragma once

#include "explain/budget.hpp"
#include "explain/reduction.hpp"
#include "explain/secret_inputs.hpp"
#include "explain/shape.hpp"
#include "grading/prepared_problem.hpp"

namespace judge::explain {

/// Hears of a fault of the package or of the judge that leaves a search or an explanation poorer.
using Warn = std::function<void(const std::string&)>;

/// Accepted programs of the class, all different.
using Voters = std::vector<const build::Program*>;
constexpr std::size_t kFewestVoters = 2;
constexpr std::size_t kMostVoters = 5;

/// Who judges a new input, and by what standard.
struct Jury {
  Voters voters;
  Reach reach = Reach::Strict;
};

/// Whether the test asks for an output that can be compared.
bool printsItsAnswer(const package::Problem& problem, const grading::TestData& data);

/// Whether the input is all that the program gets in this test, so that a counterexample can show it.
bool isInputAlone(const grading::TestData& data);

/// Makes inputs like a problem's tests, and stands in for the validator that it lacks. Thread-safe.
class ShapedInputs {
 public:
  /// Null if the tests show no shape. `prepared` outlives the result.
  static std::unique_ptr<const ShapedInputs> of(const grading::PreparedProblem& prepared,
                                                const std::optional<package::PackageProgram>& solution,
                                                const Warn& warn);

  /// `tests` are those to learn from, smallest first.
  ShapedInputs(const grading::PreparedProblem& prepared, std::vector<grading::TestData> tests,
               std::optional<package::PackageProgram> solution, const Warn& warn);

  /// Without one, the voters answer.
  bool hasSolution() const { return solution_.has_value(); }

  /// As Shape::batch(). Each still needs answer().
  std::vector<grading::TestData> batch(std::size_t index, std::uint32_t seed, Reach reach) const;
  /// Those of the general reductions that keep the shape.
  Candidates simplerThan(const std::string& input, Reach reach) const;
  /// Whether it holds a part of a secret input that could be recognised.
  bool givesAway(std::string_view input) const { return secretParts_.showIn(input); }

  /// Gives the input its answer, unless there is none, or it is unlike the answers of the tests.
  bool answer(grading::TestData& data, Budget& budget, const Jury& jury) const;
  /// Whether the solution has no undefined behaviour on it, and four voters in five give its answer.
  bool isFair(const grading::TestData& data, Budget& budget, const Jury& jury) const;

 private:
  bool isUsualAnswer(const grading::TestData& data, Reach reach) const;
  bool isAgreed(const grading::TestData& data, Budget& budget, const Voters& voters) const;
  /// Nothing if the solution is in another language, or has undefined behaviour on a test as well.
  const std::optional<build::Program>& sanitizedSolution() const;

  const grading::PreparedProblem& prepared_;
  std::vector<grading::TestData> tests_;
  std::optional<package::PackageProgram> solution_;
  Warn warn_;
  std::set<std::string> solutionWords_;
  Shape shape_;
  SecretParts secretParts_;
  std::set<std::string> answerTraits_;
  mutable Memo<std::optional<build::Program>> sanitized_;
};

}  // namespace judge::explain
