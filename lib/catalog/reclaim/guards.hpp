#pragma once

// What keeps a file from being deleted, however it was asked for. Each gives the reason.

#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "catalog/cursor.hpp"
#include "catalog/locations.hpp"
#include "catalog/names.hpp"
#include "catalog/read/entity_tree.hpp"
#include "warehouse/location.hpp"
#include "warehouse/warehouse.hpp"

namespace idemcat::catalog {

/// As Java reads a table's property: only `true`, in any letter case, is true.
bool isSwitchedOn(const Properties& properties, std::string_view key, bool byDefault);

std::optional<std::string> whyTableKeepsFiles(const Properties& table);
/// For a file or a folder.
std::optional<std::string> whyOutOfReach(const std::string& location,
                                         const std::optional<warehouse::Warehouse>& warehouse);

/// Says whether an entity's files are of no account: it is the one at hand, or goes with it.
using IsLeaving = std::function<bool(EntityId)>;

/// The reason that `entity` gives, even if it has been purged. `Source` is a transaction or the
/// Engine.
template <typename Source>
std::string usedBy(Source& source, EntityId entity) {
  const EntityTree tree = readWithAncestors(source, entity);
  const store::EntityRow* row = tree.find(entity);
  return (row != nullptr ? label(tree.refOf(*row)) : "a table that has just been purged") +
         " may have files there";
}

/// If the index has another table or view at, above or below this comparable location, or with this
/// UUID.
template <typename Source>
std::optional<std::string> whyShared(Source& source, const std::string& place, const Uuid& uuid,
                                     const IsLeaving& isLeaving) {
  for (const std::string& spelling : warehouse::spellingsOf(place)) {
    store::LocationScan scan = scanAround(spelling);
    scan.equalTo.push_back(locationOf(uuid));
    for (Cursor rows(source, std::move(scan)); const auto row = rows.next();) {
      if (!isLeaving(row->entity)) {
        return usedBy(source, row->entity);
      }
    }
  }
  return std::nullopt;
}

}  // namespace idemcat::catalog
