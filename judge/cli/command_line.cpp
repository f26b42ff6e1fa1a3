#include "cli/command_line.hpp"

#include <csignal>
#include <sstream>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "cli/command.hpp"
#include "cli/streams.hpp"
#include "lms/token.hpp"
#include "report/console.hpp"

namespace judge::cli {
namespace {

/// Names the first word that nothing took, with the nearest command or flag.
void refuseUnknownWords(const CLI::App& app) {
  const CLI::App* command = app.get_subcommands().empty() ? &app : app.get_subcommands().front();
  std::vector<std::string> extras = app.remaining(true);
  std::erase(extras, "--");
  if (extras.empty()) return;
  const std::string word = extras[0].substr(0, extras[0].find('='));
  std::vector<std::string> known;
  if (word.starts_with('-')) {
    for (const CLI::Option* option : command->get_options()) {
      for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
    }
    throw OperatorError("unknown flag '{}'{}", word, didYouMean(word, known));
  }
  if (command != &app) throw OperatorError("unexpected argument '{}'", extras[0]);
  for (const auto& [name, subcommand] : Subcommand::all()) known.push_back(name);
  throw OperatorError("unknown command '{}'{}", word, didYouMean(word, known));
}

int parseAndRun(int argc, char** argv) {
  CLI::App app("Grades programs against tests, in a sandbox that needs no root.", "judge");
  app.set_version_flag("--version", fmt::format("judge {}", version()));
  app.footer("Run `judge COMMAND --help` for a command's flags and an example.");
  app.require_subcommand(0, 1);
  // As scripts pass their own defaults first, a repeated flag takes its last value.
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  std::map<std::string, Subcommand::Action> actions;
  for (const auto& [name, subcommand] : Subcommand::all()) {
    CLI::App* command = app.add_subcommand(name, subcommand->summary);
    command->footer(fmt::format("Example:\n  {}", subcommand->example));
    actions[name] = subcommand->define(*command);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& done) {
    std::ostringstream text;
    app.exit(done, text);
    std::fputs(text.str().c_str(), stdout);
    return kDone;
  } catch (const CLI::ParseError& error) {
    refuseUnknownWords(app);
    throw OperatorError("{}; see --help", error.what());
  }
  if (!app.get_subcommands().empty()) return actions.at(app.get_subcommands().front()->get_name())();
  std::fputs(app.help().c_str(), stderr);
  return kBadUsage;
}

int reportFailure(const std::exception& error, int exitCode) {
  stopIfInterrupted();
  report::printUntrusted(stderr, fmt::format("judge: {}\n", printable(error.what())));
  return exitCode;
}

}  // namespace

int runCommandLine(int argc, char** argv) {
  // A reader that leaves early must not cost the result files, and an ignored SIGCHLD would lose exit codes.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then an error like a full disk.
  guardStandardStreams();
  lms::takeTokenFromEnvironment();
  try {
    handleInterrupts();
    const int exitCode = parseAndRun(argc, argv);
    requireOutputWritten();
    return exitCode;
  } catch (const OperatorError& error) {
    return reportFailure(error, kBadUsage);
  } catch (const std::exception& error) {
    return reportFailure(error, kJudgeFailed);
  }
}

}  // namespace judge::cli
