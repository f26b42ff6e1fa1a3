#include "intake/submission.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "intake/work.hpp"
#include "source/source_text.hpp"

namespace judge::intake {
namespace {

SubmittedFiles readProgram(std::vector<ProgramFile> files, std::int64_t maxBytes,
                           const std::string& encoding) {
  SubmittedFiles read{.start = files.front().name};
  std::ranges::stable_sort(files, {}, &ProgramFile::name);
  FieldHasher hasher;
  std::int64_t total = 0;
  for (const ProgramFile& file : files) {
    if (const std::string refusal = linkRefusal(file.path, file.root); !refusal.empty()) {
      return {.refusal = printableLine(file.name) + " " + refusal};
    }
    const std::string bytes = readStart(file.path, maxBytes + 1 - total);
    total += bytes.size();
    if (total > maxBytes)
      return {.refusal =
                  fmt::format("the source files together are over the limit of {} KiB", maxBytes / kKiB)};
    const SourceFile source{file.name, source::decodeSource(file.name, bytes, encoding)};
    if (!read.files.empty() && read.files.back() == source) continue;
    if (!read.files.empty() && read.files.back().name == file.name) {
      throw OperatorError("{} was handed in twice with different content; keep one",
                          printableLine(file.name));
    }
    read.files.push_back(source);
    hasher.add(file.name, bytes);
    if (files.size() == 1) read.sha256 = sha256(bytes);
  }
  if (files.size() > 1) read.sha256 = hasher.finish();
  return read;
}

SubmittedFiles readWithData(const Submission& submission, std::int64_t maxBytes,
                            const std::string& encoding) {
  SubmittedFiles read = readProgram(submission.files, maxBytes, encoding);
  for (const ProgramFile& file : submission.dataFiles)
    read.dataFiles.push_back({file.name, readFile(file.path)});
  return read;
}

/// The operator has said which problem it is for, so it is read as that problem's folder.
SubmittedFiles readFolder(const Submission& submission, Entry entry, const SubmissionSpec& spec) {
  const TempFolder scratch;
  entry.shown = printableLine(entry.name);
  entry.name = submission.problem;
  const std::vector<Handin> handins{{entry}};
  Class found;
  addWork({},
          handedFiles(handins, Explorer(scratch.path(), spec.encoding), spec.sourceExtensions,
                      spec.fallbackExtensions),
          ProblemIndex({{submission.problem, {}, spec}}), found);
  if (!found.undecided.empty()) throw OperatorError("{}", found.undecided.front().reason);
  if (found.submissions.empty())
    return {.refusal = entry.shown + " holds no source file in a known language"};
  return readWithData(found.submissions.front(), spec.maxBytes, spec.encoding);
}

}  // namespace

SubmittedFiles readSubmission(const Submission& submission, const SubmissionSpec& spec) try {
  if (!submission.files.empty()) return readWithData(submission, spec.maxBytes, spec.encoding);
  if (linkRefusal(submission.path, submission.root).empty()) {
    const Entry entry = entryAt(submission.path, spec.encoding);
    if (entry.holdsFiles()) return readFolder(submission, entry, spec);
  }
  const std::string bytes = submission.path.filename();
  const std::string name =
      sourceName(decodeName(bytes, encodingOf(bytes, spec.encoding)), spec.sourceExtensions);
  return readProgram({{name, submission.path, submission.root}}, spec.maxBytes, spec.encoding);
} catch (const std::exception& error) {
  return {.doubt = error.what()};
}

}  // namespace judge::intake
