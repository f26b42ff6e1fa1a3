#pragma once

#include "report/publisher.hpp"

namespace CLI {
class App;
}

namespace judge::cli {

/// The flags of a command that publishes a class, for a Publisher.
void addReportFlags(CLI::App& command, report::ReportFlags& flags);

/// The flags of a command that publishes one verdict, for publishVerdict().
void addVerdictFlags(CLI::App& command, report::VerdictFlags& flags);

}  // namespace judge::cli
