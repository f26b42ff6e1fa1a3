#pragma once

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "report/publisher.hpp"
#include "session/pipeline.hpp"

// The flags that several commands take.
namespace judge::cli {

/// An option or, if `name` has no dash, an argument that takes a path. An empty one is refused, so that an
/// unset variable in a script cannot turn a check off.
CLI::Option* addPathOption(CLI::App& command, const std::string& name, fs::path& path,
                           const std::string& help);

/// CLI11's own range check lets "nan" through.
CLI::Validator numberBetween(double least, double most);

void addEncodingFlag(CLI::App& command, std::string& encoding);

struct SharedFlags : session::Options {
  mutable Console console;

  bool quiet() const { return console.quiet; }
  session::Session open(const fs::path& classPath = {}) const { return {*this, console, classPath}; }
};

/// The flags of a session, `except` those that would have no effect on this command.
void addSharedFlags(CLI::App& command, SharedFlags& flags, const std::string& except = "");

struct ClassFlags {
  fs::path submissions = "submissions";
  bool dryRun = false;
  fs::path roster;
};

/// The argument and the flags of a command that reads a class.
void addClassFlags(CLI::App& command, ClassFlags& flags);

/// --assignment, for a command that has the shared flags.
void addAssignmentFlag(CLI::App& command, SharedFlags& flags);

/// --term. Returns the option.
CLI::Option* addTermFlag(CLI::App& command, session::Options& options);

/// Gives an assignment a results folder of its own, unless --out names one.
void defaultOutToAssignment(const CLI::App& command, SharedFlags& flags);

void addLanguageFlag(CLI::App& command, std::string& language);

/// --explain, --no-repair and --lang.
void addExplainFlags(CLI::App& command, explain::ExplainOptions& options);

/// The flags of a command that publishes a class, for a Publisher.
void addReportFlags(CLI::App& command, report::ReportFlags& flags);

/// The flags of a command that publishes one verdict, for publishVerdict().
void addVerdictFlags(CLI::App& command, report::VerdictFlags& flags);

}  // namespace judge::cli
