#include "build/fast_build.hpp"

#include <dlfcn.h>

#include "build/elf.hpp"

namespace judge::build {
namespace {

const std::string kObjectFile = "judge.o";
constexpr std::int64_t kLargestFastObject = 16 * kMiB;
constexpr std::size_t kMostSymbols = 2000;

/// In a static link, the C library's own calls would reach a student's `link` or `index`.
bool isLibraryName(const std::string& symbol) {
  return symbol != "main" && dlsym(RTLD_DEFAULT, symbol.c_str()) != nullptr;
}

job::Job linkJob(const Toolchain& toolchain, const job::Job& plain, const job::Blob& object) {
  job::Job job = toolchain.job(toolchain.compileCommand({"-x", "none", kObjectFile}));
  job.scratch[kObjectFile] = object;
  job.limits = plain.limits;
  job.keepScratch = true;
  return job;
}

std::optional<job::Outcome> linkStatically(job::Runner& runner, const Toolchain& toolchain, job::Job job,
                                           const job::Blob& object) {
  const auto symbols = definedSymbols(object.text());
  if (!symbols || symbols->size() > kMostSymbols) return std::nullopt;
  if (std::any_of(symbols->begin(), symbols->end(), isLibraryName)) return std::nullopt;
  job.command.insert(job.command.end(), {"-static", "-s", "-fuse-ld=" + toolchain.linker,
                                         "-fno-use-linker-plugin", "-Wl,--gc-sections,--build-id=none"});
  if (toolchain.linker == "lld") job.command.emplace_back("-Wl,--threads=1");
  if (toolchain.linker == "mold") job.command.emplace_back("-Wl,--no-fork,--thread-count=1");
  // Keeps the student's unused functions, so that a missing definition in one still fails the link.
  for (const std::string& symbol : *symbols) {
    if (symbol.starts_with('@') || symbol.starts_with('-')) return std::nullopt;
    job.command.insert(job.command.end(), {"-u", symbol});
  }
  job::Outcome linked = runner.runUncached(job);
  return linked.succeeded() && linked.errorOutput.empty() ? std::optional(std::move(linked)) : std::nullopt;
}

}  // namespace

job::Outcome buildFast(job::Runner& runner, PrecompiledHeaders& headers, const Toolchain& toolchain,
                       const job::Job& plain, const HeaderSet& included) {
  job::Job compile = plain;
  std::erase_if(compile.command, [](const std::string& word) { return word.starts_with("-l"); });
  compile.command.emplace_back("-c");
  const job::Job withoutHeaders = compile;
  const bool isSpedUp = headers.speedUp(compile, toolchain, included);
  job::Outcome compiled = runner.runUncached(compile);
  if (isSpedUp && !compiled.succeeded()) compiled = runner.runUncached(withoutHeaders);
  if (!compiled.succeeded()) return compiled;

  const auto object = compiled.files.find(kProgramFile);
  if (object == compiled.files.end() || object->second.size() > kLargestFastObject)
    return runner.runUncached(plain);
  const job::Job link = linkJob(toolchain, plain, object->second);
  std::optional<job::Outcome> linked = linkStatically(runner, toolchain, link, object->second);
  if (!linked) linked = runner.runUncached(link);
  linked->errorOutput.insert(0, compiled.errorOutput);
  linked->files.erase(kObjectFile);
  return std::move(*linked);
}

}  // namespace judge::build
