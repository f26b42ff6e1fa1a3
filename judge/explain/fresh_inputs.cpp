#include "explain/fresh_inputs.hpp"

#include "authoring/test_making.hpp"
#include "base/error.hpp"
#include "build/failure.hpp"

namespace judge::explain {
namespace {

/// A generator may never end when its sizes are too small for what it is asked to make.
double toolSecondsFor(const build::Program& tool, bool isFullSize) {
  if (isFullSize) return 5;
  return tool.language != nullptr && tool.language->family == build::Family::Gnu ? 0.25 : 1;
}

}  // namespace

FreshInputs::FreshInputs(grading::Grader& grader, Warn warn)
    : grader_(grader),
      warn_(std::move(warn)),
      kit_(stressKitOf(grader, warn_)),
      // Only a validator can tell whether smaller sizes still make a legal input.
      variations_(kit_.recipes, !grader.problem().inputValidators.empty()),
      secrets_(kit_.solution ? grader.tests() : std::vector<grading::TestData>()) {}

std::vector<grading::TestData> FreshInputs::samples() const {
  std::vector<grading::TestData> samples = grader_.tests();
  std::erase_if(samples, [](const grading::TestData& data) {
    return data.test.secret || !data.test.args.empty() || !data.files.empty();
  });
  return samples;
}

std::vector<grading::TestData> FreshInputs::generate(const std::vector<Variations::Variation>& batch,
                                                     Budget& budget) const {
  constexpr int kMostHangs = 2;
  std::map<std::string, int> hangs;
  std::vector<grading::TestData> inputs;
  for (const auto& [test, call, isFullSize] : batch) {
    if (budget.isSpent() && !inputs.empty()) break;
    const std::optional<package::TestCase> settings = settingsBeside(grader_.problem(), test);
    if (!settings || hangs[call.program.name] == kMostHangs) continue;
    const build::Program& generator = grader_.tool(call.program);
    authoring::Generated made =
        authoring::runGenerator(grader_, call, call.seed, toolSecondsFor(generator, isFullSize));
    budget.charge(generator, made.files[".in"].size(), made.usage);
    if (made.usage.ending == sandbox::Ending::CpuLimit || made.usage.ending == sandbox::Ending::WallLimit)
      ++hangs[call.program.name];
    if (made.fault.empty()) inputs.push_back({*settings, made.files[".in"], made.files[".ans"]});
  }
  std::stable_sort(inputs.begin(), inputs.end(), [](const grading::TestData& a, const grading::TestData& b) {
    return a.input.size() < b.input.size();
  });
  return inputs;
}

std::optional<Candidates> FreshInputs::askShrinker(const job::Blob& input, Budget& budget) const {
  const build::Program& shrinker = grader_.tool(*kit_.shrinker);
  job::Job job = shrinker.job(job::JobKind::Tool, {.cpuSeconds = toolSecondsFor(shrinker, true)});
  job.input = input;
  const job::Outcome outcome = grader_.bench().runner.run(job);
  budget.charge(shrinker, outcome.output.size(), outcome);
  if (!outcome.succeeded()) {
    warn_(fmt::format("{} {}", kit_.shrinker->name, build::endingInWords(outcome, job.limits)));
    return std::nullopt;
  }
  const auto text = std::make_shared<const std::string>(outcome.output.text());
  Candidates candidates;
  for (std::size_t start = 0, end = 0; (end = text->find('\0', start)) != std::string::npos;
       start = end + 1) {
    if (std::cmp_greater(end - start, input.size())) continue;
    candidates.emplace_back([text, start, end] { return text->substr(start, end - start); });
  }
  return candidates;
}

Candidates FreshInputs::simplerThan(const job::Blob& input, Budget& budget) const {
  if (kit_.shrinker) {
    if (auto candidates = askShrinker(input, budget)) return std::move(*candidates);
  }
  if (!kit_.solution || grader_.problem().inputValidators.empty()) return {};
  return reductionsOf(input.text());
}

bool FreshInputs::admit(grading::TestData& data, Budget& budget) const {
  constexpr double kSeconds = 3;
  if (secrets_.contains(data.input)) return false;
  for (const package::PackageProgram& validator : grader_.problem().inputValidators) {
    budget.charge(grader_.tool(validator), data.input.size());
  }
  if (authoring::refusalOf(grader_, data, kSeconds)) return false;
  if (data.answer.size() > 0) return true;  // Its generator made one.
  const authoring::Answer answer = authoring::answerOf(grader_, *kit_.solution, data, kSeconds);
  budget.charge(grader_.example(*kit_.solution), data.input.size(), answer.usage);
  if (!answer.fault.empty()) warn_(kit_.solution->name + " fails on a new input that no validator refuses");
  data.answer = answer.text;
  return answer.fault.empty();
}

}  // namespace judge::explain
