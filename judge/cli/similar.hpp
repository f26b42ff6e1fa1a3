#pragma once

#include "cli/flags.hpp"
#include "session/similarity.hpp"

namespace judge::cli {

/// --base, --past, --top and --anonymous. They need the flag `asked`, if there is one.
void addSimilarFlags(CLI::App& command, session::SimilarOptions& options, CLI::Option* asked = nullptr);

/// Compares the class's programs and writes the two files. Returns the summary for the terminal.
std::string reportSimilar(session::Session& session, const session::ClassRecord& record,
                          const std::vector<Work>& works, const session::SimilarOptions& options,
                          bool linksReport);

}  // namespace judge::cli
