#include <cstdlib>

#include "base/data.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "package/reading.hpp"
#include "source/source_text.hpp"

namespace judge::package {
namespace {

constexpr std::size_t kLargestProgramFile = 64 * kMiB;

bool isHeaderFile(const fs::path& file) {
  return isOneOf(file.extension().string(), {".h", ".hh", ".hpp"});
}

/// A program's data keeps its bytes, and so does a Python file that tells Python its encoding.
SourceFiles readSourceFolder(const Problem& problem, const fs::path& folder) {
  SourceFiles files;
  for (const fs::path& file : filesUnder(folder)) {
    files.push_back(readSource(problem, file, file.lexically_relative(folder)));
  }
  return files;
}

/// The folder is the program. Drafts of the format put it one level further down.
std::optional<fs::path> soleProgram(const fs::path& folder) {
  if (!fs::is_directory(folder)) return std::nullopt;
  const std::vector<fs::path> entries = entriesWithoutClutter(folder);
  if (entries.empty()) return std::nullopt;
  return entries.size() == 1 && fs::is_directory(entries[0]) ? entries[0] : folder;
}

void readCheckers(Reading& reading) {
  Problem& problem = reading.problem;
  std::vector<fs::path> paths = programsIn(reading, problem.root / "output_validators");
  if (const auto sole = soleProgram(problem.root / "output_validator")) {
    if (!paths.empty()) {
      throw OperatorError("{}: has both output_validator/ and output_validators/; keep one", problem.root);
    }
    paths.push_back(*sole);
  }
  const fs::path metadata = problem.root / "problem.yaml";
  if (paths.empty() && reading.wantsChecker) {
    throw OperatorError("{}: this type of problem needs an output validator, and the package has none",
                        metadata);
  }
  if (!paths.empty() && !reading.wantsChecker && problem.format == Format::Legacy) {
    throw OperatorError(
        "{}: a legacy package uses its output validator only with 'validation: custom'; add that, "
        "or remove {}",
        metadata, paths[0]);
  }
  if (paths.size() > 1 && (!hasPlainOutput(problem) || problem.checkerScores)) {
    throw OperatorError("{}: this type of problem can have only one output validator", metadata);
  }
  for (const fs::path& path : paths) problem.checkers.push_back(checkerAt(problem, path));
}

/// The Python package behind the command that `pip install checktestdata` makes, or an empty path.
fs::path pythonChecktestdata(const fs::path& command) {
  std::error_code unusable;
  if (!fs::exists(command, unusable)) return {};
  for (const auto& python :
       fs::directory_iterator(fs::canonical(command).parent_path() / "../lib", unusable)) {
    for (const char* package : {"site-packages/checktestdata", "dist-packages/checktestdata"}) {
      if (fs::is_directory(python.path() / package, unusable)) return python.path() / package;
    }
  }
  return {};
}

/// A program that checks its input against a checktestdata script. The sandbox may not see where that tool is
/// installed, so the program brings it along.
std::optional<PackageProgram> checktestdataProgram(Problem& problem, const fs::path& script) {
  const char* searched = std::getenv("PATH");
  for (const std::string& bin : splitLines(replaced(searched != nullptr ? searched : "", ":", "\n"))) {
    std::error_code unusable;
    fs::path tool = fs::path(bin) / "checktestdata";
    if (!fs::is_regular_file(tool, unusable)) tool = pythonChecktestdata(fs::path(bin) / "pyctd");
    if (tool.empty()) continue;
    const bool isPython = fs::is_directory(tool);
    const fs::path folder = madeFile(problem, script.parent_path().filename() / script.filename());
    writeFile(folder / "format.ctd", withConstants(problem, readSavedText(problem, script)));
    fs::create_symlink(fs::absolute(tool), folder / "checktestdata");
    writeFile(folder / (isPython ? "main.py" : "run"),
              dataFile(isPython ? "checktestdata/main.py" : "checktestdata/run"));
    return PackageProgram{script.lexically_relative(problem.root), folder, isPython ? "python3" : "",
                          isPython ? "main.py" : ""};
  }
  return std::nullopt;
}

void readInputValidators(Reading& reading) {
  Problem& problem = reading.problem;
  for (const char* folder : {"input_format_validators", "input_validators"}) {
    for (const fs::path& path : programsIn(reading, problem.root / folder)) {
      if (path.extension() == ".ctd") {
        const std::optional<PackageProgram> program = checktestdataProgram(problem, path);
        if (program) problem.inputValidators.push_back(*program);
        if (!program) reading.warn("{}: never run, since checktestdata is not installed", path);
      } else if (path.extension() == ".viva") {
        reading.warn("{}: .viva validators are not supported, so this one is never run", path);
      } else {
        problem.inputValidators.push_back(programAt(problem, path));
      }
    }
  }
}

}  // namespace

SourceFile readSource(const Problem& problem, const fs::path& file, const fs::path& name) {
  static const Pattern declaration(R"(\A(?:.*\n)??[ \t]*#.*?coding[:=][ \t]*(?![Uu][Tt][Ff])[-\w.]+)");
  const std::string bytes = readFile(file, kLargestProgramFile);
  const bool isCode =
      isSourceFile(file) || isHeaderFile(file) || lowerAscii(name.string()).ends_with("makefile");
  const bool keepsBytes = !isCode || (file.extension() == ".py" && declaration.find(bytes));
  return {name.string(),
          withConstants(problem, keepsBytes ? bytes : source::decodeSource(file, bytes, problem.encoding))};
}

bool isSourceFile(const fs::path& path) {
  return isOneOf(lowerExtension(path), {".c", ".cc", ".cpp", ".cxx", ".py", ".java"});
}

std::vector<fs::path> programsIn(Reading& reading, const fs::path& folder) {
  std::vector<fs::path> paths = packageEntries(reading, folder);
  std::erase_if(paths, [](const fs::path& path) {
    return isHeaderFile(path) || lowerAscii(path.stem().string()) == "readme";
  });
  return paths;
}

void readPackagePrograms(Reading& reading) {
  Problem& problem = reading.problem;
  reading.faults.attempt([&] { readCheckers(reading); });
  readInputValidators(reading);
  if (const auto path = soleProgram(problem.root / "output_visualizer"))
    problem.visualizer = programAt(problem, *path);
  if (const auto path = soleProgram(problem.root / "static_validator")) {
    reading.faults.add("{}: static validators are not supported", path->string());
  }
  for (const char* folder : {"answer_validators", "input_visualizer"}) {
    if (fs::exists(problem.root / folder))
      reading.warn("{}: not supported, so it is never run", problem.root / folder);
  }
}

PackageProgram programAt(const Problem& problem, const fs::path& path) {
  PackageProgram program{.name = path.lexically_relative(problem.root).string(), .path = path};
  if (fs::is_directory(path) || !isOneOf(path.extension().string(), {".c", ".cc", ".cpp", ".cxx"}))
    return program;
  for (const fs::path& entry : entriesWithoutClutter(path.parent_path())) {
    if (isHeaderFile(entry)) program.companions.push_back(entry);
  }
  return program;
}

Checker checkerAt(const Problem& problem, const fs::path& path) {
  Checker checker{programAt(problem, path)};
  if (usesTestlibProtocol(readProgram(problem, checker.program))) checker.protocol = CheckerProtocol::Testlib;
  return checker;
}

bool usesTestlibProtocol(const SourceFiles& program) {
  bool registers = false;
  for (const SourceFile& file : program) {
    // A run script is a wrapper, and a testlib.h that was adapted for Kattis exits with 42.
    if (file.name == "run" || contains(file.text, "judgemessage.txt")) return false;
    for (std::size_t at = 0; (at = file.text.find("OK_EXIT_CODE", at)) != std::string::npos; ++at) {
      const auto words = splitWords(replaced(file.text.substr(at, 40), "=", " "));
      if (words.size() > 1 && words[1] == "42") return false;
    }
    if (fs::path(file.name).filename() == "testlib.h") continue;
    registers = registers || contains(file.text, "registerTestlibCmd") ||
                contains(file.text, "registerInteraction") || contains(file.text, "registerValidation");
  }
  return registers;
}

std::string withConstants(const Problem& problem, std::string text) {
  if (!contains(text, "{{")) return text;
  const std::size_t most = text.size() + 16 * kMiB;
  for (const auto& [name, value] : problem.constants) {
    const std::string marker = std::string("{{").append(name).append("}}");
    std::size_t size = text.size();
    for (std::size_t at = 0; (at = text.find(marker, at)) != std::string::npos; ++at) size += value.size();
    if (size > most) {
      throw OperatorError("{}: the constant '{}' makes a file grow by more than the limit of 16 MiB",
                          problem.origin / "problem.yaml", name);
    }
    text = replaced(std::move(text), marker, value);
  }
  return text;
}

SourceFiles readProgram(const Problem& problem, const PackageProgram& program) {
  if (fs::is_directory(program.path)) return readSourceFolder(problem, program.path);
  SourceFiles files{readSource(problem, program.path, program.path.filename())};
  for (const fs::path& companion : program.companions) {
    files.push_back(readSource(problem, companion, companion.filename()));
  }
  return files;
}

SourceFiles readIncludedFiles(const Problem& problem, const std::string& language) {
  SourceFiles files = problem.rules.provided;
  if (!isKattisPackage(problem)) return files;
  for (const std::string& name :
       {language, language == "python3" ? "python3numpy" : language, std::string("default")}) {
    const fs::path folder = problem.root / "include" / name;
    if (name.empty() || !fs::is_directory(folder)) continue;
    const SourceFiles included = readSourceFolder(problem, folder);
    files.insert(files.begin(), included.begin(), included.end());
    break;
  }
  return files;
}

SourceFiles starterFilesOf(const Problem& problem) {
  SourceFiles files = problem.rules.provided;
  for (const fs::path& folder : {problem.root / "attachments", problem.root / "starter"}) {
    if (!fs::is_directory(folder)) continue;
    for (const fs::path& file : filesUnder(folder)) {
      const std::string name = file.lexically_relative(folder);
      std::erase_if(files, [&](const SourceFile& earlier) { return earlier.name == name; });
      files.push_back({name, readFile(file)});
    }
  }
  return files;
}

}  // namespace judge::package
