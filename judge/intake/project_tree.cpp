#include "intake/project_tree.hpp"

#include <algorithm>
#include <tuple>

#include "base/encoding.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "intake/projects.hpp"
#include "source/project_files.hpp"

namespace judge::intake {
namespace {

/// Beside the code. The sandbox must still have room for what the build makes.
constexpr std::size_t kMostOtherEntries = 400;
constexpr std::uintmax_t kMostOtherBytes = 32 * kMiB;
constexpr std::size_t kLongestBuildFile = 256 * kKiB;
const std::string kLinkMark = "link to ";
const std::string kLeftOutMark = "left out";

bool leadsUp(const fs::path& path) {
  return !path.empty() && *path.begin() == "..";
}

fs::path pathOfFolder(const Folder& folder) {
  fs::path path = "/";
  for (const std::string& part : folder) {
    if (!part.empty() && part != "." && part != "..") path /= part;
  }
  return path;
}

class TreeGatherer {
 public:
  TreeGatherer(const Claim& project, const SubmissionSpec& spec)
      : project_(project),
        spec_(spec),
        root_(pathOfFolder(project.root.value_or(Folder()))),
        words_(spec.buildWords) {}

  std::vector<ProgramFile> run(const Parts& files, const std::string& problem,
                               std::set<const HandedFile*>& used) {
    for (const HandedFile* file : project_.parts) readMentions(*file);
    Parts members{&project_.start()};
    for (const HandedFile* file : files) {
      if (file == members.front() || (isScratchName(file->name) && !file->name.starts_with('.'))) continue;
      if (isInProject(*file, project_, problem) || isReachedOutside(*file)) members.push_back(file);
    }
    std::vector<Member> others;
    for (const Member& member : named(members)) {
      const bool isProduct = isBuildProduct(*member.file) && !isInnerLink(member);
      if (isProduct || (member.file->hidesFiles && member.file->isReadable())) continue;
      const bool isCode = isProjectCode(member.name, spec_) && member.file->fault.empty();
      if (isCode && (member.file->isReadable() || !isInnerLink(member))) {
        add(member, used);
      } else {
        others.push_back(member);
      }
    }
    addWhileRoom(std::move(others), used);
    // A folder comes with what it holds.
    std::set<fs::path> implied;
    for (const ProgramFile& entry : tree_) {
      if (!entry.name.ends_with('/')) implied.insert(fs::path(entry.name).parent_path() / "");
    }
    std::erase_if(tree_, [&](const ProgramFile& entry) { return implied.contains(entry.name); });
    return std::move(tree_);
  }

 private:
  struct Member {
    const HandedFile* file;
    std::string name;  ///< From the root.
  };

  std::string pathFromRoot(const HandedFile& file, const std::string& name) const {
    return (pathOfFolder(file.folders) / name).lexically_relative(root_);
  }

  void readMentions(const HandedFile& file) {
    static const Pattern outside(R"((?<![\w./)}])(?:-[IL])?((?:\.\./)++[\w+-][\w.+/-]*))");
    words_.insert(file.facts.includes.begin(), file.facts.includes.end());
    words_.insert(file.facts.namedFiles.begin(), file.facts.namedFiles.end());
    if (file.isCode() || !file.isReadable() || spec_.tool == BuildRecipe::Tool::AsIs) return;
    const std::string text = printable(readStart(file.path, kLongestBuildFile));
    words_.merge(source::wordsOfBuild(text));
    for (const Pattern::Match& match : outside.findAll(text))
      reached_.insert((pathOfFolder(file.folders) / match.groups[1] / "").lexically_normal().parent_path());
  }

  /// The labs of one repository may share a common.mk, or a folder of helpers.
  bool isReachedOutside(const HandedFile& file) const {
    const fs::path path = pathOfFolder(file.folders) / file.name;
    if (isWithin(path, root_) || isWithin(root_, path) || file.root != project_.start().root) return false;
    return (file.kind == FileKind::Header && words_.contains(lowerAscii(file.name))) ||
           std::ranges::any_of(reached_, [&](const fs::path& place) { return isWithin(path, place); });
  }

  /// "main-1.c" from Canvas and "main (2).c" are main.c, unless the project knows them by those names.
  std::string nameOf(const HandedFile& file) const {
    const Resubmission again = resubmissionOf(stemOf(file.name));
    const std::string first = again.base + extensionOf(file.name);
    const bool mayBeRenamed =
        file.nameBeforeUpload() != file.name || (again.isCertain && isProjectCode(first, spec_));
    const bool isKnown =
        words_.contains(lowerAscii(file.name)) ||
        (!words_.contains(lowerAscii(first)) && words_.contains(lowerAscii(stemOf(file.name))));
    return mayBeRenamed && !isKnown ? first : file.name;
  }

  /// Of the versions of one file, only the latest.
  std::vector<Member> named(const Parts& files) const {
    const auto age = [](const HandedFile* file) {
      return std::tuple(file->upload, resubmissionOf(stemOf(file->name)).number);
    };
    std::vector<Member> members;
    std::map<std::string, std::size_t> places;
    for (const HandedFile* file : files) {
      const std::string name = nameOf(*file);
      const auto [place, isNew] = places.try_emplace(pathFromRoot(*file, name), members.size());
      if (isNew) {
        members.push_back({file, place->first});
        continue;
      }
      const HandedFile*& held = members[place->second].file;
      const auto isShared = [&](const std::string& symbol) { return held->facts.defines.contains(symbol); };
      // A wildcard takes part-1.c and part-2.c without naming either.
      const bool areTwo = file->upload > 0 && !words_.contains(lowerAscii(name)) &&
                          held->name != file->name && !file->facts.defines.empty() &&
                          !held->facts.defines.empty() && std::ranges::none_of(file->facts.defines, isShared);
      if (areTwo) {
        members[place->second].name = pathFromRoot(*held, held->name);
        members.push_back({file, pathFromRoot(*file, file->name)});
      } else if (age(file) > age(held)) {
        held = file;
      }
    }
    return members;
  }

  /// Its target need not be there yet: the build may make it.
  static bool isInnerLink(const Member& member) {
    std::error_code noLink;
    const fs::path target = fs::read_symlink(member.file->path, noLink);
    return !noLink && target.is_relative() &&
           !leadsUp((fs::path(member.name).parent_path() / target).lexically_normal());
  }

  void add(const Member& member, std::set<const HandedFile*>& used, const char* mark = "") {
    tree_.push_back({member.name + mark, member.file->path, member.file->root});
    used.insert(member.file);
  }

  /// What the project names comes first, and then what lies nearest to its root.
  void addWhileRoom(std::vector<Member> members, std::set<const HandedFile*>& used) {
    std::ranges::stable_sort(members, {}, [&](const Member& member) {
      return std::tuple(!words_.contains(lowerAscii(member.file->name)), member.file->folders.size());
    });
    std::size_t entries = 0;
    std::uintmax_t bytes = 0;
    for (const Member& member : members) {
      const HandedFile& file = *member.file;
      const bool isMark = file.isFolder || isInnerLink(member);
      // A link that leads out of the student's work is never followed.
      if (!isMark && !linkRefusal(file.path, file.root).empty()) continue;
      const bool isThere = file.fault.empty() && (isMark || file.isReadable());
      const std::uintmax_t size = isThere && !isMark ? fs::file_size(file.path) : 0;
      if (!isThere || entries == kMostOtherEntries || bytes + size > kMostOtherBytes) {
        tree_.push_back({member.name + "/"});
        continue;
      }
      ++entries;
      bytes += size;
      add(member, used, isMark ? "/" : "");
      // The files behind a link to a folder are there as copies.
      if (file.isFolder) tree_.back().path /= ".";
    }
  }

  const Claim& project_;
  const SubmissionSpec& spec_;
  fs::path root_;
  WordSet words_;
  std::set<fs::path> reached_;
  std::vector<ProgramFile> tree_;
};

}  // namespace

std::vector<ProgramFile> treeOf(const Claim& project, const Parts& files, const std::string& problem,
                                const SubmissionSpec& spec, std::set<const HandedFile*>& used) {
  return TreeGatherer(project, spec).run(files, problem, used);
}

bool isBuildProduct(const HandedFile& file) {
  return file.isReadable() &&
         source::isBuildProduct(file.name, readStart(file.path, source::kBytesThatShowProduct));
}

bool isProjectCode(const std::string& name, const SubmissionSpec& spec) {
  if (name.ends_with('/') || leadsUp(name)) return false;
  const FileKind kind = kindOfFile(fs::path(name).filename(), spec.sourceExtensions);
  return kind == FileKind::Source || kind == FileKind::Header || source::isBuildFile(name) ||
         source::isOtherBuildInput(name) || isOneOf(name, spec.submit);
}

SourceFile storedEntryOf(const ProgramFile& entry) {
  if (!entry.name.ends_with('/')) return {entry.name, readFile(entry.path)};
  if (entry.path.empty()) return {entry.name, kLeftOutMark};
  return {entry.name, fs::is_symlink(entry.path) ? kLinkMark + fs::read_symlink(entry.path).string() : ""};
}

ProjectTree takeTree(SourceFiles& files, const SubmissionSpec& spec) {
  ProjectTree tree;
  SourceFiles code;
  for (SourceFile& file : files) {
    const std::string name = file.name.substr(0, file.name.size() - 1);
    if (source::isBuildProduct(file.name,
                               std::string_view(file.text).substr(0, source::kBytesThatShowProduct)))
      continue;
    if (isProjectCode(file.name, spec)) {
      code.push_back(std::move(file));
    } else if (!file.name.ends_with('/')) {
      const bool isScript = file.text.starts_with("#!") && file.text.find('\0') == std::string::npos;
      if (isScript) file.text = withLineFeeds(file.text);
      tree.files.push_back(std::move(file));
    } else if (file.text.starts_with(kLinkMark)) {
      tree.links.emplace(name, file.text.substr(kLinkMark.size()));
    } else {
      (file.text.empty() ? tree.folders : tree.leftOut).push_back(name);
    }
  }
  files = std::move(code);
  return tree;
}

}  // namespace judge::intake
