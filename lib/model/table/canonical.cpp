#include "model/table/canonical.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "model/schema/default_values.hpp"
#include "model/schema/spatial_types.hpp"
#include "model/table/snapshots.hpp"
#include "model/table/transform.hpp"

namespace idemcat::model {
namespace {

/// Where Java takes a null for an absent field.
constexpr auto kNullableFields = std::to_array<std::string_view>(
    {"doc", "identifier-field-ids", "current-snapshot-id", "table-uuid", "max-ref-age-ms",
     "max-snapshot-age-ms", "min-snapshots-to-keep", "first-row-id", "added-rows", "key-id",
     "encrypted-by-id"});

bool dropNulls(Json& object) {
  bool wasUnreadable = false;
  if (object.is_object()) {
    std::erase_if(object.get_ref<Json::object_t&>(), [&](const auto& member) {
      wasUnreadable |=
          member.second.is_null() && std::ranges::count(kNullableFields, member.first) == 0;
      return member.second.is_null();
    });
  }
  return wasUnreadable;
}

/// Null unless `object` is one, and has that member.
Json* memberOf(Json& object, const char* key) {
  const auto found = object.find(key);
  return found == object.end() ? nullptr : &*found;
}

/// Applies `canonicalizeItem` to all that the array or object at `key` holds.
template <typename Canonicalize>
bool canonicalizeEach(Json& object, const char* key, Canonicalize canonicalizeItem) {
  bool wasUnreadable = false;
  if (Json* items = memberOf(object, key); items != nullptr && items->is_structured()) {
    for (Json& item : *items) {
      wasUnreadable |= canonicalizeItem(item);
    }
  }
  return wasUnreadable;
}

void respell(Json& object, const char* key, std::string (*spelling)(std::string_view)) {
  if (Json* word = memberOf(object, key); word != nullptr && word->is_string()) {
    *word = spelling(word->get_ref<const std::string&>());
  }
}

/// Java reads a primitive in any letter case, but spaces only between its brackets.
bool canonicalizeTypeName(std::string& name) {
  if (spatialTypeNamed(name)) {
    // A CRS keeps its letter case and its spaces.
    const std::string kind = lowerCase(name.substr(0, name.find('(')));
    name.replace(0, kind.size(), kind.substr(kind.find('g')));
    return kind.starts_with(' ');
  }
  const std::string given = std::exchange(name, lowerCase(name));
  std::erase(name, ' ');
  if (name == "struct" || name == "list" || name == "map") {
    return name != given;
  }
  return given.find(' ') < given.find_first_of("([") || given.ends_with(' ');
}

void eraseIfEmpty(Json& object, const char* key, const Json& empty) {
  if (const Json* value = memberOf(object, key); value != nullptr && *value == empty) {
    object.erase(key);
  }
}

/// For a type, and for a field, which holds one.
bool canonicalizeTyped(Json& json) {
  if (!json.is_object()) {
    return false;
  }
  bool wasUnreadable = dropNulls(json);
  eraseIfEmpty(json, "doc", "");
  for (const char* key : {"type", "element", "key", "value"}) {
    if (Json* inner = memberOf(json, key)) {
      wasUnreadable |= inner->is_string() ? canonicalizeTypeName(inner->get_ref<std::string&>())
                                          : canonicalizeTyped(*inner);
    }
  }
  wasUnreadable |= respellDefaults(json);
  if (hasUnfitDefault(json)) {
    json.erase(kWriteDefault);
    wasUnreadable = true;
  }
  return canonicalizeEach(json, "fields", canonicalizeTyped) || wasUnreadable;
}

bool canonicalizeTerm(Json& term) {
  respell(term, "transform", canonicalTransform);
  respell(term, "direction", lowerCase);
  respell(term, "null-order", lowerCase);
  // Java knows only source-id, where v3 may have a list.
  if (const Json* sources = memberOf(term, "source-ids");
      sources != nullptr && sources->is_array() && sources->size() == 1 &&
      term.emplace("source-id", sources->front()).second) {
    dropNulls(term);
    return true;
  }
  return dropNulls(term);
}

/// What a document and TableMetadata::rest spell alike.
bool canonicalizeSnapshotFields(Json& document) {
  bool wasUnreadable = dropNulls(document);
  for (const char* list :
       {"snapshots", "refs", kTableStatistics, kPartitionStatistics, "encryption-keys"}) {
    wasUnreadable |= canonicalizeEach(document, list, canonicalizeRecord);
  }
  return wasUnreadable;
}

}  // namespace

bool canonicalizeSchema(Json& schema) {
  const bool wasUnreadable = canonicalizeTyped(schema);
  eraseIfEmpty(schema, "identifier-field-ids", Json::array());
  return (schema.is_object() && schema.emplace("type", "struct").second) || wasUnreadable;
}

bool canonicalizeTerms(Json& specOrOrder) {
  const bool wasUnreadable = dropNulls(specOrOrder);
  return canonicalizeEach(specOrOrder, "fields", canonicalizeTerm) || wasUnreadable;
}

bool canonicalizeRecord(Json& record) {
  const bool wasUnreadable = dropNulls(record);
  respell(record, "type", lowerCase);
  return canonicalizeEach(record, "blob-metadata", dropNulls) || wasUnreadable;
}

bool canonicalizeDocument(Json& document) {
  bool wasUnreadable = canonicalizeSnapshotFields(document);
  if (Json* lone = memberOf(document, "schema")) {
    wasUnreadable |= canonicalizeSchema(*lone);
  }
  wasUnreadable |= canonicalizeEach(document, "partition-spec", canonicalizeTerm);
  wasUnreadable |= canonicalizeEach(document, kSchemaKeys.list, canonicalizeSchema);
  wasUnreadable |= canonicalizeEach(document, kSpecKeys.list, canonicalizeTerms);
  wasUnreadable |= canonicalizeEach(document, kOrderKeys.list, canonicalizeTerms);
  return wasUnreadable;
}

bool canonicalize(TableMetadata& table) {
  table.location = canonicalLocation(std::move(table.location));
  bool wasUnreadable = canonicalizeSnapshotFields(table.rest) || table.hadMisspeltSnapshot;
  wasUnreadable |= table.schemas.respellEach(canonicalizeSchema);
  wasUnreadable |= table.specs.respellEach(canonicalizeTerms);
  wasUnreadable |= table.orders.respellEach(canonicalizeTerms);
  return wasUnreadable;
}

std::string canonicalLocation(std::string location) {
  while (location.size() > 1 && location.ends_with('/') && !location.ends_with(":///") &&
         !location.ends_with(":/")) {
    location.pop_back();
  }
  return location;
}

}  // namespace idemcat::model
