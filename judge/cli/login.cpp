#include <asm/termbits.h>  // As in the sandbox, whose header cannot stand beside <termios.h> when both are linted.
#include <sys/ioctl.h>
#include <unistd.h>

#include <iostream>

#include "base/interrupt.hpp"
#include "cli/site_flags.hpp"
#include "lms/canvas.hpp"
#include "lms/moodle.hpp"
#include "lms/token.hpp"
#include "report/console.hpp"

namespace judge::cli {
namespace {

struct LoginFlags {
  std::string site;
  std::string user;
  bool forgets = false;
  double timeoutSeconds = kUsualTimeoutSeconds;
};

/// A line of the standard input. A terminal shows the question, and the answer unless it is secret.
std::string answerTo(const std::string& question, bool isSecret) {
  termios usual{};
  const bool isTerminal = ioctl(STDIN_FILENO, TCGETS, &usual) == 0;
  const auto restore = [&] {
    if (isTerminal) ioctl(STDIN_FILENO, TCSETS, &usual);
  };
  const OnInterrupt onStop(restore);
  if (isTerminal) {
    termios silent = usual;
    if (isSecret) silent.c_lflag = (silent.c_lflag & ~ECHO) | ECHONL;
    ioctl(STDIN_FILENO, TCSETS, &silent);
    std::fputs(question.c_str(), stderr);
  }
  std::string answer;
  const bool isGiven = static_cast<bool>(std::getline(std::cin, answer));
  restore();
  if (!isGiven) throw OperatorError("nothing was typed, so nothing was stored");
  if (answer.ends_with('\r')) answer.pop_back();
  return answer;
}

std::string newToken(const LoginFlags& flags, const std::string& root, bool isMoodle,
                     lms::HttpClient& client) {
  std::string user = flags.user;
  if (!user.empty() && !isMoodle)
    throw OperatorError("{}: only Moodle gives a token for a password; leave --user out", root);
  if (user.empty() && !lms::tokenFromEnvironment().empty()) return lms::tokenFromEnvironment();
  if (user.empty() && isMoodle && isatty(STDIN_FILENO) != 0)
    user = trimmed(answerTo("Your Moodle user name, or nothing if you have a token: ", false));
  if (!user.empty())
    return lms::moodleTokenFor(root, user, answerTo("Your password, which is not stored: ", true), client);
  return answerTo(
      isMoodle ? "Your token: " : "Your token, from Account > Settings > New Access Token in Canvas: ", true);
}

int logIn(const LoginFlags& flags) {
  const std::string root = lms::rootOf(contains(flags.site, "://") ? flags.site : "https://" + flags.site);
  if (flags.forgets) {
    if (!lms::forgetToken(root)) throw OperatorError("no token is stored for {}", root);
    fmt::print("The token for {} is no longer stored. It works until you revoke it on the site.\n", root);
    return kDone;
  }
  lms::HttpClient stranger(lms::Url(root), "", flags.timeoutSeconds);
  const bool isMoodle = lms::isMoodle(root, stranger);
  const std::string token = lms::checkedToken(newToken(flags, root, isMoodle, stranger), root);
  lms::HttpClient client(lms::Url(root), token, flags.timeoutSeconds);
  const std::string name = isMoodle ? lms::moodleUserOf(root, client) : lms::canvasUserOf(root, client);
  const fs::path file = lms::storeToken(root, token);
  report::printUntrusted(
      stdout, fmt::format("Logged in to {} as {}. The token is in {}, which only you can read.\n", root,
                          client.quoted(name), printableLine(file.string())));
  return kDone;
}

Subcommand::Action defineLogin(CLI::App& command) {
  const auto flags = std::make_shared<LoginFlags>();
  command.add_option("SITE", flags->site, "The address of your Moodle or Canvas")->required();
  CLI::Option* user =
      command.add_option("--user", flags->user, "Get a token from Moodle with this user's password")
          ->type_name("NAME");
  command.add_flag("--forget", flags->forgets, "Remove the stored token")->excludes(user);
  addTimeoutFlag(command, flags->timeoutSeconds);
  return [flags] { return logIn(*flags); };
}

const Subcommand kLoginCommand{"login", "Store your token for Moodle or Canvas",
                               "judge login https://moodle.example.org", defineLogin};

}  // namespace
}  // namespace judge::cli
