#include "build/builder.hpp"

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "build/failure.hpp"
#include "source/project_files.hpp"

namespace judge::build {
namespace {

bool usesPlaceholder(const std::vector<std::string>& command, std::string_view placeholder) {
  return joined(command, " ").find(placeholder) != std::string::npos;
}

SourceFiles probeOf(const Language& language) {
  return {{"Probe" + language.extensions.at(0), language.probe}};
}

bool startsShortMain(const Toolchain& tools) {
  static const Pattern old(R"(javac (1\.|9|1\d|2[0-4]))");
  return !old.find(tools.version) || usesPlaceholder(tools.run, "--enable-preview");
}

/// Puts files where `getResource` looks for them: Maven's at the top, and the others beside the main class.
void addResources(job::Blobs& classPath, const BuildRequest& request, const std::string& main) {
  const fs::path package = fs::path(replaced(main, ".", "/")).parent_path();
  for (const SourceFiles* files : {&request.files, &request.dataFiles}) {
    for (const SourceFile& file : *files) {
      const std::string resource = source::resourceNameOf(file.name);
      if (!resource.empty()) classPath.emplace(resource, job::Blob(file.text));
      if (resource.empty() && files == &request.dataFiles)
        classPath.emplace(package / file.name, job::Blob(file.text));
    }
  }
}

}  // namespace

const Toolchain& Builder::toolchain(const Language& language) {
  return toolchains_.get(language.code + language.variant, [&] { return findToolchain(runner_, language); });
}

void Builder::requireWorkingCompiler(const Toolchain& tools) {
  const Language& language = *tools.language;
  if (language.probe.empty()) return;
  proven_.get(language.code + language.variant, [&] {
    const job::Job job = tools.compileJob(probeOf(language), BuildRequest().limits);
    const job::Outcome outcome = runner_.runUncached(job);
    if (outcome.succeeded()) return true;
    throw JudgeError(
        "cannot judge {}: the compiler fails on a correct program; check judge.yaml, or run `{}`\n{}",
        language.name, language.install, shortened(compileResultOf(outcome, job).message, 1000));
  });
}

void Builder::requireWorking(const Language& language, const sandbox::Limits& limits) {
  if (language.probe.empty()) return;
  proven_.get(
      fmt::format("{} {} {}", language.code + language.variant, limits.memoryBytes, limits.cpuSeconds), [&] {
        const Program probe = build(probeRequestOf(language));
        if (!probe.compile.ok) throw JudgeError("cannot judge {}: {}", language.name, probe.compile.message);
        const job::Job job = probe.job(job::JobKind::Submission, limits);
        const job::Outcome outcome = runner_.run(job, &job::Outcome::succeeded);
        if (outcome.succeeded()) return true;
        throw JudgeError("{} cannot start within {:g} s and {} MiB here: an empty program {}. {}",
                         language.name, limits.cpuSeconds, limits.memoryBytes / kMiB,
                         job::endingInWords(outcome, limits),
                         printableLine(shortened(outcome.errorOutput + outcome.output.text(300), 300)));
      });
}

std::string Builder::describeWarmStart(const Language& language) {
  const Toolchain& tools = toolchain(language);
  if ((!isPython(tools) && !isJavac(tools)) || language.probe.empty()) return "";
  if (!runner_.allowsFastBuild()) return "warm start: turned off";
  const BuildRequest request = probeRequestOf(language);
  job::Job compiling = tools.compileJob(request.files, request.limits);
  if (isJavac(tools)) warm_.addToCompile(tools, compiling);
  std::vector<std::string> ways;
  if (runner_.runWarm(compiling)) ways.emplace_back("one javac for all programs");
  if (runner_.runWarm(build(request).job(job::JobKind::Submission, {})))
    ways.emplace_back(isPython(tools) ? "tests are forked from a Python that has started"
                                      : "one JVM for a program's tests");
  if (ways.empty()) ways.emplace_back("none, as it failed on a small program; each test starts afresh");
  return "warm start: " + joined(ways, "; ");
}

job::Outcome Builder::compile(const Toolchain& tools, const BuildRequest& request) {
  const Language& language = *tools.language;
  if (language.compile.empty()) {
    return {{.exitCode = 0}, job::Blob(), "", blobsOf(request.files), true};
  }
  job::Job plain = tools.compileJob(request.files, request.limits, request.extraFlags);
  // Such a compiler may read a package.json, or embed a file.
  if (language.family == &kOtherFamily) plain.scratch.merge(blobsOf(request.dataFiles));
  warm_.addToCompile(tools, plain);
  const auto make = [&] {
    const std::optional<job::Outcome> fast = fast_.compile(tools, request);
    if (fast && fast->succeeded()) return *fast;
    plain.confirmsFailure = !fast;
    job::Outcome outcome = runner_.runUncached(plain);
    if (job::mayBeKilledFromOutside(outcome)) throw JudgeError("the compiler was killed from outside, twice");
    if (!outcome.succeeded()) requireWorkingCompiler(tools);
    return outcome;
  };
  return runner_.runBy(plain, make);
}

FastBuild::PchCandidates Builder::pchCandidatesOf(const BuildRequest& request) {
  if (request.language == nullptr || request.recipe.isProject()) return {};
  const Toolchain& tools = toolchain(*request.language);
  if (tools.compile.empty() || runner_.isCached(tools.compileJob(request.files, request.limits))) return {};
  return fast_.pchCandidatesOf(tools, request);
}

Program Builder::build(const BuildRequest& request) {
  if (request.language == nullptr) return buildByScript(request);
  if (request.recipe.isAsIs()) return takeAsIs(request);
  if (request.recipe.isProject()) return buildProject(request);
  const Language& language = *request.language;
  const Toolchain& tools = toolchain(language);
  Program program{&language};
  if (language.sourcesAmong(request.files).empty())
    return program.refused("no " + language.name + " source file");
  job::Outcome outcome = compile(tools, request);
  program.compile = compileResultOf(outcome, {.limits = request.limits});
  for (const auto& [built, submitted] : request.submittedNames)
    program.compile.message = replaced(program.compile.message, built + ":", printable(submitted) + ":");
  if (!program.compile.ok) return program;

  std::string main;
  if (usesPlaceholder(language.run, "{main}")) {
    if (request.entryPoints.empty() || (request.hasShortMain && !startsShortMain(tools)))
      return program.refused("no class has the method `public static void main(String[] args)`");
    requireOneStart(request);
    main = request.entryPoints.front();
    if (language.family->mainOf != nullptr)
      main = language.family->mainOf(main, request.files, outcome.files);
  }
  if (usesPlaceholder(language.run, "{program}")) {
    std::erase_if(outcome.files, [](const auto& file) { return file.first != kProgramFile; });
    if (outcome.files.empty()) return program.refused("the compiler made no program");
  }
  program.start = tools.job(tools.runCommand(main));
  program.start.files = std::move(outcome.files);
  tools.addJars(program.start.command, request.files, job::kFilesFolder);
  warm_.addToProgram(tools, program.start);
  program.start.scratch = blobsOf(request.workingFiles);
  for (const auto& [name, blob] : blobsOf(request.dataFiles)) {
    program.start.scratch.emplace(name, blob);
    if (!main.empty()) program.start.files.emplace(fs::path(main).parent_path() / name, blob);
  }
  if (language.family == &kJavaFamily) addResources(program.start.files, request, main);
  return program;
}

Program Builder::buildByScript(const BuildRequest& request) {
  // The shell takes a script that has no #! line too.
  const auto start = [](const std::string& script) {
    job::Job job{.kind = job::JobKind::Build, .command = {"/bin/sh", "-c", R"(exec "$0" "$@")", script}};
    for (const char* tool : {"cc", "c++", "python3"}) job.toolchain += installedIdentity(tool);
    return job;
  };
  SourceFiles files = request.files;
  for (SourceFile& file : files) {
    const bool isScript = (file.name == "build" || file.name == "run") && !file.text.starts_with("\177ELF");
    if (isScript) file.text = replaced(file.text, "\r\n", "\n");
  }
  Program program{.compile = {.ok = true, .cached = true}, .start = start(job::kFilesFolder + "/run")};
  program.start.files = blobsOf(files);
  if (program.start.files.contains("build")) {
    job::Job job = start("./build");
    job.scratch = program.start.files;
    job.limits = request.limits;
    job.keepScratch = true;
    const job::Outcome outcome = runner_.run(job, &job::Outcome::succeeded);
    program.compile = compileResultOf(outcome, job);
    program.start.files = outcome.files;
    if (outcome.succeeded() && !outcome.files.contains("run"))
      return program.refused("`build` made no `run`");
  }
  program.start.scratch = program.start.files;
  return program;
}

BuildRequest probeRequestOf(const Language& language) {
  return {source::prepare(probeOf(language), {language.extensions}), &language};
}

void requireOneStart(const BuildRequest& request) {
  if (request.entryPoints.size() < 2 || !usesPlaceholder(request.language->run, "{main}")) return;
  throw JudgeError("the program could start in any of {}; name one of them Main",
                   printableLine(shortened(joined(request.entryPoints, ", "), 200)));
}

}  // namespace judge::build
