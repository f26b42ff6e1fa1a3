#pragma once

#include <vector>

#include "base/files.hpp"

namespace judge::store {

/// One thing that a push put on a site, or was about to.
struct SentPart {
  enum Kind { Points, Comment, Page, Count };

  Kind kind = Points;
  std::string value;  ///< As the site then holds it.
  std::string basis;  ///< Of a page, a digest of all that it says but the times and memory of runs.
};

/// What `judge push` has sent to one assignment on a site, by which it tells its own from what a person gave
/// there. It lies in a data folder's database, and may be written while a server runs. One push at a time can
/// hold it.
class SentLog {
 public:
  /// `place` is the assignment's address.
  SentLog(const fs::path& folder, std::string place);

  /// What the site may hold of ours: of each kind, the last that arrived, and all that were tried since.
  std::vector<SentPart> partsOf(const std::string& account) const;
  /// Before they are sent, so that they are known even if the push is killed.
  void addTried(const std::string& account, const std::vector<SentPart>& parts);
  /// Once they have been read back.
  void addArrived(const std::string& account, const std::vector<SentPart>& parts);

 private:
  void add(const std::string& account, const std::vector<SentPart>& parts, bool haveArrived);

  fs::path file_;
  std::string place_;
  UniqueFd lock_;
};

}  // namespace judge::store
