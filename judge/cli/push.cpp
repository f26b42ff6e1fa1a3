#include "session/push.hpp"

#include <iostream>

#include "cli/site_flags.hpp"
#include "report/terminal.hpp"
#include "report/wording.hpp"

namespace judge::cli {
namespace {

using LineState = session::PushLine::State;
using PushLines = std::vector<session::PushLine>;

struct PushFlags {
  session::PushOptions push;
  bool dryRun = false;
  bool yes = false;
  double timeoutSeconds = kUsualTimeoutSeconds;
  SharedFlags shared;
};

std::size_t countOf(const PushLines& lines, LineState state) {
  return std::ranges::count(lines, state, &session::PushLine::state);
}

std::string listOf(const std::string& title, const PushLines& lines, LineState state) {
  std::vector<std::string> items;
  for (const session::PushLine& line : lines) {
    if (line.state != state || (state == LineState::Same && line.notes.empty())) continue;
    items.push_back(fmt::format("{}: {}{}", line.student, line.text,
                                line.notes.empty() ? "" : " (" + joined(line.notes, "; ") + ")"));
  }
  return items.empty() ? "" : report::listText(title, items) + "\n";
}

std::string previewOf(const PushLines& lines, const lms::SiteAssignment& assignment) {
  return listOf(fmt::format("To send to '{}', out of {}:", printableLine(assignment.title),
                            report::decimalText(assignment.maxPoints)),
                lines, LineState::ToSend) +
         listOf("There already:", lines, LineState::Same) +
         listOf("Not sent, since the mark is not ready:", lines, LineState::Waiting) +
         listOf("Not sent, since a person gave a mark on the site; --overwrite replaces it:", lines,
                LineState::Kept);
}

bool teacherAgrees(std::size_t count) {
  std::fflush(stdout);
  fmt::print(stderr, "Send this for {}? [y/N] ", counted(count, "student"));
  std::string answer;
  if (!std::getline(std::cin, answer))
    throw OperatorError("nobody answered, so nothing was sent; give --yes");
  return isOneOf(lowerAscii(trimmed(answer)), {"y", "yes"});
}

std::string tallyOf(const PushLines& lines) {
  std::vector<std::string> counts;
  for (const auto& [state, words] : {std::pair(LineState::Arrived, "sent and read back"),
                                     {LineState::ToSend, "to send"},
                                     {LineState::Same, "there already"},
                                     {LineState::Waiting, "not ready"},
                                     {LineState::Kept, "marked by a person"},
                                     {LineState::Failed, "failed"}}) {
    if (countOf(lines, state) > 0) counts.push_back(fmt::format("{} {}", countOf(lines, state), words));
  }
  const bool isUntouched = countOf(lines, LineState::Arrived) + countOf(lines, LineState::Failed) == 0;
  return fmt::format("{}: {}.{}\n", counted(lines.size(), "student"), joined(counts, ", "),
                     isUntouched ? " Nothing was changed." : "");
}

int pushMarks(const PushFlags& flags) {
  session::Session session = flags.shared.open(flags.push.data);
  session.loadProblems();
  const session::SiteCourse course(session, flags.timeoutSeconds);
  session::Push push(session, course, flags.push);
  const PushLines planned = push.lines();
  const std::size_t changes = countOf(planned, LineState::ToSend);
  const bool asks = changes > 0 && !flags.dryRun && !flags.yes;
  if (!flags.shared.quiet() || asks || flags.dryRun)
    report::printUntrusted(stdout, previewOf(planned, course.assignment()));
  std::fflush(stdout);
  report::printUntrusted(stderr, listOf("Cannot be sent:", planned, LineState::Failed));
  for (const std::string& note : course.assignment().notes) flags.shared.console.note(note);
  if (!flags.dryRun && (!asks || teacherAgrees(changes))) push.send();

  const PushLines done = push.lines();
  PushLines tried;
  for (std::size_t i = 0; i < done.size(); ++i) {
    if (planned[i].state == LineState::ToSend) tried.push_back(done[i]);
  }
  report::printUntrusted(stderr, listOf("Did not arrive:", tried, LineState::Failed));
  if (!flags.shared.quiet()) report::printUntrusted(stdout, tallyOf(done));
  return countOf(done, LineState::Failed) > 0 ? kCheckFailed : kDone;
}

Subcommand::Action definePush(CLI::App& command) {
  const auto flags = std::make_shared<PushFlags>();
  addRecordFlags(command, flags->shared, flags->push.data);
  addTermFlag(command, flags->shared);
  command.add_flag("--dry-run", flags->dryRun, "Show what would change, and send nothing");
  command.add_flag("-y,--yes", flags->yes, "Send without asking");
  command.add_flag("--overwrite", flags->push.overwrites,
                   "Also replace marks, comments and feedback pages that a person gave on the site");
  addTimeoutFlag(command, flags->timeoutSeconds);
  addExplainFlags(command, flags->push.explain);
  addSharedFlags(command, flags->shared, "--out");
  return [flags] { return pushMarks(*flags); };
}

const Subcommand kPushCommand{"push", "Send the finished marks and feedback to Moodle or Canvas",
                              "judge push --assignment lab1.yaml --data course-data --dry-run", definePush};

}  // namespace
}  // namespace judge::cli
