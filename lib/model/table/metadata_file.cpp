#include "model/table/metadata_file.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <set>
#include <utility>

#include "base/fail.hpp"
#include "model/commit/encryption_keys.hpp"
#include "model/commit/row_lineage.hpp"
#include "model/commit/snapshot_checks.hpp"
#include "model/properties.hpp"
#include "model/schema/format_v3.hpp"
#include "model/schema/primary_key.hpp"
#include "model/schema/schema_editor.hpp"
#include "model/table/canonical.hpp"
#include "model/table/logs.hpp"
#include "model/table/sort_order.hpp"

namespace idemcat::model {
namespace {

/// Whether it lacks a field that Java wants, and that we can supply.
bool leavesOutFields(const JsonObject& document) {
  const bool isV1 = document.int64("format-version") == 1;
  const auto lacksList = [&](const NumberedList::Keys& keys) {
    return document.has(keys.list) ? !document.has(keys.currentId) : !isV1;
  };
  return lacksList(kSchemaKeys) || lacksList(kSpecKeys) || lacksList(kOrderKeys) ||
         (!isV1 && !(document.has("last-partition-id") && document.has("last-sequence-number")));
}

/// Early writers of v3 left out `added-rows`, without which Java fails. It is an upper bound, so
/// all the ids that the table has given out since will do. True if any snapshot lacked it.
bool supplyAddedRows(Json& document) {
  const JsonObject table(document, "the table's metadata");
  if (!table.has(kNextRowId) || table.optionalArray("snapshots").empty()) {
    return false;
  }
  const std::int64_t next = table.int64(kNextRowId);
  bool supplied = false;
  for (Json& snapshot : document["snapshots"]) {
    const auto first = JsonObject(snapshot, "a snapshot").optionalInt64("first-row-id");
    if (first && *first >= 0) {
      supplied |= snapshot.emplace("added-rows", std::max(next, *first) - *first).second;
    }
  }
  return supplied;
}

/// The highest field id in any of its schemas.
FieldId checkedLastIdOf(const NumberedList& schemas) {
  FieldId last = 0;
  for (const Json& schema : schemas.items()) {
    last = std::max(last, checkedLastId(schemaFromJson(schema)));
  }
  return last;
}

void checkHistory(const TableMetadata& table) {
  const JsonObject rest(table.rest, "the table");
  // Java does not read the field in v1, which has no sequence numbers.
  const std::int64_t last =
      table.formatVersion == 1 ? 0 : rest.optionalInt64("last-sequence-number").value_or(0);
  if (last < 0 || last == std::numeric_limits<std::int64_t>::max()) {
    rest.failField("last-sequence-number", "0 or more, and leave a number for the next snapshot");
  }
  if (table.lastPartitionId > kLastFieldId) {
    fail(ErrorCode::invalid, "last-partition-id is {}, and Iceberg allows only ids up to {}",
         table.lastPartitionId, kLastFieldId);
  }
  std::set<SnapshotId> ids;
  for (const Json& json : table.snapshots.parse()) {
    const JsonObject snapshot(json, "a snapshot");
    checkSnapshot(snapshot);
    if (!ids.insert(snapshot.int64("snapshot-id")).second) {
      fail(ErrorCode::invalid, "two snapshots have the id {}", snapshot.int64("snapshot-id"));
    }
    if (snapshot.optionalInt64("sequence-number").value_or(0) > last) {
      snapshot.failField("sequence-number", fmt::format("at most the table's last, {}", last));
    }
  }
  for (const Json& file : rest.optionalArray(kTableStatistics)) {
    checkTableStatistics({file, "a statistics file"});
  }
  for (const Json& file : rest.optionalArray(kPartitionStatistics)) {
    checkPartitionStatistics({file, "a statistics file"});
  }
  checkLogs(table);
  checkEncryptionKeys(table);
  if (table.formatVersion >= kFormatV3 && rest.int64(kNextRowId) < 0) {
    rest.failField(kNextRowId, "0 or more");
  }
}

}  // namespace

int metadataNumberAfter(std::string_view location) {
  // Names run `00003-<uuid>.metadata.json` or, from a catalog of plain files, `v3.metadata.json`.
  std::string_view name = location.substr(location.rfind('/') + 1);
  name.remove_prefix(name.starts_with('v') ? 1 : 0);
  int number = -1;
  std::from_chars(name.data(), name.data() + std::min<std::size_t>(name.size(), 9), number);
  return std::max(number + 1, 0);
}

MetadataFile MetadataFile::read(std::string_view json, const Uuid& uuid) {
  Json document = parseJson(json);
  const JsonObject object(document, "the table's metadata");
  if (object.has("view-uuid")) {
    throw makeError(ErrorCode::invalid, "it is the metadata of a view, not of a table")
        .advise("register it with {}", Means::field("view"));
  }
  MetadataFile file;
  for (const auto& [key, value] : propertiesFromJson(object.optionalObject("properties"))) {
    setProperty(file.properties, {key, value});
  }
  checkFormatVersion(object.int64("format-version"));
  file.isReadable = !canonicalizeDocument(document) && !leavesOutFields(object);
  file.isReadable = !supplyAddedRows(document) && file.isReadable;
  document.erase("properties");
  if (object.int64("format-version") == 1) {
    document.emplace("table-uuid", uuid.toString());
  }

  TableMetadata& table = file.table = TableMetadata::fromDocument(std::move(document));
  table.location = canonicalLocation(std::move(table.location));
  std::ranges::for_each(table.orders.items(), checkOrder);
  checkHistory(table);
  // An engine that read too low a number would hand out an id again.
  const FieldId lastId = checkedLastIdOf(table.schemas);
  file.isReadable = file.isReadable && lastId <= table.lastColumnId && isStamped(table);
  table.lastColumnId = std::max(table.lastColumnId, lastId);
  return file;
}

}  // namespace idemcat::model
