#include "intake/submission.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "intake/work.hpp"

namespace judge::intake {
namespace {

/// Python reads a file in the encoding that its first lines name, so they must not go on naming the old one.
std::string decodeSource(const std::string& name, const std::string& bytes, const std::string& encoding) {
  static const Pattern declaration(R"(\A(?:.*\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+))");
  std::string text = savedText(bytes, encoding);
  const auto declared =
      source::syntaxOf(name) == source::Syntax::Python ? declaration.find(text) : std::nullopt;
  if (!declared) return text;
  const std::string& own = declared->groups[1];
  if (isKnownEncoding(own) && !lowerAscii(own).starts_with("utf")) text = savedText(bytes, own);
  const auto again = declaration.find(text);
  return again ? text.replace(again->end - again->groups[1].size(), again->groups[1].size(), "utf-8") : text;
}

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
    const SourceFile source{file.name, decodeSource(file.name, bytes, encoding)};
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
SubmittedFiles readFolder(const Submission& submission, Entry entry, std::int64_t maxBytes,
                          const std::vector<std::string>& sourceExtensions, const std::string& encoding,
                          const WantedFiles& wanted, const std::vector<std::string>& fallbackExtensions) {
  const TempFolder scratch;
  entry.shown = printableLine(entry.name);
  entry.name = submission.problem;
  const std::vector<Handin> handins{{entry}};
  Class found;
  addWork({}, handedFiles(handins, Explorer(scratch.path(), encoding), sourceExtensions, fallbackExtensions),
          ProblemIndex({{submission.problem, {}, wanted}}), found);
  if (!found.undecided.empty()) throw OperatorError("{}", found.undecided.front().reason);
  if (found.submissions.empty())
    return {.refusal = entry.shown + " holds no source file in a known language"};
  return readWithData(found.submissions.front(), maxBytes, encoding);
}

}  // namespace

SubmittedFiles readSubmission(const Submission& submission, std::int64_t maxBytes,
                              const std::vector<std::string>& sourceExtensions, const std::string& encoding,
                              const WantedFiles& wanted, const std::vector<std::string>& fallbackExtensions) {
  if (!submission.files.empty()) return readWithData(submission, maxBytes, encoding);
  if (linkRefusal(submission.path, submission.root).empty()) {
    const Entry entry = entryAt(submission.path, encoding);
    if (entry.holdsFiles())
      return readFolder(submission, entry, maxBytes, sourceExtensions, encoding, wanted, fallbackExtensions);
  }
  const std::string name =
      sourceName(savedText(submission.path.filename().native(), encoding), sourceExtensions);
  return readProgram({{name, submission.path, submission.root}}, maxBytes, encoding);
}

}  // namespace judge::intake
