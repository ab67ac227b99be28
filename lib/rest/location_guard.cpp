#include "rest/location_guard.hpp"

#include <string>

#include "idemcat/error.hpp"
#include "rest/warehouses.hpp"

namespace idemcat::rest {

LocationGuard::LocationGuard(const GuardedCatalog& store, const Name& catalog)
    : store_(store), warehouse_(warehouseOf(store.openCatalog(catalog))) {}

void LocationGuard::checkCreate(const Create& create) const {
  check(placesIn(create));
}

void LocationGuard::checkUpdates(const Json& updates) const {
  check(placesInUpdates(updates));
}

Register LocationGuard::readRegistration(const Name& name, std::string_view file) const {
  store_.requireRightToRegister(name, file);
  check(placeOfMetadataFile(std::string(file)));
  Register registration = store_.registrationOf(name, file);
  try {
    check(placesIn(registration));
  } catch (Error& error) {
    error.addContext(registration.metadataFile);
    throw;
  }
  return registration;
}

void LocationGuard::check(const ChosenPlaces& chosen) const {
  for (const ChosenPlace& place : chosen.places) {
    warehouse_.requireInside(place.location, place.what);
  }
}

}  // namespace idemcat::rest
