#include "grading/notebooks.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "grading/extra_limits.hpp"
#include "grading/shell_line.hpp"
#include "package/load.hpp"
#include "source/cells.hpp"
#include "source/notebook_file.hpp"

namespace judge::grading {
namespace {

constexpr std::size_t kMostFailedCells = 10;

bool testsGiveArgumentsOrFiles(const package::Problem& problem) {
  return std::ranges::any_of(problem.tests, [](const package::TestCase& test) {
    return !test.args.empty() || !test.files.empty() || !test.traits().effects.files.empty();
  });
}

/// Runs one notebook as data/notebook/run_cells.py describes it.
class CellReview {
 public:
  CellReview(const ProblemSetup& setup, const build::BuildRequest& request, const SourceFile& notebook)
      : setup_(setup), request_(request), notebook_(notebook), cells_(source::cellsOf(notebook.text)) {}

  void run(build::Program& program, std::vector<Annotation>& remarks) const {
    static const Pattern record(R"(^([a-z]+) (\d{1,9}) (.*)$)");
    const job::Outcome outcome = setup_.execution().runner.run(jobFor(program));
    program.compile.cached = program.compile.cached && outcome.cached;
    const std::vector<Pattern::Match> records = record.findAll(printable(outcome.output.text(kMiB)));
    std::string errors;
    std::string warnings;
    bool hasCompiled = false;
    int started = 0;
    for (const Pattern::Match& match : records) {
      const std::string& kind = match.groups[1];
      const int line = std::stoi(match.groups[2]);
      const std::string& message = match.groups[3];
      const std::string at = fmt::format("{}:{}: ", printableLine(notebook_.name), line);
      if (kind == "start") started = line;
      if (kind == "error") remarks.push_back(remarkAt(line, "cell-fails", message));
      if (hasCompiled) continue;
      if (kind == "warning") warnings += at + message + "\n";
      if (kind == "syntax") {
        remarks.push_back(remarkAt(line, "cell-left-out", message));
        errors += at + message + "\n";
      }
      hasCompiled = kind == "compiled";
      if (hasCompiled && line == 0 && !errors.empty()) program = program.refused(shortened(errors, 4 * kKiB));
    }
    if (program.compile.ok) program.compile.message += shortened(warnings, 4 * kKiB);
    const bool isEndless =
        outcome.ending == sandbox::Ending::CpuLimit || outcome.ending == sandbox::Ending::WallLimit;
    if (isEndless && started > 0 && setup_.problem().rules.unitTests)
      remarks.push_back(remarkAt(started, "cell-endless", ""));
  }

 private:
  Annotation remarkAt(int line, const std::string& key, const std::string& error) const {
    const Place place = source::placeIn(printableLine(notebook_.name), cells_, line);
    return annotate(Annotation::FailedCell, key, place,
                    {{key, {{"cell", std::to_string(place.cell)}, {"error", shortened(error, 400)}}}});
  }

  /// As the tests do. Without its arguments and files, a program would fail for no fault of its own.
  std::string wayToRun(const std::string& module) const {
    const package::Problem& problem = setup_.problem();
    if (problem.rules.unitTests || !isOneOf(module, request_.entryPoints)) return "module";
    return testsGiveArgumentsOrFiles(problem) ? "syntax" : hasShellLines(problem) ? "module" : "program";
  }

  job::Job jobFor(const build::Program& program) const {
    const package::Problem& problem = setup_.problem();
    const std::string module = source::moduleNameOf(notebook_.name);
    const build::Toolchain& tools = setup_.execution().builder.toolchain(*request_.language);
    build::Program alone{request_.language, {}, tools.job(tools.runCommand(module))};
    job::Job& start = alone.start;
    start.files = build::blobsOf(request_.files);
    start.files.merge(build::blobsOf(request_.dataFiles));
    // The student reads what a cell raises, so the run has only what students are given.
    const SourceFiles given = package::starterFilesOf(problem);
    SourceFiles teachers = request_.workingFiles;
    if (problem.rules.unitTests)
      std::ranges::copy(problem.rules.unitTests->files, std::back_inserter(teachers));
    bool lacksFile = false;
    for (const SourceFile& file : teachers) {
      if (std::ranges::count(given, file) > 0) continue;
      if (file.name != module) start.files.erase(file.name);
      const fs::path path = file.name;
      lacksFile = lacksFile || contains(notebook_.text,
                                        (path.extension() == ".py" ? path.stem() : path.filename()).string());
    }
    start.scratch = start.files;
    start.environment["JUDGE_CELL_REVIEW"] = lacksFile ? "syntax" : wayToRun(module);
    start.environment.emplace("OMP_NUM_THREADS", "1");
    sandbox::Limits limits = withExtraLimits(setup_, program, setup_.limits());
    limits.cpuSeconds += 1;
    job::Job job = alone.job(job::JobKind::Submission, limits);
    if (!problem.rules.unitTests) job.input = job::Blob("\n");  // So that it shows if it is read.
    return job;
  }

  const ProblemSetup& setup_;
  const build::BuildRequest& request_;
  const SourceFile& notebook_;
  std::vector<source::Cell> cells_;
};

}  // namespace

bool testsGiveOnlyStdin(const package::Problem& problem) {
  return !testsGiveArgumentsOrFiles(problem) && !hasShellLines(problem);
}

void readNotebooksOf(const ProblemSetup& setup, const package::PackageProgram& example, SourceFiles& files) {
  const build::Language* other = nullptr;
  for (SourceFile& file : files) {
    if (!source::isNotebookName(file.name) || source::holdsCells(file)) continue;
    if (other == nullptr) other = build::languageOf(files, setup.languages());
    if ((other != nullptr && other->family != &build::kPythonFamily) ||
        hasFile(files, source::moduleNameOf(file.name)))
      continue;
    source::Notebook notebook = source::readNotebook(file.name, file.text, setup.problem().encoding);
    if (!notebook.fault.empty())
      throw OperatorError("{}: {}", (setup.problem().origin / example.name).string(), notebook.fault);
    file.text = std::move(notebook.script);
  }
}

std::vector<Annotation> reviewCells(const ProblemSetup& setup, const build::BuildRequest& request,
                                    build::Program& program) {
  std::vector<Annotation> remarks;
  for (const SourceFile& notebook : request.notebooks) {
    if (program.compile.ok) CellReview(setup, request, notebook).run(program, remarks);
  }
  std::ranges::stable_sort(remarks, {}, &Annotation::place);
  if (remarks.size() > kMostFailedCells) remarks.erase(remarks.begin() + kMostFailedCells, remarks.end());
  return remarks;
}

void placeByCells(Verdict& verdict) {
  if (std::ranges::none_of(verdict.sources, source::holdsCells)) return;
  const auto rewrite = [&](std::string& text) { text = source::withCellPlaces(text, verdict.sources); };
  rewrite(verdict.compile.message);
  for (TestResult& test : verdict.tests) {
    rewrite(test.message);
    rewrite(test.errorOutput);
    if (test.teamMessage) rewrite(*test.teamMessage);
  }
  for (Annotation& note : verdict.annotations) {
    const auto file = std::ranges::find(verdict.sources, note.place.file, &SourceFile::name);
    if (file != verdict.sources.end()) note.place = source::placeIn(*file, note.place.line);
    rewrite(note.text);
    for (Message& message : note.messages) {
      for (auto& [name, value] : message.values) rewrite(value);
    }
    if (note.counterexample) rewrite(note.counterexample->message);
  }
  if (verdict.testGap) rewrite(verdict.testGap->counterexample.message);
}

}  // namespace judge::grading
