#pragma once

#include "lms/site.hpp"

namespace judge::session {

/// The files of one assignment's hand-ins as the site gave them, in the data folder. Each hand-in appears
/// whole or not at all, so a later pull goes on where an earlier one stopped, and can read them again.
class SiteMirror {
 public:
  SiteMirror(const fs::path& data, const lms::SiteAddress& address);

  /// All that were fetched, without their files. Some the site may no longer have.
  std::vector<lms::SiteHandIn> handIns() const;
  bool has(const lms::SiteHandIn& handIn) const;
  /// Of the files of one that it has.
  fs::path folderOf(const lms::SiteHandIn& handIn) const { return placeOf(handIn) / "files"; }

  /// A SiteError if any file that may hold a program does not come.
  void fetch(const lms::SiteHandIn& handIn, lms::Site& site) const;

  /// Too large to fetch.
  static bool isLeftOut(const lms::SiteFile& file);

 private:
  fs::path placeOf(const lms::SiteHandIn& handIn) const;

  fs::path root_;
};

}  // namespace judge::session
