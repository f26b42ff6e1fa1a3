#include <fmt/core.h>

#include "base/data.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"

namespace judge::cli {
namespace {

/// What to offer as the value of an option: its choices, or a kind that the script knows.
std::string offerFor(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  if (const std::size_t choices = type.find('{'); choices != std::string::npos) {
    return replaced(type.substr(choices + 1, type.find('}') - choices - 1), ",", " ");
  }
  if (option.get_name() == "PROBLEM") return "@problem";
  if (type.starts_with("DIR")) return "@folder";
  const bool isPath = type.starts_with("PATH") || type.starts_with("FILE") || !option.nonpositional();
  return isPath ? "@file" : "@nothing";
}

/// The branches of a `case` on "COMMAND KEY". KEY is a flag with a value, the place of an argument, or
/// "flags".
std::string branchesFor(const CLI::App& command) {
  std::string branches;
  const auto add = [&](const std::string& key, const std::string& offer) {
    branches += fmt::format("    {}\\ {}) echo '{}' ;;\n", command.get_name(), key, offer);
  };
  std::vector<std::string> flags;
  int place = 0;
  for (const CLI::Option* option : command.get_options()) {
    if (!option->nonpositional()) {
      add(option->get_expected_max() > 1 ? "[0-9]*" : std::to_string(++place), offerFor(*option));
      continue;
    }
    std::vector<std::string> names;
    for (const std::string& name : option->get_snames()) names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
    if (!option->get_group().empty()) flags.push_back(names.back());
    if (option->get_items_expected_max() == 0) continue;
    for (const std::string& name : names) add(name, offerFor(*option));
  }
  add("flags", joined(flags, " "));
  return branches;
}

std::string completionScript(const CLI::App& app, const std::string& shell) {
  std::vector<std::string> commands;
  std::string branches;
  for (const auto& [name, subcommand] : Subcommand::all()) {
    commands.push_back(name);
    branches += branchesFor(*app.get_subcommand(name));
  }
  std::string offers = replaced(std::string(dataFile("completion/offers.sh")), "    # BRANCHES\n", branches);
  offers = replaced(offers, "COMMANDS", joined(commands, " "));
  return replaced(std::string(dataFile("completion/judge." + shell)), "# OFFERS\n", offers);
}

Subcommand::Action defineCompletion(CLI::App& command) {
  const auto shell = std::make_shared<std::string>();
  command.add_option("SHELL", *shell, "The shell")->required()->check(CLI::IsMember({"bash", "zsh"}));
  return [&app = *command.get_parent(), shell] {
    fmt::print("{}", completionScript(app, *shell));
    return kDone;
  };
}

const Subcommand kCompletionCommand{"completion", "Print the script that completes commands in a shell",
                                    "source <(judge completion bash)", defineCompletion};

}  // namespace
}  // namespace judge::cli
