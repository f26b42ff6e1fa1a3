#include "intake/data_files.hpp"

#include <algorithm>
#include <tuple>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "intake/project_tree.hpp"
#include "source/project_files.hpp"

namespace judge::intake {
namespace {

/// Data files are copied for every test, and those that the program does not name are mostly reports.
constexpr std::size_t kMostDataFiles = 100;
constexpr std::uintmax_t kMostNamedDataBytes = 16 * kMiB;
constexpr std::uintmax_t kMostOtherDataBytes = kMiB;

/// A student's copy of a test's input. A program that preferred it to the real one would answer the wrong
/// question.
bool isSampleInput(const std::string& name) {
  static const Pattern sample(R"((?i)\A(?:in|input|stdin)[-_ ]?\d*(?:\.\w+)?\z|\.inp?\z)");
  return sample.find(name).has_value();
}

bool isNamedIn(const Parts& program, const std::string& name) {
  return std::ranges::any_of(
      program, [&](const HandedFile* part) { return part->facts.namedFiles.contains(lowerAscii(name)); });
}

struct Offer {
  const HandedFile* file;
  std::string path;
  bool isNeeded;
  bool isResource = false;
};

std::vector<Offer> offersTo(const Claim& program, const Parts& files) {
  const HandedFile& start = program.start();
  const bool redirects =
      std::ranges::any_of(program.parts, [](const HandedFile* part) { return part->facts.redirectsInput; });
  const std::size_t sourceRoot = start.sourceRootDepth();
  std::vector<Offer> offers;
  for (const HandedFile* file : files) {
    if (file->isCode() || !file->twin.empty() || file->hidesFiles || file->isFolder) continue;
    const std::size_t shared = file->sharedDepth(start);
    if (sourceRoot > 0 && shared >= sourceRoot - 1) {
      const std::string path = file->pathBelow(sourceRoot - 3, file->name);
      if (!source::resourceNameOf(path).empty()) {
        offers.push_back({file, path, true, true});
        continue;
      }
    }
    const bool isRenamed =
        !isNamedIn(program.parts, file->name) && isNamedIn(program.parts, file->nameBeforeUpload());
    const std::string name = isRenamed ? file->nameBeforeUpload() : file->name;
    const bool isNamed = isNamedIn(program.parts, name);
    // A project's program runs in its root, however deep its sources lie.
    const bool isInRoot = program.root && liesUnder(file->folders, *program.root);
    const bool isBeside = file->kind == FileKind::Other && !file->isOnlyInTree &&
                          (isInRoot || shared == start.folders.size()) &&
                          file->folderDepth == start.folderDepth;
    if (redirects || isSampleInput(file->name) || !(isBeside || isNamed) ||
        (program.root && isBuildProduct(*file)))
      continue;
    if (isInRoot) offers.push_back({file, file->pathBelow(program.root->size(), name), isNamed});
    offers.push_back({file, file->pathBelow(shared, name), isNamed});
  }
  return offers;
}

}  // namespace

std::vector<ProgramFile> dataFilesOf(const Claim& program, const Parts& files,
                                     std::set<const HandedFile*>& used) {
  std::vector<Offer> offers = offersTo(program, files);
  std::ranges::stable_sort(offers, std::greater(), [&](const Offer& offer) {
    return std::tuple(offer.isNeeded, offer.file->sharedDepth(program.start()), offer.file->upload,
                      -std::ssize(offer.file->folders));
  });
  std::vector<ProgramFile> data;
  std::set<const HandedFile*> taken;
  std::uintmax_t bytes = 0;
  for (const auto& [file, path, isNeeded, isResource] : offers) {
    if (isNeeded && !file->fault.empty())
      throw OperatorError("{}: {}", file->shown, printableLine(file->fault));
    const bool isNew = !taken.contains(file);
    if (isNew && taken.size() == kMostDataFiles && isResource)
      throw OperatorError("{}: the program has more than the limit of {} data files", file->shown,
                          kMostDataFiles);
    if ((isNew && taken.size() == kMostDataFiles) || !file->fault.empty() ||
        std::ranges::count(data, path, &ProgramFile::name) > 0 || !file->isReadable())
      continue;
    const std::uintmax_t total = bytes + (isNew ? fs::file_size(file->path) : 0);
    if (isNeeded && total > kMostNamedDataBytes)
      throw OperatorError("{}: the program's data files are over the limit of {} MiB", file->shown,
                          kMostNamedDataBytes / kMiB);
    if (!isNeeded && total > kMostOtherDataBytes) continue;
    if (isNeeded) used.insert(file);
    taken.insert(file);
    bytes = total;
    data.push_back({path, file->path, file->root});
  }
  return data;
}

}  // namespace judge::intake
