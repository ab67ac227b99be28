#pragma once

// What keeps a file from being deleted, however it was asked for. Each gives the reason.

#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "catalog/cursor.hpp"
#include "catalog/locations.hpp"
#include "catalog/read/entity_tree.hpp"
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

/// If `row` is live or can be restored.
std::optional<std::string> whyInUse(const EntityTree& tree, const store::EntityRow* row);

/// If another table or view is at, above or below this comparable location, or has this UUID.
/// `Source` is a transaction or the Engine.
template <typename Source>
std::optional<std::string> whyShared(Source& source, const std::string& place, const Uuid& uuid,
                                     const IsLeaving& isLeaving) {
  store::LocationScan scan{
      .equalTo = holdersOf(place), .startingWith = {place + '/'}, .withDropped = true};
  scan.equalTo.push_back(locationOf(uuid));
  for (Cursor rows(source, std::move(scan)); const auto row = rows.next();) {
    if (!isLeaving(row->entity)) {
      const EntityTree tree = readWithAncestors(source, row->entity);
      if (std::optional<std::string> reason = whyInUse(tree, tree.find(row->entity))) {
        return reason;
      }
    }
  }
  return std::nullopt;
}

}  // namespace idemcat::catalog
