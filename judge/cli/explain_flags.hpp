#pragma once

#include "explain/explainer.hpp"

namespace CLI {
class App;
}

namespace judge::cli {

/// --explain and --lang.
void addExplainFlags(CLI::App& command, explain::ExplainOptions& options);

/// --lang alone.
void addLanguageFlag(CLI::App& command, std::string& language);

}  // namespace judge::cli
