#include "authoring/add.hpp"

#include <unistd.h>

#include <fstream>
#include <iostream>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/flags.hpp"
#include "package/load.hpp"
#include "report/console.hpp"

namespace judge::cli {
namespace {

struct AddFlags {
  std::string problem;
  fs::path input;
  authoring::NewTest test;
  SharedFlags shared;
};

/// Unlike readFile(), it takes a pipe too.
std::string readTypedInput(const fs::path& path, const std::string& source) {
  constexpr std::size_t kLargestInput = 256 * kMiB;
  std::ifstream file;
  if (path != "-") {
    if (fs::is_directory(path)) throw OperatorError("{}: is a folder", source);
    file.open(path, std::ios::binary);
    if (!file) throw OperatorError("{}: {}", source, lastError());
  } else if (isatty(STDIN_FILENO) != 0) {
    std::fputs("Type or paste the input, then press Ctrl-D on a new line.\n", stderr);
  }
  std::istream& stream = path == "-" ? std::cin : file;
  std::string bytes;
  std::string buffer(64 * kKiB, '\0');
  while (stream) {
    stream.read(buffer.data(), std::ssize(buffer));
    bytes.append(buffer, 0, stream.gcount());
    if (bytes.size() > kLargestInput)
      throw OperatorError("{}: larger than {} MiB", source, kLargestInput / kMiB);
  }
  return bytes;
}

std::string addedText(const authoring::AddedTest& added) {
  constexpr std::size_t kShownAnswerBytes = 70;
  std::size_t agreeing = 0;
  std::size_t wrong = 0;
  std::vector<std::string> caught;
  for (const auto& [example, accepted, result] : added.trials) {
    if (result.verdict == Result::Skipped) continue;
    ++(accepted ? agreeing : wrong);
    if (result.verdict != Result::AC)
      caught.push_back(fmt::format("  {:<4}{}\n", nameOf(result.verdict), example));
  }
  const std::string answer = shortened(trimmed(added.answer.text(2 * kShownAnswerBytes)), kShownAnswerBytes);
  std::string text = fmt::format("added {} as {}{}\n", added.name, added.input.string(),
                                 added.tidied ? ", with its line ends and spaces tidied" : "");
  text += fmt::format("answer: {}\npassed by {}\n", answer.empty() ? "(blank)" : printableLine(answer),
                      counted(agreeing, "accepted solution"));
  if (wrong > 0)
    text += fmt::format("catches {} of {}\n{}", caught.size(), counted(wrong, "wrong submission"),
                        joined(caught, ""));
  return printable(text);
}

int addOneTest(const AddFlags& flags) {
  session::Session session = flags.shared.open();
  session.loadProblems({flags.problem}, true);
  const std::vector<package::Problem>& problems = session.problems;
  authoring::NewTest test = flags.test;
  test.source = flags.input == "-" ? "standard input" : flags.input.string();
  test.input = readTypedInput(flags.input, test.source);
  grading::ExecutionContext& execution = session.execution();
  const authoring::AddedTest added = authoring::addTest(execution, problems[0], test, flags.shared.grading);
  for (const std::string& warning : added.warnings) flags.shared.console.warn(warning);
  if (!flags.shared.quiet()) report::printUntrusted(stdout, addedText(added));
  return kDone;
}

Subcommand::Action defineAdd(CLI::App& command) {
  const auto flags = std::make_shared<AddFlags>();
  command.add_option("PROBLEM", flags->problem, "A path, or a name under --problems")->required();
  addPathOption(command, "INPUT", flags->input, "A file, or - for standard input")->required();
  command.add_option("--name", flags->test.name, "The new test's name")->type_name("NAME")->required();
  CLI::Option* group =
      command.add_option("--group", flags->test.group, "Its group (default: the last that allows the input)");
  command.add_flag("--sample", flags->test.sample, "Make it a sample, which students see")
      ->excludes(group->type_name("G"));
  command.add_flag("--verbatim", flags->test.verbatim, "Keep the input's spaces and line ends as they are");
  addSharedFlags(command, flags->shared, "--out");
  return [flags] { return addOneTest(*flags); };
}

const Subcommand kAddCommand{"add", "Validate an input, answer it with the reference and store it as a test",
                             "judge add sgmaze maze.txt --name dead-end", defineAdd};

}  // namespace
}  // namespace judge::cli
