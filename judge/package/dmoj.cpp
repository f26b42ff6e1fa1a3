// A problem of DMOJ, as init.yml describes it.

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <set>
#include <tuple>

#include "base/archive.hpp"
#include "base/data.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "package/reading.hpp"

namespace judge::package {
namespace {

/// For one pattern of names, and for all its matches together.
constexpr std::size_t kLongestFormat = 1000;
constexpr int kStepsToMatchNames = 1000;

/// A case's own settings, then its batch's, then the file's.
using Scopes = std::vector<Yaml>;

Yaml nearestSetting(const Scopes& scopes, const char* key) {
  const auto found =
      std::ranges::find_if(scopes, [&](const Yaml& scope) { return static_cast<bool>(scope[key]); });
  return (found != scopes.end() ? *found : scopes.back())[key];
}

double dmojPoints(const Yaml& value) {
  if (value && (value.number() < 0 || value.number() > 1e6)) value.fail("expected 0 to 1000000 points");
  return value ? value.number() : 1;
}

void requireSupportedKeys(const Yaml& scope, std::vector<std::string> keys) {
  for (const char* key : {"custom_judge", "signature_grader", "symlinks", "file_io"}) {
    if (scope[key]) scope[key].fail("is not supported");
  }
  keys.insert(keys.end(),
              {"in", "out", "points", "checker", "binary_data", "output_limit_length", "output_prefix_length",
               "wall_time_factor", "generator", "generator_args", "generator_in"});
  scope.requireKnownKeys(keys);
}

/// A string literal without white space, at which the legacy format splits arguments.
std::string pythonText(const std::string& text) {
  std::string literal = "'";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    literal += byte <= ' ' || c == '\\' || c == '\'' ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
  }
  return literal + "'";
}

/// A value of a checker's `args`, as Python writes what its YAML library reads.
std::string pythonLiteral(const Yaml& value) {
  if (!value) return "None";
  std::vector<std::string> parts;
  if (value.isList()) {
    for (const Yaml& item : value.items()) parts.push_back(pythonLiteral(item));
    return fmt::format("[{}]", joined(parts, ","));
  }
  if (value.isMap()) {
    for (const auto& [key, item] : value.entries())
      parts.push_back(fmt::format("{}:{}", pythonText(key), pythonLiteral(item)));
    return fmt::format("{{{}}}", joined(parts, ","));
  }
  const std::string text = value.text();
  if (value.dump().starts_with('"')) return pythonText(text);
  if (isOneOf(lowerAscii(text), {"true", "yes", "on"})) return "True";
  if (isOneOf(lowerAscii(text), {"false", "no", "off"})) return "False";
  return parseNumber(text) ? text : pythonText(text);
}

/// A case, or a batch of them that earns its points as a whole.
struct DmojEntry {
  std::vector<TestCase> cases;
  double points = 1;
  bool isBatch = false;
  std::vector<std::size_t> dependencies;  ///< Batches, counted from 1.
};

class DmojReader {
 public:
  explicit DmojReader(Reading& reading)
      : reading_(reading),
        problem_(reading.problem),
        root_(Yaml::load(problem_.root / kDmojFile, problem_.encoding)) {}

  void read() {
    requireSupportedKeys(root_, {"archive", "test_cases", "pretest_test_cases", "interactive", "unbuffered",
                                 "hints", "short_circuit"});
    problem_.limits.timeSeconds = 1;
    problem_.limits.memoryBytes = 256 * kMiB;
    problem_.limits.outputBytes = 24 * kMiB;
    if (!reading_.changes.timeSeconds) {
      reading_.warn(
          "{}: DMOJ keeps the limits on its site, so 1 s and 256 MiB apply; set time_limit and memory_limit "
          "in grading.yaml",
          problem_.root / kDmojFile);
    }
    // Java has these two as it is.
    for (const Yaml& hint : root_["hints"].items()) hint.choice({"unicode", "nobuf"});
    problem_.unbuffered = root_["unbuffered"].flagOr(false);
    if (const Yaml archive = root_["archive"]) {
      archive_ = madeFile(problem_, "archive");
      fs::create_directory(archive_);
      unpackArchive(fileNamed(archive, archive.text()), archive_, kPackageArchiveLimits);
    }
    if (const Yaml interactor = root_["interactive"]) readBridge(interactor, true);

    std::vector<DmojEntry> entries = listedEntries(root_["pretest_test_cases"], true);
    const std::size_t pretests = entries.size();
    const Yaml cases = root_["test_cases"];
    for (DmojEntry& entry : cases.isList() ? listedEntries(cases, false) : matchedEntries(cases))
      entries.push_back(std::move(entry));
    addPlaces(entries, pretests);
    addEntries(entries);
  }

 private:
  fs::path fileNamed(const Yaml& value, const std::string& name) const {
    for (const fs::path& folder : {problem_.root, archive_}) {
      const bool staysInside = isWithin(fs::path(name).lexically_normal(), ".");
      if (staysInside && !folder.empty() && fs::is_regular_file(folder / name)) return folder / name;
    }
    value.fail("there is no file '{}'", name);
  }

  PackageProgram programOf(const Yaml& files) const {
    const std::vector<std::string> names = files.texts();
    if (names.empty()) files.fail("names no file");
    PackageProgram program = programAt(problem_, fileNamed(files, names[0]));
    for (std::size_t index = 1; index < names.size(); ++index) {
      const fs::path file = fileNamed(files, names[index]);
      if (std::ranges::count(program.companions, file) == 0) program.companions.push_back(file);
    }
    return program;
  }

  PackageProgram programWith(const Yaml& settings, const char* filesKey, const char* languageKey) const {
    if (!settings[filesKey]) settings.fail("needs '{}'", filesKey);
    PackageProgram program = programOf(settings[filesKey]);
    if (isOneOf(settings[languageKey].textOr(""), {"PY2", "PYPY"})) program.language = "python2";
    program.flags = settings["flags"].texts();
    return program;
  }

  /// A checker or interactor that is a program of its own.
  void readBridge(const Yaml& args, bool interacts) {
    static const std::map<std::string, CheckerProtocol> kTypes{{"default", CheckerProtocol::Dmoj},
                                                               {"testlib", CheckerProtocol::Testlib},
                                                               {"coci", CheckerProtocol::Coci},
                                                               {"peg", CheckerProtocol::Peg}};
    args.requireKnownKeys({"files", "lang", "type", "feedback", "flags", "args_format_string", "time_limit",
                           "memory_limit", "compiler_time_limit", "preprocessing_time", "cached",
                           "unbuffered"});
    const std::string type =
        args["type"] ? args["type"].choice({"default", "testlib", "coci", "peg"}) : "default";
    if (interacts && type == "peg") args["type"].fail("is a type of checker, and not of interactor");
    Checker checker{programWith(args, "files", "lang"), kTypes.at(type)};
    if (const Yaml format = args["args_format_string"]) {
      checker.ownArguments = splitCommand(format.text());
      if (!checker.ownArguments) format.fail("has a quote that is not closed");
    } else if (interacts && type != "testlib") {
      checker.ownArguments = {kInputArgument, kAnswerArgument};
    }
    if (interacts) {
      // DMOJ throws away what an interactor writes to its output file.
      std::vector<std::string> words = checker.arguments();
      for (std::string& word : words) word = replaced(word, kOutputArgument, "/dev/null");
      checker.ownArguments = words;
      checker.unbuffered = args["unbuffered"].flagOr(true);
    }
    problem_.interactive = interacts;
    useChecker(args, checker);
  }

  /// It prints the input, and writes the answer to stderr.
  TestMaker makerOf(const Scopes& scopes) const {
    const Yaml given = nearestSetting(scopes, "generator");
    if (given.isMap()) {
      given.requireKnownKeys(
          {"source", "language", "flags", "args", "time_limit", "memory_limit", "compiler_time_limit"});
    }
    TestMaker maker{given.isMap() ? programWith(given, "source", "language") : programOf(given),
                    nearestSetting(scopes, "generator_args").texts()};
    if (maker.args.empty() && given.isMap()) maker.args = given["args"].texts();
    if (const Yaml input = nearestSetting(scopes, "generator_in"))
      maker.input = fileNamed(input, input.text());
    return maker;
  }

  void useChecker(const Yaml& value, const Checker& checker) {
    if (problem_.checkers.empty()) problem_.checkers.push_back(checker);
    const Checker& first = problem_.checkers[0];
    if (first.program.path != checker.program.path || first.program.flags != checker.program.flags ||
        first.protocol != checker.protocol || first.arguments() != checker.arguments())
      value.fail("a bridged checker must be the same for every case");
  }

  /// The built-in checkers, and the problem's own Python modules, run through data/dmoj/checker.py.
  std::vector<std::string> checkerArgsOf(const Scopes& scopes, double points) {
    const Yaml given = nearestSetting(scopes, "checker");
    const Yaml named = given.isMap() ? given["name"] : given;
    std::string name = named.textOr("standard");
    if (name == "bridged" && given.isMap()) {
      readBridge(given["args"], false);
      return {};
    }
    const fs::path folder = madeFile(problem_, "checker");
    if (problem_.checkers.empty()) writeFile(folder / "checker.py", dataFile("dmoj/checker.py"));
    useChecker(
        given,
        {{.name = "DMOJ's checker", .path = folder, .language = "python3", .entryPoint = "checker.py"}});
    if (name.find('.') == std::string::npos) {
      if (named)
        named.choice({"standard", "easy", "floats", "floatsabs", "floatsrel", "identical", "linecount",
                      "linematches", "rstripped", "sorted", "unordered"});
      if (name == "linecount") problem_.checkers[0].seesRuns = true;
    } else {
      const std::string code = readSavedText(problem_, fileNamed(named, name));
      name = replaced(name, "/", "-") + ".module";
      writeFile(folder / name, code);
      modules_[name] = code;
      problem_.checkers[0].seesRuns = true;
    }
    std::vector<std::string> args{name};
    if (given.isMap()) {
      for (const auto& [key, value] : given["args"].entries())
        args.push_back(fmt::format("{}={}", key, pythonLiteral(value)));
    }
    args.push_back(fmt::format("point_value={}", points));
    if (mentions(args, "binary_data"))
      args.emplace_back(nearestSetting(scopes, "binary_data").flagOr(false) ? "binary_data=True"
                                                                            : "binary_data=False");
    if (mentions(args, "problem")) args.push_back("problem_id=" + pythonText(problem_.name));
    return args;
  }

  /// DMOJ ends a text's last line.
  fs::path caseFile(const fs::path& file, const std::string& name, bool isBinary) {
    char last = '\n';
    if (!file.empty()) std::ifstream(file, std::ios::binary).seekg(-1, std::ios::end).get(last);
    if (!file.empty() && (isBinary || last == '\n' || last == '\r')) return file;
    fs::path copy = madeFile(problem_, name);
    writeFile(copy, file.empty() ? "" : readFile(file) + "\n");
    return copy;
  }

  TestCase caseOf(const Scopes& scopes, const fs::path& input, const fs::path& answer, double points) {
    const bool isBinary = nearestSetting(scopes, "binary_data").flagOr(false);
    TestCase test{.name = fmt::format("{:02}", ++cases_)};
    const bool isGenerated = nearestSetting(scopes, "generator") && (input.empty() || answer.empty());
    if (isGenerated) {
      test.generator = makerOf(scopes);
      test.generator->writesAnswer = answer.empty();
      test.generator->isBinary = isBinary;
      if (!input.empty() && (nearestSetting(scopes, "generator_args") || !test.generator->input.empty()))
        scopes[0].fail("has both an input and the arguments to generate one");
    }
    const auto place = [&](const fs::path& file, const std::string& name, fs::path& stored) {
      if (isGenerated && file.empty()) return madeFile(problem_, name);
      fs::path ended = caseFile(file, name, isBinary);
      if (!isBinary) stored = ended;
      return ended;
    };
    test.input = place(input, test.name + ".in", test.storedInput);
    test.answer = place(answer, test.name + ".ans", test.storedAnswer);
    if (!problem_.interactive) test.checkerArgs = checkerArgsOf(scopes, points);
    if (const Yaml limit = nearestSetting(scopes, "output_limit_length"))
      problem_.limits.outputBytes = std::llround(std::min(limit.positiveNumber(), 1e12));
    return test;
  }

  TestCase listedCase(const Scopes& scopes, double points) {
    requireSupportedKeys(scopes[0], {});
    const auto file = [&](const char* key) {
      const Yaml value = nearestSetting(scopes, key);
      return value ? fileNamed(value, value.text()) : fs::path();
    };
    return caseOf(scopes, file("in"), file("out"), points);
  }

  std::vector<DmojEntry> listedEntries(const Yaml& list, bool arePretests) {
    std::vector<DmojEntry> entries;
    for (const Yaml& item : list.items()) {
      DmojEntry& entry = entries.emplace_back();
      entry.points = dmojPoints(nearestSetting({item, root_}, "points"));
      entry.isBatch = static_cast<bool>(item["batched"]);
      if (!entry.isBatch) {
        // DMOJ takes a pretest's points away, but not those of a batch of them.
        if (arePretests) entry.points = 0;
        entry.cases = {listedCase({item, root_}, entry.points)};
        continue;
      }
      requireSupportedKeys(item, {"batched", "dependencies"});
      for (const Yaml& member : item["batched"].items()) {
        if (member["points"] && dmojPoints(member["points"]) != entry.points)
          member["points"].fail("a case in a batch cannot have points of its own");
        entry.cases.push_back(listedCase({member, item, root_}, entry.points));
      }
      if (entry.points == 0 && item["dependencies"]) {
        reading_.warn(
            "{}: here, unlike on DMOJ, a batch with no points forfeits what follows even if it is skipped",
            item["dependencies"].where());
      }
      if (entry.cases.empty()) item.fail("the batch has no cases");
      for (const Yaml& earlier : item["dependencies"].items()) {
        if (earlier.number() < 1 || earlier.number() > static_cast<double>(batches_))
          earlier.fail("expected the number of an earlier batch");
        entry.dependencies.push_back(static_cast<std::size_t>(earlier.number()));
      }
      ++batches_;
    }
    return entries;
  }

  /// Words sort before numbers.
  using Position = std::tuple<bool, double, std::string>;
  using FilePair = std::array<fs::path, 2>;

  static Position positionOf(const std::string& text) {
    const bool isNumber = text.size() < 16 && text.find_first_not_of("0123456789") == std::string::npos;
    return {isNumber, isNumber ? parseNumber(text).value_or(0) : 0, isNumber ? "" : text};
  }

  /// Without a list, the names in the archive tell each file's batch and case.
  std::vector<DmojEntry> matchedEntries(const Yaml& given) {
    given.requireKnownKeys({"input_format", "output_format", "case_points"});
    if (archive_.empty()) given.fail("needs a list of cases, or an 'archive' to find them in");
    std::map<Position, std::map<Position, FilePair>> found;
    std::set<Position> batches;
    for (const std::size_t side : {0, 1}) {
      const Yaml format = given[side == 0 ? "input_format" : "output_format"];
      const std::string usual =
          fmt::format(R"((?=.*?\.{0}|{0}).*?(?:(?:^|\W)(?<batch>\d+)[^\d\s]+)?(?<case>\d+)[^\d\s]*$)",
                      side == 0 ? "in" : "out");
      const std::string expression = replaced(format.textOr(usual), "(?P<", "(?<");
      if (!contains(expression, "(?<case>")) format.fail("needs a group (?P<case>...)");
      if (expression.size() > kLongestFormat) format.fail("is over the limit of {} bytes", kLongestFormat);
      int steps = kStepsToMatchNames;
      const Pattern pattern = compiled(format, expression);
      for (const fs::path& file : filesUnder(archive_)) {
        const auto match = pattern.find(file.lexically_relative(archive_).string(), &steps);
        if (steps < 0)
          format.fail("takes too long to match the names in the archive; simplify it, or list the cases");
        if (!match) continue;
        const std::string batch = groupNamed(expression, *match, "batch");
        const Position position = positionOf(groupNamed(expression, *match, "case"));
        if (!batch.empty()) batches.insert(positionOf(batch));
        found[batch.empty() ? position : positionOf(batch)][position][side] = file;
      }
    }
    const std::vector<Yaml> points = given["case_points"].items();
    if (!points.empty() && points.size() < found.size())
      given["case_points"].fail("has {} numbers for {} cases and batches", points.size(), found.size());
    std::vector<DmojEntry> entries;
    for (const auto& [position, cases] : found) {
      DmojEntry entry{.points = dmojPoints(points.empty() ? root_["points"] : points[entries.size()]),
                      .isBatch = batches.contains(position)};
      for (const auto& [number, files] : cases)
        entry.cases.push_back(caseOf({root_}, files[0], files[1], entry.points));
      entries.push_back(std::move(entry));
    }
    return entries;
  }

  static Pattern compiled(const Yaml& format, const std::string& expression) try {
    return Pattern("(?i)\\A(?:" + expression + ")");
  } catch (const std::exception&) {
    format.fail("is not a regular expression that the judge can read");
  }

  static std::string groupNamed(const std::string& expression, const Pattern::Match& match,
                                const std::string& name) {
    static const Pattern opening(R"(\\.|\[(?:\\.|[^\]])*\]|(\((?:\?<(\w+)>|(?!\?))))");
    std::size_t number = 0;
    for (const Pattern::Match& part : opening.findAll(expression)) {
      number += part.groups[1].empty() ? 0 : 1;
      if (part.groups[2] == name) return match.groups.at(number);
    }
    return "";
  }

  /// Tells a problem's own checker where each case stands. DMOJ runs the pretests first, but counts them
  /// last.
  void addPlaces(std::vector<DmojEntry>& entries, std::size_t pretests) const {
    std::size_t position = 0;
    std::size_t batches = 0;
    for (std::size_t index = 0; index < entries.size(); ++index) {
      DmojEntry& entry = entries[(index + pretests) % entries.size()];
      const std::size_t batch = entry.isBatch ? ++batches : 0;
      for (TestCase& test : entry.cases) {
        std::vector<std::string>& args = test.checkerArgs;
        if (mentions(args, "case")) args.push_back(fmt::format("case_position={}", position));
        if (mentions(args, "batch")) args.push_back(fmt::format("batch={}", batch));
        ++position;
      }
    }
  }

  /// Arguments that differ from case to case stand in the way of an export, so a module gets only those that
  /// it could be asking for.
  bool mentions(const std::vector<std::string>& checkerArgs, std::string_view word) const {
    const auto module = checkerArgs.empty() ? modules_.end() : modules_.find(checkerArgs[0]);
    return module != modules_.end() && contains(module->second, word);
  }

  /// Failing something that is worth no points forfeits all that follows it.
  void addEntries(std::vector<DmojEntry>& entries) {
    problem_.scoring = Scoring::Groups;
    problem_.groups.push_back({.aggregation = Aggregation::Sum, .passScore = 1});
    std::vector<std::size_t> gates;
    std::vector<std::size_t> batches;
    double total = 0;
    for (DmojEntry& entry : entries) {
      total += entry.points;
      if (!entry.isBatch && entry.points > 0 && gates.empty()) {
        entry.cases[0].points = entry.points;
        appendTest(problem_, 0, std::move(entry.cases[0]));
        continue;
      }
      const std::size_t index = appendGroup(
          problem_, 0,
          entry.isBatch ? fmt::format("batch-{}", batches.size() + 1) : "case-" + entry.cases[0].name);
      TestGroup& group = problem_.groups[index];
      group.aggregation = Aggregation::Min;
      group.stopsAtRejection = true;
      group.maxScore = group.passScore = entry.points;
      group.requiredGroups = gates;
      for (const std::size_t batch : entry.dependencies)
        group.requiredGroups.push_back(batches.at(batch - 1));
      for (TestCase& test : entry.cases) appendTest(problem_, index, std::move(test));
      if (entry.isBatch) batches.push_back(index);
      if (entry.points == 0) gates = {index};
    }
    if (total == 0)
      root_["test_cases"].fail(entries.empty() ? "there are no cases" : "no case is worth any points");
    problem_.groups[0].maxScore = total;
  }

  Reading& reading_;
  Problem& problem_;
  Yaml root_;
  fs::path archive_;                            ///< Unpacked.
  std::map<std::string, std::string> modules_;  ///< The code of its own checkers, by name.
  std::size_t cases_ = 0;
  std::size_t batches_ = 0;
};

}  // namespace

void readDmojProblem(Reading& reading) {
  reading.problem.format = Format::Dmoj;
  DmojReader(reading).read();
}

}  // namespace judge::package
