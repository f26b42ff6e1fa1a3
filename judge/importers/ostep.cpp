// The projects of "Operating Systems: Three Easy Pieces" keep test N as tests/N.run, a shell line, beside the
// output, error output and exit code that it must give. Their run-tests.sh defines the rest.

#include <algorithm>
#include <map>
#include <set>

#include "base/encoding.hpp"
#include "base/pattern.hpp"
#include "importers/format.hpp"
#include "importers/grading_file.hpp"
#include "importers/shell.hpp"
#include "importers/tree.hpp"
#include "package/reading.hpp"

namespace judge::importers {
namespace {

std::vector<fs::path> ostepFoldersOf(const Source& source) {
  std::vector<fs::path> folders;
  if (source.isFile || fs::exists(source.root / package::kGradingFile)) return folders;
  for (const fs::path& file : source.files) {
    if (file.filename() == "1.run" && fs::exists(file.parent_path() / "1.rc"))
      folders.push_back(file.parent_path());
  }
  return folders;
}

bool isOstep(const Source& source) {
  return !ostepFoldersOf(source).empty();
}

class OstepProject {
 public:
  OstepProject(const fs::path& tests, std::string title, const std::string& encoding, Output& output)
      : tree_(tests, encoding),
        title_(std::move(title)),
        output_(output),
        isFromWindows_(contains(readStart(tests / "1.run", kMiB), "\r\n")) {}

  void write(const fs::path& folder, bool isOneOfSeveral) {
    constexpr int kMostTests = 1000;
    constexpr int kSeconds = 10;
    constexpr int kMemoryMiB = 1024;
    folder_ = folder;
    Settings tests = Settings::array();
    int number = 1;
    for (; tree_.has(fileOf(number, "run")); ++number) {
      if (number > kMostTests)
        throw OperatorError("{}: is over the limit of {} tests", tree_.root, kMostTests);
      if (const std::string cause = whyUnusable(number); cause.empty()) {
        tests.push_back(entryOf(number));
      } else {
        output_.warn("{}: left out test {}: {}", title_, number, cause);
      }
    }
    if (tests.empty()) throw OperatorError("'{}' was not imported: none of its tests can run here", title_);
    Settings settings{{"time_limit", kSeconds}, {"memory_limit", kMemoryMiB}, {"compare", "exact"}};
    if (const std::string program = programName(); program.empty()) {
      settings["build"] = "none";
    } else {
      settings["program"] = program;
      if (isOneOfSeveral) settings["submit"] = Settings::array({program + ".c"});
    }
    settings["tests"] = tests;
    writeGradingFile(folder, settings);
    warnOfLeftOut(tree_.leftOut, output_);
    const auto isRun = [](const fs::path& file) {
      return file.extension() == ".run" && parseNumber(file.stem().string());
    };
    if (std::ranges::count_if(tree_.files, isRun) >= number)
      output_.warn("{}: there is no test {}, so the later ones are left out, as by run-tests.sh", title_,
                   number);
  }

 private:
  static std::string fileOf(int number, const char* ending) { return fmt::format("{}.{}", number, ending); }

  /// run-tests.sh says `eval $(cat FILE)`, which makes one line of it, with single spaces.
  std::string lineOf(int number, const char* ending) const {
    return joined(splitWords(textOf(fileOf(number, ending))), " ");
  }

  std::string textOf(const std::string& name) const {
    return tree_.has(name) ? savedText(readFile(tree_.root / name, kMiB), tree_.encoding, tree_.root / name)
                           : "";
  }

  std::string allLinesOf(int number) const {
    return joined({textOf("pre"), lineOf(number, "pre"), lineOf(number, "run"), lineOf(number, "post")},
                  "\n");
  }

  /// Whether the test's own `pre` writes that expected file.
  bool makesExpected(int number, const char* ending) const {
    return Pattern(fmt::format(R"(> ?tests/{}\.{}\b)", number, ending))
        .find(lineOf(number, "pre"))
        .has_value();
  }

  std::string whyUnusable(int number) const {
    for (const char* ending : {"out", "err", "rc"}) {
      if (!tree_.has(fileOf(number, ending)) && !makesExpected(number, ending))
        return fmt::format("tests/{} is missing", fileOf(number, ending));
    }
    for (const ShellCommand& command : commandsOf(allLinesOf(number))) {
      if (command.script().starts_with("../"))
        return fmt::format("it runs {}, which is outside the project", command.script());
    }
    return "";
  }

  /// The one that the tests start most often. None if they build it themselves.
  std::string programName() const {
    std::map<std::string, int> starts;
    for (const ShellCommand& command : commands_) {
      if (isOneOf(command.program(), {"make", "gcc", "cc", "g++", "clang", "cmake"})) return "";
      if (command.words[0] == "./" + command.program()) ++starts[command.program()];
    }
    const auto most = std::ranges::max_element(starts, {}, &decltype(starts)::value_type::second);
    return most == starts.end() ? "" : most->first;
  }

  /// Copies a file of tests/ into the problem, and gives its path there.
  std::string keep(const fs::path& name) const {
    const fs::path path = "tests" / name;
    if (fs::exists(folder_ / path)) return path;
    copyFile(tree_.root / name, folder_ / path);
    if (isFromWindows_ && !tree_.textOf(name).empty())
      writeFile(folder_ / path, replaced(readFile(tree_.root / name), "\r\n", "\n"));
    return path;
  }

  /// Its own inputs, those that belong to no test, and whatever its lines or those inputs name.
  Settings inputsOf(int number, const std::string& lines) const {
    static const Pattern numbered(R"(\A(\d+)(?:(\.(?:run|out|err|rc|desc|pre|post|other)\z)|\D|\z))");
    static const Pattern anyInput(R"(tests/\S*[*?$\[{])");
    const bool namesAny = anyInput.find(lines).has_value();
    std::set<std::string> named;
    const auto readNames = [&](const std::string& text) {
      static const Pattern path(R"(tests/([\w.+-]+))");
      for (const Pattern::Match& match : path.findAll(text)) named.insert(match.groups[1]);
    };
    readNames(lines);
    std::set<fs::path> inputs;
    for (const bool isFirstRound : {true, false}) {
      for (const fs::path& file : tree_.files) {
        const std::string top = *file.begin();
        const auto match = numbered.find(top);
        const bool isInput = !match || match->groups[2].empty();
        const bool isOwn = match ? isInput && match->groups[1] == std::to_string(number) : top != "pre";
        const bool isWanted = isOwn || named.contains(top) || (isInput && namesAny);
        if (isWanted && inputs.insert(file).second && isFirstRound) readNames(tree_.textOf(file));
      }
    }
    Settings files = Settings::object();
    for (const fs::path& file : inputs) files[keep(file)] = keep(file);
    for (const std::string& name : named) {
      if (!fs::exists(tree_.root / name) && contains(lineOf(number, "run"), "tests/" + name) &&
          exitCodeOf(number) == 0 && !tree_.has(fileOf(number, "pre")))
        output_.warn("{}: test {} names tests/{}, which is missing", title_, number, name);
    }
    return files;
  }

  int exitCodeOf(int number) const {
    const std::string name = fileOf(number, "rc");
    const std::optional<double> code = parseNumber(trimmed(textOf(name)));
    if (!code || *code < 0 || *code > 255)
      throw OperatorError("{}: expected an exit code from 0 to 255", tree_.root / name);
    return static_cast<int>(*code);
  }

  /// What `pre` writes as the expected output is read and removed before the student's program starts.
  std::string scriptOf(int number) const {
    const auto quietly = [](const std::string& line) {
      return fmt::format("eval {} >/dev/null 2>&1\n", shellWord(line));
    };
    std::string before;
    std::string run = lineOf(number, "run");
    std::string after;
    if (tree_.has("pre")) before += "source tests/pre >/dev/null 2>&1 || exit\n";
    if (tree_.has(fileOf(number, "pre"))) before += quietly(lineOf(number, "pre"));
    std::string redirections;
    for (const auto& [ending, mark] : {std::pair("out", ">"), {"err", "2>"}}) {
      if (!makesExpected(number, ending)) continue;
      const std::string name = fileOf(number, ending);
      before += fmt::format("expected_{0}=$(cat tests/{1}; echo .); rm tests/{1}\n", ending, name);
      redirections += fmt::format(" {}tests-out/{}", mark, name);
      after += fmt::format("printf %s \"${{expected_{}%.}}\" | diff - tests-out/{} >&2\n", ending, name);
    }
    if (!redirections.empty()) run = "eval " + shellWord(run) + redirections;
    if (tree_.has(fileOf(number, "post"))) after = quietly(lineOf(number, "post")) + after;
    std::string script = before + run + (after.empty() ? "" : "\nstatus=$?\n" + after + "exit $status");
    const bool needsFolder = contains(script, "tests-out") || contains(textOf("pre"), "tests-out") ||
                             tree_.has(fileOf(number, "other"));
    if (!needsFolder && !contains(script, "\n")) return script;
    return (needsFolder ? "mkdir -p tests-out\n" : "") + script + "\n";
  }

  /// An answer file's CRLF would be read as LF, so one that means it stands in grading.yaml.
  void expectStream(Settings& entry, const std::string& key, int number, const char* ending) const {
    constexpr std::size_t kLongestInline = 16 * kKiB;
    const std::string name = fileOf(number, ending);
    const std::string start =
        makesExpected(number, ending) ? "" : readStart(tree_.root / name, kLongestInline);
    if (start.empty() ||
        (!isFromWindows_ && contains(start, "\r\n") && start.size() < kLongestInline && isAscii(start))) {
      entry[key] = start;
    } else {
      entry[key + "_file"] = keep(name);
    }
  }

  Settings entryOf(int number) {
    const std::string slug = slugOf(tree_.textOf(fileOf(number, "desc")));
    const std::string script = scriptOf(number);
    std::ranges::copy(commandsOf(allLinesOf(number)), std::back_inserter(commands_));
    Settings entry{{"name", fmt::format("{}{}{}", number, slug.empty() ? "" : "-", slug)}, {"run", script}};
    if (const Settings files = inputsOf(number, script + textOf("pre")); !files.empty())
      entry["files"] = files;
    expectStream(entry, "stdout", number, "out");
    expectStream(entry, "stderr", number, "err");
    entry["exit_code"] = exitCodeOf(number);
    if (const std::string name = fileOf(number, "other"); tree_.has(name))
      entry["expect_files"]["tests-out/" + name] = keep(name);
    return entry;
  }

  SourceTree tree_;
  std::string title_;
  Output& output_;
  bool isFromWindows_;  ///< A checkout there has put CRLF into every text.
  fs::path folder_;
  std::vector<ShellCommand> commands_;
};

void convertOstep(const Source& source, Output& output) {
  const std::vector<fs::path> folders = ostepFoldersOf(source);
  for (const fs::path& folder : folders) {
    const fs::path whole = fs::canonical(folder);
    const bool isZipRoot = source.isZip && (folder == source.root || folder.parent_path() == source.root);
    const std::string title = isZipRoot
                                  ? source.named.stem()
                                  : (whole.filename() == "tests" ? whole.parent_path() : whole).filename();
    output.addProblem(title, [&](const fs::path& made) {
      OstepProject(folder, title, source.encoding, output).write(made, folders.size() > 1);
    });
  }
  output.warn(
      "each test starts in a fresh folder, and is secret until you make it `visible`. Add your own "
      "solution.c, "
      "and see with `judge verify` that it gets full marks");
}

}  // namespace

const Format kOstep{isOstep, convertOstep};

}  // namespace judge::importers
