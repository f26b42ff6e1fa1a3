#pragma once

#include "intake/class.hpp"

namespace CLI {
class App;
}

namespace judge::cli {

struct ClassFlags {
  fs::path submissions = "submissions";
  bool dryRun = false;
  fs::path roster;
  std::string encoding;
};

/// The argument and the flags of a command that reads a class.
void addClassFlags(CLI::App& command, ClassFlags& flags);

Class readClass(const ClassFlags& flags, intake::IntakeRules rules);

/// Prints who and what was found, for --dry-run.
void printFindings(const Class& found);

}  // namespace judge::cli
