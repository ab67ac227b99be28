#include "catalog/reclaim/places_in_use.hpp"

#include <set>
#include <utility>
#include <vector>

#include "catalog/read/row_to_entity.hpp"

namespace idemcat::catalog {
namespace {

/// The location that a file in `LOCATION/metadata` tells of, or else the file alone.
std::string placeBehind(const std::string& metadataFile) {
  const std::string_view folder = warehouse::folderOf(metadataFile);
  return folder.ends_with("/metadata") ? std::string(warehouse::folderOf(folder)) : metadataFile;
}

}  // namespace

PlacesInUse::PlacesInUse(Engine& engine) : engine_(engine) {
  Cursor rows(engine_, store::EntityScan{.detail = store::Detail::essential});
  while (const auto row = rows.next()) {
    if (const std::optional<Whereabouts> table = Whereabouts::in(*row)) {
      add(*row, *table);
    }
  }
}

void PlacesInUse::add(const store::EntityRow& row, const Whereabouts& table) {
  std::set<std::string> places{table.location, placeBehind(table.metadataFile)};
  for (auto& [key, value] : entityOf(row, {}).properties) {
    if (warehouse::isPathProperty(key)) {
      places.insert(std::move(value));
    }
  }
  try {
    for (const std::string& file : metadataFilesOf(row)) {
      places.insert(placeBehind(file));
    }
  } catch (const Error&) {
    // It is `check` that reports a damaged log.
  }
  const std::string indexed = row.deletedAt ? "" : warehouse::comparableLocation(table.location);
  for (const std::string& place : places) {
    if (std::string real = warehouse::withoutLinks(warehouse::comparableLocation(place));
        !real.empty() && (indexed.empty() || !warehouse::isWithin(real, indexed))) {
      users_.emplace(std::move(real), row.id);
    }
  }
}

std::optional<std::string> PlacesInUse::whyShared(const std::string& folder,
                                                  const IsLeaving& isLeaving) const {
  const std::string real = warehouse::withoutLinks(folder);
  if (warehouse::isWithin(warehouse::withoutLinks(engine_.store().describe()), real)) {
    return "the store itself is there";
  }
  // In byte order, '0' comes right after '/'.
  std::vector ranges{std::pair(users_.lower_bound(real + '/'), users_.lower_bound(real + '0'))};
  for (const std::string& above : holdersOf(real)) {
    ranges.push_back(users_.equal_range(above));
  }
  for (auto [user, end] : ranges) {
    for (; user != end; ++user) {
      if (!isLeaving(user->second)) {
        return usedBy(engine_, user->second);
      }
    }
  }
  return std::nullopt;
}

}  // namespace idemcat::catalog
