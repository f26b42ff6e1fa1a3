#include <fmt/core.h>

#include "base/data.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "cli/command.hpp"

namespace judge::cli {
namespace {

/// One line of text that roff neither obeys nor restyles.
std::string roffText(std::string text) {
  for (const auto& [plain, escaped] :
       {std::pair{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"`", "\\(ga"}, {"\n", "\n.br\n\\&"}}) {
    text = replaced(std::move(text), plain, escaped);
  }
  return "\\&" + text;
}

std::string optionEntry(const CLI::Option& option) {
  const bool isFlag = option.nonpositional();
  std::string entry =
      ".TP\n\\fB" + roffText(isFlag ? replaced(option.get_name(false, true), ",", ", ") : option.get_name()) +
      "\\fR";
  const std::string type = option.get_type_name();
  const std::size_t choices = type.find('{');
  if (isFlag && option.get_items_expected_max() > 0) {
    entry += " \\fI" + roffText(type.substr(0, type.find(':'))) + "\\fR";
  }
  if (choices != std::string::npos) entry += " " + roffText(type.substr(choices));
  entry += "\n" + roffText(option.get_description()) + "\n";
  if (!option.get_envname().empty()) entry += "[\\fB$" + option.get_envname() + "\\fR]\n";
  return entry;
}

bool isListed(const CLI::App& command, const CLI::Option& option) {
  return !option.get_group().empty() && &option != command.get_help_ptr();
}

std::string commandsSection(const CLI::App& app) {
  std::string text;
  for (const auto& [name, subcommand] : Subcommand::all()) {
    const CLI::App& command = *app.get_subcommand(name);
    std::string usage = "judge " + name;
    std::string entries;
    for (const CLI::Option* option : command.get_options()) {
      if (!isListed(command, *option)) continue;
      entries += optionEntry(*option);
      if (option->nonpositional()) continue;
      const std::string argument = option->get_name() + (option->get_expected_max() > 1 ? "..." : "");
      usage += option->get_required() ? " " + argument : " [" + argument + "]";
    }
    text += fmt::format(".SS {}\n{}.\n{}.PP\nExample:\n.RS\n.EX\n{}\n.EE\n.RE\n", roffText(usage),
                        roffText(subcommand->summary), entries, roffText(subcommand->example));
  }
  return text;
}

Subcommand::Action defineManual(CLI::App& command) {
  return [&app = *command.get_parent()] {
    const std::string page = replaced(std::string(dataFile("judge.1.in")), "@VERSION@", version());
    fmt::print("{}", replaced(page, "@COMMANDS@\n", commandsSection(app)));
    return kDone;
  };
}

const Subcommand kManualCommand{"manual", "Print the man page", "judge manual | man -l -", defineManual};

}  // namespace
}  // namespace judge::cli
