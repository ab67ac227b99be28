#include "catalog/write/location_claims.hpp"

#include <algorithm>
#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "catalog/cursor.hpp"
#include "catalog/kinds.hpp"
#include "catalog/locations.hpp"
#include "catalog/read/entity_tree.hpp"
#include "catalog/write/placement.hpp"
#include "model/properties.hpp"
#include "warehouse/location.hpp"

namespace idemcat::catalog {
namespace {

constexpr std::size_t kClaimsPerScan = 64;

bool isRestored(const Node& node) {
  return node.asRead && node.asRead->deletedAt && node.isLive();
}

/// The entity that the request named: of a restored tree, its root.
Node& namedByRequest(Node& table) {
  Node* named = &table;
  while (named->parent != nullptr && isRestored(*named) && isRestored(*named->parent)) {
    named = named->parent;
  }
  return *named;
}

}  // namespace

bool LocationClaims::Claim::overlaps(const store::LocationRow& row) const {
  return row.entity != table->row.id && ((!inside.empty() && row.location.starts_with(inside)) ||
                                         std::ranges::count(holders, row.location) > 0);
}

void LocationClaims::examine() {
  for (Node& node : workspace_.nodes()) {
    if (node.isChanged() && node.isLive() && hasDefinition(node.row)) {
      add(node);
    }
  }
  verify(false);
  std::erase_if(claims_, [](const Claim& claim) { return !claim.isChosen; });
}

void LocationClaims::confirm() {
  if (!claims_.empty()) {
    workspace_.txn().queue(store::LockLocations{});
    verify(true);
  }
}

void LocationClaims::add(Node& table) {
  if (!table.hasNewContent()) {
    if (isRestored(table)) {
      addIdentity(table, locationsOf(table.row), false);
    }
    return;
  }
  Whereabouts whereabouts = workspace_.whereabouts(table);
  if (whereabouts.location.empty()) {
    whereabouts.location = locationFromSchema(workspace_, table).value_or("");
  }
  const std::vector<std::string> locations = locationsOf(whereabouts);
  if (table.origin() == Node::Origin::registered || isRestored(table)) {
    addIdentity(table, locations, false);
    return;
  }
  if (table.origin() == Node::Origin::committed) {
    addIdentity(table, locations, true);
  } else if (locations.size() > 1 &&
             (!table.asRead || locations != locationsOf(*table.asRead->whereabouts))) {
    addIdentity(table, {locations.back()}, true);
  }
  addPaths(table);
}

void LocationClaims::addIdentity(Node& table, const std::vector<std::string>& locations,
                                 bool isChosen) {
  for (const std::string& location : locations) {
    const std::optional<Uuid> uuid = uuidIn(location);
    for (const std::string& place : warehouse::spellingsOf(location)) {
      claims_.push_back({.table = &table,
                         .what = uuid ? "the UUID " + uuid->toString()
                                      : "the location " + abbreviate(location, 200),
                         .holders = holdersOf(place),
                         .inside = uuid ? "" : place + '/',
                         .isChosen = isChosen});
    }
  }
}

// Tables may share a root for their data, so these need only stay out of the others' locations.
void LocationClaims::addPaths(Node& table) {
  for (const auto& [key, path] : workspace_.properties(table)) {
    if (warehouse::isPathProperty(key) &&
        (!table.asRead || model::decodeProperties(table.row.properties)[key] != path)) {
      for (const std::string& place : warehouse::spellingsOf(warehouse::comparableLocation(path))) {
        claims_.push_back(
            {&table, fmt::format("{}={}", key, abbreviate(path, 200)), holdersOf(place)});
      }
    }
  }
}

void LocationClaims::verify(bool written) {
  for (std::span<const Claim> rest = claims_; !rest.empty();) {
    const std::size_t count = std::min(rest.size(), kClaimsPerScan);
    verify(rest.first(count), written);
    rest = rest.subspan(count);
  }
}

void LocationClaims::verify(std::span<const Claim> claims, bool written) {
  store::LocationScan scan;
  for (const Claim& claim : claims) {
    scan.equalTo.insert(scan.equalTo.end(), claim.holders.begin(), claim.holders.end());
    if (!claim.inside.empty()) {
      scan.startingWith.push_back(claim.inside);
    }
  }
  std::set<const Node*> warned;
  Cursor rows(workspace_.txn(), std::move(scan));
  while (const auto row = rows.next()) {
    // Until the rows are written, the index is out of date for what this attempt changes.
    if (const Node* holder = workspace_.byId(row->entity);
        !written && holder != nullptr && holder->isChanged()) {
      continue;
    }
    for (const Claim& claim : claims) {
      if (claim.overlaps(*row) && warned.insert(claim.table).second) {
        object(claim, row->entity);
      }
    }
  }
}

void LocationClaims::object(const Claim& claim, EntityId holder) {
  const EntityTree tree = readWithAncestors(workspace_.txn(), holder);
  const store::EntityRow* row = tree.find(holder);
  const std::string overlap = fmt::format(
      "{} would share files with {}, by way of {}, and cleaning up either deletes those of the "
      "other",
      label(claim.table->ref()), row != nullptr ? label(tree.refOf(*row)) : "another table",
      claim.what);
  if (claim.isChosen) {
    refused_ = claim.table;
    fail(ErrorCode::invalid, "{}; choose another", overlap);
  }
  namedByRequest(*claim.table).warn(overlap + "; drop one of the two");
}

}  // namespace idemcat::catalog
