#include "grading/expectations.hpp"

#include <cstring>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace judge::grading {
namespace {

using Step = package::DialogueStep;

const std::string kEndOfInput = "\x04";

std::string quotedPart(const std::string& text) {
  return printableLine(shortened(text, 200));
}

/// Line ends from Windows are no mistake, as in the comparison.
std::string searchable(std::string output) {
  return replaced(std::move(output), "\r\n", "\n");
}

/// Without colours, movements of the cursor, and carriage returns at the end of a line.
std::string withoutControls(const std::string& text) {
  static const Pattern control(R"(\e\[[0-?]{0,32}+[ -/]?[@-~]|\e[()][0-~]|\e[=>]|\r{1,2}(?=\n))");
  return control.replaceAll(text, [](const Pattern::Groups&) { return ""; });
}

bool matches(const std::string& pattern, const std::string& text) {
  // It changes nothing in a search, but makes it take the square of the time.
  static const Pattern leadingAny(R"(\A(\(\?[a-z]++\))?+\.\*\??+(?![+*?{]))");
  const std::string needed =
      leadingAny.replaceAll(pattern, [](const Pattern::Groups& groups) { return groups[1]; });
  int steps = Pattern::kSearchSteps;
  if (Pattern(needed).find(text, &steps)) return true;
  if (steps < 0)
    throw JudgeError("the pattern '{}' takes too long on this output; make it simpler", quotedPart(pattern));
  return false;
}

/// What the program printed after `sent` lines, and before it read again.
std::string printedAfter(std::size_t sent, const std::string& output,
                         const std::vector<sandbox::TerminalRead>& reads) {
  const auto placeOf = [&](std::size_t read) {
    return read < reads.size() ? std::min<std::size_t>(reads[read].printed, output.size()) : output.size();
  };
  const std::size_t start = sent == 0 ? 0 : placeOf(sent - 1);
  return output.substr(start, placeOf(sent) - start);
}

/// The start and the end of a long text, so that each turn of a conversation stays in sight.
std::string abridged(const std::string& text, std::size_t mostBytes) {
  if (text.size() <= mostBytes) return text;
  const std::size_t lineEnd = text.find('\n', text.size() - mostBytes / 2);
  return shortened(text, mostBytes / 2) + (lineEnd == std::string::npos ? "" : text.substr(lineEnd));
}

}  // namespace

std::optional<std::string> missingFromOutput(const package::SideEffects& effects, const job::Blob& output) {
  if (effects.outputHolds.empty() && effects.outputMatches.empty()) return std::nullopt;
  const std::string text = searchable(output.text());
  for (const std::string& written : effects.outputHolds) {
    const std::string part = searchable(written);
    // Unlike std::string::find, it takes linear time.
    if (memmem(text.data(), text.size(), part.data(), part.size()) == nullptr)
      return fmt::format("expected the output to contain '{}'", quotedPart(part));
  }
  for (const std::string& pattern : effects.outputMatches) {
    if (!matches(pattern, text)) return fmt::format("expected the output to match '{}'", quotedPart(pattern));
  }
  return std::nullopt;
}

std::vector<std::string> typedIn(const std::vector<Step>& steps) {
  std::vector<std::string> typed;
  for (const Step& step : steps) {
    if (step.kind == Step::Send) typed.push_back(step.text + "\n");
    if (step.kind == Step::EndInput) typed.push_back(kEndOfInput);
  }
  return typed;
}

job::Outcome asSeenOnTerminal(const std::vector<Step>& steps, job::Outcome outcome) {
  const std::string output = outcome.output.text();
  const std::vector<sandbox::TerminalRead> reads = outcome.reads;
  const std::vector<std::string> typed = typedIn(steps);
  std::string seen;
  for (std::size_t sent = 0; sent <= reads.size(); ++sent) {
    const std::string part = withoutControls(printedAfter(sent, output, reads));
    const bool echoes =
        sent > 0 && sent <= typed.size() && reads[sent - 1].isRaw && part.starts_with(typed[sent - 1]);
    seen.append(part, echoes ? typed[sent - 1].size() : 0);
    if (sent < reads.size()) outcome.reads[sent].printed = std::ssize(seen);
  }
  outcome.output = job::Blob(std::move(seen));
  return outcome;
}

std::optional<std::string> wrongTurnIn(const std::vector<Step>& steps, const job::Outcome& outcome) {
  if (steps.empty()) return std::nullopt;
  const std::string output = outcome.output.text();
  std::size_t sent = 0;
  std::string after;
  for (const Step& step : steps) {
    if (step.kind == Step::Expect) {
      if (matches(step.text, printedAfter(sent, output, outcome.reads))) continue;
      return fmt::format("{}expected the output to match '{}'", after, quotedPart(step.text));
    }
    if (sent == outcome.reads.size())
      return after + (sent == 0 ? "the program ended without reading any input"
                                : "the program ended, and did not ask for more input");
    if (step.kind == Step::Waits) continue;
    ++sent;
    after = step.kind == Step::Send ? fmt::format("after the input '{}', ", quotedPart(step.text))
                                    : "after the end of the input, ";
  }
  return std::nullopt;
}

Excerpt conversationOf(const std::vector<Step>& steps, const job::Outcome& outcome) {
  constexpr std::size_t kMostBytes = 16 * kKiB;
  const std::string output = outcome.output.text();
  const std::vector<std::string> typed = typedIn(steps);
  const std::size_t turns = std::min(typed.size(), outcome.reads.size());
  // Only a conversation that is too long as a whole loses anything.
  const std::size_t room = output.size() <= kMostBytes ? kMostBytes : kMostBytes / (turns + 1);
  std::string shown;
  for (std::size_t sent = 0; sent <= turns; ++sent) {
    shown += abridged(printedAfter(sent, output, outcome.reads), room);
    if (sent < turns) shown += typed[sent] == kEndOfInput ? "^D\n" : typed[sent];
  }
  return {printable(shown)};
}

}  // namespace judge::grading
