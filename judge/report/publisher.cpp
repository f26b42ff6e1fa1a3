#include "report/publisher.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "report/class_page.hpp"
#include "report/feedback_pages.hpp"
#include "report/feedback_zip.hpp"
#include "report/github.hpp"
#include "report/gradebook.hpp"
#include "report/grades_csv.hpp"
#include "report/junit.hpp"
#include "report/markdown.hpp"
#include "report/marks.hpp"
#include "report/student_view.hpp"
#include "report/submission_html.hpp"
#include "report/terminal.hpp"
#include "report/verdict_json.hpp"

namespace judge::report {
namespace {

ReportFlags checkedFlags(ReportFlags flags, const ClassOutline& outline) {
  const auto isBounded = [](const auto& problem) { return problem.maxScore > 0.0; };
  if (flags.failUnder && std::ranges::none_of(outline.problems, isBounded)) {
    throw OperatorError("--fail-under needs a problem with a maximum score, and there is none");
  }
  flags.assignment = flags.assignment.fittedTo(outline.problems);
  return flags;
}

std::optional<Gradebook> gradebookFor(const ReportFlags& flags, const ClassOutline& outline) {
  if (flags.gradebook.empty()) return std::nullopt;
  return Gradebook(flags.gradebook, flags.gradebookColumn, flags.encoding, outline, flags.assignment);
}

}  // namespace

class Publisher::Work {
 public:
  Work(const fs::path& out, const ReportFlags& flags, ClassOutline outline, bool quiet)
      : flags_(checkedFlags(flags, outline)),
        quiet_(quiet),
        results_(std::move(outline)),
        earlier_(flags.expect.empty() ? EarlierResults() : readEarlierResults(flags.expect)),
        gradebook_(gradebookFor(flags_, results_.outline())),
        known_(informedOutline()),
        folder_(out, results_.outline()),
        spool_(out) {
    if (gradebook_) folder_.makeRoomFor(ResultsFolder::kGradebook);
    if (writesFeedbackZip()) folder_.makeRoomFor(ResultsFolder::kFeedbackZip);
    folder_.spare(flags.gradebook);
    folder_.spare(flags.assignment.marksFile);
  }

  void add(const Verdict& verdict, const fs::path& source) {
    if (flags_.isPublic) {
      addShown(studentView(verdict, Reader::Public), Audience::Student, source);
    } else {
      addShown(verdict, Audience::Teacher, source);
    }
  }

  const ClassOutline& known() const { return known_; }

  int finish(std::vector<Mark> marks) {
    std::vector<ClassResults::Warning> warnings = warningsOn(marks, results_, flags_.assignment);
    results_.setMarks(flags_.assignment.title, std::move(marks), std::move(warnings));
    std::vector<CheckOutcome> checks;
    if (flags_.failUnder) checks.push_back(checkScoreAtLeast(results_, *flags_.failUnder));
    if (!flags_.expect.empty())
      checks.push_back(checkUnchanged(results_, std::move(earlier_), flags_.expect));
    const std::string markdown = classMarkdown(results_, checks);
    const auto gradebook = gradebook_ ? std::optional(gradebook_->fill(results_)) : std::nullopt;

    const std::string marksNote = offerMarksFile();
    writeFiles(markdown, gradebook);
    print(checks, gradebook);
    printUntrusted(stderr, marksNote + feedbackZipNote());
    if (inGithubActions()) fmt::print("{}", annotations_.commands(results_, checks));
    appendJobSummary(markdown);

    if (std::ranges::count(results_.cells(), Result::JE, &ResultCell::verdict) > 0) return 3;
    return std::ranges::all_of(checks, &CheckOutcome::passed) ? 0 : 1;
  }

 private:
  ClassOutline informedOutline() const {
    ClassOutline outline = results_.outline();
    if (gradebook_) gradebook_->inform(outline);
    return outline;
  }

  bool writesFeedbackZip() const {
    return !flags_.assignment.file.empty() && hasMoodleParticipants(known_.students);
  }

  /// Folders alone do not show whether their numbers are participants' or groups'.
  std::string feedbackZipNote() const {
    const auto isListed = [](const Student& each) { return each.isTeam() || !each.otherIds.empty(); };
    if (!writesFeedbackZip() || std::ranges::any_of(known_.students, isListed)) return "";
    return "If this work was done in teams, give Moodle's worksheet as --gradebook before you upload "
           "feedback.zip.\n";
  }

  /// Writes a blank marks file if one is wanted and there is none. Returns what to tell the teacher.
  std::string offerMarksFile() const {
    const fs::path& wanted = flags_.assignment.marksFile;
    const bool hasManualItems = flags_.assignment.items.back().isManual;
    if (wanted.empty() ? !hasManualItems : fs::exists(wanted)) return "";
    std::string name = wanted.empty() ? "marks.csv" : wanted.filename().string();
    const bool isTaken =
        name == ResultsFolder::kGrades || name == ResultsFolder::kGradebook || name == "feedback.csv";
    if (isTaken || !name.ends_with(".csv")) name = "marks.csv";
    const bool isFree = folder_.mayReplace(name);
    if (isFree) folder_.writeHashed(name, blankMarksFile(results_));
    return fmt::format("There is no marks file yet. {} {}, and {}.\n",
                       isFree ? "Fill in the blank one," : "Nothing was read from", (folder_ / name).string(),
                       wanted.empty()
                           ? "name it with 'marks:' in " + flags_.assignment.file.string()
                           : (isFree ? "save it as " : "it counts once you move it to ") + wanted.string());
  }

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
      folder_.writeHashed(ResultsFolder::kGradebook, gradebook->csv);
    } else {
      folder_.removeHashed(ResultsFolder::kGradebook);
    }
    if (writesFeedbackZip()) {
      folder_.writeHashed(ResultsFolder::kFeedbackZip, feedbackZip(known_.students, folder_));
    } else {
      folder_.removeHashed(ResultsFolder::kFeedbackZip);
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
  ClassOutline known_;  ///< With what the gradebook adds.
  ResultsFolder folder_;
  Spool spool_;
  JunitReport junit_{results_, spool_};
  ClassPage classPage_{results_, spool_, flags_.linksSimilarity};
  FeedbackPages feedback_{results_, spool_};
  ClassAnnotations annotations_;
};

Publisher::Publisher(const fs::path& out, const ReportFlags& flags, ClassOutline outline, bool quiet)
    : work_(std::make_unique<Work>(out, flags, std::move(outline), quiet)) {}

Publisher::~Publisher() = default;

void Publisher::add(const Verdict& verdict, const fs::path& source) {
  work_->add(verdict, source);
}

const ClassOutline& Publisher::informedOutline() const {
  return work_->known();
}

int Publisher::finish(std::vector<Mark> marks) {
  return work_->finish(std::move(marks));
}

}  // namespace judge::report
