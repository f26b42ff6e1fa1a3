#include <set>

#include "base/text.hpp"
#include "package/reading.hpp"

namespace judge::package {
namespace {

std::vector<std::string> withTestKeys(std::vector<std::string> keys) {
  keys.insert(keys.end(), {"args", "input_validator_args", "input_validator_flags", "output_validator_args",
                           "output_validator_flags", "input_visualizer_args", "output_visualizer_args",
                           "full_feedback", "hint", "description"});
  return keys;
}

std::vector<std::string> readArgs(const Yaml& value) {
  return value.isScalar() ? splitWords(value.text()) : value.texts();
}

ArgsByProgram readArgsByProgram(const Yaml& value) {
  if (!value.isMap()) return {{"", readArgs(value)}};
  if (value["name"].isScalar()) return {{value["name"].text(), readArgs(value["flags"])}};
  ArgsByProgram args;
  for (const auto& [name, given] : value.entries()) args[name] = readArgs(given);
  return args;
}

/// In problemtools a later tolerance replaces an earlier one. Version 2025-09 forbids a second.
std::vector<std::string> withLastTolerances(const Problem& problem, const std::vector<std::string>& args) {
  if (problem.format == Format::Version2025 || !problem.checkers.empty()) return args;
  const std::vector<std::string> kinds{"float_absolute_tolerance", "float_relative_tolerance"};
  std::map<std::string, std::string> last;
  std::vector<std::string> kept;
  std::size_t settings = 0;
  for (std::size_t at = 0; at < args.size(); ++at) {
    if (at + 1 == args.size() || (args[at] != "float_tolerance" && !isOneOf(args[at], kinds))) {
      kept.push_back(args[at]);
      continue;
    }
    for (const std::string& kind : isOneOf(args[at], kinds) ? std::vector{args[at]} : kinds) {
      last[kind] = args[at + 1];
      ++settings;
    }
    ++at;
  }
  for (const auto& [kind, value] : last) kept.insert(kept.end(), {kind, value});
  return settings > last.size() ? kept : args;
}

std::vector<std::string> readCheckerArgs(const Reading& reading, const Yaml& value) {
  if (value.isMap() && reading.problem.checkers.size() > 1) {
    value.fail("choosing one of several output validators is not supported");
  }
  std::vector<std::string> args = reading.checkerArgs;
  for (std::string& arg : readArgs(value.isMap() ? value["flags"] : value)) args.push_back(std::move(arg));
  return withLastTolerances(reading.problem, args);
}

Yaml loadWithConstants(const Problem& problem, const fs::path& file) {
  return Yaml::parse(withConstants(problem, readSavedText(problem, file)), file.string());
}

/// The settings file of a folder under data/; absent if it has none.
std::optional<Yaml> loadGroupSettings(Reading& reading, const fs::path& folder) {
  const fs::path current = folder / "test_group.yaml";
  const fs::path older = folder / "testdata.yaml";
  const bool hasCurrent = entryExists(current);
  const bool hasOlder = entryExists(older);
  if (!hasCurrent && !hasOlder) return std::nullopt;
  if (hasCurrent && hasOlder) {
    throw OperatorError("{}: has both test_group.yaml and testdata.yaml; keep one", folder);
  }
  const Yaml settings = loadWithConstants(reading.problem, hasCurrent ? current : older);
  settings.requireKnownKeys(
      withTestKeys({"max_score", "score_aggregation", "require_pass", "scoring", "static_validation_score",
                    "static_validator_args", "on_reject", "grading", "grader_flags", "accept_score",
                    "reject_score", "range"}));
  if (const Yaml score = settings["static_validation_score"])
    score.fail("static validators are not supported");
  if (hasOlder && settings && reading.problem.format == Format::Version2025) {
    reading.warn("{}: read as test_group.yaml, which is its name in version 2025-09", older);
  }
  return settings;
}

void applyTestSettings(Reading& reading, const Yaml& settings, TestCase& test) {
  for (const auto& [key, value] : settings.entries()) {
    if (key == "args") {
      test.args = readArgs(value);
    } else if (key == "input_validator_args" || key == "input_validator_flags") {
      test.validatorArgs = readArgsByProgram(value);
    } else if (key == "output_validator_args" || key == "output_validator_flags") {
      test.checkerArgs = readCheckerArgs(reading, value);
    } else if (key == "output_visualizer_args") {
      test.visualizerArgs = readArgs(value);
    } else if (key == "full_feedback") {
      test.secret = !value.flag();
    }
  }
}

void readTestSettings(Reading& reading, const fs::path& file, TestCase& test) {
  const Yaml settings = loadWithConstants(reading.problem, file);
  settings.requireKnownKeys(withTestKeys({}));
  applyTestSettings(reading, settings, test);
}

/// Walks data/ in judging order.
class DataWalk {
 public:
  explicit DataWalk(Reading& reading)
      : reading_(reading), problem_(reading.problem), data_(reading.problem.root / "data") {}

  void readAll() {
    TestCase defaults{.checkerArgs = withLastTolerances(problem_, reading_.checkerArgs)};
    reading_.groupSettings.push_back(readSettings(data_, defaults).value_or(noSettings(data_)));
    problem_.groups.push_back({.defaults = defaults});
    for (const fs::path& entry : packageEntries(reading_, data_)) {
      const std::string name = entry.filename().string();
      TestCase inherited = defaults;
      inherited.secret = defaults.secret && name != "sample";
      if (name == "sample" || name == "secret") {
        readJudgedFolder(entry, 0, inherited);
      } else if (name == "invalid_input" || name == "invalid_inputs") {
        readValidationFolder(entry, inherited, problem_.invalidInputs);
      } else if (name == "invalid_output" || name == "invalid_outputs") {
        readValidationFolder(entry, inherited, problem_.invalidOutputs);
      } else if (name == "valid_output") {
        readValidationFolder(entry, inherited, problem_.validOutputs);
      } else if (entry.extension() == ".in" || nearestWord(name, {"sample", "secret"})) {
        reading_.faults.add("{}: tests belong in data/sample or data/secret", entry);
      } else if (fs::is_directory(entry)) {
        reading_.warn("{}: not supported, so nothing in it is used", entry);
      } else {
        noteOtherFile(entry);
      }
    }
    nameUnusedFiles(reading_, unused_);
  }

 private:
  /// A test's input or a folder, under the name that decides its order.
  using Members = std::set<std::pair<std::string, fs::path>>;

  static Yaml noSettings(const fs::path& folder) {
    return Yaml::parse("", (folder / "test_group.yaml").string());
  }

  std::string nameOf(const fs::path& path) const { return path.lexically_relative(data_).string(); }

  std::optional<Yaml> readSettings(const fs::path& folder, TestCase& defaults) {
    std::optional<Yaml> settings;
    reading_.faults.attempt([&] {
      settings = loadGroupSettings(reading_, folder);
      if (settings) applyTestSettings(reading_, *settings, defaults);
    });
    return settings;
  }

  Members listMembers(const fs::path& folder) {
    refuseLinkLoop(folder);
    const std::vector<fs::path> entries = packageEntries(reading_, folder);
    listed_.insert(entries.begin(), entries.end());
    Members members;
    for (const fs::path& entry : entries) {
      const std::string extension = entry.extension().string();
      if (extension == ".in") {
        members.emplace(entry.stem().string(), entry);
      } else if (lowerAscii(extension) == ".in") {
        reading_.faults.add("{}: in a package an input ends in '.in', in lower case", entry);
      } else if (extension == ".ans") {
        if (!reading_.unfinished && sibling(entry, ".in").empty()) {
          reading_.warn("{}: not used, since it has no .in file", entry);
        }
      } else if (extension != ".files" && fs::is_directory(entry)) {
        members.emplace(entry.filename().string(), entry);
      } else {
        noteOtherFile(entry);
      }
    }
    return members;
  }

  /// A file under data/ that is no input and no answer.
  void noteOtherFile(const fs::path& file) {
    const std::vector<std::string> settings{"test_group.yaml", "testdata.yaml"};
    const std::string name = file.filename().string();
    const std::string extension = file.extension().string();
    const bool isPartOfTest = isOneOf(extension, {".yaml", ".out", ".files"}) &&
                              (reading_.unfinished || !sibling(file, ".in").empty());
    if (isOneOf(name, settings) || isPartOfTest || problem_.rules.namedFiles.contains(file) ||
        isOneOf(extension, {".interaction", ".desc", ".hint", ".statement", ".download", ".sh"}))
      return;
    if (const auto meant = nearestWord(lowerAscii(name), settings)) {
      reading_.faults.add("{}: a group's settings must be named {}", file, *meant);
    } else if (extension == ".yml" && !sibling(file, ".in").empty()) {
      reading_.faults.add("{}: a test's settings must end in .yaml", file);
    } else {
      unused_.push_back(file);
    }
  }

  /// The file of the same test with another extension, or an empty path.
  fs::path sibling(fs::path file, const char* extension) const {
    return listed_.contains(file.replace_extension(extension)) ? file : fs::path();
  }

  TestCase readTest(const fs::path& input, TestCase test, bool needsAnswer) {
    test.name = nameOf(fs::path(input).replace_extension());
    test.input = test.storedInput = input;
    test.answer = test.storedAnswer = fs::path(input).replace_extension(".ans");
    test.files = sibling(input, ".files");
    test.output = sibling(input, ".out");
    if (needsAnswer && !reading_.unfinished && sibling(input, ".ans").empty()) {
      reading_.faults.add("{}: has no answer: {} is missing, and `judge gen` makes it", input,
                          test.answer.filename());
    }
    if (const fs::path settings = sibling(input, ".yaml"); !settings.empty()) {
      reading_.faults.attempt([&] { readTestSettings(reading_, settings, test); });
    }
    return test;
  }

  void readJudgedFolder(const fs::path& folder, std::size_t group, TestCase defaults) {
    const std::optional<Yaml> settings = readSettings(folder, defaults);
    if (group == 0 || settings || problem_.format != Format::Version2025) {
      group = appendGroup(problem_, group, nameOf(folder));
      problem_.groups[group].defaults = defaults;
      reading_.groupSettings.push_back(settings.value_or(noSettings(folder)));
    }
    for (const auto& [name, path] : listMembers(folder)) {
      if (path.extension() == ".in") {
        appendTest(problem_, group, readTest(path, defaults, true));
      } else {
        readJudgedFolder(path, group, defaults);
      }
    }
  }

  void readValidationFolder(const fs::path& folder, TestCase defaults, std::vector<TestCase>& tests) {
    readSettings(folder, defaults);
    for (const auto& [name, path] : listMembers(folder)) {
      if (path.extension() == ".in") {
        tests.push_back(readTest(path, defaults, false));
      } else {
        readValidationFolder(path, defaults, tests);
      }
    }
  }

  Reading& reading_;
  Problem& problem_;
  fs::path data_;
  std::vector<fs::path> unused_;
  std::set<fs::path> listed_;  ///< Spares a system call for each file that a test may have.
};

}  // namespace

void readTestData(Reading& reading) {
  DataWalk(reading).readAll();
  const std::vector<TestCase>& tests = reading.problem.tests;
  if (tests.empty() && reading.hasListedTests()) return;
  if (reading.unfinished || (!tests.empty() && tests.back().name.starts_with("secret/"))) return;
  const std::string message = (reading.problem.root / "data/secret").string() + ": has no tests";
  if (tests.empty() || reading.problem.scoring != Scoring::PassFail) throw OperatorError("{}", message);
  reading.warn("{}, so only the samples are judged", message);
}

}  // namespace judge::package
