#include "build/short_start.hpp"

#include <algorithm>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "build/program.hpp"
#include "source/lexer.hpp"

namespace judge::build {
namespace {

const std::string kRuntimeFolder = "judge-runtime";

/// Whether a Python program could tell that `site` has not run, which adds `exit` and the installed packages.
bool needsSite(const SourceFiles& files, const WordSet& loadedBySite) {
  static const WordSet kAdded = wordSet("exit quit help copyright credits license");
  static const WordSet kPrying =
      wordSet("__builtins__ __import__ eval exec globals vars modules flags path id hash");
  WordSet importable = wordSet(
      "__future__ abc array bisect cmath collections copy csv dataclasses datetime decimal enum fractions "
      "functools heapq io itertools json math operator os queue random re statistics string sys "
      "threading time typing");
  for (const SourceFile& file : files) {
    const std::string module = stemOf(file.name.substr(0, file.name.find('/')));
    if (loadedBySite.contains(module)) return true;
    importable.insert(module);
  }
  bool hasClass = false;
  bool hasSet = false;
  for (const SourceFile& file : files) {
    if (source::syntaxOf(file.name) != source::Syntax::Python) return true;
    std::string_view before;
    enum { Code, From, Import } within = Code;
    for (const source::Token& token : source::tokensOf(file.text, source::Syntax::Python)) {
      const std::string_view word = token.text;
      if (token.startsLine || word == ";") within = Code;
      const bool namesModule =
          before == "from" || (within == Import && (before == "import" || before == ","));
      if (namesModule && !importable.contains(word)) return true;
      if (word == "from") within = From;
      if (word == "import" && within == Code) within = Import;
      if (kAdded.contains(word) && before != "." && within != From) return true;
      if (kPrying.contains(word) && (word != "path" || before == "." || within == From)) return true;
      hasClass |= word == "class";
      hasSet |= word == "set" || word == "frozenset" || word == "{";
      before = word;
    }
  }
  // A set of objects is in the order of their addresses, which a shorter start changes.
  return hasClass && hasSet;
}

job::Job withoutSite(job::Job job) {
  job.command.insert(job.command.begin() + 1, "-S");
  return job;
}

/// Whether a Java program could tell that it runs on the small runtime: by asking for a module or a locale
/// that is not there, by looking at its files, or by a hash that counts how many were taken before it.
bool needsWholeJava(const job::Blobs& built) {
  static const Pattern kTelling(
      R"((javax|jdk|sun|org)/|java/(?!(lang(/invoke)?|util(/function|/regex|/stream)?|io|math|text)/[A-Z]))"
      R"(|/Hash|[Ii]dentityHash|WeakHash|Collectors|Locale|Calendar|DateFormat|Currency|/File|AccessFile)"
      R"(|Runtime(?!Exception|Visible|Invisible)|Process|Loader|forName|getModule|getResource|getPropert)");
  static const Pattern kHashing(R"(\bhash(Code)?\b)");
  return std::ranges::any_of(built, [](const auto& file) {
    // A switch over strings also calls hashCode, but only in the class file.
    if (file.first.ends_with(".java")) return kHashing.find(printable(file.second.text())).has_value();
    return !file.first.ends_with(".class") || file.first.starts_with(kRuntimeFolder) ||
           kTelling.find(printable(file.second.text()));
  });
}

/// Only then does the program's own code say all that it can use.
bool startsOnlyOwnClasses(const Toolchain& tools) {
  return std::all_of(tools.run.begin() + 1, tools.run.end(), [](const std::string& word) {
    return word == "-cp" || word == "{folder}" || word == "{main}" || word == "-ea" ||
           word.starts_with("-X") || (word.starts_with("-D") && !word.starts_with("-Duser."));
  });
}

job::Job nameOfRuntime(const Toolchain& tools) {
  return nameInCache(tools, "runtime for " + joined(tools.run, " "));
}

job::Job onRuntime(job::Job job, const job::Blobs& runtime) {
  job.files.insert(runtime.begin(), runtime.end());
  job.command.at(0) = fmt::format("{}/{}/bin/java", job::kFilesFolder, kRuntimeFolder);
  return job;
}

}  // namespace

const std::optional<WordSet>& ShortStart::probeSiteModules(const Toolchain& tools) {
  job::Job plain = tools.job(tools.runCommand("probe.py"));
  plain.files["probe.py"] = job::Blob(probeFile("probe.py").text);
  return siteModules_.get(job::keyOf(plain), [&]() -> std::optional<WordSet> {
    const auto linesOf = [&](const job::Job& job) {
      return splitLines(runner_.run(tentative(job)).output.text());
    };
    const std::vector<std::string> usual = linesOf(plain);
    const std::vector<std::string> shorter = linesOf(withoutSite(plain));
    if (usual.size() != 2 || shorter.size() != 2 || usual[0] != shorter[0]) return std::nullopt;
    return wordSet(usual[1]);
  });
}

job::Blobs ShortStart::buildJavaRuntime(const Toolchain& tools) {
  constexpr sandbox::Limits kLimits{.cpuSeconds = 60};
  const auto run = [&](job::Job job) {
    job.limits = kLimits;
    return runner_.runUncached(tentative(std::move(job)));
  };
  const fs::path jlink = fs::canonical(tools.run.at(0)).replace_filename("jlink");
  if (!startsOnlyOwnClasses(tools) || !fs::exists(jlink)) return {};
  // Setting up the other sixty modules is a third of the JVM's start.
  job::Outcome linked =
      run(tools.job({jlink, "-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData",
                     "-J-Xmx1g", "--add-modules", "java.base,jdk.charsets", "--output", kRuntimeFolder}));
  if (!linked.succeeded()) return {};
  job::Blobs& runtime = linked.files;

  Program probe{.start = tools.job(tools.runCommand("StartProbe"))};
  probe.start.files = run(tools.compileJob({probeFile("StartProbe.java")}, kLimits)).files;
  probe.start.input = job::Blob(
      "1234567 2345.678 word 9\nstra\xC3\x9F"
      "e  \xE7\xBB\x93\n");
  const job::Job plain = probe.job(job::JobKind::Tool, kLimits);
  const auto runWith = [&](const std::vector<std::string>& flags) {
    job::Job job = onRuntime(plain, runtime);
    job.command.insert(job.command.begin() + 1, flags.begin(), flags.end());
    return run(job);
  };
  runtime[kRuntimeFolder + "/lib/classlist"] = runWith({"-XX:DumpLoadedClassList=list"}).files["list"];
  // The archive holds the runtime's classes alone, so that it fits any program's.
  job::Job dump = onRuntime(tools.job({"", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xmx1g", "-Xshare:dump",
                                       "-XX:SharedArchiveFile=archive"}),
                            runtime);
  runtime[kRuntimeFolder + "/lib/server/classes.jsa"] = run(dump).files["archive"];

  const job::Outcome usual = run(plain);
  const job::Outcome shorter = runWith({"-Xshare:on"});
  const bool isSame = usual.succeeded() && shorter.succeeded() && usual.output == shorter.output &&
                      usual.errorOutput == shorter.errorOutput;
  return isSame ? runtime : job::Blobs();
}

bool ShortStart::hasTriedJavaRuntime(const Toolchain& tools) const {
  return runner_.isCached(nameOfRuntime(tools));
}

void ShortStart::makeJavaRuntime(const Toolchain& tools) {
  const auto make = [&] { return job::Outcome{.files = buildJavaRuntime(tools)}; };
  ready_.add(nameOfRuntime(tools), runner_.runBy(nameOfRuntime(tools), make).files);
}

void ShortStart::shorten(const Toolchain& tools, const SourceFiles& sources, job::Job& start) {
  if (!runner_.allowsFastBuild()) return;
  if (isPython(tools)) {
    if (const auto& modules = probeSiteModules(tools); modules && !needsSite(sources, *modules))
      start = withoutSite(std::move(start));
  } else if (isJavac(tools) && !needsWholeJava(start.files)) {
    start.shortcut = [this, &tools](const job::Job& job) -> std::optional<job::Job> {
      const job::Blobs runtime = ready_.of(nameOfRuntime(tools));
      if (runtime.empty() || job.command.at(0) != tools.run.at(0)) return std::nullopt;
      return onRuntime(job, runtime);
    };
  }
}

std::string ShortStart::describe(const Toolchain& tools) {
  if (isPython(tools) && probeSiteModules(tools))
    return "a shorter start for programs that need no installed package";
  if (!isJavac(tools)) return "";
  makeJavaRuntime(tools);
  return ready_.of(nameOfRuntime(tools)).empty() ? "no smaller runtime, as its proof failed"
                                                 : "a smaller runtime for programs that need no more";
}

}  // namespace judge::build
