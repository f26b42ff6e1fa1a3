#include "report/class_annotations.hpp"

#include "base/text.hpp"
#include "report/terminal.hpp"

namespace judge::report {
namespace {

/// GitHub shows this many of one level for a step.
constexpr std::size_t kMaxAnnotations = 10;

}  // namespace

void ClassAnnotations::add(std::size_t cell, const Verdict& verdict, const fs::path& source) {
  if (verdict.verdict == Result::AC) return;
  const std::lock_guard lock(mutex_);
  first_[{verdict.verdict != Result::JE, cell}] = annotationOf(verdict, source);
  if (first_.size() > kMaxAnnotations) first_.erase(std::prev(first_.end()));
}

std::string ClassAnnotations::commands(const ClassResults& results,
                                       const std::vector<CheckOutcome>& checks) const {
  std::string text;
  for (const CheckOutcome& check : checks) {
    if (!check.passed)
      text += Annotation{"error", "Check failed", listText(check.headline, check.details)}.command();
  }
  for (const auto& [rank, annotation] : first_) text += annotation.command();
  for (const ClassResults::Warning& warning : results.warnings()) {
    text += Annotation{"warning", warning.title, joined(warning.items, "\n")}.command();
  }
  return text;
}

}  // namespace judge::report
