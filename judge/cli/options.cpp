#include "cli/options.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace judge::cli {

CLI::Option* addPathOption(CLI::App& command, const std::string& name, fs::path& path,
                           const std::string& help) {
  const auto store = [&path](const std::string& text) { path = text; };
  const auto emptyMistake = [](const std::string& text) {
    return std::string(text.empty() ? "the file name is empty" : "");
  };
  return command.add_option_function<std::string>(name, store, help)->type_name("PATH")->check(emptyMistake);
}

CLI::Validator numberBetween(double least, double most) {
  const auto mistake = [=](const std::string& text) {
    const std::optional<double> number = parseNumber(text);
    if (number && *number >= least && *number <= most) return std::string();
    return fmt::format("'{}' is not a number from {} to {}", text, least, most);
  };
  return {mistake, ""};
}

}  // namespace judge::cli
