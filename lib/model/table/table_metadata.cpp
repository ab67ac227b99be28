#include "model/table/table_metadata.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "model/commit/row_lineage.hpp"
#include "model/schema/format_v3.hpp"
#include "model/schema/schema_editor.hpp"
#include "model/table/canonical.hpp"
#include "model/table/difference.hpp"
#include "model/table/logs.hpp"
#include "model/table/partition_spec.hpp"
#include "model/table/snapshots.hpp"
#include "model/table/sort_order.hpp"

namespace idemcat::model {
namespace {

// In a row, the current item of each list is in the definition and the others in the extension,
// in the order of their last use.
// A definition leaves out the format version, the spec and the order that a plain table has.
struct Slot {
  NumberedList TableMetadata::*list;
  const char* key;
};
constexpr Slot kSlots[] = {{&TableMetadata::schemas, "schema"},
                           {&TableMetadata::specs, "partition-spec"},
                           {&TableMetadata::orders, "sort-order"}};

Json plainItem(const NumberedList::Keys& keys) {
  Json item;
  item[keys.id] = 0;
  item["fields"] = Json::array();
  return item;
}

bool isPlain(const Json& item, const NumberedList::Keys& keys) {
  return item.size() == 2 && item.at(keys.id) == 0 && item.at("fields").empty();
}

Json take(Json& object, const char* key) {
  auto field = object.get_ref<Json::object_t&>().extract(key);
  return field ? std::move(field.mapped()) : Json();
}

void restoreList(NumberedList& list, Json& document) {
  static_cast<void>(JsonObject(document, "the table").optionalArray(list.keys().list));
  for (Json& item : take(document, list.keys().list)) {
    static_cast<void>(JsonObject(item, list.keys().noun).array("fields"));
    list.restore(std::move(item));
  }
}

void restoreCurrent(NumberedList& list, Json item) {
  const JsonObject object(item, list.keys().noun);
  static_cast<void>(object.array("fields"));
  const int id = object.int32Or(list.keys().id, 0);
  item[list.keys().id] = id;
  list.restore(std::move(item));
  list.setCurrent(id);
}

/// `lone` is the current item as a v1 document may give it, or null. It counts where the document
/// has no list, or does not say which of the list is current.
void readNumberedList(NumberedList& list, Json& document, Json lone) {
  const Json currentId = take(document, list.keys().currentId);
  restoreList(list, document);
  if (list.items().empty()) {
    restoreCurrent(list, std::move(lone));
  } else if (!currentId.is_null()) {
    list.setCurrent(int32From(currentId, list.keys().currentId));
  } else if (!lone.is_null()) {
    list.setCurrent(addTo(list, std::move(lone)));
  } else if (list.items().size() == 1 || &list.keys() == &kSpecKeys) {
    // The newest spec, as Iceberg's Rust library has it. Rows are read alike whichever it is.
    list.setCurrent(list.idOf(list.items().back()));
  } else {
    fail(ErrorCode::invalid, "it has several {} and no '{}' to say which is current",
         list.keys().list, list.keys().currentId);
  }
}

/// What a definition and a document spell alike.
void readHead(TableMetadata& table, const JsonObject& object) {
  table.uuid = Uuid::parse(object.text("table-uuid"));
  table.location = object.has("location") ? object.text("location") : "";
  table.currentSnapshotId = object.optionalInt64("current-snapshot-id");
  if (table.currentSnapshotId == -1) {
    table.currentSnapshotId.reset();
  }
}

void writeHead(const TableMetadata& table, Json& object) {
  object["table-uuid"] = table.uuid.toString();
  if (!table.location.empty()) {
    object["location"] = table.location;
  }
  if (table.currentSnapshotId) {
    object["current-snapshot-id"] = *table.currentSnapshotId;
  }
}

/// What an extension and a document spell alike. It keeps all that is left of `document`.
void readBody(TableMetadata& table, Json document) {
  const JsonObject object(document, "the table");
  table.formatVersion = checkFormatVersion(object.int64("format-version"));
  table.lastColumnId = object.int32("last-column-id");
  table.lastPartitionId = std::max(object.int32Or("last-partition-id", 0), kNoPartitionFieldId);
  for (const char* key : {"format-version", "last-column-id", "last-partition-id"}) {
    document.erase(key);
  }
  std::erase_if(document.get_ref<Json::object_t&>(), [](const auto& field) {
    return isSnapshotField(field.first) && field.second.is_null();
  });
  checkSnapshotFields(document);
  if (Json snapshots = take(document, "snapshots"); !snapshots.is_null()) {
    for (Json& snapshot : snapshots) {
      table.hadMisspeltSnapshot |= canonicalizeRecord(snapshot);
    }
    table.snapshots.assign(snapshots);
  }
  for (SegmentedList* log : {&table.snapshotLog, &table.metadataLog}) {
    if (const Json entries = take(document, log->name()); !entries.is_null()) {
      assignEntries(*log, entries);
    }
  }
  table.rest = std::move(document);
}

// For a list that is in segments, the extension has these two checksums in place of the items.
constexpr const char* kOfEssential = "essential";
constexpr const char* kOfOthers = "others";

/// Takes the checksums out of `extension`.
void restoreSegments(TableMetadata& table, Json& extension, std::span<const Segment> segments,
                     SnapshotScope scope) {
  const auto restore = [&](auto& list, const SegmentedList& text) {
    if (const auto field = extension.find(text.name());
        field == extension.end() || !field->is_object()) {
      return;
    }
    list.restore(segments);
    Json checksums = take(extension, text.name());
    if (checksums[kOfEssential] != checksumOf(text.segments(), true) ||
        (scope == SnapshotScope::all &&
         checksums[kOfOthers] != checksumOf(text.segments(), false))) {
      fail(ErrorCode::invalid, "a segment of its {} is lost or damaged", text.name());
    }
  };
  restore(table.snapshots, table.snapshots.text());
  restore(table.snapshotLog, table.snapshotLog);
  restore(table.metadataLog, table.metadataLog);
}

std::array<const SegmentedList*, 3> longListsOf(const TableMetadata& table) {
  return {&table.snapshots.text(), &table.snapshotLog, &table.metadataLog};
}

Json bodyOf(const TableMetadata& table) {
  Json body = table.rest;
  body["format-version"] = table.formatVersion;
  body["last-column-id"] = table.lastColumnId;
  body["last-partition-id"] = table.lastPartitionId;
  return body;
}

}  // namespace

TableMetadata TableMetadata::fromDocument(Json document) {
  const JsonObject object(document, "the table's metadata");
  checkFormatVersion(object.int64("format-version"));
  static_cast<void>(object.text("location"));
  TableMetadata table;
  readHead(table, object);
  for (const char* key : {"table-uuid", "location", "current-snapshot-id"}) {
    document.erase(key);
  }
  Json loneSpec;
  if (object.has("partition-spec") || object.optionalArray(kSpecKeys.list).empty()) {
    loneSpec = {{"fields", object.optionalArray("partition-spec")}};
  }
  document.erase("partition-spec");
  readNumberedList(table.schemas, document, take(document, "schema"));
  readNumberedList(table.specs, document, std::move(loneSpec));
  readNumberedList(table.orders, document, plainItem(kOrderKeys));
  readBody(table, std::move(document));

  const int currentSpec = *table.specs.currentId();
  for (Json spec : std::vector(std::exchange(table.specs, NumberedList(kSpecKeys)).items())) {
    numberPartitionFields(spec, table.lastPartitionId);
    table.specs.restore(std::move(spec));
  }
  table.specs.setCurrent(currentSpec);
  // Before there were refs, the current snapshot alone stood for the main branch.
  if (table.currentSnapshotId && !table.rest["refs"].contains("main")) {
    table.rest["refs"]["main"] = {{"snapshot-id", *table.currentSnapshotId}, {"type", "branch"}};
  }
  checkRefs(table);
  return table;
}

std::string TableMetadata::toDocument(const Properties& properties) const {
  Json document = bodyOf(*this);
  document["properties"] = properties;
  writeHead(*this, document);
  document["location"] = location;
  for (const auto& [list, key] : kSlots) {
    document[(this->*list).keys().list] = (this->*list).items();
    document[(this->*list).keys().currentId] = *(this->*list).currentId();
  }
  document.emplace("refs", Json::object());
  if (formatVersion == 1) {
    document["schema"] = schemas.current();
    document["partition-spec"] = specs.current().at("fields");
  } else {
    document.emplace("last-sequence-number", 0);
  }
  if (formatVersion >= kFormatV3) {
    document.emplace(kNextRowId, 0);
  }
  return dumpWith(std::move(document), longListsOf(*this));
}

TableMetadata TableMetadata::fromDefinition(std::string_view text) {
  Json definition = parseJson(text);
  const JsonObject object(definition, "the definition");
  TableMetadata table;
  readHead(table, object);
  table.metadataLocation = object.has("metadata-location") ? object.text("metadata-location") : "";
  table.formatVersion = checkFormatVersion(object.int32Or("format-version", kDefaultFormatVersion));
  static_cast<void>(object.at("schema"));
  for (const auto& [list, key] : kSlots) {
    restoreCurrent(table.*list,
                   object.has(key) ? take(definition, key) : plainItem((table.*list).keys()));
  }
  return table;
}

TableMetadata TableMetadata::fromStored(const StoredTable& stored, SnapshotScope scope) {
  TableMetadata table = fromDefinition(stored.definition);
  Json extension = parseJson(stored.extension);
  for (const auto& [list, key] : kSlots) {
    restoreList(table.*list, extension);
  }
  restoreSegments(table, extension, stored.segments, scope);
  readBody(table, std::move(extension));
  if (scope == SnapshotScope::refs) {
    const std::set<SnapshotId> wanted = snapshotsAtRefs(table);
    table.snapshots.eraseIf([&](SnapshotId id) { return !wanted.contains(id); });
  }
  return table;
}

StoredTable TableMetadata::toStored() const {
  Json definition;
  Json extension = bodyOf(*this);
  writeHead(*this, definition);
  if (formatVersion != kDefaultFormatVersion) {
    definition["format-version"] = formatVersion;
  }
  if (!metadataLocation.empty()) {
    definition["metadata-location"] = metadataLocation;
  }
  for (const auto& [member, key] : kSlots) {
    const NumberedList& list = this->*member;
    const Json* current = &list.current();
    for (const Json* item : list.inOrderOfUse()) {
      if (item != current) {
        extension[list.keys().list].push_back(*item);
      } else if (!isPlain(*item, list.keys())) {
        definition[key] = *item;
      }
    }
  }
  std::vector<const SegmentedList*> inRow;
  std::vector<Segment> apart;
  for (const SegmentedList* list : longListsOf(*this)) {
    if (list->size() > SegmentedList::kLongestInRow) {
      std::vector<Segment> segments =
          list == &snapshots.text() ? snapshots.segments(snapshotsAtRefs(*this)) : list->segments();
      extension[list->name()] = {{kOfEssential, checksumOf(segments, true)},
                                 {kOfOthers, checksumOf(segments, false)}};
      std::ranges::move(segments, std::back_inserter(apart));
    } else if (list->exists()) {
      inRow.push_back(list);
    }
  }
  return {definition.dump(), dumpWith(std::move(extension), inRow), std::move(apart)};
}

TableMetadata TableMetadata::outline() const {
  return {uuid,         formatVersion,   location,          metadataLocation,
          lastColumnId, lastPartitionId, currentSnapshotId, schemas,
          specs,        orders};
}

bool TableMetadata::isKnownToEngines() const {
  return !metadataLocation.empty() || snapshots.text().exists() || metadataLog.exists();
}

std::optional<Difference> TableMetadata::upgradeTo(int version) {
  if (version < formatVersion) {
    fail(ErrorCode::invalid, "a v{} table cannot go back to v{}", formatVersion, version);
  }
  if (formatVersion == 1 && version > 1 && rest.contains("last-sequence-number")) {
    // It meant nothing in v1, so a registered file may have had any value there.
    rest["last-sequence-number"] = 0;
  }
  if (formatVersion < kFormatV3 && version >= kFormatV3) {
    rest[kNextRowId] = 0;
  }
  return describeFormatVersion(std::exchange(formatVersion, version), version);
}

void TableMetadata::supersede(NumberedList& list, Json item) const {
  if (!isKnownToEngines()) {
    list.clear();
  }
  list.setCurrent(addTo(list, std::move(item)));
}

int addTo(NumberedList& list, Json item) {
  const bool isEmpty = JsonObject(item, list.keys().noun).array("fields").empty();
  if (&list.keys() != &kOrderKeys) {
    return list.add(std::move(item));
  }
  return isEmpty ? list.add(plainItem(kOrderKeys)) : list.add(std::move(item), 1);
}

int checkFormatVersion(std::int64_t version) {
  if (version < 1 || version > kFormatV3) {
    fail(ErrorCode::invalid, "Iceberg v{} tables are not supported; idemcat keeps v1 to v3",
         version);
  }
  return static_cast<int>(version);
}

int parseFormatVersion(std::string_view text) {
  if (text.size() != 1 || text[0] < '0' || text[0] > '9') {
    fail(ErrorCode::invalid, "format-version must be 1, 2 or 3, not '{}'", abbreviate(text));
  }
  return checkFormatVersion(text[0] - '0');
}

TableInfo infoWithoutColumns(const TableMetadata& table, const BoundSchema& schema) {
  FieldIndex paths(schema.columns);
  return {.uuid = table.uuid,
          .schema = {.primaryKey = paths.pathsOf(schema.identifiers)},
          .partitioning = termsOfSpec(table.specs.current(), paths),
          .sortOrder = termsOfOrder(table.orders.current(), paths),
          .location = table.location,
          .metadataLocation = table.metadataLocation,
          .currentSnapshotId = table.currentSnapshotId,
          .formatVersion = table.formatVersion};
}

TableInfo infoOf(const TableMetadata& table, BoundSchema schema) {
  TableInfo info = infoWithoutColumns(table, schema);
  info.schema.columns = std::move(schema.columns);
  return info;
}

TableInfo infoOf(const TableMetadata& table) {
  return infoOf(table, schemaFromJson(table.schemas.current()));
}

TableInfo readDefinition(std::string_view definition) {
  return infoOf(TableMetadata::fromDefinition(definition));
}

}  // namespace idemcat::model
