#include <set>

#include "report/feedback_pages.hpp"
#include "report/results_folder.hpp"
#include "report/verdict_json.hpp"

namespace judge::report {
namespace {

/// Whether temporarySibling() gave this name.
bool isUnfinishedWrite(const std::string& name) {
  return name.size() == 21 && name.starts_with('.') && name.ends_with(".tmp") &&
         name.find_first_not_of("0123456789abcdef", 1) == 17;
}

/// Removes what a killed run left in the folder, and gives its other entries.
std::vector<fs::path> sweep(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code notAFolder;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, notAFolder)) {
    if (isUnfinishedWrite(entry.path().filename())) {
      unlink(entry.path().c_str());
    } else {
      entries.push_back(entry.path());
    }
  }
  return entries;
}

}  // namespace

void ResultsFolder::removeStale(const ClassResults& results) const {
  sweep(root_);
  removeStaleVerdicts(results);
  removeStalePages(results);
}

void ResultsFolder::removeStalePages(const ClassResults& results) const {
  std::set<std::string_view> current;
  for (const auto& student : results.outline().students) current.insert(student.key);
  for (const fs::path& file : sweep(root_ / kFeedbackFolder)) {
    const std::string student = file.stem();
    if (file.extension() != ".html" || current.contains(student)) continue;
    if (fileStartsWith(file, feedbackPageStart(student))) fs::remove(file);
  }
}

void ResultsFolder::removeStaleVerdicts(const ClassResults& results) const {
  std::set<std::pair<std::string_view, std::string_view>> current;
  for (std::size_t i = 0; i < results.cells().size(); ++i) {
    if (results.cells()[i].verdict != Result::Missing)
      current.emplace(results.studentAt(i), results.problemAt(i));
  }
  for (const fs::path& folder : sweep(root_ / kVerdictsFolder)) {
    if (fs::is_symlink(folder)) continue;
    const std::string student = folder.filename();
    // A killed run may have left the folder with nothing but an unfinished file.
    std::error_code unreadable;
    const bool wasEmpty = fs::is_empty(folder, unreadable);
    for (const fs::path& file : sweep(folder)) {
      const std::string problem = file.stem();
      if (file.extension() != ".json" || current.contains({student, problem})) continue;
      if (fileStartsWith(file, verdictJsonStart(student, problem))) fs::remove(file);
    }
    if (!wasEmpty) rmdir(folder.c_str());  // Only if it is empty now.
  }
}

}  // namespace judge::report
