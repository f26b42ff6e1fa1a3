#pragma once

#include "grading/execution_context.hpp"

namespace judge::grading {

/// The machine's own jars of JUnit, and what it takes to run tests with them.
struct InstalledJUnit {
  std::vector<std::string> jars;
  std::vector<std::string> samples;  ///< The classes in data/unit/java/samples/ that they can run.
  job::Job base;                     ///< Can read the jars, and holds the driver's classes.
};

/// A class-data archive, which halves the start of a JVM whose class path begins with these jars. It is made
/// from sample tests, once for each cache. Nothing if that fails.
std::optional<job::Blob> archiveOf(const InstalledJUnit& junit, ExecutionContext& execution,
                                   const build::Toolchain& tools);

}  // namespace judge::grading
