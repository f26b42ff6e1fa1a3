#pragma once

#include "model/verdict.hpp"

namespace judge::report {

/// Everything in the verdict but the source, as part of a page. Give a student's page a verdict without
/// secrets.
std::string submissionHtml(const Verdict& verdict);

/// The source files with line numbers, and the failing line marked.
std::string sourcesHtml(const Verdict& verdict);

/// The picture is an image, where no script of its own can run.
std::string counterexampleHtml(const Counterexample& example);

}  // namespace judge::report
