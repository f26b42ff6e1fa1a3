#include "session/site_mirror.hpp"

#include <nlohmann/json.hpp>

#include "base/archive.hpp"
#include "base/hash.hpp"
#include "base/temp_folder.hpp"

namespace judge::session {
namespace {

constexpr std::int64_t kLargestSiteFile = 64 * kMiB;
constexpr std::int64_t kLargestSiteHandIn = 256 * kMiB;
constexpr std::size_t kMostSiteFiles = 10'000;
constexpr std::size_t kDigitsOfMirrorName = 24;
constexpr const char* kMirrorLabel = "hand-in.json";

/// Whatever the site calls it, it stays in its folder.
fs::path safePathOf(const std::string& name) {
  constexpr std::size_t kLongestPart = 240;
  fs::path path;
  for (const fs::path& each : fs::path(printableLine(name)).relative_path()) {
    const std::string& part = each.native();
    if (part.empty() || part == "." || part == "..") continue;
    path /= part.size() > kLongestPart ? shortened(part, kLongestPart / 2) + shortened(extensionOf(part), 20)
                                       : part;
  }
  return path.empty() ? "file" : path;
}

void refuseTooMuch(const lms::SiteHandIn& handIn) {
  std::int64_t bytes = 0;
  for (const lms::SiteFile& file : handIn.files) {
    if (!SiteMirror::isLeftOut(file)) {
      bytes += file.bytes;
    } else if (hasArchiveName(file.name)) {
      throw lms::TooLarge("{} is over the limit of {} MiB", printableLine(file.name),
                          kLargestSiteFile / kMiB);
    }
  }
  if (bytes > kLargestSiteHandIn || handIn.files.size() > kMostSiteFiles)
    throw lms::TooLarge("it is over the limit of {} MiB or {} files", kLargestSiteHandIn / kMiB,
                        kMostSiteFiles);
}

}  // namespace

SiteMirror::SiteMirror(const fs::path& data, const lms::SiteAddress& address)
    : root_(data / "site" / sha256(address.text()).substr(0, kDigitsOfMirrorName)) {}

fs::path SiteMirror::placeOf(const lms::SiteHandIn& handIn) const {
  return root_ / sha256(handIn.origin).substr(0, kDigitsOfMirrorName);
}

bool SiteMirror::has(const lms::SiteHandIn& handIn) const {
  return fs::exists(placeOf(handIn) / kMirrorLabel) && fs::is_directory(folderOf(handIn));
}

bool SiteMirror::isLeftOut(const lms::SiteFile& file) {
  return file.bytes > kLargestSiteFile;
}

std::vector<lms::SiteHandIn> SiteMirror::handIns() const {
  std::vector<lms::SiteHandIn> all;
  for (const fs::path& place : listFolderIfAny(root_)) {
    if (place.filename().native().starts_with('.')) continue;
    try {
      const nlohmann::json label = nlohmann::json::parse(readFile(place / kMirrorLabel));
      const lms::SiteHandIn handIn{label.at("user"), label.at("team"), label.at("origin"), label.at("time"),
                                   label.at("draft")};
      if (has(handIn)) all.push_back(handIn);
    } catch (const std::exception&) {
      throw OperatorError("{}: is damaged; remove this folder, and pull again", place.string());
    }
  }
  return all;
}

void SiteMirror::fetch(const lms::SiteHandIn& handIn, lms::Site& site) const {
  refuseTooMuch(handIn);
  const fs::path draft = root_ / ".fetching";  // One pull at a time holds the data folder.
  removeTree(draft);
  fs::create_directories(draft / "files");
  for (const lms::SiteFile& file : handIn.files) {
    if (isLeftOut(file)) continue;
    const fs::path path = draft / "files" / safePathOf(file.name);
    std::error_code clash;
    fs::create_directories(path.parent_path(), clash);
    if (clash || entryExists(path)) throw lms::SiteError("two files are called {}", printableLine(file.name));
    file.url.empty() ? writeFile(path, file.content) : site.download(file, path);
  }
  writeFile(draft / kMirrorLabel, nlohmann::json{{"user", handIn.user},
                                                 {"team", handIn.teamId},
                                                 {"origin", handIn.origin},
                                                 {"time", handIn.time},
                                                 {"draft", handIn.isDraft}}
                                      .dump());
  removeTree(placeOf(handIn));
  fs::rename(draft, placeOf(handIn));
}

}  // namespace judge::session
