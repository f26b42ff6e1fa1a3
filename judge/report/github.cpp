#include "report/github.hpp"

#include <cstdlib>
#include <fstream>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "report/terminal.hpp"
#include "report/wording.hpp"

namespace judge::report {
namespace {

constexpr std::size_t kMaxAnnotationBytes = 3000;
constexpr std::size_t kMaxJobSummaryBytes = kMiB;
constexpr std::string_view kCutSummaryNote = "\nThe rest is too long for a job summary.\n";

std::string commandData(std::string_view text) {
  return replaced(replaced(defused(printable(text)), "%", "%25"), "\n", "%0A");
}

std::string commandProperty(std::string_view text) {
  return replaced(replaced(commandData(text), ":", "%3A"), ",", "%2C");
}

/// As the repository knows the file; empty if it is not in there, as for an unpacked archive.
std::string pathInWorkspace(const fs::path& file) {
  const char* workspace = std::getenv("GITHUB_WORKSPACE");
  std::error_code unknown;
  const fs::path relative = fs::relative(file, workspace == nullptr ? "." : workspace, unknown);
  return relative.empty() || *relative.begin() == ".." ? "" : relative.string();
}

/// GitHub shows this many of one level for a step.
constexpr std::size_t kMaxAnnotations = 10;

}  // namespace

std::string GithubAnnotation::command() const {
  std::string place = file.empty() ? "" : "file=" + commandProperty(file) + ",";
  if (!file.empty() && line > 0) place += fmt::format("line={},", line);
  return fmt::format("::{} {}title={}::{}\n", level, place, commandProperty(title),
                     commandData(shortened(trimmed(message), kMaxAnnotationBytes)));
}

GithubAnnotation githubAnnotationOf(const Verdict& verdict, const fs::path& source) {
  Place place = failingLineOf(verdict);
  if (place.file.empty() && !verdict.sources.empty()) place.file = verdict.sources.front().name;
  std::error_code unknown;
  const fs::path file = fs::is_directory(source, unknown) ? source / place.file : source;
  const std::string label =
      verdict.student.empty() ? verdict.problem : verdict.student + ", " + verdict.problem;
  return {.title = label + ": " + headlineOf(verdict),
          .message = causeOf(verdict) + "\n\n" + verdictNotes(verdict),
          .file = source.empty() ? "" : pathInWorkspace(file),
          .line = place.cell > 0 ? 0 : place.line};
}

void appendJobSummary(std::string_view markdown) {
  const char* file = std::getenv("GITHUB_STEP_SUMMARY");
  if (file == nullptr || *file == '\0') return;
  std::error_code absent;
  const std::uintmax_t size = fs::file_size(file, absent);
  const std::size_t taken = (absent ? 0 : size) + kCutSummaryNote.size() + 1;
  if (taken > kMaxJobSummaryBytes) return;
  std::ofstream summary(file, std::ios::app);
  if (const std::size_t room = kMaxJobSummaryBytes - taken; markdown.size() > room) {
    summary << markdown.substr(0, markdown.substr(0, room).rfind('\n') + 1) << kCutSummaryNote;
  } else {
    summary << markdown << '\n';
  }
  summary.close();
  if (!summary) fmt::print(stderr, "judge: cannot write the job summary to {}: {}\n", file, lastError());
}

void ClassAnnotations::add(std::size_t cell, const Verdict& verdict, const fs::path& source) {
  if (verdict.verdict == Result::AC) return;
  const std::lock_guard lock(mutex_);
  first_[{verdict.verdict != Result::JE, cell}] = githubAnnotationOf(verdict, source);
  if (first_.size() > kMaxAnnotations) first_.erase(std::prev(first_.end()));
}

std::string ClassAnnotations::commands(const ClassResults& results,
                                       const std::vector<CheckOutcome>& checks) const {
  std::string text;
  for (const CheckOutcome& check : checks) {
    if (!check.passed)
      text += GithubAnnotation{"error", "Check failed", listText(check.headline, check.details)}.command();
  }
  for (const auto& [rank, annotation] : first_) text += annotation.command();
  for (const ClassResults::Warning& warning : results.warnings()) {
    text += GithubAnnotation{"warning", warning.title, joined(warning.items, "\n")}.command();
  }
  return text;
}

}  // namespace judge::report
