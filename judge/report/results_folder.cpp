#include "report/results_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <set>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "report/feedback_pages.hpp"
#include "report/verdict_json.hpp"

namespace judge::report {
namespace {

constexpr std::array kReportFiles{ResultsFolder::kSummary, ResultsFolder::kGrades, ResultsFolder::kJunit,
                                  ResultsFolder::kMarkdown, ResultsFolder::kReport};

UniqueFd lockFolder(const fs::path& folder) {
  UniqueFd fd(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // Any other failure is a file system without locks, where grading should still work.
  if (flock(fd.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    fmt::print(stderr, "judge: waiting for another judge that is writing to {}\n", folder.string());
    flock(fd.get(), LOCK_EX);
  }
  return fd;
}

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

void refuseToReplace(const fs::path& file) {
  throw OperatorError("{}: the judge did not write this and would replace it; move it, or give another --out",
                      file.string());
}

void makeWritableFolder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error || access(folder.c_str(), R_OK | W_OK | X_OK) != 0) {
    throw OperatorError("{}: cannot write results there: {}", folder.string(),
                        error ? error.message() : lastError());
  }
}

ResultsFolder::ResultsFolder(fs::path root, const ClassOutline& outline) : root_(std::move(root)) {
  makeWritableFolder(root_);
  lock_ = lockFolder(root_);
  refuseForeignFiles(outline);
  makeWritableFolder(root_ / kVerdictsFolder);
  makeWritableFolder(root_ / kFeedbackFolder);
}

void ResultsFolder::refuseForeignFiles(const ClassOutline& outline) const {
  const bool holdsResults = fs::is_directory(root_ / kVerdictsFolder) || isOwnJson(root_ / kSummary);
  for (const std::string_view name : kReportFiles) {
    if (fs::is_directory(root_ / name) || (!holdsResults && fs::exists(root_ / name)))
      refuseToReplace(root_ / name);
  }
  for (const auto& student : outline.students) {
    const fs::path page = feedbackFile(student.key);
    std::error_code absent;
    // A power cut can leave a page of ours empty.
    const bool hasContent = fs::file_size(page, absent) > 0 && !absent;
    if (hasContent && !isFeedbackPageOf(page, student.key)) refuseToReplace(page);
  }
}

fs::path ResultsFolder::hashFile(std::string_view name) const {
  return root_ / fmt::format(".{}.sha256", fs::path(name).stem().string());
}

bool ResultsFolder::owns(std::string_view name) const {
  return fs::is_regular_file(root_ / name) && fs::is_regular_file(hashFile(name)) &&
         readFile(hashFile(name)).find(sha256OfFile(root_ / name)) != std::string::npos;
}

bool ResultsFolder::mayReplace(std::string_view name) const {
  return !fs::exists(root_ / name) || owns(name);
}

void ResultsFolder::makeRoomFor(std::string_view name) const {
  if (!mayReplace(name)) refuseToReplace(root_ / name);
}

void ResultsFolder::writeHashed(std::string_view name, std::string_view bytes) const {
  // Both hashes, so that the file is known as ours whether or not this run lives to replace it.
  const std::string earlier = owns(name) ? sha256OfFile(root_ / name) + "\n" : "";
  writeIfChanged(hashFile(name), earlier + sha256(bytes) + "\n");
  writeIfChanged(root_ / name, bytes);
}

void ResultsFolder::removeHashed(std::string_view name) const {
  if (owns(name)) fs::remove(root_ / name);
  fs::remove(hashFile(name));
}

void ResultsFolder::spare(const fs::path& original) const {
  for (const std::string_view name : kReportFiles) {
    std::error_code absent;
    if (fs::equivalent(original, root_ / name, absent)) refuseToReplace(original);
  }
}

fs::path ResultsFolder::verdictFile(const fs::path& root, const std::string& student,
                                    const std::string& problem) {
  return root / kVerdictsFolder / student / (problem + ".json");
}

fs::path ResultsFolder::feedbackFile(const std::string& student) const {
  return root_ / kFeedbackFolder / (student + ".html");
}

bool fileStartsWith(const fs::path& file, std::string_view start) {
  try {
    return !fs::is_symlink(file) && readStart(file, start.size()) == start;
  } catch (const OperatorError&) {
    return false;
  }
}

void writeIfChanged(const fs::path& file, std::string_view bytes) {
  std::error_code absent;
  if (fs::file_size(file, absent) != bytes.size() || !fileStartsWith(file, bytes))
    writeAtomically(file, bytes);
}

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
    if (isFeedbackPageOf(file, student)) fs::remove(file);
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
