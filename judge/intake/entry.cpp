#include "intake/entry.hpp"

#include <algorithm>
#include <atomic>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/temp_folder.hpp"
#include "base/text.hpp"
#include "base/words.hpp"
#include "source/project_files.hpp"

namespace judge::intake {
namespace {

/// A hidden source is no clutter: it may be all that there is.
bool isClutter(const std::string& name) {
  return source::isToolsOwn(name) ||
         (name.starts_with('.') && source::syntaxOf(name) == source::Syntax::Unknown);
}

bool holdsOneOf(const fs::path& folder, std::initializer_list<const char*> names) {
  std::error_code unreadable;
  return std::ranges::any_of(names, [&](const char* name) { return fs::exists(folder / name, unreadable); });
}

bool holdsEnvironment(const fs::path& folder) {
  return holdsOneOf(folder, {"pyvenv.cfg", "bin/activate", "Scripts/activate", "Scripts/activate.bat"});
}

bool isEnvironmentPart(const std::string& name) {
  static const WordSet parts = wordSet("bin scripts lib64 include share etc man pyvenv.cfg cachedir.tag");
  return parts.contains(lowerAscii(name));
}

/// A virtual environment of Python, known by what it holds. One that was made in a project's own folder has
/// the project in it too.
bool isOnlyEnvironment(const fs::path& folder) {
  const auto belongs = [](const fs::directory_entry& each) {
    const std::string name = each.path().filename();
    return isEnvironmentPart(name) || lowerAscii(name) == "lib" || isClutter(name);
  };
  std::error_code unreadable;
  return holdsOneOf(folder, {"conda-meta"}) ||
         (holdsEnvironment(folder) && std::all_of(fs::directory_iterator(folder, unreadable), {}, belongs));
}

Entry::Kind kindByName(const std::string& name) {
  return hasArchiveName(name) ? Entry::Kind::Archive : Entry::Kind::File;
}

Entry childOf(const Entry& folder, const std::string& name) {
  return {.kind = kindByName(name),
          .name = name,
          .shown = (folder.shown.empty() ? "" : folder.shown + "/") + printableLine(name),
          .losses = folder.losses,
          .wasPacked = folder.wasPacked};
}

/// A hidden file is unpacked all the same, so that a student who has nothing else still has a folder.
bool liesInClutter(const fs::path& entry, bool forProjects) {
  const fs::path parts = entry.filename().native().starts_with('.') ? entry.parent_path() : entry;
  return std::any_of(parts.begin(), parts.end(), [&](const fs::path& part) {
    return part != ".." && (forProjects ? source::isToolsOwn(part) : isClutter(part));
  });
}

/// The deepest folder on the way to a lost entry that was made.
fs::path placeOfLoss(fs::path folder, const fs::path& entry) {
  std::error_code tooLong;
  for (const fs::path& part : entry.parent_path()) {
    if (part == ".." || !fs::is_directory(fs::symlink_status(folder / part, tooLong))) break;
    folder /= part;
  }
  return folder;
}

bool holds(const Entry& folder, const char* name) {
  std::error_code unreadable;
  return folder.kind == Entry::Kind::Folder && fs::exists(fs::symlink_status(folder.path / name, unreadable));
}

}  // namespace

bool isProjectPart(const std::string& name) {
  static const WordSet names =
      wordSet("src source include lib test tests doc docs bin obj build out debug release x64 x86 win32");
  return names.contains(lowerAscii(name));
}

bool isSourceName(const std::string& name, const std::vector<std::string>& sourceExtensions) {
  return std::ranges::count(sourceExtensions, lowerAscii(extensionOf(name))) > 0;
}

bool isScratchName(const std::string& name) {
  // VS Code's Code Runner keeps the lines that were last selected under this name.
  return name.starts_with('.') || lowerAscii(stemOf(name)) == "tempcoderunnerfile";
}

std::string sourceName(const std::string& name, const std::vector<std::string>& sourceExtensions) {
  return lowerAscii(extensionOf(name)) == ".txt" && isSourceName(stemOf(name), sourceExtensions)
             ? stemOf(name)
             : name;
}

FileKind kindOfFile(const std::string& name, const std::vector<std::string>& sourceExtensions) {
  static const WordSet headers = wordSet(".h .hh .hpp .hxx .h++ .inc .inl .ipp .tpp");
  static const WordSet projectExtensions = wordSet(
      ".sln .slnx .vcxproj .vcproj .filters .user .dsp .dsw .opt .plg .aps .rc .recipe .lastbuildstate "
      ".manifest .cbp .depend .layout .workspace .dev .win .iml .pro .code-workspace .cmake .ninja "
      ".exe .o .obj .d .a .lib .dll .so .class .pyc .log .bak .tmp");
  static const WordSet projectNames = wordSet("makefile cmakelists.txt cmakecache.txt a.out pom.xml");
  static const WordSet projectStems = wordSet("readme license licence");
  const std::string lower = lowerAscii(name);
  const std::string extension = extensionOf(lower);
  if (headers.contains(extension)) return FileKind::Header;
  if (isScratchName(name)) return FileKind::Project;
  if (isSourceName(sourceName(name, sourceExtensions), sourceExtensions)) return FileKind::Source;
  const bool isProject = projectExtensions.contains(extension) || projectNames.contains(lower) ||
                         projectStems.contains(stemOf(lower)) || lower.ends_with('~');
  return isProject ? FileKind::Project : FileKind::Other;
}

bool Entry::isBareRepository() const try {
  static const Pattern head(R"(\A(?:ref: refs/|[0-9a-f]{40}))");
  return holds(*this, "objects") && !holds(*this, ".git") &&
         (holds(*this, "refs") || holds(*this, "packed-refs")) &&
         fs::is_regular_file(fs::symlink_status(path / "HEAD")) &&
         head.find(printable(readStart(path / "HEAD", 64)));
} catch (const OperatorError&) {
  return false;  // That comes to light with the student's files.
}

bool Entry::isRepository() const {
  return holds(*this, ".git") || isBareRepository();
}

std::string Entry::stem() const {
  if (extensionOf(name) == ".git" && isBareRepository()) return stemOf(name);
  return kind == Kind::Folder ? name : kind == Kind::Archive ? withoutArchiveEnding(name) : stemOf(name);
}

Entry entryAt(const fs::path& path, const std::string& encoding) {
  std::error_code error;
  const fs::path real = fs::canonical(path, error);
  if (error) throw OperatorError("{}: {}", path.string(), error.message());
  const std::string name = decodeName(real.filename(), encodingOf(real.filename().native(), encoding));
  return {
      .kind = fs::is_directory(real) ? Entry::Kind::Folder : kindByName(name), .name = name, .path = real};
}

Explorer::Explorer(fs::path scratch, std::string encoding, const std::vector<fs::path>& hidden,
                   bool forProjects)
    : scratch_(std::move(scratch)), encoding_(std::move(encoding)), forProjects_(forProjects) {
  std::error_code missing;
  for (const fs::path& path : hidden) hidden_.push_back(fs::canonical(path, missing));
}

std::vector<Entry> Explorer::list(const Entry& folder, bool withDotFiles) const {
  std::error_code error;
  const fs::directory_iterator first(folder.path / ".", error);  // With the dot, it must be searchable too.
  if (error) throw OperatorError("cannot be read: {}", error.message());
  const std::vector<fs::directory_entry> found(first, {});
  std::string otherNames;
  for (const fs::directory_entry& each : found) {
    if (!isUtf8(each.path().filename().native())) otherNames += each.path().filename().string() + "\n";
  }
  const Encoding other = encodingOf(otherNames, encoding_);

  const bool isInEnvironment = holdsEnvironment(folder.path);
  std::vector<Entry> entries;
  for (const fs::directory_entry& each : found) {
    const std::string bytes = each.path().filename();
    if ((withDotFiles ? source::isToolsOwn(bytes) : isClutter(bytes)) ||
        std::ranges::count(hidden_, folder.path / bytes) > 0)
      continue;
    if ((isInEnvironment && isEnvironmentPart(bytes)) ||
        (each.is_directory(error) && isOnlyEnvironment(each)))
      continue;
    Entry& entry = entries.emplace_back(childOf(folder, decodeName(bytes, other)));
    entry.path = folder.path / bytes;
    entry.isHidden = isClutter(bytes);
    if (each.is_symlink(error)) {
      entry.kind = Entry::Kind::Link;
    } else if (each.is_directory(error)) {
      entry.kind = Entry::Kind::Folder;
    }
  }
  if (folder.losses) {
    const auto [begin, end] = folder.losses->equal_range(folder.path);
    for (auto loss = begin; loss != end; ++loss) {
      const auto& [name, cause] = loss->second;
      const bool isWanted = !(name.starts_with('.') && name != ".." && isClutter(name)) &&
                            !(isInEnvironment && isEnvironmentPart(name));
      if (isWanted) entries.emplace_back(childOf(folder, decodeName(name, other))).fault = cause;
    }
  }
  std::ranges::stable_sort(entries, {}, &Entry::name);
  return entries;
}

Entry Explorer::unpack(const Entry& archive, const ArchiveLimits& limits, ArchiveUse& used) const {
  static std::atomic<int> count = 0;
  if (!archive.fault.empty()) throw OperatorError("{}", archive.fault);
  const auto losses = std::make_shared<Entry::Losses>();
  Entry folder{.kind = Entry::Kind::Folder,
               .name = archive.stem(),
               .shown = archive.shown,
               .path = scratch_ / std::to_string(count++),
               .losses = losses,
               .wasPacked = true};
  // Each student packs on a different machine, so a stated encoding binds only the operator's own archive.
  const ArchiveOptions options{
      .encoding = archive.shown.empty() ? encoding_ : "",
      .likelyEncoding = encoding_,
      .skip = [&](const fs::path& entry) { return liesInClutter(entry, forProjects_); },
      .onBadEntry =
          [&](const fs::path& entry, const std::string& cause) {
            losses->insert({placeOfLoss(folder.path, entry), {entry.filename(), cause}});
          },
      .used = &used};
  try {
    unpackArchive(archive.path, folder.path, limits, options);
  } catch (const OperatorError& fault) {
    removeTree(folder.path);
    throw OperatorError("{}", replaced(fault.what(), archive.path.string() + ": ", ""));
  }
  return folder;
}

}  // namespace judge::intake
