#include "catalog/reclaim/stray_places.hpp"

#include <utility>
#include <vector>

#include "catalog/read/row_to_entity.hpp"
#include "warehouse/location.hpp"

namespace idemcat::catalog {

StrayPlaces::StrayPlaces(Engine& engine) : engine_(engine) {
  Cursor rows(engine_, store::EntityScan{.detail = store::Detail::summary});
  while (const auto row = rows.next()) {
    if (const std::optional<Whereabouts> table = Whereabouts::in(*row)) {
      add(*row, *table);
    }
  }
}

void StrayPlaces::add(const store::EntityRow& row, const Whereabouts& table) {
  const std::string indexed = warehouse::comparableLocation(table.location);
  std::vector<std::string> places{table.location, table.metadataFile};
  for (auto& [key, value] : entityOf(row, {}).properties) {
    if (warehouse::isPathProperty(key)) {
      places.push_back(std::move(value));
    }
  }
  for (const std::string& place : places) {
    if (std::string real = warehouse::withoutLinks(warehouse::comparableLocation(place));
        !real.empty() && (indexed.empty() || !warehouse::isWithin(real, indexed))) {
      users_.emplace(std::move(real), row.id);
    }
  }
}

std::optional<std::string> StrayPlaces::whyShared(const std::string& place,
                                                  const IsLeaving& isLeaving) const {
  const std::string real = warehouse::withoutLinks(place);
  // In byte order, '0' comes right after '/'.
  std::vector ranges{std::pair(users_.lower_bound(real + '/'), users_.lower_bound(real + '0'))};
  for (const std::string& above : holdersOf(real)) {
    ranges.push_back(users_.equal_range(above));
  }
  for (auto [user, end] : ranges) {
    for (; user != end; ++user) {
      if (isLeaving(user->second)) {
        continue;
      }
      const EntityTree tree = readWithAncestors(engine_, user->second);
      if (std::optional<std::string> reason = whyInUse(tree, tree.find(user->second))) {
        return reason;
      }
    }
  }
  return std::nullopt;
}

}  // namespace idemcat::catalog
