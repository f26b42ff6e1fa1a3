#include "store/sighting_store.hpp"

namespace judge::store {

std::vector<Sighting> SightingStore::of(const std::string& address) const {
  std::vector<Sighting> all;
  for (Database::Query row(database_, "SELECT began, ended, tip FROM sightings WHERE address = ? ORDER BY id",
                           address);
       row.step();)
    all.push_back({row.number(), row.number(), row.text()});
  return all;
}

void SightingStore::add(const std::string& address, const Sighting& sighting) {
  database_.run("INSERT INTO sightings VALUES (NULL, ?, ?, ?, ?)", address, sighting.began, sighting.ended,
                sighting.tip);
}

}  // namespace judge::store
