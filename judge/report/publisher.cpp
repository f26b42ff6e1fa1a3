#include "report/publisher.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "report/grades_csv.hpp"
#include "report/gradescope.hpp"
#include "report/json_document.hpp"
#include "report/listing_html.hpp"
#include "report/markdown.hpp"
#include "report/marks.hpp"
#include "report/student_view.hpp"
#include "report/terminal.hpp"
#include "report/verdict_json.hpp"
#include "report/wording.hpp"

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

std::string noteOnWhatIsHeld(const std::vector<Mark>& marks, const std::vector<Mark>& shown) {
  std::size_t unreleased = 0;
  for (std::size_t i = 0; i < marks.size(); ++i)
    unreleased += static_cast<std::size_t>(!shown[i].isHeld && !isWhole(shown[i], marks[i]));
  std::string note;
  if (const std::size_t held = std::ranges::count(shown, true, &Mark::isHeld))
    note += fmt::format("'secret_results' holds back the results of {}, so their feedback pages have none.\n",
                        counted(held, "student"));
  if (unreleased > 0)
    note += fmt::format(
        "The feedback pages of {} lack marks or comments that you have not released on the server.\n",
        counted(unreleased, "student"));
  return note.empty() ? "" : note + "The other files have everything, so they are not for students yet.\n";
}

}  // namespace

Publisher::Publisher(const fs::path& out, const ReportFlags& flags, ClassOutline outline, bool quiet)
    : flags_(checkedFlags(flags, outline)),
      quiet_(quiet),
      results_(std::move(outline)),
      earlier_(flags.expect.empty() ? EarlierResults() : readEarlierResults(flags.expect)),
      gradebook_(gradebookFor(flags_, results_.outline())),
      known_(gradebook_ ? gradebook_->informed(results_.outline()) : results_.outline()),
      folder_(out, results_.outline()),
      spool_(out) {
  if (gradebook_) {
    ClassOutline noted = results_.outline();
    noted.unmatched = known_.unmatched;
    results_ = ClassResults(std::move(noted));
    folder_.makeRoomFor(ResultsFolder::kGradebook);
    folder_.makeRoomFor(ResultsFolder::kGradebookComments);
  }
  if (writesFeedbackZip()) folder_.makeRoomFor(ResultsFolder::kFeedbackZip);
  folder_.spare(flags.gradebook);
  folder_.spare(flags.assignment.marksFile);
}

void Publisher::add(const Verdict& whole, const fs::path& source) {
  const Audience audience = flags_.isPublic ? Audience::Student : Audience::Teacher;
  const Verdict allowed = flags_.isPublic ? studentView(whole, Reader::Public) : Verdict();
  const Verdict& verdict = flags_.isPublic ? allowed : whole;
  const std::size_t cell = results_.record(verdict);
  writeIfChanged(ResultsFolder::verdictFile(folder_.path(), verdict.student, verdict.problem),
                 verdictToJson(verdict, audience));
  const std::string sources = sourcesHtml(verdict);
  junit_.add(cell, verdict);
  classPage_.add(cell, verdict, sources);
  feedback_.add(cell, verdict, sources);
  if (inGithubActions()) annotations_.add(cell, verdict, source);
}

int Publisher::finish(std::vector<Mark> marks, std::vector<Mark> shown) {
  if (shown.empty()) shown = marks;
  const std::string heldNote = noteOnWhatIsHeld(marks, shown);
  std::vector<ClassResults::Warning> warnings = warningsOn(marks, results_, flags_.assignment);
  results_.setMarks(flags_.assignment.title, std::move(marks), std::move(warnings));
  std::vector<CheckOutcome> checks;
  if (flags_.failUnder) checks.push_back(checkScoreAtLeast(results_, *flags_.failUnder));
  if (!flags_.expect.empty()) checks.push_back(checkUnchanged(results_, std::move(earlier_), flags_.expect));
  const std::string markdown = classMarkdown(results_, checks);
  const auto gradebook = gradebook_ ? std::optional(gradebook_->fill(results_)) : std::nullopt;

  const std::string marksNote = offerMarksFile();
  feedback_.write(folder_, shown);
  const std::string uploadsNote = writeUploads(gradebook, shown);
  writeFiles(markdown);
  print(checks, gradebook);
  printUntrusted(stderr, marksNote + uploadsNote + heldNote);
  if (inGithubActions()) fmt::print("{}", annotations_.commands(results_, checks));
  appendJobSummary(markdown);

  if (std::ranges::count(results_.cells(), Result::JE, &ResultCell::verdict) > 0) return 3;
  return std::ranges::all_of(checks, &CheckOutcome::passed) ? 0 : 1;
}

bool Publisher::writesFeedbackZip() const {
  return !flags_.assignment.file.empty() && !zip_.isEmpty();
}

std::string Publisher::offerMarksFile() const {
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

std::string Publisher::writeUploads(const std::optional<Gradebook::Filled>& gradebook,
                                    const std::vector<Mark>& shown) const {
  const auto put = [&](std::string_view name, const std::string& bytes) {
    bytes.empty() ? folder_.removeHashed(name) : folder_.writeHashed(name, bytes);
  };
  put(ResultsFolder::kGradebook, gradebook ? gradebook->csv : "");
  put(ResultsFolder::kGradebookComments, gradebook ? gradebook->commentsCsv : "");
  const auto zip = writesFeedbackZip() ? zip_.pack(feedback_, shown, folder_) : FeedbackZip::Packed();
  put(ResultsFolder::kFeedbackZip, zip.bytes);
  return zip.notes;
}

void Publisher::writeFiles(const std::string& markdown) {
  junit_.write(folder_ / ResultsFolder::kJunit);
  classPage_.write(folder_ / ResultsFolder::kReport);
  writeIfChanged(folder_ / ResultsFolder::kGrades, gradesCsv(results_));
  writeIfChanged(folder_ / ResultsFolder::kMarkdown, markdown);
  folder_.removeStale(results_);
  // Last, so that a new summary means that every other file is new too.
  writeAtomically(folder_ / ResultsFolder::kSummary, summaryToJson(results_));
  folder_.release();
}

void Publisher::print(const std::vector<CheckOutcome>& checks,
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

int publishVerdict(const Verdict& verdict, const VerdictFlags& flags, const fs::path& source, bool quiet) {
  const Audience audience = flags.isPublic ? Audience::Student : Audience::Teacher;
  const bool isHeld = flags.isPublic && flags.samples;
  const Verdict shown =
      flags.isPublic ? studentView(isHeld ? *flags.samples : verdict, Reader::Public) : verdict;
  if (flags.json) {
    fmt::print("{}", withoutLogCommands(verdictToJson(shown, audience)));
  } else {
    printUntrusted(stdout, quiet ? headlineOf(shown) + "\n" : verdictText(shown, Palette(stdout)));
    if (flags.mark && !isHeld) printUntrusted(stdout, markSummary(*flags.mark));
  }
  if (shown.verdict == Result::JE && (flags.json || quiet))
    printUntrusted(stderr, "judge error: " + causeOf(shown) + "\n");
  if (inGithubActions() && shown.verdict != Result::AC) {
    fmt::print(flags.json ? stderr : stdout, "{}", githubAnnotationOf(shown, source).command());
  }
  appendJobSummary(verdictMarkdown(shown));
  if (!flags.gradescope.empty()) {
    writeAtomically(flags.gradescope, flags.samples ? heldGradescopeResults(verdict, flags.mark,
                                                                            *flags.samples, flags.heldUntil)
                                                    : gradescopeResults(shown, flags.mark));
  }
  if (shown.verdict == Result::JE) return 3;
  return shown.verdict == Result::AC ? 0 : 1;
}

}  // namespace judge::report
