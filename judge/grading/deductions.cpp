#include "grading/deductions.hpp"

#include <algorithm>

#include "base/data.hpp"
#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "grading/test_runner.hpp"
#include "grading/unit_driver.hpp"
#include "package/load.hpp"
#include "sandbox/process.hpp"
#include "source/diagnostics.hpp"
#include "source/uses.hpp"

namespace judge::grading {
namespace {

constexpr std::size_t kLongestFinding = 200;
constexpr std::size_t kFurtherPlacesNamed = 5;
constexpr double kTrackedTimeFactor = 10;
constexpr std::int64_t kTrackedMemoryFactor = 4;
const std::string kTrackerFile = "judge-leaks.so";

/// A breach of one rule, at a place in the student's files.
struct Breach {
  Place place;
  Message message;
};

/// Finds the breaches of one program.
class Inspection {
 public:
  Inspection(const PreparedProblem& prepared, const SourceFiles& handedIn, const build::BuildRequest& request)
      : prepared_(prepared),
        request_(request),
        all_(package::readIncludedFiles(prepared.problem(), request.language->code)) {
    if (const auto& tests = prepared.problem().rules.unitTests)
      all_.insert(all_.end(), tests->files.begin(), tests->files.end());
    for (const SourceFile& file : handedIn) {
      if (!hasFile(all_, file.name)) own_.push_back(file);
    }
    all_.insert(all_.end(), own_.begin(), own_.end());
  }

  std::vector<Breach> forbiddenUses(const package::Forbidden& forbidden) const {
    std::vector<Breach> breaches;
    for (const source::Use& use : source::usesAmong(own_, forbidden.names, forbidden.headers))
      breaches.push_back({{use.file, use.line}, {"forbidden", {{"name", use.what}}}});
    return breaches;
  }

  std::vector<Breach> warnings(const CompileResult& compile) const {
    // A Makefile that turns no warnings on must not be the safer one.
    const std::string said =
        request_.recipe.isProject()
            ? buildWithFlags(prepared_, request_, {"-Wall", "-Wno-error"}).compile.message
            : compile.message;
    std::vector<Breach> breaches;
    for (const source::Diagnostic& diagnostic : source::diagnosticsIn(said)) {
      const std::optional<Place> place = ownPlace(diagnostic.place);
      if (place && diagnostic.level == source::Diagnostic::Warning)
        breaches.push_back(
            {*place, {"warning", {{"warning", shortened(diagnostic.message, kLongestFinding)}}}});
    }
    std::ranges::stable_sort(breaches, {}, &Breach::place);
    return breaches;
  }

  /// Runs the tests that the program finished again, under the tracker, until one leaks. Those that the
  /// student may see go first: of the others, nothing but the place in the source is told.
  std::vector<Breach> leaks(const std::vector<TestResult>& results) const {
    std::vector<std::size_t> finished;
    for (std::size_t index = 0; index < results.size(); ++index) {
      // A failed assertion leaves a unit test before it frees what it holds.
      const bool mayFail = prepared_.tests()[index].test.unitCase() == nullptr;
      if (results[index].verdict == Result::AC || (mayFail && results[index].verdict == Result::WA))
        finished.push_back(index);
    }
    if (!request_.language->family->isNative || finished.empty()) return {};
    std::ranges::stable_sort(finished, {}, [&](std::size_t index) { return results[index].secret; });
    const build::Program program = trackedProgram();
    sandbox::Limits limits = prepared_.limits();
    limits.cpuSeconds *= kTrackedTimeFactor;
    limits.memoryBytes = std::min(kTrackedMemoryFactor * limits.memoryBytes, limits.memoryBytes + kGiB);
    limits.outputBytes += kMiB;
    for (const std::size_t index : finished) {
      const TestRun run = runTest(prepared_, program, prepared_.tests()[index], limits);
      if (run.result.verdict == Result::JE) throw JudgeError("cannot look for leaks: {}", run.result.message);
      const package::UnitCase* unit = prepared_.tests()[index].test.unitCase();
      const job::Blob& executable =
          unit != nullptr ? executableOf(program, *unit) : program.start.files.at(build::kProgramFile);
      if (std::vector<Breach> found = leaksIn(run, executable); !found.empty()) return found;
    }
    return {};
  }

 private:
  bool isOwn(const std::string& name) const { return hasFile(own_, name); }

  /// The place that a tool names, if it is in the student's files.
  std::optional<Place> ownPlace(const Place& named) const {
    const SourceFile* file = source::fileMeantBy(named.file, all_);
    if (file == nullptr || !isOwn(file->name)) return std::nullopt;
    return Place{file->name, std::min<int>(named.line, 1 + std::ranges::count(file->text, '\n'))};
  }

  const build::Toolchain& plainTools() const {
    const std::vector<build::Language>& languages = prepared_.execution().settings.languages;
    return prepared_.execution().builder.toolchain(
        *std::ranges::find(languages, "c", &build::Language::code));
  }

  job::Blob tracker() const {
    const build::Toolchain& tools = plainTools();
    job::Job job = tools.job({tools.compile.at(0), "-O1", "-fno-builtin", "-shared", "-fPIC", "tracker.c",
                              "-o", kTrackerFile, "-ldl", "-pthread"});
    job.scratch["tracker.c"] = job::Blob(std::string(dataFile("leaks/tracker.c")));
    job.keepScratch = true;
    const job::Outcome outcome = prepared_.execution().runner.run(job, &job::Outcome::succeeded);
    if (!outcome.succeeded()) throw JudgeError("cannot build the tracker of leaks: {}", outcome.errorOutput);
    return outcome.files.at(kTrackerFile);
  }

  /// The optimiser removes an allocation that is never used, but an inline function of C may need it.
  build::Program trackedProgram() const {
    build::Program program = buildWithFlags(prepared_, request_, {"-g", "-w", "-fno-sanitize=all", "-O0"});
    if (!program.compile.ok) program = buildWithFlags(prepared_, request_, {"-g", "-w", "-fno-sanitize=all"});
    if (!program.compile.ok) {
      throw JudgeError("cannot look for leaks: the program does not build with -g:\n{}",
                       program.compile.message);
    }
    for (job::Job* start : {&program.start, &program.unitStart, &program.visibleUnitStart}) {
      start->files[kTrackerFile] = tracker();
      start->environment["LD_PRELOAD"] = fs::path(job::kFilesFolder) / kTrackerFile;
    }
    return program;
  }

  /// The innermost of the calls at `addresses` that stands in the student's own code.
  std::optional<Place> placeOfCalls(const job::Blob& executable,
                                    const std::vector<std::string>& addresses) const {
    static const Pattern place(R"(^(.+):(\d{1,9}))");
    const std::vector<fs::path> found = sandbox::findExecutables("addr2line");
    if (found.empty()) throw JudgeError("cannot look for leaks: run `sudo apt install binutils`");
    job::Job job =
        plainTools().job({found.back(), "-i", "-e", job::kFilesFolder + "/" + build::kProgramFile});
    job.files[build::kProgramFile] = executable;
    job.input = job::Blob(joined(addresses, "\n") + "\n");
    for (const Pattern::Match& match :
         place.findAll(prepared_.execution().runner.run(job).output.text(64 * kKiB))) {
      if (auto own = ownPlace({match.groups[1], std::stoi(match.groups[2])})) return own;
    }
    return std::nullopt;
  }

  std::vector<Breach> leaksIn(const TestRun& run, const job::Blob& executable) const {
    constexpr std::size_t kMostLeaksPlaced = 16;
    static const Pattern report(R"(^judge-leak (\d{1,18})((?: [0-9a-f]{1,8}){0,12})$)");
    std::vector<Pattern::Match> leaks = report.findAll(run.outcome.errorOutput);
    if (leaks.empty()) return {};
    leaks.resize(std::min(leaks.size(), kMostLeaksPlaced));
    const std::uint64_t bytes = std::stoull(leaks[0].groups[1]);
    const Message message = run.result.secret
                                ? Message{"leak"}
                                : Message{bytes == 1 ? "leak-of-one-byte" : "leak-of-bytes",
                                          {{"test", run.result.name}, {"bytes", std::to_string(bytes)}}};
    std::vector<Breach> breaches;
    for (const Pattern::Match& leak : leaks) {
      if (const auto place = placeOfCalls(executable, splitWords(leak.groups[2])))
        breaches.push_back({*place, message});
      // Which of many places leak could spell out a secret input.
      if (run.result.secret && !breaches.empty()) break;
    }
    // A stripped program has no lines. Its leak is the student's if there is no other code.
    const auto isStudents = [&](const std::string& name) { return isOwn(name); };
    if (breaches.empty() && std::ranges::all_of(request_.language->sourcesAmong(all_), isStudents))
      breaches.push_back({{}, {"leak-somewhere"}});
    return breaches;
  }

  const PreparedProblem& prepared_;
  const build::BuildRequest& request_;
  SourceFiles all_;  ///< The teacher's files too.
  SourceFiles own_;
};

/// The first breach, with the places of the next few.
Annotation deductionFor(const std::string& rule, const std::vector<Breach>& breaches) {
  const auto& [first, message] = breaches.front();
  std::vector<std::string> others;
  for (const Breach& breach : breaches) {
    const std::string place = fmt::format("{}:{}", breach.place.file, breach.place.line);
    if (breach.place != first && others.size() < kFurtherPlacesNamed &&
        std::ranges::count(others, place) == 0)
      others.push_back(place);
  }
  std::vector messages{message};
  if (!others.empty()) messages.push_back({"see-also", {{"places", joined(others, ", ")}}});
  return annotate(Annotation::Deduction, rule, {printableLine(first.file), first.line}, messages);
}

}  // namespace

void deduct(const PreparedProblem& prepared, const SourceFiles& handedIn, const build::BuildRequest& request,
            Verdict& verdict) {
  const package::DeductionRules& rules = prepared.problem().rules.deductions;
  if (!rules.any() || !verdict.compile.ok || !verdict.score || request.language == nullptr) return;
  const Inspection inspection(prepared, handedIn, request);
  const auto charge = [&](const char* rule, const package::Cost& cost, const std::vector<Breach>& breaches) {
    if (breaches.empty()) return;
    const double points = package::roundedScore(cost.pointsOf(verdict.maxScore.value_or(0)));
    verdict.annotations.emplace_back(deductionFor(rule, breaches)).points = points;
    verdict.score = std::max(0.0, package::roundedScore(verdict.score.value_or(0) - points));
  };
  if (rules.leaks) charge("leaks", *rules.leaks, inspection.leaks(verdict.tests));
  if (rules.warnings) charge("warnings", *rules.warnings, inspection.warnings(verdict.compile));
  if (rules.forbidden) charge("forbidden", rules.forbidden->cost, inspection.forbiddenUses(*rules.forbidden));
}

}  // namespace judge::grading
