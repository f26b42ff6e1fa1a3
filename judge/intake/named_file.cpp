#include <algorithm>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "intake/programs.hpp"

namespace judge::intake {
namespace {

constexpr std::size_t kMaxCodeFiles = 500;
constexpr std::size_t kBytesThatShowFacts = 256 * kKiB;

bool isIncludedByItsName(const NamedFile& file, const Program& program) {
  return std::ranges::any_of(
      program, [&](const NamedFile* other) { return other->facts.includes.contains(lowerAscii(file.name)); });
}

}  // namespace

std::string NamedFile::nameBeforeUpload() const {
  return handin->upload > 0 && folders.empty() ? resubmissionOf(stemOf(name)).base + extensionOf(name) : name;
}

bool NamedFile::isCalledMain() const {
  const std::string stem = lowerAscii(stemOf(nameBeforeUpload()));
  return stem == "main" || stem == "__main__";
}

bool NamedFile::isAsideFrom(const NamedFile& other) const {
  return this != &other && asideDepth > sharedDepth(*this, other);
}

bool NamedFile::sharesProblemFolder(const NamedFile& other) const {
  return folderDepth > 0 && folderDepth == other.folderDepth && sharedDepth(*this, other) >= folderDepth;
}

std::size_t sharedDepth(const HandedFile& a, const HandedFile& b) {
  return std::ranges::mismatch(a.folders, b.folders).in1 - a.folders.begin();
}

std::vector<ProgramFile> filesOf(const Program& program) {
  std::size_t depth = program.front()->folders.size();
  for (const NamedFile* file : program) depth = std::min(depth, sharedDepth(*file, *program.front()));
  std::vector<ProgramFile> files;
  for (const NamedFile* file : program) {
    std::vector<std::string> parts(file->folders.begin() + depth, file->folders.end());
    std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "." || part == ".."; });
    const bool keepsName = program.size() == 1 || isIncludedByItsName(*file, program);
    parts.push_back(keepsName ? file->name : file->nameBeforeUpload());
    files.push_back({joined(parts, "/"), file->path, file->root});
  }
  return files;
}

void readFacts(std::vector<NamedFile>& files) {
  if (files.size() == 1) return;
  const std::size_t count = std::ranges::count_if(files, &NamedFile::isCode);
  for (NamedFile& file : files) {
    if (!file.isCode() || !file.fault.empty()) continue;
    if (count > kMaxCodeFiles) {
      file.fault = fmt::format("is among more than the limit of {} source files", kMaxCodeFiles);
    } else if (linkRefusal(file.path, file.root).empty()) {
      try {
        file.facts = source::factsOf(withLineFeeds(decodeText(readStart(file.path, kBytesThatShowFacts))),
                                     source::syntaxOf(file.name));
      } catch (const OperatorError& fault) {
        file.fault = "cannot be read: " + replaced(fault.what(), file.path.string() + ": ", "");
      }
    }
  }
}

}  // namespace judge::intake
