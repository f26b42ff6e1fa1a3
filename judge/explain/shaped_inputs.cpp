#include "explain/shaped_inputs.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "explain/instrumented.hpp"
#include "grading/test_making.hpp"
#include "grading/test_runner.hpp"
#include "package/load.hpp"
#include "source/lexer.hpp"

namespace judge::explain {
namespace {

constexpr std::int64_t kLearntBytes = 96 * kKiB;
constexpr std::size_t kTriedTests = 5;
constexpr double kAnswerSeconds = 1;
const std::string kEmptyTrait = "(empty)";
const std::string kNegativeTrait = "(negative)";

/// Its words, and whether it is empty or has a negative number.
std::set<std::string> traitsOf(const job::Blob& blob) {
  static const Pattern trait(R"(\p{L}+|(?<![\w-])-\d)");
  const std::string text = blob.text(16 * kKiB);
  std::set<std::string> traits;
  for (const Pattern::Match& match : trait.findAll(text))
    traits.insert(match.groups[0].starts_with('-') ? kNegativeTrait : match.groups[0]);
  if (trimmed(text).empty()) traits.insert(kEmptyTrait);
  return traits;
}

std::set<std::string> wordsInStrings(const SourceFiles& files) {
  static const Pattern word(R"((?:\\.|%[\d.]*l*\w)|(\p{L}{2,}))");
  std::set<std::string> words;
  for (const SourceFile& file : files) {
    for (const source::Token& token : source::tokensOf(file.text, source::syntaxOf(file.name))) {
      if (token.kind != source::TokenKind::String || token.inDirective || token.text.starts_with(R"(""")"))
        continue;
      for (const Pattern::Match& match : word.findAll(token.text)) words.insert(match.groups[1]);
    }
  }
  words.erase("");
  return words;
}

std::vector<std::string> inputsOf(const std::vector<grading::TestData>& tests) {
  std::vector<std::string> inputs;
  inputs.reserve(tests.size());
  for (const grading::TestData& data : tests) inputs.push_back(data.input.text());
  return inputs;
}

}  // namespace

bool printsItsAnswer(const package::Problem& problem, const grading::TestData& data) {
  return package::hasPlainOutput(problem) && data.test.traits().comparesOutput;
}

bool isInputAlone(const grading::TestData& data) {
  const package::TestTraits traits = data.test.traits();
  return data.test.args.empty() && data.files.empty() && !traits.effects.asksAny() &&
         traits.effects.shellLine.empty() && (traits.isFilePair || traits.comparesOutput);
}

std::unique_ptr<const ShapedInputs> ShapedInputs::of(const grading::PreparedProblem& prepared,
                                                     const std::optional<package::PackageProgram>& solution,
                                                     const Warn& warn) {
  std::vector<grading::TestData> all = prepared.tests();
  std::ranges::stable_sort(all, {}, [](const grading::TestData& data) { return data.input.size(); });
  std::vector<grading::TestData> tests;
  std::int64_t bytes = 0;
  for (const grading::TestData& data : all) {
    if (!isInputAlone(data) || !printsItsAnswer(prepared.problem(), data)) continue;
    if ((bytes += data.input.size()) <= kLearntBytes) tests.push_back(data);
  }
  auto shaped = std::make_unique<const ShapedInputs>(prepared, std::move(tests), solution, warn);
  return shaped->shape_.isKnown() ? std::move(shaped) : nullptr;
}

ShapedInputs::ShapedInputs(const grading::PreparedProblem& prepared, std::vector<grading::TestData> tests,
                           std::optional<package::PackageProgram> solution, const Warn& warn)
    : prepared_(prepared),
      tests_(std::move(tests)),
      solution_(std::move(solution)),
      warn_(warn),
      solutionWords_(solution_ ? wordsInStrings(package::readProgram(prepared.problem(), *solution_))
                               : std::set<std::string>()),
      shape_(inputsOf(tests_), solutionWords_),
      secretParts_(tests_, shape_.keywords()) {
  for (const grading::TestData& data : tests_) {
    answerTraits_.merge(traitsOf(data.answer));
    if (!solution_ ||
        grading::runTest(prepared, prepared.example(*solution_), data).result.verdict == Result::AC)
      continue;
    warn(fmt::format("{} fails the test {}, so it answers no new input", solution_->name, data.test.name));
    solution_.reset();
  }
}

std::vector<grading::TestData> ShapedInputs::batch(std::size_t index, std::uint32_t seed, Reach reach) const {
  const package::TestCase& like = tests_[0].test;
  const package::TestCase settings{.secret = false,
                                   .checkerArgs = like.checkerArgs,
                                   .visualizerArgs = like.visualizerArgs,
                                   .validatorArgs = like.validatorArgs,
                                   .group = like.group};
  std::vector<grading::TestData> inputs;
  for (std::string& input : shape_.batch(index, seed, reach))
    inputs.push_back({settings, job::Blob(std::move(input))});
  return inputs;
}

Candidates ShapedInputs::simplerThan(const std::string& input, Reach reach) const {
  constexpr std::size_t kMostCandidates = 200;
  Candidates candidates;
  for (const auto& reduction : reductionsOf(input)) {
    std::string text = reduction();
    if (!input.ends_with('\n') && text.ends_with('\n')) text.pop_back();
    if (shape_.fits(text, reach)) candidates.emplace_back([text] { return text; });
    if (candidates.size() == kMostCandidates) break;
  }
  return candidates;
}

/// "Invalid input", or -1 for "impossible", shows an input of a kind that no test has.
bool ShapedInputs::isUsualAnswer(const grading::TestData& data, Reach reach) const {
  const std::set<std::string> ofInput = traitsOf(data.input);
  return std::ranges::none_of(traitsOf(data.answer), [&](const std::string& trait) {
    if (answerTraits_.contains(trait) || ofInput.contains(trait)) return false;
    const bool isMessage = solutionWords_.contains(trait) && trait.size() > 2;
    return trait == "nan" || trait == "inf" || trait == kEmptyTrait ||
           (reach != Reach::Loose && (isMessage || trait == kNegativeTrait));
  });
}

bool ShapedInputs::isAgreed(const grading::TestData& data, Budget& budget, const Voters& voters) const {
  std::size_t against = 0;
  return std::ranges::all_of(voters, [&](const build::Program* voter) {
    const grading::TestRun run = grading::runTest(prepared_, *voter, data);
    budget.charge(*voter, data.input.size(), run.outcome);
    if (run.result.verdict != Result::AC) ++against;
    return 5 * against <= voters.size();
  });
}

bool ShapedInputs::answer(grading::TestData& data, Budget& budget, const Jury& jury) const {
  if (solution_) {
    const grading::Answer made = grading::makeAnswer(prepared_, *solution_, data, kAnswerSeconds);
    budget.charge(prepared_.example(*solution_), data.input.size(), made.usage);
    data.answer = made.text;
    return made.fault.empty() && isUsualAnswer(data, jury.reach);
  }
  // One voter may be wrong, so one of the first two has the answer if any has.
  for (std::size_t at = 0; at < kFewestVoters && jury.voters.size() >= kFewestVoters; ++at) {
    const build::Program& voter = *jury.voters[at];
    const job::Outcome outcome =
        prepared_.execution().runner.run(grading::submissionJob(prepared_, voter, data, prepared_.limits()));
    budget.charge(voter, data.input.size(), outcome);
    data.answer = outcome.output;
    if (outcome.succeeded() && isUsualAnswer(data, jury.reach) && isAgreed(data, budget, jury.voters))
      return true;
  }
  return false;
}

const std::optional<build::Program>& ShapedInputs::sanitizedSolution() const {
  return sanitized_.get("", [&]() -> std::optional<build::Program> {
    const build::Language* language = prepared_.example(*solution_).language;
    if (language == nullptr) return std::nullopt;
    const build::BuildRequest request =
        grading::requestFor(prepared_, package::readProgram(prepared_.problem(), *solution_), *language);
    if (!canSanitize(prepared_.problem(), request)) return std::nullopt;
    try {
      const build::Program program = sanitizedBuild(prepared_, request);
      for (std::size_t at = 0; at < std::min(kTriedTests, tests_.size()); ++at) {
        if (sanitizedRun(prepared_, program, tests_[at]).result.verdict == Result::AC) continue;
        throw JudgeError("with sanitizers it fails the test {}", tests_[at].test.name);
      }
      return program;
    } catch (const JudgeError& error) {
      warn_(fmt::format("new inputs are not checked for undefined behaviour of {}: {}", solution_->name,
                        error.what()));
      return std::nullopt;
    }
  });
}

bool ShapedInputs::isFair(const grading::TestData& data, Budget& budget, const Jury& jury) const {
  if (!solution_) return true;  // The voters gave its answer.
  if (!isAgreed(data, budget, jury.voters)) return false;
  const std::optional<build::Program>& sanitized = sanitizedSolution();
  if (!sanitized) return true;
  budget.chargeSeconds(kSanitizedRunSeconds);
  return sanitizedRun(prepared_, *sanitized, data).result.verdict == Result::AC;
}

}  // namespace judge::explain
