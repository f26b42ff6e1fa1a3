#include "session/shortcuts.hpp"

#include <unistd.h>

#include <algorithm>

#include "grading/problem_rules.hpp"
#include "grading/submission.hpp"
#include "grading/unit_build.hpp"
#include "grading/warm_up.hpp"
#include "package/load.hpp"

namespace judge::session {
namespace {

using Builds = std::vector<build::FastBuild::PchCandidates>;

void attemptQuietly(const std::function<void()>& step) {
  try {
    step();
  } catch (const std::exception&) {
    return;  // A missing compiler or an unreadable file is for the grading to report.
  }
}

/// That of the files which the problem names, or else each that it allows.
std::vector<const build::Language*> likelyLanguagesOf(const grading::PreparedProblem& prepared) {
  const package::Problem& problem = prepared.problem();
  SourceFiles named;
  for (const std::string& name : problem.rules.submit) named.push_back({name, ""});
  const build::Language* only = grading::languageOfWork(named, problem, prepared.languages());
  if (only == nullptr && problem.rules.unitTests)
    only = build::languageOf(problem.rules.unitTests->files, prepared.languages());
  std::vector<const build::Language*> likely;
  for (const build::Language& language : prepared.languages()) {
    const bool isAllowed = problem.languages.empty()
                               ? !language.isFallback
                               : std::ranges::count(problem.languages, language.code) > 0;
    if (isAllowed && (only == nullptr || only == &language)) likely.push_back(&language);
  }
  return likely;
}

/// Programs like those that students will hand in.
Builds likelyBuildsOf(const grading::PreparedProblem& prepared, const build::Language& language) {
  const package::Problem& problem = prepared.problem();
  const bool isNative = language.family->isNative;
  if (problem.rules.recipe.isProject()) return {};  // A project is built by commands of its own.
  build::Builder& builder = prepared.execution().builder;
  const build::Toolchain& tools = builder.toolchain(language);
  // Of the headers, unit tests gain only from their framework's, which the reference's build has asked for.
  if (isNative && grading::hasOnlyUnitTests(problem)) return {{&tools}};
  Builds builds;
  const auto add = [&](SourceFiles files) {
    builds.push_back(builder.fast().pchCandidatesOf(tools, {{std::move(files)}, &language}));
  };
  for (const char* header : {"iostream", "bits/stdc++.h"})
    add({{"main" + language.extensions.at(0), fmt::format("#include <{}>\n", header)}});
  if (!isNative) return builds;
  attemptQuietly([&] { add(package::starterFilesOf(problem)); });
  attemptQuietly([&] { add(grading::referenceFilesOf(prepared)); });
  return builds;
}

/// A precompiled header can take over 100 MiB. A cache that loses it would have each run make it again.
bool keepsShortcuts(const Options& options) {
  return options.cacheBytes >= 512 * kMiB && access(options.cacheFolder().c_str(), W_OK) == 0;
}

}  // namespace

void prepareShortcuts(const grading::PreparedProblem& prepared, const std::stop_token& stop) {
  grading::ExecutionContext& execution = prepared.execution();
  if (!execution.runner.allowsFastBuild()) return;
  for (const build::Language* language : likelyLanguagesOf(prepared)) {
    attemptQuietly([&] {
      for (const auto& step :
           execution.builder.fast().preparationsAhead(likelyBuildsOf(prepared, *language))) {
        if (!stop.stop_requested()) attemptQuietly(step);
      }
      if (!stop.stop_requested()) grading::warmUp(prepared, *language);
    });
  }
}

std::function<void()> preparationForNextRun(Session& session, const grading::PreparedProblem& prepared,
                                            const ClassRecord& record, const Attempt& attempt) {
  std::vector<std::function<void()>> steps;
  attemptQuietly([&] {
    if (!keepsShortcuts(session.options)) return;
    build::Builder& builder = session.execution().builder;
    Builds builds{builder.pchCandidatesOf(grading::buildRequestOf(prepared, record.read(attempt)))};
    if (grading::hasOnlyUnitTests(prepared.problem())) {
      builds.front().headers.clear();
      for (const build::Language* language : likelyLanguagesOf(prepared))
        std::ranges::copy(likelyBuildsOf(prepared, *language), std::back_inserter(builds));
    }
    steps = builder.fast().preparationsAhead(builds);
  });
  return [steps] { std::ranges::for_each(steps, attemptQuietly); };
}

}  // namespace judge::session
