#include "rest/auth/file_rights.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include <fmt/core.h>

#include "base/text.hpp"
#include "catalog/locations.hpp"
#include "rest/errors.hpp"
#include "rest/warehouses.hpp"
#include "warehouse/location.hpp"

namespace idemcat::rest {
namespace {

[[noreturn]] void forbidPlace(const ChosenPlace& place, const std::string& fault) {
  throw RestError(kForbidden,
                  fmt::format("{}, {}, {}", place.what, abbreviate(place.location, 200), fault));
}

std::set<std::string> locationsAmong(const ChosenPlaces& chosen) {
  std::set<std::string> locations;
  for (const ChosenPlace& place : chosen.places) {
    if (place.use == ChosenPlace::Use::location) {
      locations.insert(warehouse::comparableLocation(place.location));
    }
  }
  return locations;
}

bool isWithinAny(const ChosenPlace& place, const std::set<std::string>& locations) {
  return std::ranges::any_of(catalog::holdersOf(warehouse::comparableLocation(place.location)),
                             [&](const std::string& above) { return locations.contains(above); });
}

}  // namespace

FileRights::FileRights(const Catalog& store, const Caller& caller, const Entity& catalog)
    : store_(store),
      caller_(caller),
      metalake_(catalog.metalake),
      warehouse_(warehouseOf(catalog)) {}

void FileRights::require(const Name& target, const ChosenPlaces& chosen) const {
  std::vector<ChosenPlace> places = chosen.places;
  for (const Uuid& uuid : chosen.uuids) {
    places.push_back(
        {ChosenPlace::Use::location, warehouse_.tableLocation(uuid), "the folder of its UUID"});
  }
  const std::set<std::string> locations = locationsAmong(chosen);
  for (const ChosenPlace& place : places) {
    if (isOwn(place)) {
      continue;
    }
    requireNoOtherSchema(target, place);
    // Elsewhere, nothing would keep the next principal out of it, or this one out of theirs.
    if (place.use == ChosenPlace::Use::path && !isWithinAny(place, locations)) {
      forbidPlace(place, fmt::format("is outside the tables that {} may write to; choose a folder "
                                     "within the table's location",
                                     caller_.name));
    }
  }
}

bool FileRights::isOwn(const ChosenPlace& place) const {
  bool isHeld = false;
  for (const std::string& spelling : spellingsOf(place)) {
    store_.findByLocation(spelling, [&](const LocationHolder& holder) {
      if (holder.entity.metalake != metalake_ || !caller_.has(Right::write, holder.entity.name)) {
        forbidPlace(place, fmt::format("overlaps the files of a {} that {} may not write to",
                                       toString(holder.entity.kind), caller_.name));
      }
      isHeld = isHeld || holder.holdsAll;
      return true;
    });
  }
  return isHeld;
}

/// Engines write a new table's files in its namespace's folder before the catalog hears of it.
void FileRights::requireNoOtherSchema(const Name& target, const ChosenPlace& place) const {
  for (const std::string& spelling : spellingsOf(place)) {
    if (const std::optional<EntityId> holder = warehouse_.schemaHolding(spelling)) {
      const std::optional<Entity> own =
          store_.find(place.use == ChosenPlace::Use::folder ? target : target.parent());
      if (!own || own->id != *holder) {
        forbidPlace(place, "is in the folder of another namespace");
      }
      // Credentials for it would also open the tables that are put there later.
      if (place.use == ChosenPlace::Use::location &&
          spelling == warehouse::comparableLocation(warehouse_.schemaLocation(*holder))) {
        forbidPlace(place, "is the whole folder of its namespace; choose one within it");
      }
    }
  }
}

/// The store knows a location as it was written, and a symbolic link, at the warehouse or in it,
/// gives one folder several spellings.
std::set<std::string> FileRights::spellingsOf(const ChosenPlace& place) const {
  const std::string written = warehouse::comparableLocation(place.location);
  const std::vector<std::string> known = warehouse::spellingsOf(written);
  std::set spellings(known.begin(), known.end());
  spellings.insert(warehouse::comparableLocation(warehouse_.resolve(written).value_or(written)));
  return spellings;
}

}  // namespace idemcat::rest
