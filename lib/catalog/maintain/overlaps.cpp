#include "catalog/maintain/overlaps.hpp"

#include <algorithm>

#include "catalog/locations.hpp"
#include "warehouse/location.hpp"

namespace idemcat::catalog {

void Overlaps::add(EntityId id, const Uuid& uuid, std::string_view place) {
  identities_.push_back({uuid, id});
  std::string location = warehouse::comparableLocation(place);
  if (const std::string folder = '/' + uuid.toString(); location.ends_with(folder)) {
    warehouses_.emplace(location.substr(0, location.size() - folder.size()), id);
  } else if (!location.empty()) {
    places_.emplace(std::move(location), id);
  }
}

std::map<EntityId, EntityId> Overlaps::find() {
  std::map<EntityId, EntityId> older;
  const auto pair = [&](EntityId a, EntityId b) {
    if (a != b) {
      older.emplace(std::max(a, b), std::min(a, b));
    }
  };
  std::ranges::stable_sort(identities_, {}, &Identity::uuid);
  for (std::size_t i = 1; i < identities_.size(); ++i) {
    if (identities_[i - 1].uuid == identities_[i].uuid) {
      pair(identities_[i - 1].table, identities_[i].table);
    }
  }
  const auto pairWithHolders = [&](const std::string& location, EntityId table) {
    for (const std::string& holder : holdersOf(location)) {
      if (const auto place = places_.lower_bound(holder);
          place != places_.end() && place->first == holder) {
        pair(place->second, table);
      } else if (const std::optional<Uuid> uuid = uuidIn(holder)) {
        const auto found = std::ranges::lower_bound(identities_, *uuid, {}, &Identity::uuid);
        if (found != identities_.end() && found->uuid == *uuid) {
          pair(found->table, table);
        }
      }
    }
  };
  for (const auto& [location, table] : places_) {
    pairWithHolders(location, table);
  }
  for (const auto& [location, table] : warehouses_) {
    pairWithHolders(location, table);
  }
  return older;
}

}  // namespace idemcat::catalog
