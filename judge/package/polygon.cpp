// A package of Codeforces Polygon, as problem.xml describes it.

#include <cmath>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "package/reading.hpp"
#include "package/xml.hpp"

namespace judge::package {
namespace {

using pugi::xml_node;

std::optional<Expectation> promiseOfTag(const std::string& tag) {
  static const std::map<std::string, Expectation> promises{
      {"main", {.permitted = {"AC"}}},
      {"accepted", {.permitted = {"AC"}}},
      {"rejected", {.required = {"RTE", "TLE", "WA"}}},
      {"wrong-answer", {.permitted = {"AC", "WA"}, .required = {"WA"}}},
      {"presentation-error", {.permitted = {"AC", "WA"}, .required = {"WA"}}},
      {"time-limit-exceeded", {.permitted = {"AC", "TLE"}, .required = {"TLE"}}},
      {"time-limit-exceeded-or-accepted", {.permitted = {"AC", "TLE"}}},
      {"time-limit-exceeded-or-memory-limit-exceeded",
       {.permitted = {"AC", "RTE", "TLE"}, .required = {"RTE", "TLE"}}},
      {"memory-limit-exceeded", {.permitted = {"AC", "RTE"}, .required = {"RTE"}}}};
  const auto found = promises.find(tag);
  return found == promises.end() ? std::nullopt : std::optional(found->second);
}

class PolygonReader {
 public:
  explicit PolygonReader(Reading& reading)
      : reading_(reading),
        problem_(reading.problem),
        xml_(problem_.root / kPolygonFile, 16 * kMiB, problem_.encoding) {}

  void read() {
    const xml_node judging = xml_.root().child("judging");
    testset_ = judging.find_child_by_attribute("testset", "name", "tests");
    if (!testset_) testset_ = judging.child("testset");
    if (!testset_) xml_.fail(xml_.root(), "has no <judging> with a <testset>, as a Polygon package does");
    for (const xml_node name : xml_.root().child("names").children("name"))
      problem_.titles.emplace(name.attribute("language").value(), name.attribute("value").value());
    readJudging(judging);
    readAssets(xml_.root().child("assets"));
    readGraders();
    readTests();
    readSolutions();
    readInvalidInputs();
  }

 private:
  double numberIn(xml_node node, std::string_view what, std::string_view text, double most) const {
    const auto number = parseNumber(trimmed(text));
    if (!number || *number < 0 || *number > most)
      xml_.fail(node, "{}: expected a number up to {:.0f}, got '{}'", what, most, text);
    return *number;
  }

  double limitIn(const char* name, double most) const {
    const double limit = numberIn(testset_, name, testset_.child_value(name), most);
    if (limit == 0) xml_.fail(testset_, "{}: cannot be 0", name);
    return limit;
  }

  fs::path fileAt(xml_node node, const std::string& name) const {
    fs::path file = (problem_.root / replaced(name, "\\", "/"));
    if (name.empty() || !isWithin(file.lexically_normal(), problem_.root.lexically_normal()))
      xml_.fail(node, "'{}' is no file of the package", name);
    return file;
  }

  fs::path numberedFile(xml_node testset, const char* key, std::size_t number) const {
    static const Pattern field(R"(%0?(\d?)d)");
    std::string name(trimmed(testset.child_value(key)));
    const auto match = field.find(name);
    if (!match) xml_.fail(testset, "{}: expected a pattern such as tests/%02d, got '{}'", key, name);
    const int width = match->groups[1].empty() ? 1 : std::stoi(match->groups[1]);
    return fileAt(
        testset, name.replace(match->begin, match->end - match->begin, fmt::format("{:0{}}", number, width)));
  }

  PackageProgram programOf(xml_node owner) const {
    const xml_node source = owner.child("source");
    const fs::path file = fileAt(owner, source.attribute("path").value());
    if (!fs::exists(file)) xml_.fail(source, "{} does not exist", file);
    PackageProgram program = programAt(problem_, file);
    if (isOneOf(source.attribute("type").value(), {"python.2", "python.pypy2"})) program.language = "python2";
    return program;
  }

  void readJudging(xml_node judging) {
    problem_.limits.timeSeconds = limitIn("time-limit", 3600e3) / 1000;
    problem_.limits.memoryBytes = std::llround(limitIn("memory-limit", 1e12));
    problem_.limits.outputBytes = 256 * kMiB;
    problem_.limits.checkerSeconds = 30;
    const auto fileName = [&](const char* key, const char* stream) {
      const std::string name = judging.attribute(key).value();
      if (!name.empty() && !isPackageName(name)) xml_.fail(judging, "'{}' cannot be an {}", name, key);
      return name == stream ? "" : name;
    };
    problem_.inputFile = fileName("input-file", "stdin");
    problem_.outputFile = fileName("output-file", "stdout");
    if (judging.attribute("run-count").as_int(1) != 1)
      xml_.fail(judging, "problems that run a program twice are not supported");
    for (const xml_node owner : {judging, testset_}) {
      if (owner.attribute("treat-points-from-checker-as-percent").as_bool() && !problem_.rules.checkerScale)
        problem_.rules.checkerScale = 100;
    }
    for (const xml_node other : judging.children("testset")) {
      if (other != testset_)
        reading_.warn("{}: the testset '{}' is not used", xml_.where(other), other.attribute("name").value());
    }
  }

  void readAssets(xml_node assets) {
    for (const xml_node asset : assets.children()) {
      if (asset.type() == pugi::node_element &&
          !isOneOf(asset.name(), {"checker", "interactor", "validator", "validators", "solutions"}))
        xml_.fail(asset, "<{}> is not supported", asset.name());
    }
    problem_.interactive = !assets.child("interactor").empty();
    if (problem_.interactive) problem_.inputFile = problem_.outputFile = "";
    for (const xml_node node : {assets.child("interactor"), assets.child("checker")}) {
      if (!node) continue;
      if (const std::string type = node.attribute("type").as_string("testlib"); type != "testlib")
        xml_.fail(node, "a checker of the type '{}' is not supported", type);
      const PackageProgram program = programOf(node);
      if (!isSourceFile(program.path))
        xml_.fail(node, "{}: a checker must be in C, C++, Java or Python", program.name);
      problem_.checkers.push_back({program, CheckerProtocol::Testlib});
      checkerCode_ += readFile(program.path);
    }
    if (!assets.child("checker") && !problem_.interactive)
      reading_.warn("{}: names no checker, so outputs are compared word by word", xml_.where(xml_.root()));
    for (const pugi::xpath_node& found : assets.select_nodes("validator | validators/validator"))
      problem_.inputValidators.push_back(programOf(found.node()));
  }

  /// Resources that are compiled with each solution.
  void readGraders() {
    const auto graders = xml_.root().select_nodes("files/resources/file[assets/asset/@name='solution']");
    if (graders.empty()) return;
    for (const pugi::xpath_node& found : graders) {
      const xml_node grader = found.node();
      if (!contains(grader.attribute("for-types").value(), "cpp.")) continue;
      const fs::path file = fileAt(grader, grader.attribute("path").value());
      problem_.rules.provided.push_back({file.filename(), readSavedText(problem_, file)});
      problem_.languages = {"cpp"};
    }
    if (problem_.languages.empty()) xml_.fail(graders.first().node(), "only graders in C++ are supported");
    reading_.warn("{}: solutions are built with a grader, so only C++ is accepted",
                  xml_.where(graders.first().node()));
  }

  TestMaker makerOf(xml_node test) const {
    const std::string command = test.attribute("cmd").value();
    std::vector<std::string> words = splitCommand(command).value_or(std::vector<std::string>());
    if (words.empty()) xml_.fail(test, "'{}' is not a generator with its arguments", command);
    for (const xml_node executable : xml_.root().child("files").child("executables").children("executable")) {
      const fs::path source = executable.child("source").attribute("path").value();
      if (source.stem() != words[0] && source.filename() != words[0]) continue;
      return {programOf(executable), {words.begin() + 1, words.end()}, test.attribute("from-file").value()};
    }
    xml_.fail(test, "the package has no generator '{}'", words[0]);
  }

  TestCase testOf(xml_node node, std::size_t number) {
    TestCase test{.secret = !node.attribute("sample").as_bool()};
    test.input = test.storedInput = numberedFile(testset_, "input-path-pattern", number);
    test.answer = test.storedAnswer = numberedFile(testset_, "answer-path-pattern", number);
    test.name = fmt::format("{:02}", number);
    test.points = numberIn(node, "points", node.attribute("points").as_string("0"), 1e6);
    std::vector<std::string> place{"--testset", testset_.attribute("name").value()};
    if (const std::string group = node.attribute("group").value(); !group.empty())
      place.insert(place.end(), {"--group", group});
    test.validatorArgs[""] = place;
    // An older testlib would take them for the name of a report.
    if (contains(checkerCode_, "checker.group(")) test.checkerArgs = place;
    if (!fs::exists(test.input)) {
      if (!node.attribute("cmd")) xml_.fail(node, "{} does not exist", test.input);
      test.generator = makerOf(node);
      test.input = madeFile(problem_, test.name + ".in");
    }
    test.needsAnswer = !fs::exists(test.answer);
    if (test.needsAnswer) test.answer = madeFile(problem_, test.name + ".ans");
    return test;
  }

  void readTests() {
    std::vector<std::string> groupOrder;
    bool hasPoints = false;
    double total = 0;
    std::size_t number = 0;
    for (const xml_node node : testset_.child("tests").children("test")) {
      const std::string group = node.attribute("group").value();
      if (!waiting_.contains(group)) groupOrder.push_back(group);
      total += waiting_[group].emplace_back(testOf(node, ++number)).points;
      hasPoints = hasPoints || node.attribute("points");
    }
    if (number == 0) xml_.fail(testset_, "has no tests");
    if (const xml_node count = testset_.child("test-count"); count && count.text().as_ullong() != number)
      xml_.fail(count, "<test-count> is {}, but {} are listed", count.child_value(), number);
    for (const xml_node group : testset_.child("groups").children("group"))
      total += numberIn(group, "points", group.attribute("points").as_string("0"), 1e6);

    // Where no test is worth anything, the checker may hand out points of its own.
    unbounded_ = total == 0 && hasPoints && contains(checkerCode_, "quitp");
    scored_ = total > 0 || unbounded_;
    problem_.scoring = scored_ ? Scoring::Groups : Scoring::PassFail;
    problem_.groups.push_back({.aggregation = scored_ ? Aggregation::Sum : Aggregation::PassFail});
    if (!unbounded_) problem_.groups[0].maxScore = scored_ ? 0 : 100;
    if (scored_ && !unbounded_) problem_.groups[0].passScore = 1;
    for (const std::string& group : groupOrder) addGroup(group, 0);
  }

  /// Groups are judged after those that they depend on.
  std::size_t addGroup(const std::string& name, int depth) {
    constexpr int kLongestChain = 200;
    if (const auto done = added_.find(name); done != added_.end()) return done->second;
    const xml_node node = testset_.child("groups").find_child_by_attribute("group", "name", name.c_str());
    if (depth > kLongestChain) xml_.fail(node, "the group '{}' depends on itself", name);
    std::vector<std::size_t> required;
    for (const xml_node dependency : node.child("dependencies").children("dependency")) {
      const std::string other = dependency.attribute("group").value();
      if (!waiting_.contains(other)) xml_.fail(dependency, "no test is in the group '{}'", other);
      required.push_back(addGroup(other, depth + 1));
    }
    const std::string policy = node.attribute("points-policy").as_string("each-test");
    if (!isOneOf(policy, {"each-test", "complete-group"}))
      xml_.fail(node, "the points-policy '{}' is not supported", policy);

    std::vector<TestCase>& tests = waiting_.at(name);
    double points = 0;
    for (const TestCase& test : tests) points += test.points;
    const bool isWhole = policy == "complete-group";
    if (isWhole && points == 0) points = node.attribute("points").as_double();
    const std::size_t index = scored_ && !name.empty() ? appendGroup(problem_, 0, name) : 0;
    if (index != 0) {
      TestGroup& group = problem_.groups[index];
      group.aggregation = isWhole ? Aggregation::Min : Aggregation::Sum;
      group.requiredGroups = required;
      if (!unbounded_) group.maxScore = points;
      if (!unbounded_) group.passScore = isWhole ? points : 1;
    }
    if (scored_ && !unbounded_)
      problem_.groups[0].maxScore = problem_.groups[0].maxScore.value_or(0) + points;
    for (TestCase& test : tests) {
      if (isWhole || !scored_ || unbounded_) test.points = 1;
      appendTest(problem_, index, std::move(test));
    }
    return added_[name] = index;
  }

  void readSolutions() {
    for (const xml_node node : xml_.root().child("assets").child("solutions").children("solution")) {
      const std::string tag = node.attribute("tag").value();
      ExampleSubmission example{programOf(node)};
      if (std::optional<Expectation> promise = promiseOfTag(tag)) {
        promise->tests = problem_.groups[0].tests;
        example.expectations.push_back(*promise);
      }
      if (tag == "main") problem_.reference = example.program;
      problem_.examples.push_back(std::move(example));
    }
    for (const TestCase& test : problem_.tests) {
      if (test.needsAnswer && !problem_.reference)
        throw OperatorError("{}: is missing, and no solution has the tag 'main' to make it",
                            test.storedAnswer);
    }
  }

  void readInvalidInputs() {
    const xml_node testset = xml_.root().select_node("assets/validators/validator/testset").node();
    std::size_t number = 0;
    for (const xml_node node : testset.child("tests").children("test")) {
      const fs::path file = numberedFile(testset, "input-path-pattern", ++number);
      const bool isPlain = !node.attribute("group") && !node.attribute("testset");
      // A package made on Windows has CRLF, which would be refused for itself.
      if (!isPlain || node.attribute("verdict").value() != std::string("invalid") || !fs::exists(file) ||
          contains(readStart(file, kKiB), "\r"))
        continue;
      problem_.invalidInputs.push_back({.name = file.lexically_relative(problem_.root), .input = file});
    }
  }

  Reading& reading_;
  Problem& problem_;
  XmlFile xml_;
  xml_node testset_;
  std::string checkerCode_;
  std::map<std::string, std::vector<TestCase>> waiting_;  ///< By group.
  std::map<std::string, std::size_t> added_;
  bool scored_ = false;
  bool unbounded_ = false;
};

}  // namespace

void readPolygonPackage(Reading& reading) {
  reading.problem.format = Format::Polygon;
  PolygonReader(reading).read();
}

}  // namespace judge::package
