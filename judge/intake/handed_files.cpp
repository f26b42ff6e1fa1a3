#include "intake/handed_files.hpp"

#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "source/cells.hpp"
#include "source/notebook_file.hpp"
#include "source/source_text.hpp"

namespace judge::intake {
namespace {

constexpr ArchiveLimits kStudentLimits{.bytes = 256 * kMiB, .entries = 10'000, .fileBytes = 64 * kMiB};
constexpr int kMaxArchiveNesting = 4;
constexpr std::size_t kMaxFolderDepth = 32;
constexpr int kMaxCodeFiles = 500;
constexpr std::size_t kBytesThatShowFacts = 256 * kKiB;

bool isCompiledProgram(const Entry& entry) {
  if (entry.kind != Entry::Kind::File || entry.name.find('.') != std::string::npos) return false;
  return access(entry.path.c_str(), R_OK) == 0 && fs::is_regular_file(entry.path) &&
         readStart(entry.path, 4) == "\177ELF";
}

class FileCollector {
 public:
  FileCollector(const Explorer& explorer, const std::vector<std::string>& extensions)
      : explorer_(explorer), extensions_(extensions) {}

  void add(const Handin& handin) { visit(handin.entry, {.handin = &handin, .root = handin.entry.path}); }
  std::vector<HandedFile> files() && { return std::move(files_); }

 private:
  struct Place {
    const Handin* handin;
    fs::path root;
    std::vector<std::string> folders;
    int archives = 0;
    bool isBehindLink = false;
    bool isHidden = false;
    std::size_t archiveDepth = 0;
  };

  void visit(const Entry& entry, const Place& place) {
    const bool isLink = entry.kind == Entry::Kind::Link;
    if (isLink && !place.isBehindLink && linkRefusal(entry.path, place.root).empty() &&
        fs::is_directory(entry.path)) {
      followLink(entry, place);
    } else if (entry.holdsFiles()) {
      enter(entry, place);
    } else {
      HandedFile& file = record(entry, place);
      file.kind = isCompiledProgram(entry) ? FileKind::Project : kindOfFile(entry.name, extensions_);
      if (file.kind == FileKind::Source) file.name = sourceName(entry.name, extensions_);
      // A link out in the place of a problem's folder earns the same refusal as one in the place of a file.
      const bool standsForFolder = extensionOf(entry.name).empty() || hasArchiveName(entry.name);
      if (isLink && standsForFolder && !linkRefusal(entry.path, place.root).empty())
        file.kind = FileKind::Source;
    }
  }

  void followLink(Entry link, Place place) {
    if (isWithin(link.path, fs::canonical(link.path))) return;
    link.kind = Entry::Kind::Folder;
    place.isBehindLink = true;
    enter(link, place);
  }

  void enter(const Entry& entry, const Place& outside) {
    const bool isHandin = &entry == &outside.handin->entry;
    if (explorer_.isForProjects() && entry.fault.empty() && !(isHandin && outside.handin->namesStudent)) {
      HandedFile& itself = record(entry, outside);
      itself.isOnlyInTree = true;
      itself.isFolder = entry.kind == Entry::Kind::Folder;
    }
    const std::size_t filesBefore = files_.size();
    try {
      Place inside = outside;
      const Entry folder = open(entry, inside);
      if (!isHandin || !outside.handin->namesStudent) inside.folders.push_back(folder.name);
      if (entry.kind == Entry::Kind::Archive) inside.archiveDepth = inside.folders.size();
      inside.isHidden = inside.isHidden || entry.isHidden;
      for (const Entry& child : explorer_.list(folder, explorer_.isForProjects())) {
        if (++seen_ > kStudentLimits.entries) break;
        visit(child, inside);
      }
      holdsBare_ = holdsBare_ || folder.isBareRepository();
      if (isHandin && std::exchange(holdsBare_, false) &&
          std::ranges::count(std::span(files_).subspan(filesBefore), FileKind::Source, &HandedFile::kind) ==
              0)
        throw OperatorError(
            "has its work in a bare repository, which is not read here; clone it to get the files");
      if (isHandin && seen_ > kStudentLimits.entries) {
        throw OperatorError("holds more than the limit of {} files", kStudentLimits.entries);
      }
    } catch (const OperatorError& fault) {
      files_.resize(filesBefore);
      HandedFile& file = record(entry, outside);
      file.name = isHandin && outside.handin->namesStudent ? "" : entry.stem();
      file.fault = fault.what();
      file.hidesFiles = true;
    }
  }

  Entry open(const Entry& entry, Place& place) {
    if (!entry.fault.empty()) throw OperatorError("{}", entry.fault);
    if (place.folders.size() >= kMaxFolderDepth) {
      throw OperatorError("lies deeper than the limit of {} folders", kMaxFolderDepth);
    }
    if (entry.kind == Entry::Kind::Folder) return entry;
    if (++place.archives > kMaxArchiveNesting) {
      throw OperatorError("is over the limit of {} archives inside each other", kMaxArchiveNesting);
    }
    Entry folder = explorer_.unpack(entry, kStudentLimits, used_);
    place.root = folder.path;
    return folder;
  }

  HandedFile& record(const Entry& entry, const Place& place) {
    const source::Candidate named{
        .folders = place.folders, .name = entry.name, .upload = place.handin->upload};
    HandedFile& file = files_.emplace_back(
        HandedFile{named, entry.shown, entry.path, place.root, entry.fault, false, place.handin});
    file.archiveDepth = place.archiveDepth;
    file.isOnlyInTree = place.isHidden || entry.isHidden;
    return file;
  }

  const Explorer& explorer_;
  const std::vector<std::string>& extensions_;
  ArchiveUse used_;
  std::int64_t seen_ = 0;
  bool holdsBare_ = false;  ///< Whether the handin that is being read has a bare repository.
  std::vector<HandedFile> files_;
};

/// In the layout of Maven and Gradle, the program is what src/main holds: not its tests, nor what a build
/// left.
void keepToMainSources(std::vector<HandedFile>& files) {
  std::set<Folder> projects;
  for (const HandedFile& file : files) {
    if (const std::size_t depth = file.sourceRootDepth(); depth > 0 && file.kind == FileKind::Source)
      projects.emplace(file.folders.begin(), file.folders.begin() + depth - 3);
  }
  for (const Folder& project : projects) {
    for (HandedFile& file : files) {
      if (!liesUnder(file.folders, project) || file.folders.size() == project.size()) continue;
      const std::string& top = file.folders[project.size()];
      const std::string set =
          file.folders.size() > project.size() + 1 ? file.folders[project.size() + 1] : "";
      const bool isResource = top == "src" && set == "main" && file.folders.size() > project.size() + 2 &&
                              file.folders[project.size() + 2] == "resources";
      if (isResource) file.kind = FileKind::Other;
      if ((top == "src" && lowerAscii(set).ends_with("test")) || file.name == "module-info.java" ||
          isOneOf(top, {"target", "build", "buildSrc", "gradle"}))
        file.kind = FileKind::Project;
    }
  }
}

void readFacts(std::vector<HandedFile>& files, const std::string& encoding) {
  std::map<std::pair<std::string, bool>, int> codeByAttempt;
  for (const HandedFile& file : files)
    codeByAttempt[{file.handin->attempt, file.isFallback}] += file.isCode() ? 1 : 0;
  for (HandedFile& file : files) {
    if (!file.isCode() || !file.fault.empty()) continue;
    if (codeByAttempt[{file.handin->attempt, file.isFallback}] > kMaxCodeFiles) {
      file.fault = fmt::format("is among more than the limit of {} source files", kMaxCodeFiles);
    } else if (linkRefusal(file.path, file.root).empty()) {
      try {
        const std::string bytes = readStart(
            file.path, source::isNotebookName(file.name) ? source::kMostNotebookBytes : kBytesThatShowFacts);
        const std::string text = source::lossySource(file.name, bytes, encoding);
        file.facts = source::factsOf(
            {file.name, source::isNotebookName(file.name) ? text.substr(0, kBytesThatShowFacts) : text});
      } catch (const OperatorError& fault) {
        file.fault = "cannot be read: " + replaced(fault.what(), file.path.string() + ": ", "");
      }
    }
  }
}

/// A program that names a file beyond ASCII may mean one whose name we cannot read, and would fail without
/// it.
void doubtUndecodedNames(std::vector<HandedFile>& files) {
  std::map<std::string, std::string> undecoded;  // By extension.
  for (const HandedFile& file : files) {
    if (isUndecodedName(file.name)) undecoded.emplace(lowerAscii(extensionOf(file.name)), file.shown);
  }
  if (undecoded.empty()) return;
  for (HandedFile& file : files) {
    const auto mayName = [&](const std::string& name, const std::string& extension) {
      if (!isAscii(name) && undecoded.contains(extension))
        file.fault = fmt::format("may need {}, whose name {}", undecoded[extension], kUnknownEncoding);
    };
    for (const std::string& name : file.facts.includes) mayName(name, extensionOf(name));
    for (const std::string& name : file.facts.namedFiles) mayName(name, extensionOf(name));
    for (const std::string& name : file.facts.uses) mayName(name, lowerAscii(extensionOf(file.name)));
  }
}

}  // namespace

std::vector<HandedFile> handedFiles(const std::vector<Handin>& handins, const Explorer& explorer,
                                    const std::vector<std::string>& sourceExtensions,
                                    const std::vector<std::string>& fallbackExtensions) {
  FileCollector collector(explorer, sourceExtensions);
  for (const Handin& handin : handins) collector.add(handin);
  std::vector<HandedFile> files;
  std::vector<HandedFile> ofTrees;
  for (HandedFile& file : std::move(collector).files())
    (file.isOnlyInTree ? ofTrees : files).push_back(std::move(file));
  keepToMainSources(files);
  for (HandedFile& file : files) {
    // On Canvas the last upload of a name counts, but an empty one replaces nothing.
    if (std::error_code unknown; file.upload > 0 && fs::file_size(file.path, unknown) == 0) file.upload = 1;
  }
  for (HandedFile& file : files)
    file.isFallback = !file.hidesFiles && isSourceName(file.name, fallbackExtensions);
  const auto isFirstChoice = [](const HandedFile& file) {
    return file.kind == FileKind::Source && !file.isFallback;
  };
  if (std::ranges::none_of(files, isFirstChoice)) {
    for (HandedFile& file : files) {
      if (file.hidesFiles || !isScratchName(file.name) || !isSourceName(file.name, sourceExtensions))
        continue;
      file.kind = FileKind::Source;
      if (stemOf(file.name).empty()) file.name.insert(0, "main");
    }
  }
  if (files.size() > 1) readFacts(files, explorer.encoding());
  doubtUndecodedNames(files);
  files.insert(files.end(), ofTrees.begin(), ofTrees.end());
  return files;
}

bool liesUnder(const Folder& inner, const Folder& outer) {
  return std::ranges::mismatch(outer, inner).in1 == outer.end();
}

std::string HandedFile::firstName() const {
  const Resubmission again = resubmissionOf(stemOf(name));
  return lowerAscii(again.isCertain ? again.base + extensionOf(name) : nameBeforeUpload());
}

bool HandedFile::hasName(const std::string& wanted) const {
  const std::string bare = lowerAscii(fs::path(wanted).filename().string());
  return lowerAscii(name) == bare || firstName() == bare;
}

bool HandedFile::hasAnyName(const std::vector<std::string>& wanted) const {
  return std::ranges::any_of(wanted, [&](const std::string& each) { return hasName(each); });
}

std::string HandedFile::pathBelow(std::size_t depth, const std::string& called) const {
  std::vector<std::string> parts(folders.begin() + depth, folders.end());
  std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "." || part == ".."; });
  parts.push_back(called);
  return joined(parts, "/");
}

bool HandedFile::isElsewhere(const std::string& problem) const {
  return folderDepth > 0 ? !byFolder.problems.contains(problem)
                         : !handin->problem.empty() && handin->problem != problem;
}

bool HandedFile::isReadable() const {
  return linkRefusal(path, root).empty() && access(path.c_str(), R_OK) == 0 && fs::is_regular_file(path);
}

std::string linkRefusal(const fs::path& path, const fs::path& root) {
  std::error_code error;
  const fs::path target = fs::canonical(path, error);
  if (error) return fs::is_symlink(path, error) ? "is a link to a file that is not in the submission" : "";
  // A root that is itself a link must not vouch for where it leads.
  const fs::path base = fs::absolute(root);
  const fs::path realRoot = fs::is_symlink(base) ? base : fs::weakly_canonical(base);
  return isWithin(target, realRoot) ? "" : "is a link to a file that is not in the submission";
}

}  // namespace judge::intake
