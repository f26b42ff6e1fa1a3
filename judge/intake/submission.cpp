#include "intake/submission.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "intake/work.hpp"
#include "source/code_view.hpp"

namespace judge::intake {
namespace {

/// Python reads a file in the encoding that its first lines name, so they must not go on naming the old one.
std::string decodePython(const std::string& bytes) {
  static const Pattern declaration(R"(\A(?:.*\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+))");
  std::string text = withLineFeeds(decodeText(bytes));
  const auto declared = declaration.find(text);
  if (!declared) return text;
  const std::string& name = declared->groups[1];
  if (isKnownEncoding(name) && !lowerAscii(name).starts_with("utf")) {
    text = withLineFeeds(decodeText(bytes, encodingOf(bytes, name)));
  }
  const auto again = declaration.find(text);
  return again ? text.replace(again->end - again->groups[1].size(), again->groups[1].size(), "utf-8") : text;
}

std::string decodeSource(const std::string& name, const std::string& bytes) {
  std::string text = source::syntaxOf(name) == source::Syntax::Python ? decodePython(bytes)
                                                                      : withLineFeeds(decodeText(bytes));
  if (text.ends_with('\x1a')) text.pop_back();  // The end of a file under DOS.
  return text;
}

SubmittedFiles readProgram(std::vector<ProgramFile> files, std::int64_t maxBytes) {
  std::ranges::stable_sort(files, {}, &ProgramFile::name);
  SubmittedFiles read;
  FieldHasher hasher;
  std::int64_t total = 0;
  for (const ProgramFile& file : files) {
    if (const std::string refusal = linkRefusal(file.path, file.root); !refusal.empty()) {
      return {.refusal = printableLine(file.name) + " " + refusal};
    }
    const std::string bytes = readStart(file.path, maxBytes + 1 - total);
    total += bytes.size();
    if (total > maxBytes)
      return {.refusal = fmt::format("the code is over the limit of {} KiB", maxBytes / kKiB)};
    const SourceFile source{file.name, decodeSource(file.name, bytes)};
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

/// The operator has said which problem it is for, so it is read as that problem's folder.
SubmittedFiles readFolder(const Submission& submission, Entry entry, std::int64_t maxBytes,
                          const std::vector<std::string>& sourceExtensions) {
  const TempFolder scratch;
  entry.shown = printableLine(entry.name);
  entry.name = submission.problem;
  const std::vector<Handin> handins{{entry}};
  Class found;
  addWork({}, handedFiles(handins, Explorer(scratch.path(), ""), sourceExtensions),
          ProblemIndex({{submission.problem}}), found);
  if (!found.undecided.empty()) throw OperatorError("{}", found.undecided.front().reason);
  if (found.submissions.empty())
    return {.refusal = entry.shown + " holds no source file in a known language"};
  return readProgram(found.submissions.front().files, maxBytes);
}

}  // namespace

SubmittedFiles readSubmission(const Submission& submission, std::int64_t maxBytes,
                              const std::vector<std::string>& sourceExtensions) {
  if (!submission.files.empty()) return readProgram(submission.files, maxBytes);
  if (linkRefusal(submission.path, submission.root).empty()) {
    const Entry entry = entryAt(submission.path);
    if (entry.holdsFiles()) return readFolder(submission, entry, maxBytes, sourceExtensions);
  }
  const std::string name = sourceName(decodeText(submission.path.filename().string()), sourceExtensions);
  return readProgram({{name, submission.path, submission.root}}, maxBytes);
}

}  // namespace judge::intake
