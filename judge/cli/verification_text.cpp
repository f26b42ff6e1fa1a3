#include "cli/verification_text.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "report/wording.hpp"

namespace judge::cli {
namespace {

constexpr auto kRightAligned = report::TextTable::Align::Right;

bool isInMatrix(const authoring::ExampleResult& example) {
  return !example.accepted && !example.verdict.tests.empty();
}

std::string examplesTable(const std::vector<authoring::ExampleResult>& examples,
                          const report::Palette& palette) {
  report::TextTable table;
  table.addRow(
      {{"#", {}, kRightAligned}, {"submission"}, {"verdict"}, {"score", {}, kRightAligned}, {"as promised"}});
  int column = 0;
  for (const authoring::ExampleResult& example : examples) {
    const Verdict& verdict = example.verdict;
    const bool kept = example.brokenPromises.empty();
    table.addRow({{isInMatrix(example) ? std::to_string(++column) : "", {}, kRightAligned},
                  {printableLine(example.name)},
                  {std::string(nameOf(verdict.verdict)), verdict.verdict},
                  {verdict.score ? report::decimalText(*verdict.score) : "", {}, kRightAligned},
                  {kept ? "yes" : "NO", kept ? Result::AC : Result::WA}});
  }
  return table.text(palette);
}

std::string catchMatrix(const package::Problem& problem,
                        const std::vector<authoring::ExampleResult>& examples,
                        const report::Palette& palette) {
  std::vector<std::vector<report::TextTable::Cell>> rows{{{"test"}}};
  for (const package::TestCase& test : problem.tests) rows.push_back({{printableLine(test.name)}});
  bool anySkipped = false;
  for (const authoring::ExampleResult& example : examples) {
    if (!isInMatrix(example)) continue;
    rows[0].push_back({std::to_string(rows[0].size()), {}, kRightAligned});
    for (std::size_t index = 0; index < problem.tests.size(); ++index) {
      const Result result = example.verdict.tests[index].verdict;
      anySkipped = anySkipped || result == Result::Skipped;
      const char letter = result == Result::AC ? '.' : result == Result::Skipped ? '-' : nameOf(result)[0];
      rows[index + 1].push_back({std::string(1, letter), result, kRightAligned});
    }
  }
  if (rows[0].size() == 1) return "";
  report::TextTable table;
  for (auto& row : rows) table.addRow(std::move(row));
  return fmt::format("Which test catches which submission: a letter starts the verdict, '.' passed{}.\n{}\n",
                     anySkipped ? ", '-' was skipped after a timeout (--all runs it)" : "",
                     table.text(palette));
}

}  // namespace

std::string verificationText(const package::Problem& problem, const authoring::Verification& verification,
                             const report::Palette& palette) {
  if (verification.examples.empty()) return "";
  std::string text = examplesTable(verification.examples, palette) + "\n" +
                     catchMatrix(problem, verification.examples, palette);
  if (verification.slowestRun.empty()) return text;
  return text +
         fmt::format("The time limit of {:g} s is {} times the slowest accepted run: {} ms, {}.\n",
                     verification.timeLimitSeconds,
                     report::decimalText(
                         verification.timeLimitSeconds * 1000 / std::max(verification.slowestMs, 0.1), 1),
                     report::decimalText(verification.slowestMs, 1), printableLine(verification.slowestRun));
}

}  // namespace judge::cli
