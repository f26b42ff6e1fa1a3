#pragma once

#include <vector>

#include "model/sighting.hpp"
#include "store/database.hpp"

namespace judge::store {

/// The part of a Store that proves which commits were not there yet. An address has no credentials in it.
class SightingStore {
 public:
  explicit SightingStore(Database& database) : database_(database) {}

  /// Oldest first.
  std::vector<Sighting> of(const std::string& address) const;
  void add(const std::string& address, const Sighting& sighting);

 private:
  Database& database_;
};

}  // namespace judge::store
