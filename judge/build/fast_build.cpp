#include "build/fast_build.hpp"

#include <algorithm>

#include "base/interrupt.hpp"
#include "base/text.hpp"

namespace judge::build {
namespace {

const std::string kHeaderFile = "judge-opening.h";
const std::string kArchiveFile = "javac.jsa";
const std::string kShortLink = "short link";
/// Proving the shorter link takes as long as about this many programs save.
constexpr int kLinksToPay = 12;
/// Roughly the most milliseconds that a test framework's precompiled header saves.
constexpr int kFrameworkCost = 3000;

/// A proof that the judge's own end broke off must not be kept as one that failed.
bool isUnbroken(const job::Outcome&) {
  stopIfInterrupted();
  return true;
}

bool isClang(const Toolchain& tools) {
  return tools.version.find("clang version") != std::string::npos;
}

bool compilesCpp(const Toolchain& tools) {
  return tools.language->family->isNative && std::ranges::count(tools.compile, "c++") > 0;
}

bool canPrecompile(const Toolchain& tools) {
  if (!compilesCpp(tools)) return false;
  // A header that the operator forces in must stay the first.
  return joined(tools.compileCommand({""}), " ").find(" -include") == std::string::npos;
}

/// With such a flag, a student's file could stand in for a standard header.
bool searchesOwnFolder(const Toolchain& tools) {
  return std::ranges::any_of(tools.compileCommand({""}), [](const std::string& word) {
    return (word.starts_with("-I") && !word.starts_with("-I/")) || word.starts_with("-isystem");
  });
}

job::Job nameOfHeader(const Toolchain& tools, const HeaderSet& headers) {
  return nameInCache(tools, "precompiled " + joined({headers.begin(), headers.end()}, " "));
}

std::vector<std::string> includeFlagsOf(const HeaderSet& headers) {
  std::vector<std::string> flags;
  for (const std::string& header : headers) flags.insert(flags.end(), {"-include", header});
  return flags;
}

/// The cache has no index, so a note in it lists the sets, one a line.
std::string nameOfHeaderList(const Toolchain& tools) {
  return job::keyOf(nameInCache(tools, "header sets"));
}

job::Job withoutLinking(job::Job job) {
  std::erase_if(job.command, [](const std::string& word) { return word.starts_with("-l"); });
  job.command.emplace_back("-c");
  return tentative(std::move(job));
}

/// The compiler and the linker spend less time in the kernel if malloc keeps its memory, in huge pages.
void keepHeap(job::Job& job) {
  job.environment.emplace(
      "GLIBC_TUNABLES",
      "glibc.malloc.hugetlb=1:glibc.malloc.tcache_count=1000:glibc.malloc.top_pad=0x1000000:"
      "glibc.malloc.mmap_threshold=0x2000000:glibc.malloc.trim_threshold=0x10000000");
}

void startFromHeader(job::Job& job, const LeadingIncludes& opening, const job::Blob& header) {
  // GCC refuses the precompiled header if any of its sources mentions one of the program's macros, and then
  // reads the plain one. A warning would not do, since -w hides it.
  job.files = {{kHeaderFile, job::Blob("#error the precompiled header was refused\n")},
               {kHeaderFile + ".gch", header}};
  job.command.insert(job.command.end(),
                     {"-include", job::kFilesFolder + "/" + kHeaderFile, "-Wfatal-errors"});
  for (const std::string& macro : opening.macros) job.command.push_back("-D" + macro);
  if (!opening.headers.contains("bits/stdc++.h")) return;
  // It has no guard, so the program's own #include would read a hundred headers again only to skip them.
  job.files["bits/stdc++.h"] = job::Blob(
      "#pragma GCC system_header\n#ifdef _JUDGE_OPENED\n#include_next <bits/stdc++.h>\n#endif\n"
      "#define _JUDGE_OPENED\n");
  job.command.push_back("-I" + job::kFilesFolder);
}

/// Whether the plain compiler would surely have kept to its limits too, and said the same.
bool standsForPlain(const job::Outcome& outcome, const sandbox::Limits& limits, int savedMs) {
  const auto says = [&](const std::string& text) {
    return outcome.errorOutput.find(text) != std::string::npos;
  };
  return outcome.succeeded() && outcome.output.size() == 0 && !says("<command") && !says("<built-in>") &&
         !says("/include/") && !says(job::kFilesFolder) && !says("unused-command-line-argument") &&
         2 * (outcome.cpuMs + savedMs) < limits.cpuSeconds * 1000 &&
         2 * outcome.memoryKib * kKiB < limits.memoryBytes;
}

/// GNU ld copies its whole table of symbols before each library that it may not need, and puts the copy back
/// if it did not. So leaving those out leaves the program as it is, and one that needs them fails to link.
job::Job withShortLink(job::Job job, const Toolchain& tools) {
  keepHeap(job);
  std::erase(job.command, "-lm");
  if (!isClang(tools)) job.command.emplace_back("-fno-use-linker-plugin");
  const std::vector<std::string> words =
      splitWords(fmt::format("-nodefaultlibs {} -lgcc -Wl,--no-as-needed -l:libc.so.6 -l:libc_nonshared.a",
                             compilesCpp(tools) ? "-lstdc++ -l:libm.so.6 -lgcc_s" : "-l:libm.so.6"));
  job.command.insert(job.command.end(), words.begin(), words.end());
  return tentative(std::move(job));
}

/// Another library, or a flag for the linker, could need what the shorter link leaves out.
bool linksUsually(const Toolchain& tools) {
  return tools.language->family->isNative &&
         std::ranges::none_of(tools.compileCommand({""}), [](const std::string& word) {
           return (word.starts_with("-l") && word != "-lm") || word.starts_with("-Wl,") ||
                  word.starts_with("-f") || word.starts_with("-static") || word.starts_with("-X");
         });
}

job::Job withArchive(job::Job job, const job::Blob& archive) {
  job.files[kArchiveFile] = archive;
  job.command.push_back("-J-XX:SharedArchiveFile=" + job::kFilesFolder + "/" + kArchiveFile);
  return tentative(std::move(job));
}

}  // namespace

int FastBuild::PchCandidates::cost() const {
  int total = 0;
  for (const HeaderSet& set : headers) total += costOf(set);
  return total;
}

FastBuild::PchCandidates FastBuild::pchCandidatesOf(const Toolchain& tools,
                                                    const BuildRequest& request) const {
  if (!runner_.allowsFastBuild() || !request.extraFlags.empty()) return {};
  if (isJavac(tools)) return {&tools};
  if (!tools.language->family->isNative) return {};
  PchCandidates wants{&tools};
  if (!canPrecompile(tools) || std::ranges::any_of(request.files, reachesIntoLibrary) ||
      (request.files.size() > 1 && searchesOwnFolder(tools)))
    return wants;
  for (const std::string& source : tools.language->sourcesAmong(request.files)) {
    LeadingIncludes opening = leadingIncludesOf(source, request.files);
    // Clang does not check a macro against the header.
    wants.headers.push_back(isClang(tools) && !opening.macros.empty() ? HeaderSet()
                                                                      : std::move(opening.headers));
  }
  return wants;
}

std::vector<std::function<void()>> FastBuild::preparationsFor(const std::vector<PchCandidates>& builds,
                                                              int workers) {
  // Precompiling costs as much as three or four uses save, and other workers go without it meanwhile.
  return nativePreparations(builds, 3 + 2 * workers, kLinksToPay);
}

std::vector<std::function<void()>> FastBuild::preparationsAhead(const std::vector<PchCandidates>& builds) {
  std::vector<std::function<void()>> work = nativePreparations(builds, 1, 1);
  std::set<const Toolchain*> seen;
  for (const PchCandidates& build : builds) {
    const Toolchain* tools = build.tools;
    if (tools == nullptr || !isJavac(*tools) || !seen.insert(tools).second) continue;
    if (!runner_.isCached(nameInCache(*tools, kArchiveFile)))
      work.emplace_back([this, tools] { archiveJavac(*tools); });
  }
  return work;
}

std::vector<std::function<void()>> FastBuild::nativePreparations(const std::vector<PchCandidates>& builds,
                                                                 int leastUsesOfHeader, int leastLinks) {
  struct Wanted {
    int builds = 0;
    std::vector<HeaderSet> sets;
  };
  std::map<const Toolchain*, Wanted> wanted;
  for (const PchCandidates& build : builds) {
    if (build.tools == nullptr) continue;
    ++wanted[build.tools].builds;
    std::ranges::copy(build.headers, std::back_inserter(wanted[build.tools].sets));
  }
  std::vector<std::function<void()>> work;
  // A problem's reference is built with the tests before any student is, so these are known by now.
  std::unique_lock lock(frameworksMutex_);
  for (const auto& entry : frameworks_) {
    const FrameworkHeader& header = entry.second;
    const auto users = wanted.find(header.tools);
    if (users != wanted.end() && users->second.builds >= leastUsesOfHeader && !runner_.isCached(header.name))
      work.emplace_back([this, header] { keepHeader(*header.tools, header.name, header.flags); });
  }
  lock.unlock();
  for (const auto& [key, all] : wanted) {
    const Toolchain& tools = *key;
    for (const HeaderSet& headers : setsToPrecompile(all.sets, readySets(tools), leastUsesOfHeader))
      work.emplace_back([this, &tools, headers] { precompile(tools, headers); });
    if (all.builds >= leastLinks && linksUsually(tools) && !runner_.isCached(nameInCache(tools, kShortLink)))
      work.emplace_back([this, &tools] { proveShortLink(tools); });
  }
  return work;
}

job::Outcome FastBuild::makeHeader(const Toolchain& tools, const std::vector<std::string>& flags,
                                   Templates templates) {
  std::vector<std::string> inputs{"-w", "-x", "c++-header"};
  inputs.insert(inputs.end(), flags.begin(), flags.end());
  // Clang looks for the header's own file at each use, and every sandbox has this one.
  inputs.emplace_back(isClang(tools) ? "/dev/null" : kHeaderFile);
  job::Job job = withoutLinking(tools.job(tools.compileCommand(inputs)));
  job.limits.cpuSeconds = 60;
  job.scratch[kHeaderFile] = job::Blob(templates == Templates::Instantiated ? "#pragma instantiate\n" : "");
  if (templates == Templates::Instantiated && isClang(tools)) {
    job.command.emplace_back("-fpch-instantiate-templates");
  } else if (templates == Templates::Instantiated) {
    job::Job plugin = tentative(tools.job({tools.compile[0], "-shared", "-fPIC", "-nostdlib", "plugin.cpp"}));
    plugin.scratch["plugin.cpp"] = job::Blob(probeFile("plugin.cpp").text);
    job.files["instantiate.so"] = runner_.run(plugin).files["a.out"];
    job.command.push_back("-fplugin=" + job::kFilesFolder + "/instantiate.so");
  }
  return runner_.runUncached(job);
}

bool FastBuild::prove(const Toolchain& tools, Templates templates) {
  const auto compareBothWays = [&] {
    BuildRequest probe;
    probe.files = {probeFile("probe.cpp"), probeFile("probe_helper.cpp")};
    // Debugging information names the header, and the course's warnings are not the probe's business.
    probe.extraFlags = {"-g0", "-w"};
    // Clang takes the fast way only where no macro comes first.
    if (isClang(tools)) probe.files[0].text.insert(0, "#include <string>\n");
    job::Outcome plain =
        runner_.runUncached(tentative(tools.compileJob(probe.files, probe.limits, probe.extraFlags)));
    job::Outcome header = makeHeader(tools, includeFlagsOf({"string"}), templates);
    if (!plain.succeeded() || !header.succeeded()) return job::Outcome();
    const auto fast = compileUnits(tools, probe, [&](const HeaderSet& headers) {
      return headers.empty() ? std::nullopt : std::optional(header.files[kProgramFile]);
    });
    const bool isSame =
        fast && fast->succeeded() && fast->files.at(kProgramFile) == plain.files.at(kProgramFile);
    return isSame ? plain : job::Outcome();
  };
  const std::string name = templates == Templates::Instantiated ? "proof" : "proof with pending templates";
  return runner_.runBy(nameInCache(tools, name), compareBothWays, isUnbroken).succeeded();
}

std::optional<FastBuild::Templates> FastBuild::proveTemplates(const Toolchain& tools) {
  if (prove(tools, Templates::Instantiated)) return Templates::Instantiated;
  return prove(tools, Templates::Pending) ? std::optional(Templates::Pending) : std::nullopt;
}

bool FastBuild::keepHeader(const Toolchain& tools, const job::Job& name,
                           const std::vector<std::string>& flags) {
  const auto make = [&] {
    // The proof nearly always holds, so the slow part need not wait for it.
    std::optional<job::Outcome> hopeful;
    if (!runner_.isCached(nameInCache(tools, "proof")))
      hopeful = makeHeader(tools, flags, Templates::Instantiated);
    const std::optional<Templates> proven = proveTemplates(tools);
    if (hopeful && proven == Templates::Instantiated) return *hopeful;
    return proven ? makeHeader(tools, flags, *proven) : job::Outcome();
  };
  const job::Outcome made = runner_.runBy(name, make, &job::Outcome::succeeded);
  if (made.succeeded()) ready_.add(name, made.files);
  return made.succeeded();
}

void FastBuild::precompile(const Toolchain& tools, const HeaderSet& headers) {
  if (!keepHeader(tools, nameOfHeader(tools, headers), includeFlagsOf(headers))) return;
  const std::lock_guard lock(listMutex_);
  std::vector<HeaderSet> sets = readySets(tools);
  if (std::ranges::count(sets, headers) == 0) sets.push_back(headers);
  std::string list;
  for (const HeaderSet& set : sets) list += joined({set.begin(), set.end()}, " ") + "\n";
  runner_.remember(nameOfHeaderList(tools), list);
}

std::vector<HeaderSet> FastBuild::readySets(const Toolchain& tools) {
  std::vector<HeaderSet> sets;
  for (const std::string& line : splitLines(runner_.recall(nameOfHeaderList(tools)))) {
    const std::vector<std::string> words = splitWords(line);
    HeaderSet headers(words.begin(), words.end());
    if (runner_.isCached(nameOfHeader(tools, headers))) sets.push_back(std::move(headers));
  }
  return sets;
}

std::optional<job::Blob> FastBuild::readyFile(const job::Job& name) {
  const job::Blobs files = ready_.of(name);
  const auto found = files.find(kProgramFile);
  return found == files.end() ? std::nullopt : std::optional(found->second);
}

void FastBuild::proveShortLink(const Toolchain& tools) {
  if (!linksUsually(tools)) return;
  const auto compareBothWays = [&] {
    const job::Job plain =
        tentative(tools.compileJob({probeFile("link_probe.c")}, {.cpuSeconds = 60}, {"-g0", "-w"}));
    job::Outcome made = runner_.runUncached(plain);
    const job::Outcome fast = runner_.runUncached(withShortLink(plain, tools));
    return made.succeeded() && fast.files == made.files ? made : job::Outcome();
  };
  runner_.runBy(nameInCache(tools, kShortLink), compareBothWays, isUnbroken);
}

bool FastBuild::hasShortLink(const Toolchain& tools) {
  return readyFile(nameInCache(tools, kShortLink)).has_value();
}

void FastBuild::archiveJavac(const Toolchain& tools) {
  const auto makeAndCompare = [&] {
    const job::Job plain = tentative(tools.compileJob({probeFile("Probe.java")}, {.cpuSeconds = 60}));
    job::Job dump = plain;
    dump.command.push_back("-J-XX:ArchiveClassesAtExit=" + kArchiveFile);
    job::Outcome made = runner_.runUncached(dump);
    auto archive = made.files.extract(kArchiveFile);
    if (!made.succeeded() || !archive) return job::Outcome();
    const job::Outcome fast = runner_.runUncached(withArchive(plain, archive.mapped()));
    if (!standsForPlain(fast, plain.limits, 0) || fast.files != made.files) return job::Outcome();
    made.files = {{kProgramFile, archive.mapped()}};
    return made;
  };
  runner_.runBy(nameInCache(tools, kArchiveFile), makeAndCompare, isUnbroken);
}

std::optional<job::Blob> FastBuild::javacArchive(const Toolchain& tools) {
  return readyFile(nameInCache(tools, kArchiveFile));
}

std::optional<job::Outcome> FastBuild::compileUnits(const Toolchain& tools, const BuildRequest& request,
                                                    const Precompiled& precompiled) {
  const job::Job whole = tentative(tools.compileJob(request.files, request.limits, request.extraFlags));
  const std::vector<std::string> sources = tools.unitsAmong(request.files);
  std::vector<job::Job> units;
  for (const std::string& source : sources) {
    job::Job unit = whole;
    unit.command = tools.compileCommand({asArgument(source)}, request.extraFlags);
    const LeadingIncludes opening = leadingIncludesOf(source, request.files);
    const bool isChecked = opening.macros.empty() || !isClang(tools);
    if (const auto header = isChecked ? precompiled(opening.headers) : std::nullopt)
      startFromHeader(unit, opening, *header);
    units.push_back(std::move(unit));
  }
  if (std::ranges::all_of(units, [](const job::Job& unit) { return unit.files.empty(); }))
    return std::nullopt;
  const auto runAndLink = [&](const job::Job& job) {
    return runner_.runUncached(hasShortLink(tools) ? withShortLink(job, tools) : job);
  };
  if (units.size() == 1) return runAndLink(units[0]);

  // One command takes only one precompiled header, so each source is compiled by itself.
  job::Outcome before;
  job::Job link = whole;
  std::vector<std::string> objects{"-x", "none"};
  for (const job::Job& unit : units) {
    job::Outcome compiled = runner_.runUncached(withoutLinking(unit));
    if (!compiled.succeeded()) return compiled;
    before.errorOutput += compiled.errorOutput;
    before.cpuMs += compiled.cpuMs;
    before.memoryKib = std::max(before.memoryKib, compiled.memoryKib);
    objects.push_back(fmt::format("judge-{}.o", objects.size()));
    link.scratch[objects.back()] = compiled.files[kProgramFile];
  }
  link.command = tools.compileCommand(objects, request.extraFlags);
  job::Outcome linked = runAndLink(link);
  if (!linked.errorOutput.empty()) return job::Outcome();
  linked.errorOutput = before.errorOutput;
  linked.cpuMs += before.cpuMs;
  linked.memoryKib = std::max(linked.memoryKib, before.memoryKib);
  for (const std::string& object : objects) linked.files.erase(object);
  return linked;
}

std::optional<job::Outcome> FastBuild::compile(const Toolchain& tools, const BuildRequest& request) {
  const PchCandidates wants = pchCandidatesOf(tools, request);
  if (wants.tools == nullptr || isJavac(tools)) return std::nullopt;
  std::optional<job::Outcome> outcome;
  if (!wants.headers.empty()) {
    const std::vector<HeaderSet> ready = readySets(tools);
    outcome = compileUnits(tools, request, [&](const HeaderSet& included) {
      const HeaderSet best = bestSubset(ready, included);
      return best.empty() ? std::nullopt : readyFile(nameOfHeader(tools, best));
    });
  }
  const job::Job plain = tools.compileJob(request.files, request.limits);
  if (!outcome && hasShortLink(tools)) outcome = runner_.runUncached(withShortLink(plain, tools));
  return outcome && !standsForPlain(*outcome, request.limits, wants.cost()) ? job::Outcome() : outcome;
}

job::Outcome FastBuild::compileTests(const Toolchain& tools, const job::Job& plain,
                                     const LeadingIncludes& framework, std::vector<std::string> flags) {
  if (!runner_.allowsFastBuild() || framework.headers.empty() || !canPrecompile(tools) ||
      searchesOwnFolder(tools))
    return runner_.run(plain);
  for (const std::string& macro : framework.macros) flags.push_back("-D" + macro);
  std::ranges::copy(includeFlagsOf(framework.headers), std::back_inserter(flags));
  job::Job name = nameInCache(tools, "precompiled " + joined(flags, " "));
  name.toolchain = plain.toolchain;  // It has the framework's version too.
  // A precompiled header forgets which warnings the framework turned off, so only silence stands.
  const auto isSilent = [](const job::Outcome& outcome) {
    return outcome.succeeded() && outcome.errorOutput.empty();
  };
  job::Outcome outcome = runner_.runBy(plain, [&] {
    if (const std::optional<job::Blob> header = readyFile(name)) {
      job::Job job = tentative(plain);
      startFromHeader(job, framework, *header);
      keepHeap(job);
      job::Outcome fast = runner_.runUncached(job);
      if (isSilent(fast) && standsForPlain(fast, plain.limits, kFrameworkCost)) return fast;
    }
    return runner_.runUncached(plain);
  });
  if (isSilent(outcome)) {
    const std::lock_guard lock(frameworksMutex_);
    frameworks_.try_emplace(job::keyOf(name), FrameworkHeader{&tools, name, flags});
  }
  return outcome;
}

std::string FastBuild::describe(const Toolchain& tools) {
  if (!tools.language->family->isNative && !isJavac(tools)) return "";
  if (!runner_.allowsFastBuild()) return "fast build: turned off";
  std::vector<std::string> ways;
  if (const std::optional<Templates> proven = canPrecompile(tools) ? proveTemplates(tools) : std::nullopt) {
    ways.emplace_back(*proven == Templates::Instantiated
                          ? "precompiled headers, with their templates instantiated"
                          : "precompiled headers only, as instantiating their templates failed its proof");
  } else if (canPrecompile(tools)) {
    ways.emplace_back(
        "no precompiled headers, as their proof failed, so programs are compiled the plain way");
  }
  proveShortLink(tools);
  if (hasShortLink(tools)) ways.emplace_back("a shorter link");
  if (isJavac(tools)) archiveJavac(tools);
  if (javacArchive(tools)) ways.emplace_back("a class-data archive for javac");
  if (ways.empty())
    ways.emplace_back("none, as no shortcut passed its proof; programs are built the plain way");
  return "fast build: " + joined(ways, "; ");
}

}  // namespace judge::build
