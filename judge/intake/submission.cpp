#include "intake/submission.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "intake/project_tree.hpp"
#include "intake/work.hpp"
#include "source/cells.hpp"
#include "source/notebook_file.hpp"
#include "source/source_text.hpp"

namespace judge::intake {
namespace {

std::string tooMuchCode(const SubmissionSpec& spec) {
  return fmt::format("the source files together are over the limit of {} KiB", spec.maxBytes / kKiB);
}

AttemptFiles bytesOfProgram(const std::vector<ProgramFile>& program, const std::vector<ProgramFile>& data,
                            const SubmissionSpec& spec) {
  AttemptFiles read;
  std::int64_t room = spec.maxBytes;
  std::int64_t notebookRoom = source::kMostNotebookBytes;
  for (const ProgramFile& file : program) {
    if (file.name.ends_with('/')) {
      read.program.push_back(storedEntryOf(file));
      continue;
    }
    if (const std::string refusal = linkRefusal(file.path, file.root); !refusal.empty())
      return {.refusal = printableLine(file.name) + " " + refusal};
    // A tree has its own limit, and has a code file first.
    if (spec.isProject() && !read.program.empty() && !isProjectCode(file.name, spec)) {
      read.program.push_back(storedEntryOf(file));
      continue;
    }
    // How much of a notebook is code shows when it is read.
    std::int64_t& left = source::isNotebookName(file.name) ? notebookRoom : room;
    left -= std::ssize(read.program.emplace_back(SourceFile{file.name, readStart(file.path, left + 1)}).text);
    if (room < 0) return {.refusal = tooMuchCode(spec)};
    if (notebookRoom < 0)
      return {.refusal = fmt::format("{} is over the limit of {} MiB for notebooks; clear its outputs",
                                     printableLine(file.name), source::kMostNotebookBytes / kMiB)};
  }
  for (const ProgramFile& file : data) read.data.push_back({file.name, readFile(file.path)});
  return read;
}

/// It has been said which problem it is for, so it is read as that problem's folder.
AttemptFiles bytesInFolder(const std::string& problem, Entry entry, const SubmissionSpec& spec) {
  const TempFolder scratch;
  entry.shown = printableLine(entry.name);
  entry.name = problem;
  const std::vector<Handin> handins{{entry}};
  const Explorer explorer(scratch.path(), spec.encoding, {spec.teachersFolder}, spec.isProject());
  Class found;
  addWork({}, handedFiles(handins, explorer, spec.sourceExtensions, spec.fallbackExtensions),
          ProblemIndex({{problem, {}, spec}}), found);
  if (found.submissions.empty())
    return {.refusal = entry.shown + " holds no source file in a known language"};
  const Submission& work = found.submissions.front();
  if (!work.doubt.empty()) return {.doubt = work.doubt};
  return bytesOfProgram(work.files, work.dataFiles, spec);
}

AttemptFiles bytesAt(const Submission& submission, const SubmissionSpec& spec) {
  if (!submission.files.empty()) return bytesOfProgram(submission.files, submission.dataFiles, spec);
  if (linkRefusal(submission.path, submission.root).empty()) {
    const Entry entry = entryAt(submission.path, spec.encoding);
    if (entry.holdsFiles()) return bytesInFolder(submission.problem, entry, spec);
  }
  const std::string bytes = submission.path.filename();
  std::string name = sourceName(decodeName(bytes, encodingOf(bytes, spec.encoding)), spec.sourceExtensions);
  // The teacher's commands know "lab (2).py" as lab.py.
  if (const Resubmission again = resubmissionOf(stemOf(name));
      spec.tool == BuildRecipe::Tool::AsIs && again.isCertain && !isOneOf(name, spec.submit))
    name = again.base + extensionOf(name);
  return bytesOfProgram({{name, submission.path, submission.root}}, {}, spec);
}

AttemptFiles programAmong(const SourceFiles& uploads, const std::string& problem,
                          const SubmissionSpec& spec) {
  const TempFolder scratch;
  const fs::path folder = scratch.path() / problem;
  for (const SourceFile& file : uploads) writeFile(folder / file.name, file.text);
  const fs::path path = uploads.size() == 1 ? folder / uploads[0].name : folder;
  AttemptFiles found = bytesAt({.problem = problem, .path = path, .root = path}, spec);
  if (!found.doubt.empty()) return {.refusal = replaced(found.doubt, folder.string() + "/", "")};
  return found;
}

/// A project's own tools may open a notebook, so its tree has the file too, whatever that holds.
std::string scriptOf(const SourceFile& saved, const SubmissionSpec& spec, SubmittedFiles& read) {
  source::Notebook notebook = source::readNotebook(saved.name, saved.text, spec.encoding);
  if (!spec.isProject()) {
    if (read.refusal.empty()) read.refusal = notebook.fault;
    return std::move(notebook.script);
  }
  if (!hasFile(read.tree.files, saved.name)) read.tree.files.push_back(saved);
  // One with only text in it is still an answer.
  if (notebook.script.empty() && !saved.text.empty())
    return source::cellText(1, "# " + (notebook.fault.empty() ? "It has no code." : notebook.fault));
  return std::move(notebook.script);
}

SubmittedFiles decoded(AttemptFiles stored, const SubmissionSpec& spec) {
  if (!stored.refusal.empty() || !stored.doubt.empty())
    return {.refusal = stored.refusal, .doubt = stored.doubt};
  SubmittedFiles read{.dataFiles = std::move(stored.data), .start = stored.program.at(0).name};
  std::ranges::stable_sort(stored.program, {}, &SourceFile::name);
  FieldHasher hasher;
  if (spec.isProject()) read.tree = takeTree(stored.program, spec);
  for (const SourceFile& file : read.tree.files) hasher.add(file.name, file.text);
  std::int64_t codeBytes = 0;
  for (const SourceFile& saved : stored.program) {
    const auto& [name, bytes] = saved;
    const bool isNotebook = source::isNotebookName(name);
    const SourceFile file{
        name, isNotebook ? scriptOf(saved, spec, read) : source::decodeSource(name, bytes, spec.encoding)};
    codeBytes += std::ssize(isNotebook ? file.text : bytes);
    if (!read.files.empty() && read.files.back() == file) continue;
    if (!read.files.empty() && read.files.back().name == name)
      throw OperatorError("{} was handed in twice with different content; keep one", printableLine(name));
    read.files.push_back(file);
    hasher.add(name, bytes);
  }
  if (std::ranges::any_of(read.files, source::holdsCells) && codeBytes > spec.maxBytes)
    read.refusal = tooMuchCode(spec);
  if (!read.refusal.empty()) return {.refusal = read.refusal};
  read.sha256 = stored.program.size() == 1 && read.tree.files.empty() ? sha256(stored.program[0].text)
                                                                      : hasher.finish();
  return read;
}

}  // namespace

AttemptFiles bytesOf(const Submission& submission, const SubmissionSpec& spec) try {
  if (submission.doubt.empty()) return bytesAt(submission, spec);
  return {.program = bytesOfProgram(submission.files, {}, spec).program, .doubt = submission.doubt};
} catch (const std::exception& error) {
  return {.doubt = submission.doubt.empty() ? error.what() : submission.doubt};
}

SubmittedFiles readAttempt(const AttemptFiles& stored, const std::string& problem,
                           const SubmissionSpec& spec) try {
  return decoded(stored.uploads.empty() ? stored : programAmong(stored.uploads, problem, spec), spec);
} catch (const OperatorError& error) {
  return {.doubt = error.what()};
}

}  // namespace judge::intake
