#include "package/bare_folder.hpp"

#include <cctype>
#include <set>

#include "base/hash.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "package/reading.hpp"

namespace judge::package {
namespace {

/// Runs of letters and runs of digits, in lower case.
std::vector<std::string> nameParts(const std::string& name) {
  std::string spaced;
  for (const char c : lowerAscii(name)) {
    const auto isDigit = [](char x) { return x >= '0' && x <= '9'; };
    const auto byte = static_cast<unsigned char>(c);
    if (!spaced.empty() && isDigit(c) != isDigit(spaced.back())) spaced += ' ';
    spaced += byte < 0x80 && !std::isalnum(byte) ? ' ' : c;
  }
  for (const std::string word : {"input", "output", "answer", "expected"}) {
    spaced = replaced(replaced(spaced, fmt::format("{}s", word), word), word, fmt::format(" {} ", word));
  }
  return splitWords(spaced);
}

std::optional<bool> namesInput(const std::string& word) {
  if (isOneOf(word, {"in", "inp", "input"})) return true;
  if (isOneOf(word, {"out", "output", "ans", "answer", "expected"})) return false;
  return std::nullopt;
}

struct BareFile {
  fs::path path;
  BareName name;
};

/// A bare folder's checker may come from any judge. Calling it in the wrong way would give wrong verdicts.
Checker bareCheckerAt(Reading& reading, const fs::path& path) {
  static const Pattern accepts(R"(\b(42|0x2[aA])\b)");
  static const Pattern rejects(R"(\b(43|0x2[bB])\b)");
  static const Pattern argument(R"(\barg[sv]\s*\[\s*(\d)\s*\])");
  Checker checker = checkerAt(reading.problem, path);
  if (checker.protocol != CheckerProtocol::Kattis) return checker;
  std::string code;
  for (const SourceFile& file : readProgram(reading.problem, checker.program)) {
    if (file.name == "run") return checker;
    code += file.text;
  }
  const bool isSpj = lowerAscii(path.stem().string()) == "spj";
  if (isSpj ? accepts.find(code) && rejects.find(code) : accepts.find(code) || rejects.find(code))
    return checker;
  std::string last = "0";
  for (const Pattern::Match& use : argument.findAll(code)) last = std::max(last, use.groups[1]);
  if (isSpj && (last == "2" || last == "3")) {
    checker.protocol = last == "3" ? CheckerProtocol::Hustoj : CheckerProtocol::Qingdao;
  } else if (isSpj || last == "3") {
    reading.faults.add(
        "{}: is in none of the forms of checker that the judge reads. Kattis's gets INPUT ANSWER "
        "FEEDBACK_DIR/ and the output on stdin, and exits with 42 or 43. testlib's calls registerTestlibCmd. "
        "One named spj gets INPUT ANSWER OUTPUT in argv as in HUSTOJ, or INPUT OUTPUT as in QingdaoU, and "
        "exits with 0 or 1",
        path);
  }
  return checker;
}

/// Takes the checker and the reference, and returns what is dealt with.
std::vector<fs::path> readBarePrograms(Reading& reading) {
  Problem& problem = reading.problem;
  std::vector<fs::path> taken;
  if (!problem.rules.file.empty()) taken.push_back(problem.root / "solution");
  taken.push_back(problem.root / "starter");
  for (const fs::path& path : listFolder(problem.root)) {
    if (problem.rules.namedFiles.contains(path)) continue;
    const std::string name = lowerAscii(path.filename().string());
    const std::string stem = lowerAscii(path.stem().string());
    const bool isProgram = isSourceFile(path) || (name == stem && fs::is_directory(path));
    const bool isSolution =
        isOneOf(stem, {"solution", "sol", "std", "reference"}) && path.has_extension() && !isDocument(path) &&
        !readBareName(name) &&
        !isOneOf(extensionOf(name), {".txt", ".h", ".hpp", ".exe", ".o", ".class", ".zip"});
    if (isProgram && isOneOf(stem, {"checker", "check", "chk", "spj", "output_validator"})) {
      problem.checkers.push_back(bareCheckerAt(reading, path));
      taken.push_back(path);
    } else if (stem == "interactor" && !isDocument(path)) {
      reading.faults.add("{}: an interactive problem must be a Kattis or a Polygon package", path);
      taken.push_back(path);
    } else if (isSolution && (!problem.reference || (isProgram && !isSourceFile(problem.reference->path)))) {
      problem.reference = programAt(problem, path);
    } else if (isOneOf(name, {"problem.yml", "problem.yaml", "problem.yaml.txt"})) {
      reading.faults.add("{}: a package's metadata must be named problem.yaml", path);
    } else if (isOneOf(name, {"init.yaml", "config.yml", "config.yaml", "config.json", "problem.conf",
                              "task.yaml", "data.yml", "info", "testdata.yaml", "test_group.yaml"})) {
      reading.warn("{}: not read; a bare folder's limits, points and comparison go in grading.yaml", path);
      taken.push_back(path);
    }
  }
  if (problem.checkers.size() > 1) reading.faults.add("{}: has more than one checker", problem.root);
  return taken;
}

bool isWithinAny(const fs::path& file, const std::vector<fs::path>& paths) {
  return std::ranges::any_of(paths,
                             [&](const fs::path& path) { return !path.empty() && isWithin(file, path); });
}

std::vector<BareFile> listBareFiles(const fs::path& root, const std::vector<fs::path>& programs) {
  std::vector<BareFile> files;
  for (const fs::path& path : filesUnder(root)) {
    if (isWithinAny(path, programs)) continue;
    const fs::path relative = path.lexically_relative(root);
    if (const auto name = readBareName(relative)) {
      files.push_back({path, *name});
    } else if (fs::exists(path.string() + ".a")) {
      files.push_back({path, {true, relative.string(), relative.string()}});
    }
  }
  return files;
}

/// A file that grading.yaml names is part of a pair only if the other part would be left over.
std::vector<BareFile> withoutNamedFiles(std::vector<BareFile> files, const std::set<fs::path>& named) {
  std::set<std::pair<std::string, bool>> unnamed;
  for (const BareFile& file : files) {
    if (!named.contains(file.path)) unnamed.emplace(file.name.loose, file.name.isInput);
  }
  std::erase_if(files, [&](const BareFile& file) {
    return named.contains(file.path) && !unnamed.contains({file.name.loose, !file.name.isInput});
  });
  return files;
}

/// Pairs inputs with answers: by the same stem if there is one, else by what is left of the names.
class Pairing {
 public:
  explicit Pairing(const std::vector<BareFile>& files) {
    std::set<std::string> inputStems;
    for (const BareFile& file : files) {
      if (file.name.isInput) inputStems.insert(lowerAscii(file.name.stem));
    }
    for (const BareFile& file : files) {
      if (file.name.isInput) continue;
      const std::string stem = lowerAscii(file.name.stem);
      (inputStems.contains(stem) ? byStem_[stem] : byLooseName_[file.name.loose]).push_back(file.path);
    }
  }

  /// Empty if it has none.
  fs::path answerOf(const BareFile& input) {
    const auto exact = byStem_.find(lowerAscii(input.name.stem));
    std::vector<fs::path> answers = exact != byStem_.end() ? exact->second : byLooseName_[input.name.loose];
    const auto hasOtherCase = [&](const fs::path& answer) { return answer.stem() != input.path.stem(); };
    if (!std::ranges::all_of(answers, hasOtherCase)) std::erase_if(answers, hasOtherCase);
    for (const fs::path& answer : answers) {
      if (!used_.insert(answer).second) {
        throw OperatorError("{}: its answer {} belongs to another input too", input.path, answer);
      }
      if (answer != answers[0] && sha256OfFile(answer) != sha256OfFile(answers[0])) {
        throw OperatorError("{}: has two answers that differ, {} and {}", input.path, answers[0].filename(),
                            answer.filename());
      }
    }
    return answers.empty() ? fs::path() : answers[0];
  }

  bool isUsed(const fs::path& answer) const { return used_.contains(answer); }

 private:
  std::map<std::string, std::vector<fs::path>> byStem_;
  std::map<std::string, std::vector<fs::path>> byLooseName_;
  std::set<fs::path> used_;
};

TestCase readBareTest(const Reading& reading, const BareFile& input, Pairing& pairing) {
  fs::path answer = pairing.answerOf(input);
  if (answer.empty()) {
    if (!reading.unfinished) throw OperatorError("{}: has no answer", input.path);
    answer = reading.problem.root / (input.name.stem + ".ans");
  }
  return {.name = input.name.stem,
          .input = input.path,
          .answer = answer,
          .secret = !isBareSample(input.name.stem),
          .storedInput = input.path,
          .storedAnswer = answer};
}

std::vector<fs::path> unusedBareFiles(const Problem& problem, std::vector<fs::path> taken,
                                      const std::vector<BareFile>& tests) {
  std::set<fs::path> used = problem.rules.namedFiles;
  for (const BareFile& file : tests) used.insert(file.path);
  const auto use = [&](const PackageProgram& program) {
    used.insert(program.path);
    used.insert(program.companions.begin(), program.companions.end());
  };
  if (problem.reference) use(*problem.reference);
  std::string checkerCode;
  for (const Checker& checker : problem.checkers) {
    use(checker.program);
    if (fs::is_regular_file(checker.program.path))
      checkerCode += replaced(readFile(checker.program.path), "'", "\"");
  }
  // What students start from.
  for (const std::string& name : problem.rules.submit) used.insert(problem.root / name);
  taken.insert(taken.end(), {problem.root / "statement", problem.rules.file, problem.root / kDomjudgeFile});
  std::vector<fs::path> files = filesUnder(problem.root);
  std::erase_if(files, [&](const fs::path& file) {
    const bool isCheckersData = contains(checkerCode, file.filename().string() + '"');
    return used.contains(file) || isCheckersData || isWithinAny(file, taken);
  });
  return files;
}

/// A copy that failed leaves an empty file, and then every student fails that test.
void warnOfEmptyFiles(Reading& reading) {
  const Problem& problem = reading.problem;
  const auto warnIfEmpty = [&](const fs::path& file) {
    if (std::error_code missing; fs::is_empty(file, missing)) reading.warn("{}: is empty", file);
  };
  for (const TestCase& test : problem.tests) {
    if (problem.tests.size() > 1) warnIfEmpty(test.input);
    if (problem.checkers.empty()) warnIfEmpty(test.answer);
  }
}

}  // namespace

std::optional<BareName> readBareName(const fs::path& relative) {
  fs::path stem = relative;
  const auto extension = [&] { return lowerExtension(stem); };
  if (isOneOf(extension(), {".txt", ".dat"})) stem.replace_extension();

  std::optional<bool> byExtension;
  if (!extension().empty()) {
    byExtension =
        isOneOf(extension(), {".a", ".sol", ".ok", ".res"}) ? false : namesInput(extension().substr(1));
  }
  if (byExtension) {
    stem.replace_extension();
  } else if (stem == relative && extension().find_first_not_of(".0123456789") != std::string::npos) {
    return std::nullopt;
  }

  std::optional<bool> byWord;
  std::vector<std::string> rest;
  for (const std::string& part : nameParts(stem.string())) {
    if (namesInput(part)) {
      byWord = namesInput(part);
    } else {
      rest.push_back(part);
    }
  }
  if (!byExtension && !byWord) return std::nullopt;
  return BareName{byExtension ? *byExtension : *byWord, stem.string(), joined(rest, " ")};
}

bool isBareSample(const std::string& name) {
  const std::string lower = lowerAscii(name);
  static const Pattern sample(R"(\A(?:sample|example)(?: \d+)?\z)");
  std::vector<std::string> words = nameParts(lower.substr(0, lower.find('/')));
  std::erase_if(words, [](const std::string& word) { return namesInput(word).has_value(); });
  return (lower.starts_with("sample") || lower.starts_with("example")) && sample.find(joined(words, " ")) &&
         !contains(lower, "secret") && !contains(lower, "hidden");
}

void readBareFolder(Reading& reading) {
  Problem& problem = reading.problem;
  problem.scoring = Scoring::Groups;
  problem.limits.memoryBytes = 256 * kMiB;
  reading.faults.attempt([&] { readDomjudgeFiles(reading); });
  if (!problem.limits.timeSeconds) problem.limits.timeSeconds = 1;

  const std::vector<fs::path> taken = readBarePrograms(reading);
  // A problem from DOMjudge keeps the comparison that it had there.
  if (problem.checkers.empty() && !fs::exists(problem.root / kDomjudgeFile))
    reading.checkerArgs = bareFolderFlags();
  // A grader's inputs and answers are its own business.
  const std::vector<BareFile> files =
      problem.rules.grader ? std::vector<BareFile>()
                           : withoutNamedFiles(listBareFiles(problem.root, taken), problem.rules.namedFiles);
  Pairing pairing(files);
  std::vector<TestCase> tests;
  for (const BareFile& file : files) {
    if (file.name.isInput)
      reading.faults.attempt([&] { tests.push_back(readBareTest(reading, file, pairing)); });
  }
  for (const BareFile& file : files) {
    if (!file.name.isInput && !pairing.isUsed(file.path))
      reading.warn("{}: not used, since it has no input", file.path);
  }
  const bool hasReference =
      problem.reference || (!problem.rules.file.empty() && fs::exists(problem.root / "solution"));
  if (tests.empty() && reading.faults.messages.empty() && !reading.hasListedTests() &&
      !(reading.unfinished && hasReference)) {
    if (!problem.rules.file.empty()) {
      throw OperatorError(
          "{}: has no 'tests', 'unit_tests' or 'grader', and its folder has no tests such as 1.in with 1.out",
          problem.rules.file);
    }
    throw OperatorError("{}: not a problem: it has no problem.yaml, and no tests such as 1.in with 1.out",
                        problem.root);
  }

  nameUnusedFiles(reading, unusedBareFiles(problem, taken, files));

  std::sort(tests.begin(), tests.end(), [](const TestCase& a, const TestCase& b) {
    return std::tie(a.secret, a.name) < std::tie(b.secret, b.name);
  });
  problem.groups.push_back(
      {.defaults = {.checkerArgs = reading.checkerArgs},
       .aggregation = Aggregation::Sum,
       .maxScore = 100,
       .passScore = 100.0 / static_cast<double>(std::max<std::size_t>(tests.size(), 1))});
  for (TestCase& test : tests) {
    test.checkerArgs = reading.checkerArgs;
    allowOutputOf(problem, test.answer);
    appendTest(problem, 0, std::move(test));
  }
  warnOfEmptyFiles(reading);
  if (problem.reference) takeAsReference(problem, problem.reference->path);
}

}  // namespace judge::package
