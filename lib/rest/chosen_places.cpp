#include "rest/chosen_places.hpp"

#include <string_view>
#include <utility>
#include <variant>

#include "model/json/json_object.hpp"
#include "warehouse/location.hpp"

namespace idemcat::rest {
namespace {

void addChosenLocation(ChosenPlaces& chosen, const std::string& location, const char* what) {
  chosen.places.push_back({ChosenPlace::Use::location, location, what});
}

void addChosenPaths(ChosenPlaces& chosen, const Properties& properties) {
  for (const auto& [key, value] : properties) {
    if (warehouse::isPathProperty(key)) {
      chosen.places.push_back({ChosenPlace::Use::path, value, "the property " + key});
    }
  }
}

void addChosenFolder(ChosenPlaces& chosen, const Properties& properties) {
  if (const auto folder = properties.find("location"); folder != properties.end()) {
    chosen.places.push_back({ChosenPlace::Use::folder, folder->second, "the namespace's location"});
  }
}

void addChosenUuid(ChosenPlaces& chosen, const model::JsonObject& object, std::string_view field) {
  // One that is malformed is for the write to refuse.
  if (const auto uuid = object.has(field) ? Uuid::tryParse(object.text(field)) : std::nullopt) {
    chosen.uuids.push_back(*uuid);
  }
}

}  // namespace

ChosenPlaces placesIn(const Create& create) {
  ChosenPlaces chosen;
  if (!create.layout.location.empty()) {
    addChosenLocation(chosen, create.layout.location, "the table's location");
  }
  if (!create.view.location.empty()) {
    addChosenLocation(chosen, create.view.location, "the view's location");
  }
  if (create.kind == Kind::schema) {
    addChosenFolder(chosen, create.properties);
  }
  addChosenPaths(chosen, create.properties);
  return chosen;
}

ChosenPlaces placesIn(const Alter& alter) {
  ChosenPlaces chosen;
  for (const Change& change : alter.changes) {
    if (const auto* set = std::get_if<SetProperty>(&change)) {
      const Properties property{{set->key, set->value}};
      addChosenFolder(chosen, property);
      addChosenPaths(chosen, property);
    }
  }
  return chosen;
}

ChosenPlaces placesIn(const Register& registration) {
  const model::Json document = model::parseJson(registration.metadata);
  const model::JsonObject metadata(document, "the metadata");
  ChosenPlaces chosen = placeOfMetadataFile(registration.metadataFile);
  addChosenLocation(chosen, metadata.text("location"), "its location");
  addChosenPaths(chosen, metadata.optionalProperties("properties"));
  addChosenUuid(chosen, metadata, "table-uuid");
  addChosenUuid(chosen, metadata, "view-uuid");
  return chosen;
}

ChosenPlaces placesInUpdates(const model::Json& updates) {
  ChosenPlaces chosen;
  for (const model::Json& item : updates) {
    const model::JsonObject update(item, "an update");
    const std::string& action = update.text("action");
    if (action == "set-location") {
      addChosenLocation(chosen, update.text("location"), "the new location");
    } else if (action == "set-properties") {
      addChosenPaths(chosen, update.optionalProperties("updates"));
    } else if (action == "assign-uuid") {
      addChosenUuid(chosen, update, "uuid");
    }
  }
  return chosen;
}

ChosenPlaces placeOfMetadataFile(std::string file) {
  return {{{ChosenPlace::Use::source, std::move(file), "the metadata file"}}};
}

}  // namespace idemcat::rest
