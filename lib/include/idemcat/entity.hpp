#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "idemcat/name.hpp"
#include "idemcat/properties.hpp"
#include "idemcat/schema.hpp"
#include "idemcat/time.hpp"
#include "idemcat/uuid.hpp"

namespace idemcat {

/// Unique in a store and never reused, so it tells a re-created table from its namesake.
enum class EntityId : std::int64_t {};
/// 1 at creation, and one more with every change.
enum class Version : std::int64_t {};
/// Names one transaction of a store: a command, a whole plan, an engine's commit. Numbers grow,
/// with gaps, and are never reused.
enum class WriteNumber : std::int64_t {};

constexpr std::int64_t toInt(EntityId id) {
  return static_cast<std::int64_t>(id);
}
constexpr std::int64_t toInt(Version version) {
  return static_cast<std::int64_t>(version);
}
constexpr std::int64_t toInt(WriteNumber write) {
  return static_cast<std::int64_t>(write);
}

enum class Kind { metalake, catalog, schema, table, view };

std::string_view toString(Kind kind);
std::optional<Kind> kindFromString(std::string_view text);
/// Every word that kindFromString() reads.
std::vector<std::string_view> kindNames();

inline constexpr std::string_view kCommentProperty = "comment";
/// On a catalog: the directory or S3 prefix that holds its tables' files.
inline constexpr std::string_view kWarehouseProperty = "warehouse";

struct TableInfo {
  Uuid uuid;
  Schema schema;
  std::vector<PartitionTerm> partitioning{};
  std::vector<SortTerm> sortOrder{};
  /// Both are empty until the table is first written in a catalog with a warehouse.
  std::string location{};
  std::string metadataLocation{};
  std::optional<std::int64_t> currentSnapshotId{};
  int formatVersion = 2;
  /// The whole Iceberg metadata document, only where a call was asked for it.
  std::string metadata{};
};

/// A view's definition in one dialect of SQL. The catalog keeps it as text.
struct ViewQuery {
  std::string dialect;
  std::string sql;

  friend bool operator==(const ViewQuery&, const ViewQuery&) = default;
};

/// A view, as its current version defines it.
struct ViewInfo {
  Uuid uuid;
  std::vector<Field> columns{};
  std::vector<ViewQuery> queries{};
  /// What completes the names in its queries. An empty catalog means the view's own.
  std::string defaultCatalog{};
  std::vector<std::string> defaultNamespace{};
  /// Iceberg's number for this definition, which is not the entity's Version.
  int currentVersionId = 0;
  /// These three are as for a table.
  std::string location{};
  std::string metadataLocation{};
  std::string metadata{};
};

/// A metalake, catalog, schema, table or view, as it stood at one moment.
struct Entity {
  /// 0 for an entity that only a dry run made.
  EntityId id{};
  Kind kind = Kind::metalake;
  std::string metalake;
  Name name;
  Version version{};
  Properties properties{};
  std::optional<Timestamp> droppedAt{};
  std::optional<TableInfo> table{};
  std::optional<ViewInfo> view{};
  /// What could not be read of its row; those parts are left empty.
  std::vector<std::string> damage{};
};

/// One thing that a version changed.
struct Difference {
  /// What changed: `column`, `property`, `name`, `primary key`, `partitioning`, `sort order`,
  /// `snapshot`, `window`, the entity's kind when it was created, dropped or restored, and others.
  std::string subject;
  /// Which column, property or entity; empty where there is only one such subject.
  std::string name{};
  /// Nothing for an addition.
  std::optional<std::string> from{};
  /// Nothing for a removal.
  std::optional<std::string> to{};

  /// As people read it: `+ email string`, `~ total decimal(10,2) -> decimal(12,2)`, `- note`.
  [[nodiscard]] std::string describe() const;
  friend bool operator==(const Difference&, const Difference&) = default;
};

}  // namespace idemcat
