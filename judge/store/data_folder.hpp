#pragma once

#include "base/interrupt.hpp"
#include "store/store.hpp"

namespace judge::store {

/// The folder in which a server keeps its store. One server at a time can hold it.
class DataFolder {
 public:
  /// Opens the store, or starts one where there is no sign of an earlier course, and upgrades it, keeping a
  /// copy of the old version. `prepare` belongs to the same change: if anything throws, the folder is as it
  /// was.
  DataFolder(const fs::path& folder, const std::function<void(Store&)>& prepare);
  ~DataFolder();

  Store& store() { return *store_; }

 private:
  void open(const fs::path& file, const std::function<void(Store&)>& prepare);
  void create(const fs::path& file, const std::function<void(Store&)>& prepare);
  void leaveOneFile();

  UniqueFd lock_;
  std::shared_ptr<Database> database_;
  std::optional<Store> store_;
  std::optional<OnInterrupt> onStop_;
};

fs::path databaseFileOf(const fs::path& folder);
bool isDataFolder(const fs::path& folder);

/// A copy in memory of a data folder's store, upgraded. The folder may be read-only, or in use by a server of
/// any release.
Store copyOfDataFolder(const fs::path& folder);

}  // namespace judge::store
