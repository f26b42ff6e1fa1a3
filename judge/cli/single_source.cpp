#include "cli/single_source.hpp"

#include "base/archive.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace judge::cli {

Submission submissionAt(const fs::path& source, const package::Problem& problem,
                        const grading::Settings& settings) {
  std::error_code error;
  const fs::path path = fs::canonical(source, error);
  if (error) throw OperatorError("{}: {}", source.string(), error.message());
  const bool isFolder = fs::is_directory(path);
  if (!isFolder && !hasArchiveName(path) &&
      build::languageOf({{path.filename(), ""}}, settings.languages) == nullptr) {
    throw OperatorError("{}: not a source file of a known language ({}); judge.yaml can add one",
                        source.string(), joined(settings.sourceExtensions(), " "));
  }
  // A link is the student's, so it must stay in the folder that holds it.
  const bool isLink = fs::is_symlink(source);
  const fs::path folder = isLink ? fs::canonical(fs::absolute(source).parent_path()) : path.parent_path();
  const std::string student = printableLine(folder.filename().string());
  Submission submission{student.empty() ? "student" : student, problem.name, path, path};
  if (isLink) {
    submission.path = folder / source.filename();
    submission.root = folder;
  }
  submission.shownPath = source;
  return submission;
}

}  // namespace judge::cli
