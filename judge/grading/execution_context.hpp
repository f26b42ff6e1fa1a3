#pragma once

#include "base/thread_pool.hpp"
#include "build/builder.hpp"
#include "grading/settings.hpp"

namespace judge::grading {

/// What every command that runs programs shares.
struct ExecutionContext {
  ExecutionContext(Settings chosen, const job::RunnerOptions& options, int workers)
      : settings(std::move(chosen)), runner(options), builder(runner), pool(workers) {}

  const Settings settings;
  job::Runner runner;
  build::Builder builder;
  Memo<std::vector<build::Language>> languageTables;  ///< As problems change them.
  ThreadPool pool;
};

}  // namespace judge::grading
