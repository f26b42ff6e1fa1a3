#include "build/warm_starts.hpp"

#include <algorithm>
#include <cmath>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "build/proof.hpp"
#include "sandbox/host_calls.hpp"

namespace judge::build {
namespace {

using Way = job::WarmStart::Way;
using MaybeWarm = std::optional<job::WarmStart>;

const std::string kHostLibrary = "libjudge-host.so";
const std::string kHostFolder = ".judge-host";

/// It sees none of the job's files. The library lies in the scratch folder, which is emptied before a run.
job::Job hostFor(const job::Job& job) {
  static const job::Blob kLibrary{std::string(sandbox::hostLibrary())};
  return {.kind = job.kind,
          .command = job.command,
          .environment = job.environment,
          .scratch = {{kHostLibrary, kLibrary}},
          .input = job::Blob("\n"),  // So that it shows if it is read.
          .limits = {.cpuSeconds = 20, .memoryBytes = job.limits.memoryBytes},
          .mayFork = job.mayFork,
          .readable = job.readable,
          .toolchain = job.toolchain};
}

/// Python runs as usual until it looks at `checkpoint`.
MaybeWarm forkedAt(const std::string& checkpoint, Way way, const job::Job& job, std::int64_t padding = 0) {
  const auto steersStart = [](const auto& variable) {
    return variable.first == "LD_PRELOAD" || variable.second.find(sandbox::kBoxFolder) != std::string::npos ||
           (variable.first == "PYTHONPATH" && !variable.second.starts_with('/'));
  };
  if (std::ranges::any_of(job.environment, steersStart)) return std::nullopt;
  job::Job host = hostFor(job);
  host.limits.memoryBytes = std::max(job.limits.memoryBytes, kGiB);  // So that one serves all usual limits.
  host.environment["LD_PRELOAD"] = "./" + kHostLibrary;
  host.environment[sandbox::kCheckpointVariable] = checkpoint;
  host.environment[sandbox::kCheckpointCountVariable] = way == Way::ForkLoaded ? "2" : "1";
  host.environment[sandbox::kPaddingVariable] = std::to_string(padding);
  return job::WarmStart{way, std::move(host)};
}

/// Only then is the script the first of the job's files that the interpreter looks at.
bool runsScriptItself(const Toolchain& tools) {
  const std::vector<std::string>& run = tools.language->run;
  const std::vector<std::string> command = tools.runCommand("");
  const auto isFlag = [](const std::string& word) {
    return word.starts_with('-') && (word.starts_with("-X") || word.starts_with("-W") ||
                                     word.find_first_of("cm") == std::string::npos);
  };
  return isPython(tools) && command.size() >= 2 && run.back() == "{folder}/{main}" &&
         std::all_of(command.begin() + 1, command.end() - 1, isFlag);
}

/// An agent, a module or a loader of the operator's could keep anything from one run to the next.
bool startsMainItself(const Toolchain& tools) {
  const std::vector<std::string>& run = tools.run;
  const auto isFlag = [](const std::string& word) {
    return word == "-ea" || word == "--enable-preview" || word.starts_with("-XX:") ||
           word.starts_with("-Xm") || word.starts_with("-Xss") || word == "-Xrs" ||
           (word.starts_with("-D") && !word.starts_with("-Djava.system"));
  };
  return isJavac(tools) && run.size() >= 4 && run.back() == "{main}" && run.end()[-3] == "-cp" &&
         std::all_of(run.begin() + 1, run.end() - 3, isFlag);
}

void startFromArchive(job::Job& java, const job::Blob& archive) {
  const std::string name = kHostFolder + "/classes.jsa";
  java.files.emplace(name, archive);
  java.command.insert(java.command.begin() + 1,
                      fmt::format("-XX:SharedArchiveFile={}/{}", job::kFilesFolder, name));
}

}  // namespace

const job::Blobs& WarmStarts::filesOnce(const job::Job& name, const std::function<job::Outcome()>& make) {
  return files_.get(job::keyOf(name), [&] { return runner_.runBy(name, make).files; });
}

std::optional<job::Job> WarmStarts::javaHostFor(const Toolchain& tools, const job::Job& job,
                                                std::vector<std::string> command) {
  const job::Blobs& classes = filesOnce(nameInCache(tools, "hosts"), [&] {
    // Without the course's flags, which are for its students.
    job::Job compile =
        tentative(tools.job({tools.compile.at(0), "-J-XX:+UseSerialGC", "-J-XX:-UsePerfData",
                             "-J-XX:TieredStopAtLevel=1", "-J-Xmx256m", "-proc:none", "-d", kHostFolder}));
    for (const auto& [name, text] : dataFiles()) {
      if (!name.starts_with("warm/")) continue;
      compile.command.emplace_back(name);
      compile.scratch.emplace(name, job::Blob(std::string(text)));
    }
    job::Outcome made = runner_.runUncached(compile);
    std::erase_if(made.files,
                  [&](const auto& file) { return !made.succeeded() || !file.first.ends_with(".class"); });
    return made;
  });
  if (classes.empty()) return std::nullopt;
  job::Job host = hostFor(job);
  host.files = classes;
  host.command = std::move(command);
  // Newer JVMs warn of a library of native code.
  static const Pattern kOld(R"(javac (1\.|9|1\d|2[01]))");
  if (!kOld.find(tools.version))
    host.command.insert(host.command.begin() + 1, "--enable-native-access=ALL-UNNAMED");
  return host;
}

std::int64_t WarmStarts::paddingFor(const Toolchain& tools) {
  // A set looks only at the lower bits of an address.
  constexpr std::int64_t kPeriod = 256 * kMiB;
  return paddings_.get(tools.identity, [&] {
    job::Job probe =
        hostFor(tools.job({tools.runCommand("").at(0), "-ISc", "print(id(bytes(1 << 18)) % (1 << 40))"}));
    probe.kind = job::JobKind::Submission;
    const auto address = [&] {
      return std::llround(parseNumber(trimmed(runner_.run(probe).output.text(20))).value_or(0));
    };
    const std::int64_t plain = address();
    probe.environment["LD_PRELOAD"] = "./" + kHostLibrary;
    return (address() - plain) & (kPeriod - 1);
  });
}

void WarmStarts::addToJavac(const Toolchain& tools, job::Job& compile) {
  const fs::path java = fs::canonical(tools.compile.at(0)).replace_filename("java");
  if (!fs::exists(java)) return;
  compile.warmStart = [this, &tools, java](const job::Job& job) -> MaybeWarm {
    // The host serves every student, so nothing that it is given may run in it: no processor, and no plugin,
    // which javac would look for on the class path.
    const auto findsCode = [](const std::string& word) {
      return word.starts_with("-Xplugin") || word.starts_with('@') ||
             (word.starts_with('-') && word.find("proc") != std::string::npos && word != "-proc:none") ||
             (word.starts_with("-J") && !word.starts_with("-J-X"));
    };
    if (std::ranges::count(job.command, "-proc:none") == 0 || std::ranges::any_of(job.command, findsCode))
      return std::nullopt;
    std::optional<job::Job> host = javaHostFor(tools, job, {java, "-Xms24m", "-Xmn12m"});
    if (!host) return std::nullopt;
    host->environment["GLIBC_TUNABLES"] = "";  // Huge pages would double its size.
    if (const std::optional<job::Blob> archive = fast_.javacArchive(tools)) startFromArchive(*host, *archive);
    std::vector<std::string> arguments{"--processor-path", "/judge-has-no-plugins"};
    for (auto word = job.command.begin() + 1; word != job.command.end(); ++word) {
      if (!word->starts_with("-J")) arguments.push_back(*word);
      if (word->starts_with("-J")) host->command.push_back(word->substr(2));
    }
    host->command.insert(host->command.end(),
                         {"-cp", job::kFilesFolder + "/" + kHostFolder, "judgewarm.CompilerHost"});
    return job::WarmStart{Way::SharedProcess, std::move(*host), std::move(arguments)};
  };
}

void WarmStarts::addToJava(const Toolchain& tools, job::Job& start, const JavaFramework& framework) {
  start.warmStart = [this, &tools, framework,
                     words = std::ssize(start.command)](const job::Job& job) -> MaybeWarm {
    // Files that are to be deleted when the JVM ends would still be there.
    if (job.kind != job::JobKind::Submission || job.keepScratch || !job.outputFile.empty())
      return std::nullopt;
    std::optional<job::Job> host =
        javaHostFor(tools, job, {job.command.begin(), job.command.begin() + words});
    if (!host) return std::nullopt;
    std::vector<std::string>& command = host->command;
    command.end()[-2] += fmt::format(":{}/{}", job::kFilesFolder, kHostFolder);
    command.insert(command.end() - 1, "judgewarm.ProgramHost");
    command.insert(command.end(), framework.packages.begin(), framework.packages.end());
    // The host replaces Object.hashCode, which the JVM would otherwise warn of, and pass over in compiled
    // code.
    command.insert(command.begin() + 1,
                   {"-Xlog:jni*=off", "-XX:+UnlockDiagnosticVMOptions", "-XX:-InlineObjectHash"});
    // Otherwise an exception that an earlier run threw often would lose its message.
    command.insert(command.begin() + 1, "-XX:-OmitStackTraceInFastThrow");
    if (const std::optional<job::Blob> archive = framework.archive ? framework.archive() : std::nullopt)
      startFromArchive(*host, *archive);
    host->files.insert(job.files.begin(), job.files.end());
    return job::WarmStart{
        Way::OwnProcess, std::move(*host), {job.command.begin() + words, job.command.end()}};
  };
}

void WarmStarts::addToCompile(const Toolchain& tools, job::Job& compile) {
  if (!runner_.allowsFastBuild()) return;
  if (isJavac(tools)) addToJavac(tools, compile);
  // Isolated Python with a script of its own, as in the language table, followed by the sources.
  if (isPython(tools) && compile.command.size() > 3 && compile.command[1] == "-ISc")
    compile.warmStart = [](const job::Job& job) { return forkedAt(job.command.at(3), Way::Fork, job); };
}

void WarmStarts::addToProgram(const Toolchain& tools, job::Job& start, const JavaFramework& framework) {
  if (!runner_.allowsFastBuild()) return;
  if (startsMainItself(tools)) addToJava(tools, start, framework);
  if (!runsScriptItself(tools)) return;
  start.warmStart = [this, &tools, words = start.command.size()](const job::Job& job) -> MaybeWarm {
    // Python has taken its arguments by then, so each list of them would need a host.
    if (job.kind != job::JobKind::Submission || job.command.size() != words) return std::nullopt;
    return forkedAt(job.command.back(), Way::Fork, job, paddingFor(tools));
  };
}

void WarmStarts::addToPythonDriver(const Toolchain& tools, job::Job& start) {
  if (!runner_.allowsFastBuild() || !runsScriptItself(tools)) return;
  start.warmStart = [this, &tools](const job::Job& job) {
    MaybeWarm warm = forkedAt(kCheckpoint, Way::ForkLoaded, job, paddingFor(tools));
    if (warm) warm->host.files = job.files;
    return warm;
  };
}

}  // namespace judge::build
