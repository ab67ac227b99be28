#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/schema/schema_json.hpp"
#include "model/table/numbered_list.hpp"
#include "model/table/snapshot_list.hpp"
#include "model/table/table.hpp"

namespace idemcat::model {

inline constexpr NumberedList::Keys kSchemaKeys{"schema", "schemas", "schema-id",
                                                "current-schema-id"};
inline constexpr NumberedList::Keys kSpecKeys{"partition spec", "partition-specs", "spec-id",
                                              "default-spec-id"};
inline constexpr NumberedList::Keys kOrderKeys{"sort order", "sort-orders", "order-id",
                                               "default-sort-order-id"};
inline constexpr const char* kSnapshotLog = "snapshot-log";
inline constexpr const char* kMetadataLog = "metadata-log";
/// Partition fields are numbered from 1000.
inline constexpr int kNoPartitionFieldId = 999;

/// An Iceberg metadata document, but for its properties.
struct TableMetadata {
  Uuid uuid;
  int formatVersion = kDefaultFormatVersion;
  std::string location{};
  /// The file that holds this document; empty if none does.
  std::string metadataLocation{};
  FieldId lastColumnId = 0;
  int lastPartitionId = kNoPartitionFieldId;
  std::optional<std::int64_t> currentSnapshotId{};
  NumberedList schemas{kSchemaKeys};
  NumberedList specs{kSpecKeys};
  NumberedList orders{kOrderKeys};
  SnapshotList snapshots{};
  SegmentedList snapshotLog{kSnapshotLog};
  SegmentedList metadataLog{kMetadataLog};
  /// Every other field: refs, statistics, and those unknown to us.
  Json rest = Json::object();
  /// Whether a snapshot was stored in a spelling that Java fails on. It has been respelt.
  bool hadMisspeltSnapshot = false;

  /// Reads a document that has no `properties`. Throws `invalid`.
  static TableMetadata fromDocument(Json document);
  [[nodiscard]] std::string toDocument(const Properties& properties) const;

  /// Throws `invalid`.
  static TableMetadata fromStored(const StoredTable& stored,
                                  SnapshotScope scope = SnapshotScope::all);
  /// Only what a StoredTable's definition says. Throws `invalid`.
  static TableMetadata fromDefinition(std::string_view text);
  [[nodiscard]] StoredTable toStored() const;

  /// Whether a commit is still to give it its first schema.
  [[nodiscard]] bool isBlank() const { return !schemas.currentId(); }
  /// A copy without the snapshots, the logs and `rest`, which are what grows.
  [[nodiscard]] TableMetadata outline() const;
  /// Whether an engine may have seen its schemas, specs and orders, and so refer to them.
  [[nodiscard]] bool isKnownToEngines() const;
  /// Throws `invalid` for an older version.
  std::optional<Difference> upgradeTo(int version);
  /// Makes `item` the list's current one. The old one stays only if engines may know it.
  void supersede(NumberedList& list, Json item) const;
};

/// Files an item on its list. The unsorted order alone has the id 0.
int addTo(NumberedList& list, Json item);

/// Throws `invalid` for any but 1 to 3.
int checkFormatVersion(std::int64_t version);
/// Likewise, for the value of kFormatVersionProperty.
int parseFormatVersion(std::string_view text);

/// What a reader is told of the table, given its current schema.
TableInfo infoOf(const TableMetadata& table, BoundSchema schema);
TableInfo infoOf(const TableMetadata& table);
/// The same without the cost of a copy of the columns.
TableInfo infoWithoutColumns(const TableMetadata& table, const BoundSchema& schema);

/// What a StoredTable's definition says. Throws `invalid`.
TableInfo readDefinition(std::string_view definition);

}  // namespace idemcat::model
