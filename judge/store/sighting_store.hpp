#pragma once

#include <vector>

#include "store/database.hpp"

namespace judge::store {

/// What one pull saw of a repository. The times are in seconds since 1970.
struct StoredSighting {
  std::int64_t began = 0;
  std::int64_t ended = 0;
  std::string tip;  ///< Empty if the repository was empty or missing.
};

/// The part of a Store that proves which commits were not there yet. An address has no credentials in it.
class SightingStore {
 public:
  explicit SightingStore(Database& database) : database_(database) {}

  /// Oldest first.
  std::vector<StoredSighting> of(const std::string& address) const;
  void add(const std::string& address, const StoredSighting& sighting);

 private:
  Database& database_;
};

}  // namespace judge::store
