#include "grading/unit_java_archive.hpp"

#include "base/data.hpp"
#include "base/text.hpp"

namespace judge::grading {
namespace {

job::Outcome makeArchive(const InstalledJUnit& junit, job::Runner& runner, const build::Toolchain& tools) {
  const std::string jars = joined(junit.jars, ":");
  job::Job job = build::tentative(junit.base);
  job.limits = {.cpuSeconds = 60};
  const auto run = [&](const std::string& tool, const std::string& prefix,
                       const std::vector<std::string>& words) {
    job.command = {tool};
    for (const char* flag : {"-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:TieredStopAtLevel=1", "-Xmx256m"})
      job.command.push_back(prefix + flag);
    job.command.insert(job.command.end(), words.begin(), words.end());
    job::Outcome outcome = runner.runUncached(job);
    job.scratch = outcome.files;
    return outcome;
  };
  std::vector<std::string> compile{"-proc:none", "-cp", jars};
  std::string index;
  for (const std::string& sample : junit.samples) {
    const std::string& file = compile.emplace_back(sample + ".java");
    job.scratch.emplace(file, job::Blob(std::string(dataFile("unit/java/samples/" + file))));
    index += fmt::format("{1}{0}{2}{0}", '\0', sample, file);
  }
  run(tools.compile.at(0), "-J", compile);
  job.files.insert_or_assign("driver/judgedriver/index", job::Blob(index));
  job.input = job::Blob(fmt::format("mark{0}passed{0}{0}", '\0'));
  run(tools.run.at(0), "",
      {"-XX:DumpLoadedClassList=list", "-cp", fmt::format("{}:{}/driver:.", jars, job::kFilesFolder),
       "judgedriver.JudgeDriver"});
  job::Outcome made =
      run(tools.run.at(0), "",
          {"-Xshare:dump", "-XX:SharedClassListFile=list", "-XX:SharedArchiveFile=archive", "-cp", jars});
  std::erase_if(made.files, [&](const auto& file) { return !made.succeeded() || file.first != "archive"; });
  return {.files = made.files};
}

}  // namespace

std::optional<job::Blob> archiveOf(const InstalledJUnit& junit, ExecutionContext& execution,
                                   const build::Toolchain& tools) {
  job::Job name = build::nameInCache(tools, "archive of " + joined(junit.jars, ":"));
  name.toolchain = junit.base.toolchain;
  const job::Blobs& files =
      execution.builder.warm().filesOnce(name, [&] { return makeArchive(junit, execution.runner, tools); });
  return files.empty() ? std::nullopt : std::optional(files.begin()->second);
}

}  // namespace judge::grading
