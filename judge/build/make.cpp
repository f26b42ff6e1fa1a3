#include <elf.h>

#include <algorithm>
#include <cstring>

#include "base/text.hpp"
#include "build/builder.hpp"
#include "build/failure.hpp"
#include "sandbox/process.hpp"

namespace judge::build {
namespace {

/// The one that make would choose, but a problem's own comes before a student's.
std::string makefileOf(const BuildRequest& request) {
  for (const SourceFiles* files : {&request.workingFiles, &request.files}) {
    for (const char* name : {"GNUmakefile", "makefile", "Makefile"}) {
      if (std::ranges::count(*files, name, &SourceFile::name) > 0) return name;
    }
  }
  return "";
}

std::string installedMake() {
  for (const fs::path& path : sandbox::findExecutables("make")) {
    if (isWithin(fs::canonical(path), "/usr")) return path;
  }
  throw UnavailableLanguage(
      "cannot build: make is not installed; to install it, run `sudo apt install make`");
}

/// A Makefile may name its compiler and flags outright, so ours are added by scripts that come first on PATH.
void addToEachCompilerCall(job::Job& job, const std::vector<std::string>& flags) {
  std::string script = R"(#!/bin/sh
PATH=${PATH#*:} exec "${0##*/}" "$@")";
  for (const std::string& flag : flags) script += fmt::format(" '{}'", replaced(flag, "'", R"('\'')"));
  for (const char* name : {"cc", "gcc", "clang", "c++", "g++", "clang++"}) {
    job.files[fmt::format("bin/{}", name)] = job::Blob(script + "\n");
  }
  job.environment["PATH"].insert(0, job::kFilesFolder + "/bin:");
}

job::Job makeJob(const Toolchain& tools, const BuildRequest& request, const std::string& makefile) {
  const Language& language = *tools.language;
  job::Job job = tools.job({installedMake(), "--no-print-directory", "-f", makefile});
  for (const char* tool : {"make", "cc", "c++", "clang"}) job.toolchain += installedIdentity(tool);
  const std::string compilerFolder = tools.compile.empty() ? "" : fs::path(tools.compile[0]).parent_path();
  job.environment.emplace("PATH",
                          (compilerFolder.starts_with('/') ? compilerFolder + ":" : "") + "/usr/bin:/bin");
  if (language.family->isNative) {
    // Make's own rules use these, and so does a Makefile that does not set them.
    const bool isCpp = std::ranges::count(tools.compile, "c++") > 0;
    job.environment.emplace(isCpp ? "CXXFLAGS" : "CFLAGS",
                            fmt::format("-std={} {}", language.standard, joined(language.flags, " ")));
    for (const std::string& library : language.libraries) job.environment["LDLIBS"] += " -l" + library;
  }
  if (!request.extraFlags.empty()) addToEachCompilerCall(job, request.extraFlags);
  job.scratch = blobsOf(request.files);
  job.scratch.erase(request.madeProgram);  // What was handed in ready-made was not built here.
  job.limits = request.limits;
  job.keepScratch = true;
  return job;
}

/// Not, say, the object file that `-c` makes: that the kernel refuses it must not look like our failure.
bool isLinkedProgram(const std::string& start) {
  Elf64_Ehdr header{};
  if (!start.starts_with(ELFMAG) || start.size() < sizeof header) return false;
  std::memcpy(&header, start.data(), sizeof header);
  return header.e_type == ET_EXEC || header.e_type == ET_DYN;
}

bool isScriptThatStarts(const std::string& start) {
  if (!start.starts_with("#!")) return false;
  const std::vector<std::string> words = splitWords(start.substr(2, start.find('\n') - 2));
  std::error_code absent;
  return !words.empty() && isWithin(fs::canonical(words[0], absent), "/usr");
}

}  // namespace

Program Builder::buildByMake(const BuildRequest& request) {
  const Toolchain& tools = toolchain(*request.language);
  const std::string& name = request.madeProgram;
  const std::string makefile = makefileOf(request);
  if (makefile.empty()) {
    return {request.language, {.message = "this problem is built with make, and there is no Makefile"}};
  }
  job::Job job = makeJob(tools, request, makefile);
  const auto make = [&] {
    job::Outcome outcome = runner_.runUncached(job);
    if (!outcome.succeeded()) requireWorkingCompiler(tools);
    return outcome;
  };
  job::Outcome outcome = runner_.runBy(job, make);
  if (outcome.succeeded() && !outcome.files.contains(name)) {  // The first target may be `help` or `clean`.
    job.command.insert(job.command.end(), {"--", name});
    outcome = runner_.runBy(job, make);
  }
  outcome.output = job::Blob();  // It only echoes the commands.
  Program program{request.language, compileResultOf(outcome, job)};
  if (!program.compile.ok) return program;
  const std::string start = outcome.fileText(name, 256);
  if (!isLinkedProgram(start) && !isScriptThatStarts(start))
    return program.refused("the Makefile made no program named " + printableLine(name));
  program.start = tools.job({job::kFilesFolder + "/" + name});
  // The Makefile may turn on a sanitizer, whose search for leaks cannot work in the sandbox.
  program.start.environment.emplace("LSAN_OPTIONS", "detect_leaks=0");
  program.start.files = outcome.files;
  if (isLinkedProgram(start)) {
    std::erase_if(program.start.files, [&](const auto& file) {
      return file.first != name && file.first.find(".so") == std::string::npos;
    });
  }
  program.start.files[kProgramFile] = outcome.files.at(name);
  program.start.scratch = blobsOf(request.workingFiles);
  program.start.scratch.merge(blobsOf(request.dataFiles));
  return program;
}

}  // namespace judge::build
