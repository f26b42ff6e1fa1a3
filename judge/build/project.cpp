// Builds a project with its own tool, by data/build/project.sh, and finds the program in what that leaves.
#include <elf.h>

#include <algorithm>
#include <cstring>

#include "base/data.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "build/builder.hpp"
#include "build/failure.hpp"
#include "build/shell.hpp"
#include "sandbox/process.hpp"
#include "source/facts.hpp"
#include "source/project_files.hpp"

namespace judge::build {
namespace {

using Tool = BuildRecipe::Tool;

constexpr int kScriptCannotStart = 125;
const std::string kCMakeFolder = "build/";

/// The file that the tool would choose, but a problem's own comes before a student's. Empty if there is none.
std::string buildFileOf(const BuildRequest& request) {
  for (const SourceFiles* files : {&request.workingFiles, &request.files}) {
    for (const char* name : {"GNUmakefile", "makefile", "Makefile", "CMakeLists.txt"}) {
      if (source::startsBuild(name, request.recipe.tool) && hasFile(*files, name)) return name;
    }
  }
  return "";
}

void requireSystemTool(const std::string& name) {
  if (fs::exists("/usr/bin/" + name)) return;
  throw UnavailableLanguage("cannot build: {0} is not installed; to install it, run `sudo apt install {0}`",
                            name);
}

/// A Makefile may name its compiler and flags outright, so ours are added by scripts that come first on PATH.
void addToEachCompilerCall(job::Job& job, Tool tool, const std::vector<std::string>& flags) {
  std::string script = R"(#!/bin/sh
PATH=${PATH#*:} exec "${0##*/}" "$@")";
  for (const std::string& flag : flags) script += fmt::format(" '{}'", replaced(flag, "'", R"('\'')"));
  for (const char* name : {"cc", "gcc", "clang", "c++", "g++", "clang++"}) {
    job.files[fmt::format("bin/{}", name)] = job::Blob(script + "\n");
  }
  job.environment["PATH"].insert(0, job::kFilesFolder + "/bin:");
  // A CMakeLists.txt may give its compiler's whole path.
  if (tool != Tool::CMake) return;
  for (const char* variable : {"CFLAGS", "CXXFLAGS"})
    job.environment[variable].append(" ").append(joined(flags, " "));
}

/// Only what the teacher has chosen. Our own flags would undo a Makefile's `CFLAGS ?=`, and optimise a
/// program that was only ever tried without.
void passChosenFlags(job::Job& job, const Toolchain& tools) {
  static const std::vector<Language> builtIn = [] {
    std::vector<Language> languages;
    readLanguages(Yaml::parse(dataFile("languages.yaml"), "languages.yaml"), languages);
    return languages;
  }();
  const Language& language = *tools.language;
  if (!language.family->isNative) return;
  const auto usual = std::ranges::find(builtIn, language.code, &Language::code);
  std::vector<std::string> flags;
  if (usual == builtIn.end() || usual->flags != language.flags) flags = language.flags;
  if (usual != builtIn.end() && usual->standard != language.standard)
    flags.insert(flags.begin(), "-std=" + language.standard);
  const bool isCpp = std::ranges::count(tools.compile, "c++") > 0;
  if (!flags.empty()) job.environment.emplace(isCpp ? "CXXFLAGS" : "CFLAGS", joined(flags, " "));
  for (const std::string& library : language.libraries) job.environment["LDLIBS"] += " -l" + library;
}

/// The project's folder in the scratch folder: deep enough for the files that it reaches by "../".
std::string folderOf(const ProjectTree& tree) {
  std::size_t depth = 0;
  const auto note = [&](const fs::path& name) {
    depth = std::max<std::size_t>(depth, std::count(name.begin(), name.end(), ".."));
  };
  for (const SourceFile& file : tree.files) note(file.name);
  std::ranges::for_each(tree.folders, note);
  std::string folder;
  while (depth-- > 0) folder += "judge-project/";
  return folder;
}

void placeTree(job::Job& job, const BuildRequest& request, const std::string& folder) {
  std::map<std::string, std::string> lists{{"folders", ""}, {"sources", ""}, {"links", ""}};
  const auto placeOf = [&](const std::string& name) {
    return fs::path(folder + name).lexically_normal().string();
  };
  const auto list = [&](const char* kind, const std::string& name) {
    lists[kind].append(name).push_back('\0');
  };
  for (const SourceFile& file : request.tree.files) job.scratch[placeOf(file.name)] = job::Blob(file.text);
  for (const SourceFile& file : request.files) {
    job.scratch[placeOf(file.name)] = job::Blob(file.text);
    if (file.name != request.madeProgram) list("sources", placeOf(file.name));
  }
  // Of a file and a folder of one name, one is the teacher's or a link's.
  for (const std::string& name : request.tree.folders) {
    if (job::isFree(job.scratch, placeOf(name))) list("folders", placeOf(name));
  }
  for (const auto& [name, target] : request.tree.links) {
    if (!job::isFree(job.scratch, placeOf(name))) continue;
    list("folders", (fs::path(".") / placeOf(name)).parent_path());
    list("links", target);
    list("links", placeOf(name));
  }
  for (const auto& [kind, names] : lists) job.files[kind] = job::Blob(names);
}

job::Job projectJob(const Toolchain& tools, const BuildRequest& request, const std::string& folder) {
  const Tool tool = request.recipe.tool;
  job::Job job = tools.job({"/bin/sh", job::kFilesFolder + "/project.sh", folder, request.madeProgram,
                            tool == Tool::Make    ? "make"
                            : tool == Tool::CMake ? "cmake"
                                                  : "run",
                            tool == Tool::Command ? request.recipe.command : buildFileOf(request)});
  job.files["project.sh"] = job::Blob(std::string(dataFile("build/project.sh")));
  for (const char* name : {"make", "cmake", "cc", "c++", "clang"}) job.toolchain += installedIdentity(name);
  job.toolchain += installedProgramsIdentity();
  std::ranges::copy(dataOfBuildTools(), std::back_inserter(job.readable));
  const std::string compilerFolder = tools.compile.empty() ? "" : fs::path(tools.compile[0]).parent_path();
  job.environment.emplace("PATH",
                          (compilerFolder.starts_with('/') ? compilerFolder + ":" : "") + "/usr/bin:/bin");
  passChosenFlags(job, tools);
  if (!request.extraFlags.empty()) addToEachCompilerCall(job, tool, request.extraFlags);
  placeTree(job, request, folder);
  job.limits = request.limits;
  job.keepScratch = true;
  return job;
}

/// Throws JudgeError if a build may have failed for something that we kept from it.
void requireFairBuild(const BuildRequest& request, const job::Outcome& outcome) {
  static const Pattern missing(
      R"(^(?:\S+: )(?:(?:line )?\d+: )?([\w.+-]+): (?:(?:command )?not found|No such file or directory)$)");
  const std::string said = printable(outcome.errorOutput);
  if (outcome.exitedWith(kScriptCannotStart))
    throw JudgeError("cannot set up the project's files: {}", shortened(said, 600));
  if (const std::vector<std::string>& leftOut = request.tree.leftOut; !leftOut.empty()) {
    throw JudgeError(
        "the build failed, and may need {}, which could not be read or went over the limit on a project's "
        "files",
        printableLine(shortened(joined(leftOut, ", "), 300)));
  }
  WordSet teachers = source::wordsOfBuild(request.recipe.command);
  for (const SourceFile& file : request.workingFiles) {
    if (source::isBuildFile(file.name)) teachers.merge(source::wordsOfBuild(file.text));
  }
  static const Pattern absent(
      R"((?:Could NOT find |configuration file provided by\s+"|cannot find (?=-l))([\w+-]+))");
  for (const Pattern::Match& match : absent.findAll(said)) {
    if (teachers.contains(lowerAscii(match.groups[1])))
      throw JudgeError("the build needs {}, which is not installed or not in a `readable` folder",
                       match.groups[1]);
  }
  for (const Pattern::Match& match : missing.findAll(said)) {
    const std::string& name = match.groups[1];
    const bool isCommand = match.groups[0].ends_with("not found") || match.groups[0].starts_with("make:") ||
                           match.groups[0].starts_with("make[");
    const bool isFile = contains(name, ".") || source::startsBuild(name) || name == request.madeProgram;
    if (isCommand && !isFile && !fs::exists("/usr/bin/" + name) &&
        (teachers.contains(lowerAscii(name)) || !sandbox::findExecutables(name).empty()))
      throw JudgeError("the build needs `{}`, which is not installed in /usr/bin", name);
  }
}

/// Not, say, the object file that `-c` makes: that the kernel refuses it must not look like our failure.
bool isLinkedProgram(const job::Blob& file) {
  Elf64_Ehdr header{};
  const std::string start = file.text(sizeof header);
  if (!start.starts_with(ELFMAG) || start.size() < sizeof header) return false;
  std::memcpy(&header, start.data(), sizeof header);
  return header.e_type == ET_EXEC || header.e_type == ET_DYN;
}

bool isScriptThatStarts(const job::Blob& file) {
  const std::string start = file.text(256);
  if (!start.starts_with("#!")) return false;
  const std::vector<std::string> words = splitWords(start.substr(2, start.find('\n') - 2));
  std::error_code absent;
  return !words.empty() && isWithin(fs::canonical(words[0], absent), "/usr");
}

/// CMake puts a program wherever its CMakeLists.txt lies or says, so there the nearest to the top counts.
std::string pathOfProgram(const BuildRequest& request, const job::Blobs& files, const job::Blobs& made) {
  const std::string& wanted = request.madeProgram;
  std::vector<std::string> paths;
  for (const auto& [name, blob] : made) {
    if (request.recipe.tool == Tool::CMake && name.ends_with("/" + wanted)) paths.push_back(name);
  }
  std::ranges::stable_sort(paths, {}, [](const std::string& path) { return std::ranges::count(path, '/'); });
  paths.insert(made.contains(wanted) ? paths.begin() : paths.end(), wanted);
  for (const std::string& path : paths) {
    if (files.contains(path) && (isLinkedProgram(files.at(path)) || isScriptThatStarts(files.at(path))))
      return path;
  }
  return "";
}

/// The files that the build made and the sources name, such as a table or a second program.
job::Blobs namedAmong(const job::Blobs& made, const BuildRequest& request) {
  WordSet names;
  for (const SourceFile& file : request.files) {
    if (source::syntaxOf(file.name) != source::Syntax::Unknown) names.merge(source::factsOf(file).namedFiles);
  }
  job::Blobs named;
  for (const auto& [name, blob] : made) {
    if (!names.contains(source::includedFileName(name)) || name.ends_with("/" + request.madeProgram) ||
        name == request.madeProgram)
      continue;
    named[name] = blob;
    if (request.recipe.tool == Tool::CMake && name.starts_with(kCMakeFolder))
      named.emplace(name.substr(kCMakeFolder.size()), blob);
  }
  return named;
}

job::Job startOf(const std::string& path, const Toolchain& tools, const BuildRequest& request,
                 const job::Blobs& files, job::Blobs made) {
  job::Job start = tools.job({job::kFilesFolder + "/" + path});
  // The Makefile may turn on a sanitizer, whose search for leaks cannot work in the sandbox.
  start.environment.emplace("LSAN_OPTIONS", "detect_leaks=0");
  start.scratch = blobsOf(request.workingFiles);
  if (isLinkedProgram(files.at(path))) {
    // The paths that the linker noted are those of the build.
    std::set<std::string> folders;
    for (const auto& [name, blob] : files) {
      if (!name.ends_with(".so") && !contains(name, ".so.")) continue;
      start.files[name] = blob;
      folders.insert((fs::path(job::kFilesFolder) / name).parent_path());
    }
    if (!folders.empty())
      start.environment["LD_LIBRARY_PATH"] = joined({folders.begin(), folders.end()}, ":");
    start.scratch.merge(namedAmong(made, request));
  } else {
    // A script starts the real program, which it may look for beside itself or in its working folder.
    start.mayFork = true;
    start.readable.emplace_back("/usr/share/perl*");  // Many courses' drivers are in Perl.
    start.files = files;
    std::erase_if(made, [](const auto& file) { return file.first.ends_with(".o"); });
    start.scratch.merge(made);
    start.scratch.merge(blobsOf(request.files));
  }
  start.files[path] = start.files[kProgramFile] = files.at(path);
  start.scratch.merge(blobsOf(request.dataFiles));
  return start;
}

void addFolders(job::Blobs& files, const ProjectTree& tree) {
  for (const std::string& name : tree.folders) {
    if (!name.starts_with("../") && job::isFree(files, name)) files[name + "/"] = job::Blob();
  }
}

}  // namespace

Program Builder::takeAsIs(const BuildRequest& request) {
  Program program{request.language, {.ok = true, .cached = true}};
  for (const SourceFiles* files : {&request.tree.files, &request.dataFiles, &request.files}) {
    for (const SourceFile& file : *files) {
      if (!file.name.starts_with("../")) job::putFile(program.tree, file.name, job::Blob(file.text));
    }
  }
  for (const SourceFile& file : request.files) {
    const std::string stem = stemOf(file.name);
    // Make would take a script of that name for the program, and Python would take such a folder for the
    // module.
    if (isOneOf(extensionOf(file.name), {".c", ".cc", ".cpp"}) && !hasFile(request.files, stem))
      program.tree.erase(stem);
    if (extensionOf(file.name) == ".py" && hasFile(request.workingFiles, file.name) &&
        !hasFile(request.workingFiles, stem + "/__init__.py"))
      program.tree.erase(stem + "/__init__.py");
  }
  // A link becomes a copy, so that none can lead to a file of the teacher's.
  for (const auto& [name, target] : request.tree.links) {
    const auto file = program.tree.find((fs::path(name).parent_path() / target).lexically_normal());
    if (file != program.tree.end() && job::isFree(program.tree, name)) program.tree[name] = file->second;
  }
  addFolders(program.tree, request.tree);
  return program;
}

Program Builder::buildProject(const BuildRequest& request) {
  const Toolchain& tools = toolchain(*request.language);
  const Tool tool = request.recipe.tool;
  if (tool != Tool::Command && buildFileOf(request).empty()) {
    return {
        request.language,
        {.message = tool == Tool::Make ? "this problem is built with make, and there is no Makefile"
                                       : "this problem is built with CMake, and there is no CMakeLists.txt"}};
  }
  if (tool != Tool::Command) requireSystemTool("make");
  if (tool == Tool::CMake) requireSystemTool("cmake");
  const std::string folder = folderOf(request.tree);
  const job::Job job = projectJob(tools, request, folder);
  job::Outcome outcome = runner_.runBy(
      job,
      [&] {
        job::Outcome made = runner_.runUncached(job);
        if (job::mayBeKilledFromOutside(made))
          throw JudgeError("the compiler was killed from outside, twice");
        if (!made.succeeded()) requireWorkingCompiler(tools);
        return made;
      },
      [](const job::Outcome& made) { return !made.exitedWith(kScriptCannotStart); });
  // Make only echoes its commands there, but other tools put their errors at the end of it.
  constexpr std::size_t kLastBytes = 3 * kKiB;
  const std::string said = tool == Tool::Command ? outcome.output.text() : "";
  const bool matters = !outcome.succeeded() || contains(said, "warning:");
  outcome.output = job::Blob(matters ? said.substr(said.size() - std::min(said.size(), kLastBytes)) : "");
  Program program{request.language, compileResultOf(outcome, job)};

  job::Blobs files;
  job::Blobs made;
  for (const auto& [name, blob] : outcome.files) {
    if (!name.starts_with(folder) || contains(name, "CMakeFiles/")) continue;
    files[name.substr(folder.size())] = blob;
    if (!job.scratch.contains(name) || job.scratch.at(name) != blob) made[name.substr(folder.size())] = blob;
  }
  const std::string path = program.compile.ok ? pathOfProgram(request, files, made) : "";
  if (path.empty()) requireFairBuild(request, outcome);
  if (!program.compile.ok) return program;
  if (path.empty()) {
    return program.refused(fmt::format("the {} made no program named {}",
                                       tool == Tool::Make ? "Makefile" : "build",
                                       printableLine(request.madeProgram)));
  }
  program.start = startOf(path, tools, request, files, std::move(made));
  program.tree = std::move(files);
  addFolders(program.tree, request.tree);
  return program;
}

}  // namespace judge::build
