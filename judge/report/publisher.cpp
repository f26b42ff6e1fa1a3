#include "report/publisher.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "report/class_page.hpp"
#include "report/feedback_pages.hpp"
#include "report/github.hpp"
#include "report/gradebook.hpp"
#include "report/grades_csv.hpp"
#include "report/junit.hpp"
#include "report/markdown.hpp"
#include "report/submission_html.hpp"
#include "report/terminal.hpp"
#include "report/verdict_json.hpp"

namespace judge::report {
namespace {

ReportFlags checkedFlags(const ReportFlags& flags, const ClassOutline& outline) {
  const auto isBounded = [](const auto& problem) { return problem.maxScore > 0.0; };
  if (flags.failUnder && std::ranges::none_of(outline.problems, isBounded)) {
    throw OperatorError("--fail-under needs a problem with a maximum score, and there is none");
  }
  return flags;
}

std::optional<Gradebook> gradebookFor(const ReportFlags& flags, const ClassOutline& outline) {
  if (flags.gradebook.empty()) return std::nullopt;
  return Gradebook(flags.gradebook, flags.gradebookColumn, flags.encoding, outline);
}

}  // namespace

class Publisher::Work {
 public:
  Work(const fs::path& out, const ReportFlags& flags, ClassOutline outline, bool quiet)
      : flags_(checkedFlags(flags, outline)),
        quiet_(quiet),
        results_(std::move(outline)),
        earlier_(flags.expect.empty() ? EarlierResults() : readEarlierResults(flags.expect)),
        gradebook_(gradebookFor(flags, results_.outline())),
        folder_(out, results_.outline()),
        spool_(out) {
    if (gradebook_) folder_.makeRoomForGradebook(flags.gradebook);
  }

  void add(const Verdict& verdict, const fs::path& source) {
    if (flags_.isPublic) {
      addShown(withoutSecrets(verdict), Audience::Student, source);
    } else {
      addShown(verdict, Audience::Teacher, source);
    }
  }

  int finish() {
    std::vector<CheckOutcome> checks;
    if (flags_.failUnder) checks.push_back(checkScoreAtLeast(results_, *flags_.failUnder));
    if (!flags_.expect.empty())
      checks.push_back(checkUnchanged(results_, std::move(earlier_), flags_.expect));
    const std::string markdown = classMarkdown(results_, checks);
    const auto gradebook = gradebook_ ? std::optional(gradebook_->fill(results_)) : std::nullopt;

    writeFiles(markdown, gradebook);
    print(checks, gradebook);
    if (inGithubActions()) fmt::print("{}", annotations_.commands(results_, checks));
    appendJobSummary(markdown);

    if (std::ranges::count(results_.cells(), Result::JE, &ResultCell::verdict) > 0) return 3;
    return std::ranges::all_of(checks, &CheckOutcome::passed) ? 0 : 1;
  }

 private:
  void addShown(const Verdict& verdict, Audience audience, const fs::path& source) {
    const std::size_t cell = results_.record(verdict);
    writeIfChanged(folder_.verdictFile(verdict.student, verdict.problem), verdictToJson(verdict, audience));
    const std::string sources = sourcesHtml(verdict);
    junit_.add(cell, verdict);
    classPage_.add(cell, verdict, sources);
    feedback_.add(cell, verdict, sources);
    if (inGithubActions()) annotations_.add(cell, verdict, source);
  }

  void writeFiles(const std::string& markdown, const std::optional<Gradebook::Filled>& gradebook) {
    feedback_.write(folder_);
    junit_.write(folder_ / ResultsFolder::kJunit);
    classPage_.write(folder_ / ResultsFolder::kReport);
    writeIfChanged(folder_ / ResultsFolder::kGrades, gradesCsv(results_));
    writeIfChanged(folder_ / ResultsFolder::kMarkdown, markdown);
    if (gradebook) {
      folder_.writeGradebook(gradebook->csv);
    } else {
      folder_.removeGradebook();
    }
    folder_.removeStale(results_);
    // Last, so that a new summary means that every other file is new too.
    writeAtomically(folder_ / ResultsFolder::kSummary, summaryToJson(results_));
    folder_.release();
  }

  void print(const std::vector<CheckOutcome>& checks,
             const std::optional<Gradebook::Filled>& gradebook) const {
    std::string out;
    std::string warnings;
    for (const ClassResults::Warning& warning : results_.warnings())
      warnings += listText(warning.title + ":", warning.items);
    if (!quiet_) {
      out = fmt::format("{}\n{}\nreport: {}\n", classTable(results_, Palette(stdout)), results_.overview(),
                        (folder_ / ResultsFolder::kReport).string());
    }
    if (gradebook && !quiet_)
      out += fmt::format("{}: {}\n", (folder_ / ResultsFolder::kGradebook).string(), gradebook->summary);
    if (gradebook && !gradebook->leftOver.empty())
      warnings += listText("Not filled into the gradebook:", gradebook->leftOver);
    if (gradebook && !gradebook->cautions.empty())
      warnings += listText("Warning, before you upload the gradebook:", gradebook->cautions);
    for (const CheckOutcome& check : checks) {
      if (!check.passed || !quiet_) out += listText(check.headline, check.details);
    }
    printUntrusted(stdout, out);
    printUntrusted(stderr, warnings);
  }

  ReportFlags flags_;
  bool quiet_;
  ClassResults results_;
  EarlierResults earlier_;
  std::optional<Gradebook> gradebook_;
  ResultsFolder folder_;
  Spool spool_;
  JunitReport junit_{results_, spool_};
  ClassPage classPage_{results_, spool_};
  FeedbackPages feedback_{results_, spool_};
  ClassAnnotations annotations_;
};

Publisher::Publisher(const fs::path& out, const ReportFlags& flags, ClassOutline outline, bool quiet)
    : work_(std::make_unique<Work>(out, flags, std::move(outline), quiet)) {}

Publisher::~Publisher() = default;

void Publisher::add(const Verdict& verdict, const fs::path& source) {
  work_->add(verdict, source);
}

int Publisher::finish() {
  return work_->finish();
}

}  // namespace judge::report
