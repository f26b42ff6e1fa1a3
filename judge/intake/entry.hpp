#pragma once

#include <map>
#include <memory>

#include "base/archive.hpp"
#include "source/programs.hpp"

namespace judge::intake {

/// A file, folder or link of the class, as it lies on disk or as it was unpacked.
struct Entry {
  enum class Kind { File, Folder, Archive, Link };
  /// The entries of an archive that could not be unpacked: their names and causes, by their folder.
  using Losses = std::multimap<fs::path, std::pair<std::string, std::string>>;

  Kind kind = Kind::File;
  std::string name;   ///< UTF-8.
  std::string shown;  ///< The path in the class.
  fs::path path;
  std::string fault;  ///< Why it cannot be read, or empty.
  std::shared_ptr<const Losses> losses;
  bool wasPacked = false;
  bool isHidden = false;  ///< Clutter, except to a project.

  bool holdsFiles() const { return kind == Kind::Folder || kind == Kind::Archive; }
  /// As from `git clone --mirror`: a history, and no files.
  bool isBareRepository() const;
  bool isRepository() const;
  std::string stem() const;
};

using source::FileKind;

/// Whether a folder of this name is a part of one project, and so is not a student's.
bool isProjectPart(const std::string& name);

bool isSourceName(const std::string& name, const std::vector<std::string>& sourceExtensions);

/// Whether a source of this name counts only for a student who has no other.
bool isScratchName(const std::string& name);

/// Notepad's "sum.cpp.txt" is "sum.cpp".
std::string sourceName(const std::string& name, const std::vector<std::string>& sourceExtensions);

FileKind kindOfFile(const std::string& name, const std::vector<std::string>& sourceExtensions);

/// What the operator names: a link is followed here, and nowhere else.
Entry entryAt(const fs::path& path, const std::string& encoding = "");

/// Looks into folders and archives. One that cannot be read is an OperatorError with only the cause.
class Explorer {
 public:
  /// Archives are unpacked under `scratch`. `encoding` is the stated one, or empty. `hidden` are not listed.
  /// `forProjects` keeps the dot files and dot folders that a build may need.
  Explorer(fs::path scratch, std::string encoding, const std::vector<fs::path>& hidden = {},
           bool forProjects = false);

  const std::string& encoding() const { return encoding_; }
  bool isForProjects() const { return forProjects_; }

  /// Sorted, and without clutter.
  std::vector<Entry> list(const Entry& folder, bool withDotFiles = false) const;

  /// The archive as a folder. What it holds is added to `used`, which must stay within `limits`.
  Entry unpack(const Entry& archive, const ArchiveLimits& limits, ArchiveUse& used) const;

 private:
  fs::path scratch_;
  std::string encoding_;
  std::vector<fs::path> hidden_;
  bool forProjects_;
};

}  // namespace judge::intake
