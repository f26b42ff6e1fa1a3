// Each case of VPL runs the program through data/importers/vpl_run.py, and vpl_checker.cpp holds VPL's rules
// of comparing.

#include <algorithm>
#include <cmath>
#include <set>

#include "base/data.hpp"
#include "base/encoding.hpp"
#include "base/pattern.hpp"
#include "base/units.hpp"
#include "importers/format.hpp"
#include "importers/grading_file.hpp"
#include "importers/tree.hpp"
#include "importers/vpl_cases.hpp"

namespace judge::importers {
namespace vpl {
namespace {

constexpr std::size_t kLargestCaseFile = 2 * kMiB;
constexpr std::size_t kMostVariations = 50;
constexpr double kSlack = 1e-4;
const std::string kRunner = "vpl_run.py";
const std::string kProgram = "vpl_test";

bool isCaseFile(const fs::path& file) {
  return lowerExtension(file) == ".cases";
}

std::string textOf(const fs::path& file, const Source& source) {
  return savedText(readFile(file, kLargestCaseFile), source.encoding, file);
}

/// What lies beside the cases.
struct Activity {
  fs::path file;
  std::optional<double> grade;  ///< The highest.
  double seconds = 20;          ///< For all cases together.
  std::vector<std::string> sources;
  std::vector<std::string> data;
  std::vector<std::string> solution;  ///< Built with a student's files, it would pass for the student's work.
};

void readEnvironment(const std::string& script, Activity& activity) {
  static const Pattern variable(R"(^\s*(?:export\s+)?VPL_(GRADEMAX|GRADEMIN|MAXTIME)=["']?(-?[\d.]+))");
  for (const Pattern::Match& found : variable.findAll(script)) {
    const double value = parseNumber(found.groups[2]).value_or(0);
    if (found.groups[1] == "GRADEMAX") activity.grade = value;
    if (found.groups[1] == "MAXTIME") activity.seconds = value;
    if (found.groups[1] == "GRADEMIN" ? value != 0 : value <= 0)
      throw OperatorError("{}: VPL_{}={} is not supported", activity.file, found.groups[1], found.groups[2]);
  }
}

Activity activityOf(const fs::path& file, const Source& source) {
  static const Pattern code(R"((?m)^[ \t]*[^#\s])");
  Activity activity{file};
  for (const fs::path& other : source.files) {
    if (isCaseFile(other) || !isWithin(other, file.parent_path())) continue;
    const std::string name = other.lexically_relative(file.parent_path());
    const std::string lower = lowerAscii(name);
    if (lower == "vpl_environment.sh") {
      readEnvironment(textOf(other, source), activity);
    } else if (isOneOf(lower, {"vpl_run.sh", "vpl_evaluate.sh", "pre_vpl_run.sh", "vpl_evaluate.cpp"})) {
      if (code.find(readFile(other, kLargestCaseFile))) {
        throw OperatorError(
            "{}: was not imported, since {} changes how a program is built or marked. If it only compiles, "
            "import "
            "without it and set `build` or `languages` in grading.yaml",
            file, name);
      }
    } else if (lower.starts_with("solution/") ||
               isOneOf(lower, {"solution.c", "solution.cpp", "solution.py", "solution.java"})) {
      activity.solution.push_back(name);
    } else if (lower != "vpl_debug.sh") {
      if (!isUtf8(name)) throw OperatorError("{}: its name is not UTF-8", other);
      const bool isSource =
          isOneOf(extensionOf(lower), {".c", ".h", ".cpp", ".hpp", ".cc", ".java", ".jar", ".py"});
      (isSource ? activity.sources : activity.data).push_back(name);
    }
  }
  return activity;
}

/// What the checker reads as the answer.
std::string alternativesOf(const Case& test, const fs::path& file) {
  static const Pattern ours(R"(^\[(or|exit code -?\d+)\]$)");
  std::vector<std::string> alternatives = test.outputs;
  for (const std::string& output : alternatives) {
    if (const auto found = ours.find(output))
      throw OperatorError("{}:{}: an output may not have the line {}", file, test.line, found->groups[0]);
  }
  if (test.exitCode) alternatives.push_back(fmt::format("[exit code {}]", *test.exitCode));
  if (alternatives.empty())
    throw OperatorError("{}:{}: the case has no output and no exit code, so nothing passes it", file,
                        test.line);
  return joined(alternatives, "\n[or]\n") + "\n";
}

Settings entryOf(const Case& test, const std::string& name, const Activity& activity) {
  std::string program = test.program.empty() ? kProgram : fs::path(test.program).lexically_normal().string();
  if (!program.starts_with('/')) {
    if (program != kProgram && !isOneOf(program, activity.data) && !isOneOf(program, activity.sources)) {
      throw OperatorError("{}:{}: the program to run, '{}', is not there; import a folder that has it too",
                          activity.file, test.line, printableLine(test.program));
    }
    program.insert(0, "./");
  }
  std::string run = "python3 -IS .vpl/run.py " + shellWord(program);
  for (const std::string& argument : test.arguments) run += " " + shellWord(argument);
  Settings entry{{"name", name}, {"run", run}, {"files", {{".vpl/run.py", kRunner}}}};
  for (const std::string& file : activity.data) entry["files"][file] = "files/" + file;
  if (!test.input.empty()) entry["stdin"] = test.input;
  entry["stdout"] = alternativesOf(test, activity.file);
  if (!test.hasFailMessage) entry["visible"] = true;
  return entry;
}

/// The file does not say what the activity is out of.
double gradeOf(const Activity& activity, const std::vector<Case>& cases, Output& output) {
  if (activity.grade) return *activity.grade;
  double points = 0;
  for (const Case& test : cases)
    points += test.reduction && !test.reduction->isPercent ? test.reduction->amount : 0;
  const double grade = std::abs(points - 100) < 1 ? 100 : 10;
  if (points > 0) {
    output.warn(
        "{}: its grade reductions are taken as points out of {:g}. For another maximum, import a folder that "
        "also has "
        "a vpl_environment.sh with a line such as VPL_GRADEMAX=20",
        activity.file, grade);
  }
  return grade;
}

/// VPL takes each failed case off the highest grade, and stops at 0. Points do the same if the reductions do
/// not go beyond that grade, apart from those that cost all of it.
Settings testsOf(const Activity& activity, const std::vector<Case>& cases, double grade) {
  Settings vital = Settings::array();
  Settings others = Settings::array();
  std::vector<std::string> needs;
  double left = grade;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const Case& test = cases[index];
    const std::string slug = slugOf(test.title);
    const std::string name = fmt::format("{:0{}}{}{}", index + 1, std::to_string(cases.size()).size(),
                                         slug.empty() ? "-case" : "-", slug);
    const double cost = !test.reduction
                            ? grade / static_cast<double>(cases.size())
                            : test.reduction->amount * (test.reduction->isPercent ? grade / 100 : 1);
    const bool isVital = cost >= grade && cases.size() > 1;
    Settings& entry = (isVital ? vital : others).emplace_back(entryOf(test, name, activity));
    entry["points"] = isVital ? 0 : std::min(cost, grade);
    left -= entry["points"].get<double>();
    if (isVital) needs.push_back(name);
  }
  // Thirds that were rounded up are no reason to refuse: VPL itself rounds to hundredths.
  if (left < -grade / 1000) {
    throw OperatorError(
        "{}: was not imported, since its grade reductions come to {:g} of {:g} points, and here a test "
        "cannot cost "
        "more than its share. Lower them, or make some 100%",
        activity.file, grade - left, grade);
  }
  if (left > kSlack) others.push_back({{"name", "compiles"}, {"run", "true"}, {"points", left}});
  for (Settings& entry : others) {
    if (!needs.empty()) entry["needs"] = needs;
    vital.push_back(std::move(entry));
  }
  return vital;
}

void writeActivity(const Activity& activity, const std::vector<Case>& cases, const fs::path& folder,
                   Output& output) {
  const double grade = gradeOf(activity, cases, output);
  // VPL adds five seconds, and shares the time out evenly.
  const double seconds =
      std::clamp(std::floor((activity.seconds + 5) / static_cast<double>(cases.size())), 2.0, 3600.0);
  Settings settings{{"points", grade}, {"program", kProgram}, {"time_limit", seconds}, {"memory_limit", 512}};
  for (const std::string& name : activity.sources) settings["provide"][name] = "files/" + name;
  settings["tests"] = testsOf(activity, cases, grade);
  writeGradingFile(folder, settings);
  writeFile(folder / kRunner, dataFile("importers/" + kRunner));
  writeFile(folder / "checker.cpp", dataFile("importers/vpl_checker.cpp"));
  for (const auto* names : {&activity.sources, &activity.data}) {
    for (const std::string& name : *names)
      copyFile(activity.file.parent_path() / name, folder / "files" / name);
  }
  for (const std::string& name : activity.solution) {
    const std::string inside = name.substr(name.find('/') + 1);
    copyFile(activity.file.parent_path() / name, folder / "solution" / inside);
  }
  if (std::ranges::any_of(cases, &Case::hasFailMessage))
    output.warn("{}: a case with a fail message is a secret test, and the message is left out",
                activity.file);
  if (!activity.sources.empty())
    output.warn("{}: students can download what is under `provide`: {}", activity.file,
                joined(activity.sources, ", "));
}

/// A file with variations gives a problem for each.
void convertFile(const fs::path& file, const Source& source, Output& output) {
  const std::string title = source.isFile || file.parent_path() / "" == source.root / ""
                                ? "vpl"
                                : printableLine(file.parent_path().filename().string());
  CaseFile read;
  Activity activity;
  std::set<std::string> variations;
  try {
    read = readCases(textOf(file, source), file);
    activity = activityOf(file, source);
    for (const Case& test : read.cases) variations.insert(test.variation);
    if (variations.size() > kMostVariations)
      throw OperatorError("{}: is over the limit of {} variations", file, kMostVariations);
  } catch (const OperatorError& error) {
    return output.addProblem(title, [&](const fs::path&) { throw error; });
  }
  for (const std::string& warning : read.warnings) output.warn("{}", warning);
  if (variations.size() > 1) variations.erase("");
  if (!variations.contains("")) {
    output.warn("{}: each variation is a problem of its own: {}", file,
                printableLine(joined({variations.begin(), variations.end()}, ", ")));
  }
  for (const std::string& variation : variations) {
    std::vector<Case> cases = read.cases;
    std::erase_if(cases,
                  [&](const Case& test) { return !test.variation.empty() && test.variation != variation; });
    output.addProblem(std::string(trimmed(title + " " + printableLine(variation))),
                      [&](const fs::path& folder) { writeActivity(activity, cases, folder, output); });
  }
}

bool isActivityFile(const fs::path& file, const Source& source) {
  return source.isFile ? isCaseFile(file) : lowerAscii(file.filename().string()) == "vpl_evaluate.cases";
}

bool holdsCases(const Source& source) {
  return std::ranges::any_of(source.files,
                             [&](const fs::path& file) { return isActivityFile(file, source); });
}

void convertActivities(const Source& source, Output& output) {
  for (const fs::path& file : source.files) {
    if (isActivityFile(file, source)) convertFile(file, source, output);
  }
}

}  // namespace
}  // namespace vpl

const Format kVpl{vpl::holdsCases, vpl::convertActivities};

}  // namespace judge::importers
