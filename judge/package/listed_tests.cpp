// Reads `tests` in grading.yaml.

#include "base/encoding.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "package/grading_keys.hpp"

namespace judge::package {
namespace {

/// The sandbox keeps only the start and the end of a longer one.
constexpr std::size_t kLongestErrorOutput = 16 * kKiB;
/// A terminal drops the rest of a longer line.
constexpr std::size_t kLongestSentLine = 4000;

std::string readPattern(const Yaml& value) try {
  if (value.text().empty()) value.fail("an empty pattern checks nothing");
  const Pattern checked(value.text());
  return value.text();
} catch (const JudgeError& error) {
  value.fail(error.what());
}

DialogueStep readDialogueStep(const Yaml& given) {
  const auto entries = given.isMap() ? given.entries() : decltype(given.entries())();
  if (entries.size() != 1) given.fail("each step of a dialogue has one of {}", joined(kDialogueKeys, ", "));
  given.requireKnownKeys(kDialogueKeys);
  const auto& [key, value] = entries[0];
  const auto kind =
      static_cast<DialogueStep::Kind>(std::ranges::find(kDialogueKeys, key) - kDialogueKeys.begin());
  if (kind == DialogueStep::Expect) return {kind, readPattern(value)};
  if (kind != DialogueStep::Send) {
    if (!value.flag()) value.fail("can only be true; leave the step out");
    return {kind};
  }
  if (!value) value.fail(R"(needs a text in quotes; write "" to press Enter alone)");
  std::string line = value.text();
  if (line.ends_with('\n')) line.pop_back();
  if (contains(line, "\n")) value.fail("is one line; give each line a 'send' of its own");
  if (line.size() > kLongestSentLine) value.fail("is over a terminal's limit of {} bytes", kLongestSentLine);
  return {kind, line};
}

std::vector<DialogueStep> readDialogue(const Yaml& entry) {
  std::vector<DialogueStep> steps;
  for (const Yaml& step : entry["dialogue"].items()) steps.push_back(readDialogueStep(step));
  if (steps.empty()) entry.fail("its dialogue has no steps");
  for (const char* key : {"stdin", "stdin_file"}) {
    if (entry[key]) entry[key].fail("a dialogue is all the input; write each line as a 'send'");
  }
  for (const char* key : {"stderr", "stderr_file", "stderr_contains"}) {
    if (entry[key]) entry[key].fail("on a terminal, stderr is part of the output; check it with 'expect'");
  }
  return steps;
}

class ListedTestReader {
 public:
  explicit ListedTestReader(Reading& reading) : reading_(reading), problem_(reading.problem) {}

  TestCase read(const Yaml& entry, const std::string& defaultName) {
    entry.requireKnownKeys({"name",           "args",      "run",        "files",        "stdin",
                            "stdin_file",     "dialogue",  "stdout",     "stdout_file",  "stdout_contains",
                            "stdout_matches", "exit_code", "stderr",     "stderr_file",  "stderr_contains",
                            "expect_files",   "compare",   "time_limit", "memory_limit", "needs",
                            "points",         "visible"});
    TestCase test{.name = entry["name"].textOr(defaultName), .needs = entry["needs"].texts()};
    if (trimmed(test.name).empty()) entry["name"].fail("cannot be empty");
    const Yaml args = entry["args"];
    if (args && entry["run"]) args.fail("a test has args or run, not both");
    test.args = args.isScalar() ? splitWords(args.text()) : args.texts();
    if (args.isScalar() && args.text().find_first_of("\"'<>|") != std::string::npos)
      args.fail("no shell reads this; list each argument, as in [-m, \"two words\"], or write it as 'run'");
    readStream(entry, "stdin", test.input, test.storedInput);
    readStream(entry, "stdout", test.answer, test.storedAnswer);
    if (const Yaml points = entry["points"]) test.points = numberUpTo(points, kMostPoints, "points");
    if (const Yaml visible = entry["visible"]) test.secret = !visible.flag();
    if (const Yaml limit = entry["time_limit"]) test.timeSeconds = readTimeLimit(limit);
    if (const Yaml limit = entry["memory_limit"]) test.memoryBytes = readMemoryLimit(limit);
    if (const Yaml compare = entry["compare"])
      reading_.changes.ownComparisons[test.name] = readComparison(compare);
    test.kind = readCommand(entry, test.name);
    return test;
  }

 private:
  /// Puts a text from grading.yaml into a file, so that it is an input or an answer like any other.
  fs::path fileHolding(const std::string& text) {
    fs::path file = madeFile(problem_, fmt::format("text-{}", texts_++));
    writeFile(file, text);
    return file;
  }

  static void refuseBoth(const Yaml& entry, const std::string& key) {
    if (entry[key] && entry[key + "_file"])
      entry[key + "_file"].fail("a test has {0} or {0}_file, not both", key);
  }

  void readStream(const Yaml& entry, const std::string& key, fs::path& used, fs::path& stored) {
    refuseBoth(entry, key);
    const Yaml file = entry[key + "_file"];
    if (file) stored = fileNamed(problem_, file, reading_.unfinished && key == "stdout");
    used = file ? stored : fileHolding(entry[key].textOr(""));
  }

  std::string readErrorOutput(const Yaml& value, bool isFile) {
    if (!value) value.fail(R"(needs a text; write "" if the program must print nothing there)");
    std::string text = isFile ? savedText(readFile(fileNamed(problem_, value), kMiB), problem_.encoding,
                                          pathNamed(problem_, value))
                              : value.text();
    if (text.size() > kLongestErrorOutput)
      value.fail("is over the limit of {} KiB; name parts of it in stderr_contains",
                 kLongestErrorOutput / kKiB);
    return text;
  }

  static std::vector<std::string> readHeldTexts(const Yaml& value, const std::string& stream) {
    std::vector<std::string> texts = value.texts();
    if (texts.empty() || isOneOf("", texts))
      value.fail(R"(an empty text checks nothing; if {0} must be empty, write {0}: "")", stream);
    return texts;
  }

  /// A key that stands there with no value must not be taken for one that was left out.
  void readExpectation(const std::string& key, const Yaml& value, CommandTest& command) {
    if (key == "stderr" || key == "stderr_file")
      command.errorOutput = readErrorOutput(value, key != "stderr");
    if (key == "stderr_contains") command.errorOutputHolds = readHeldTexts(value, "stderr");
    if (key == "stdout_contains") command.outputHolds = readHeldTexts(value, "stdout");
    if (key == "run") command.shellLine = readShellLine(value);
    if (key != "stdout_matches") return;
    for (const Yaml& pattern : oneOrMany(value)) command.outputMatches.push_back(readPattern(pattern));
    if (command.outputMatches.empty()) value.fail("an empty pattern checks nothing");
  }

  CommandTest readCommand(const Yaml& entry, const std::string& name) {
    CommandTest command{{.files = entriesNamed(problem_, entry["files"])},
                        entry["stdout"] || entry["stdout_file"]};
    std::erase_if(command.files, [](const auto& file) { return fs::is_directory(file.second); });
    refuseBoth(entry, "stderr");
    for (const auto& [key, value] : entry.entries()) {
      readExpectation(key, value, command);
      if (key == "dialogue") command.dialogue = readDialogue(entry);
    }
    // A listed inputs/poem.txt is poem.txt too: a test's arguments may name it either way.
    for (const Yaml& value : entry["files"].isMap() ? std::vector<Yaml>() : oneOrMany(entry["files"])) {
      const fs::path path = pathNamed(problem_, value);
      if (!fs::is_directory(path)) command.files.emplace(path.filename(), path);
    }
    const Yaml code = entry["exit_code"];
    command.takesAnyExitCode = code && lowerAscii(code.text()) == "any";
    if (code && !command.takesAnyExitCode) {
      command.exitCode = static_cast<int>(numberUpTo(code, 255, "as an exit code"));
      if (*command.exitCode != code.number()) code.fail("expected a whole number");
    }
    for (const auto& [written, value] : entry["expect_files"].entries())
      command.expectedFiles[innerName(value, written)] = fileNamed(problem_, value, reading_.unfinished);
    // A shell line may do its own checking, and say so by its exit code.
    const bool lineDecides = !command.shellLine.empty() && !command.takesAnyExitCode;
    if (!command.comparesOutput && !command.exitCode && !command.asksAny() && !lineDecides) {
      reading_.warn("{}: the test '{}' expects nothing, so a program that does nothing passes it",
                    entry.where(), name);
    }
    return command;
  }

  Reading& reading_;
  Problem& problem_;
  int texts_ = 0;
};

}  // namespace

void readListedTests(Reading& reading, const Yaml& given) {
  ListedTestReader reader(reading);
  std::set<std::string> names;
  for (const Yaml& entry : given.items()) {
    reading.faults.attempt([&] {
      TestCase test = reader.read(entry, fmt::format("test-{}", names.size() + 1));
      if (!names.insert(test.name).second) entry.fail("two tests are named '{}'", test.name);
      reading.changes.tests.push_back(std::move(test));
    });
  }
}

}  // namespace judge::package
