#include <algorithm>

#include "base/data.hpp"
#include "base/text.hpp"
#include "grading/unit_build.hpp"
#include "grading/unit_program.hpp"
#include "grading/unit_python_imports.hpp"

namespace judge::grading {
namespace {

class PythonProgram : UnitProgram {
 public:
  using UnitProgram::UnitProgram;

  build::Program build() {
    if (!request_.language->sourcesAmong(own_).empty()) {
      job::Job check = tools().compileJob(own_, request_.limits);
      execution_.builder.warm().addToCompile(tools(), check);
      runStep(check, Saw::Program);
    }
    const std::string driver(factsOf(framework_).driver);
    job::Job& job = program_.unitStart = withWorkingFiles(tools().job(tools().runCommand(driver)));
    for (const auto& [name, text] : dataFiles()) {
      if (name.starts_with("unit/python/"))
        job.files.emplace(fs::path(name).filename(), job::Blob(std::string(text)));
    }
    job.command.push_back(package::kFrameworkNames[static_cast<std::size_t>(framework_)]);
    // The threads of numpy and its like would count as CPU time, and a process that has them cannot be
    // forked.
    job.environment.emplace("OMP_NUM_THREADS", "1");
    std::ranges::copy(leadingImportsOf(tests_, rules_.provided, reference_), std::back_inserter(job.command));
    execution_.builder.warm().addToPythonDriver(tools(), job);
    const job::Blob list(joined(filesToLoad(), std::string(1, '\0')) + '\0');
    const job::Blob code = compileTests(job, list);
    for (const SourceFile& file : allFiles()) job.scratch.insert_or_assign(file.name, job::Blob(file.text));
    restorePackage(job);
    job.scratch.insert_or_assign(".judge-files", list);
    job.scratch.insert_or_assign(".judge-code", code);
    return program_;
  }

 private:
  /// Rewriting the assertions takes longer than running them. This job holds nothing of the student's, so the
  /// cache has it for all but the first.
  job::Blob compileTests(job::Job driver, const job::Blob& list) const {
    driver.kind = job::JobKind::Submission;
    driver.limits = {.cpuSeconds = kFrameworkLimits.cpuSeconds, .memoryBytes = kGiB};
    driver.hasSiblings = false;
    driver.scratch = build::blobsOf(tests_);
    driver.scratch.insert_or_assign(".judge-files", list);
    // Several threads will want a host for the reference's tests, and have nothing else to do yet.
    if (!execution_.runner.isCached(driver))
      execution_.pool.forEach(std::min(execution_.pool.size(), 4),
                              [&](std::size_t) { execution_.runner.warmUp(driver); });
    return runOwnStep(driver).output;
  }

  std::vector<std::string> filesToLoad() const {
    std::vector<std::string> names;
    const bool isDoctest = framework_ == package::Framework::PythonDoctest;
    for (const SourceFile& file : tests_) {
      const bool holdsExamples = isDoctest && file.text.find(">>> ") != std::string::npos;
      if (holdsExamples || isPython(file)) names.push_back(file.name);
    }
    names.emplace_back("--");
    for (const SourceFile& file : reference_) {
      if (isDoctest && isPython(file) && !isProvided(file.name) && file.text.find(">>>") != std::string::npos)
        names.push_back(file.name);
    }
    return names;
  }

  /// A folder that is all that was handed in is taken for a wrapper, though here it is the package.
  void restorePackage(job::Job& job) const {
    std::optional<fs::path> package;
    for (const SourceFile& file : reference_) {
      if (isProvided(file.name) || !isPython(file)) continue;
      const fs::path folder = fs::path(file.name).parent_path();
      if (!package) package = folder;
      while (!package->empty() && !(folder.string() + "/").starts_with(package->string() + "/"))
        package = package->parent_path();
    }
    if (!package || package->empty()) return;
    for (const SourceFiles* files : {&own_, &request_.dataFiles}) {
      for (const SourceFile& file : *files) {
        const bool isOutside = !file.name.starts_with(package->begin()->string() + "/");
        if (isOutside && !isProvided(file.name) && job.scratch.contains(file.name))
          job.scratch.emplace(*package / file.name, job.scratch.at(file.name));
      }
    }
  }

  bool isPython(const SourceFile& file) const { return !request_.language->sourcesAmong({file}).empty(); }
};

}  // namespace

std::optional<std::string> lackOfPytest(ExecutionContext& execution) {
  const auto python =
      std::ranges::find(execution.settings.languages, &build::kPythonFamily, &build::Language::family);
  const build::Toolchain& tools = execution.builder.toolchain(*python);
  job::Job job = tools.job(tools.runCommand("probe.py"));
  job.files["probe.py"] = job::Blob("import importlib.util\nassert importlib.util.find_spec('pytest')\n");
  if (execution.runner.run(job, &job::Outcome::succeeded).succeeded()) return std::nullopt;
  const std::string& tried = job.command.at(0);
  if (tried.starts_with("/usr/bin/"))
    return fmt::format("run `sudo apt install python3-pytest`, for {}", tried);
  return fmt::format(
      "install it for {0} with `{0} -m pip install pytest`, or put a Python that has it first on PATH",
      tried);
}

build::Program buildPythonTests(const UnitBuild& what) {
  return PythonProgram(what).build();
}

}  // namespace judge::grading
