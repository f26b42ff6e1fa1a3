#pragma once

#include "explain/budget.hpp"
#include "explain/reduction.hpp"
#include "explain/shaped_inputs.hpp"
#include "explain/variations.hpp"
#include "grading/prepared_problem.hpp"
#include "package/generators.hpp"

namespace judge::explain {

/// The programs of a package that make and shrink inputs, all built. One that is broken is left out.
struct StressKit {
  std::optional<package::PackageProgram> solution;  ///< Without it, the kit holds nothing but the visualizer.
  std::vector<package::TestRecipe> recipes;         ///< Each has a generator.
  std::optional<package::PackageProgram> shrinker;
  std::optional<package::PackageProgram> visualizer;
};

/// Makes inputs for one problem that a student may see. Thread-safe.
class FreshInputs {
 public:
  /// Builds the package's programs. `prepared` outlives this.
  FreshInputs(const grading::PreparedProblem& prepared, Warn warn);

  const grading::PreparedProblem& prepared() const { return prepared_; }
  const StressKit& kit() const { return kit_; }
  const Variations& variations() const { return variations_; }
  /// Null unless the new inputs come from the shape of the tests, for want of generators.
  const ShapedInputs* shaped() const { return shaped_.get(); }
  const SecretInputs& secrets() const { return secrets_; }
  void warn(const std::string& text) const { warn_(text); }

  /// With their stored answers.
  std::vector<grading::TestData> samples() const;
  /// The inputs of one batch of variations, smallest first. Each still needs admit().
  std::vector<grading::TestData> generate(const std::vector<Variations::Variation>& batch,
                                          Budget& budget) const;
  /// From the package's shrinker, else by a general reduction. Each still needs admit().
  Candidates simplerThan(const job::Blob& input, Budget& budget, Reach reach) const;

  /// Gives the input its answer, unless it is a secret test's or invalid, or the solution fails on it.
  bool admit(grading::TestData& data, Budget& budget, const Jury& jury) const;
  /// Whether a program may be blamed for failing an admitted input. It costs several runs.
  bool isFair(const grading::TestData& data, Budget& budget, const Jury& jury) const;
  /// Whether anything but the tests' shape can tell a legal input.
  bool canVouch(const Jury& jury) const { return hasValidator() || jury.voters.size() >= kFewestVoters; }

 private:
  bool hasValidator() const { return !prepared_.problem().inputValidators.empty(); }
  std::optional<Candidates> askShrinker(const job::Blob& input, Budget& budget) const;

  const grading::PreparedProblem& prepared_;
  Warn warn_;
  StressKit kit_;
  Variations variations_;
  std::unique_ptr<const ShapedInputs> shaped_;
  SecretInputs secrets_;
};

}  // namespace judge::explain
