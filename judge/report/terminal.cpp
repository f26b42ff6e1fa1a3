#include "report/terminal.hpp"

#include <fmt/core.h>

#include <map>

#include "base/text.hpp"
#include "report/marks.hpp"
#include "report/wording.hpp"

namespace judge::report {
namespace {

constexpr std::size_t kMaxTableMessageBytes = 200;

/// A title and the text under it behind a bar, which shows where it starts and ends. Empty for no text.
std::string quotedBlock(std::string_view title, std::string_view body) {
  if (body.empty()) return "";
  std::string text = fmt::format("{}:\n", title);
  for (const std::string& line : splitLines(printable(body)))
    text += line.empty() ? "  |\n" : "  | " + line + "\n";
  return text;
}

std::string onOneLine(const std::string& message) {
  std::vector<std::string> lines = splitLines(trimmed(message));
  for (std::string& line : lines) line = std::string(trimmed(line));
  std::erase(lines, "");
  return joined(lines, " | ");
}

/// The table has no room for a long assertion.
std::string firstLongMessage(const Verdict& verdict) {
  for (const TestResult& test : verdict.tests) {
    if (test.message.size() > kMaxTableMessageBytes && test.message.find('\n') != std::string::npos)
      return quotedBlock(printableLine(test.name), test.message);
  }
  return "";
}

std::string testTable(const Verdict& verdict, const Palette& palette) {
  if (!anyTestRan(verdict)) return "";
  constexpr auto kRight = TextTable::Align::Right;
  TextTable table;
  table.addRow({{"test"}, {"verdict"}, {"cpu", {}, kRight}, {"memory", {}, kRight}});
  for (const TestResult& test : verdict.tests) {
    table.addRow({{printableLine(test.name)},
                  {std::string(nameOf(test.verdict)) + (test.partial ? ", partial" : ""), test.verdict},
                  {timeText(test), {}, kRight},
                  {memoryText(test), {}, kRight},
                  {printableLine(shortened(onOneLine(test.message), kMaxTableMessageBytes))}});
  }
  return table.text(palette);
}

std::string groupTable(const Verdict& verdict, const Palette& palette) {
  if (verdict.groups.empty() || !anyTestRan(verdict)) return "";
  TextTable table;
  table.addRow({{"group"}, {"verdict"}, {"score", {}, TextTable::Align::Right}});
  for (const GroupResult& group : verdict.groups) {
    table.addRow({{printableLine(group.name)},
                  {std::string(nameOf(group.verdict)), group.verdict},
                  {scoreText(group.score, group.maxScore), {}, TextTable::Align::Right}});
  }
  return table.text(palette);
}

std::string firstErrorOutput(const Verdict& verdict) {
  for (const TestResult& test : verdict.tests) {
    if (!test.errorOutput.empty())
      return quotedBlock("stderr on " + printableLine(test.name), test.errorOutput);
  }
  return "";
}

std::string firstConversation(const Verdict& verdict) {
  for (const TestResult& test : verdict.tests) {
    if (test.evidence && test.evidence->conversation)
      return quotedBlock("the conversation in " + printableLine(test.name),
                         test.evidence->conversation->text);
  }
  return "";
}

std::string annotationText(const Annotation& note) {
  const std::string place = printableLine(placeText(note.place));
  const std::string at = place.empty() ? "" : ", at " + place;
  switch (note.kind) {
    case Annotation::Explanation:
      return quotedBlock("why it fails" + at, note.text) +
             (note.counterexample ? counterexampleText(*note.counterexample) : "");
    case Annotation::Repair:
      return quotedBlock("every test passes after this change to " + place,
                         fmt::format("- {}\n+ {}", note.before, note.after));
    case Annotation::Luck:
      return quotedBlock("accepted by luck" + at, note.text);
    default:
      return annotationLine(note) + "\n";
  }
}

std::string testGapText(const TestGap& gap) {
  return "gap in the tests: this accepted program fails on\n" + counterexampleText(gap.counterexample) +
         quotedBlock("to close it", gap.command);
}

std::string paragraphs(std::vector<std::string> parts) {
  std::erase(parts, "");
  return joined(parts, "\n");
}

}  // namespace

std::string counterexampleText(const Counterexample& example) {
  return quotedBlock("input", example.input) + quotedBlock("expected", example.expected) +
         (example.output.empty() ? "output: none\n" : quotedBlock("output", example.output)) +
         quotedBlock("result", example.message) + quotedBlock("picture", example.pictureText);
}

std::string verdictNotes(const Verdict& verdict) {
  std::map<Annotation::Kind, std::string> notes;
  for (const Annotation& annotation : verdict.annotations)
    notes[annotation.kind] += annotationText(annotation);
  return paragraphs({quotedBlock("compiler", verdict.compile.message), notes[Annotation::Habit],
                     notes[Annotation::Deduction], firstErrorOutput(verdict), firstConversation(verdict),
                     quotedBlock("the grader says", verdict.graderOutput),
                     quotedBlock("the grader printed", verdict.graderLog),
                     quotedBlock(meaningOf(verdict.verdict), verdict.message), notes[Annotation::Explanation],
                     notes[Annotation::Repair], notes[Annotation::Luck],
                     verdict.testGap ? testGapText(*verdict.testGap) : ""});
}

std::string verdictText(const Verdict& verdict, const Palette& palette) {
  const std::string result = fmt::format("{}: {}\n", printableLine(verdict.problem),
                                         palette.paint(headlineOf(verdict), verdict.verdict));
  return paragraphs({testTable(verdict, palette), groupTable(verdict, palette), firstLongMessage(verdict),
                     verdictNotes(verdict), result});
}

std::string classTable(const ClassResults& results, const Palette& palette) {
  std::size_t scoreWidth = 1;
  for (const ResultCell& cell : results.cells())
    scoreWidth = std::max(scoreWidth, decimalText(cell.score.value_or(0)).size());
  TextTable table;
  for (auto& row : markRows(results, results.hasAssignment() ? 0 : scoreWidth)) table.addRow(std::move(row));
  return table.text(palette);
}

std::string listText(const std::string& title, const std::vector<std::string>& items) {
  std::string text = title + "\n";
  for (const std::string& item : items) text += "  " + printableLine(item) + "\n";
  return text;
}

}  // namespace judge::report
