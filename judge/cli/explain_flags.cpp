#include "cli/explain_flags.hpp"

#include <CLI/CLI.hpp>

#include "explain/messages.hpp"

namespace judge::cli {

void addExplainFlags(CLI::App& command, explain::ExplainOptions& options) {
  command.add_flag("--explain", options.enabled,
                   "Say why a program fails, with its line and a small input that is in no secret test");
  addLanguageFlag(command, options.language);
}

void addLanguageFlag(CLI::App& command, std::string& language) {
  command.add_option("--lang", language, "The language of explanations (default: en)")
      ->type_name("CODE")
      ->transform(CLI::IsMember(explain::messageLanguages(), CLI::ignore_case));
}

}  // namespace judge::cli
