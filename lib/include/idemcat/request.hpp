#pragma once

// What a write asks for. Requests are plain data; Catalog::write carries them out.

#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "idemcat/entity.hpp"

namespace idemcat {

inline constexpr std::size_t kMaxPropertyKeyBytes = 1024;
inline constexpr std::size_t kMaxPropertyValueBytes = std::size_t{16} << 20U;
/// All the keys and values of one entity.
inline constexpr std::size_t kMaxPropertiesBytes = std::size_t{64} << 20U;
inline constexpr std::size_t kMaxPlanSteps = 1'000'000;
inline constexpr std::size_t kMaxPlanBytes = std::size_t{256} << 20U;

// The changes of an Alter. All but the first two are for tables.

/// An empty `comment` removes the comment.
struct SetProperty {
  std::string key;
  std::string value;
};
struct UnsetProperty {
  std::string key;
};
struct AddColumn {
  Field field;
  /// The struct to add it to; no parts for a top-level column.
  ColumnPath parent{};
  bool ifNotExists = false;

  /// Reads what parseColumns() reads, but a name may be a path: `address.zip string`.
  static std::vector<AddColumn> parse(std::string_view text, Notes* notes = nullptr);
  [[nodiscard]] std::string toString() const;
};
struct DropColumn {
  ColumnPath column;
  bool ifExists = false;
};
/// Brings back the column last dropped under this name, with its field id and so with its data.
struct RestoreColumn {
  ColumnPath column;
};
struct RenameColumn {
  ColumnPath column;
  std::string newName;
};
struct SetColumnType {
  ColumnPath column;
  Type type;
};
struct SetColumnRequired {
  ColumnPath column;
  bool required = true;
};
struct SetColumnComment {
  ColumnPath column;
  std::string comment;
};
/// Changes what writers put in from now on, and no row that is written already.
struct SetColumnDefault {
  ColumnPath column;
  /// Without quotes, and read as the column's type: `5`, `2026-01-31`. Nothing removes it.
  std::optional<std::string> value{};
};
struct MoveColumn {
  ColumnPath column;
  /// Nothing makes it the first of its struct.
  std::optional<ColumnPath> after{};
};
struct SetPrimaryKey {
  std::vector<ColumnPath> columns;
};
struct SetPartitioning {
  std::vector<PartitionTerm> terms;
};
struct SetSortOrder {
  std::vector<SortTerm> terms;
};
/// Gives a column its type, nullability and comment at once, and removes its default. One in the
/// primary key stays required.
struct RedefineColumn {
  ColumnPath column;
  Type type;
  bool required = false;
  std::string comment{};
};
struct DropFromPrimaryKey {
  std::vector<ColumnPath> columns;
};
/// The new field goes last.
struct AddPartitionField {
  PartitionTerm term;
};
/// A term that is a bare column may also be the name of the field.
struct DropPartitionField {
  PartitionTerm term;
};
/// Drops one field and adds another. If only the name is new, the field keeps its place.
struct ReplacePartitionField {
  PartitionTerm from;
  PartitionTerm to;
};

using Change =
    std::variant<SetProperty, UnsetProperty, AddColumn, DropColumn, RenameColumn, SetColumnType,
                 SetColumnRequired, SetColumnComment, MoveColumn, SetPrimaryKey, SetPartitioning,
                 SetSortOrder, RedefineColumn, DropFromPrimaryKey, AddPartitionField,
                 DropPartitionField, ReplacePartitionField, RestoreColumn, SetColumnDefault>;

/// The changes that one option of `idemcat alter` stands for. `option` is in snake case, as in a
/// plan: parseChange("rename_column", "old=new"). Throws `invalid`.
std::vector<Change> parseChange(std::string_view option, std::string_view value,
                                Notes* notes = nullptr);

/// What a new table looks like. The table assigns its own field ids.
struct TableLayout {
  Schema schema;
  std::vector<PartitionTerm> partitioning{};
  std::vector<SortTerm> sortOrder{};
  /// Where engines write its data; by default, its own directory in the warehouse.
  std::string location{};
};

/// What a new view looks like: two JSON objects, as in Iceberg's view spec.
struct ViewLayout {
  std::string schema{};
  /// It becomes version 1 of that schema, whatever ids it has. It may leave out its `summary` and
  /// its `timestamp-ms`.
  std::string version{};
  /// By default, its own directory in the warehouse.
  std::string location{};
};

struct Create {
  Kind kind = Kind::table;
  /// For a metalake, one part: its own name.
  Name name;
  Properties properties{};
  TableLayout layout{};
  /// Creates the missing ancestors too, the metalake among them.
  bool parents = false;
  bool ifNotExists = false;
  /// With `ifNotExists`: one that exists but differs is `alreadyExists`, rather than a warning.
  bool mustMatch = false;
  /// Tables whose columns come before those of `layout`. A column that has the name of an earlier
  /// one, in any letter case, takes its place.
  std::vector<Name> columnsOf{};
  /// The first of `columnsOf` also gives its primary key, partitioning and sort order, where
  /// `layout` has none.
  bool copyLayout = false;
  /// Accepts what otherwise only an engine can make: a struct without fields, and a control
  /// character in the name of a column or a partition field.
  bool allowUnusual = false;
  /// Refuses, as `invalid`, to make a name that differs only in letter case from one that was live
  /// before this write. It holds for the ancestors that it makes too.
  bool refuseCaseTwin = false;
  /// For a view, in place of `layout`.
  ViewLayout view{};
};

/// One version for all its changes, which apply in order.
struct Alter {
  Name name;
  std::vector<Change> changes;
  bool allowIncompatible = false;
  /// Lets a column be added as required, or become so, while the table has no snapshot.
  bool allowRequired = false;
  bool ifExists = false;
  /// The names among the changes that stand for a live column in whatever letter case it has, as
  /// SQL's unquoted ones do. An exact match wins; failing that, two matches are `invalid`.
  std::set<std::string, std::less<>> anyCase{};
  /// As for Create.
  bool allowUnusual = false;
  /// In a table below v3, leaves out defaults and takes the nearest types that it can have, with a
  /// warning, instead of failing.
  bool fitFormat = false;
};

/// Only a table or a view may move, and only within its catalog. A metalake's new name has one
/// part.
struct Rename {
  Name name;
  Name newName;
  bool ifExists = false;
};

struct Drop {
  Name name;
  bool cascade = false;
  bool ifExists = false;
  /// Deletes nothing, but lets a purge with PurgeOptions::files delete the files of each table and
  /// view that this drops. An Undrop takes that back.
  bool purgeFiles = false;
};

/// Restores what one drop took: the newest drop of this name, or that of the entity `id`.
struct Undrop {
  Name name;
  std::optional<EntityId> id{};
  /// Restores it under another name, which is any that a Rename could give it.
  std::optional<Name> newName{};
};

/// Adopts an existing Iceberg table or view.
struct Register {
  Name name;
  /// Where `metadata` came from, as an absolute path, a file:// URL or an s3:// URL.
  std::string metadataFile;
  /// The file's JSON.
  std::string metadata;
  bool parents = false;
  bool isView = false;

  /// Reads the metadata file at a path or a URL, reaching S3 as the environment says. Throws
  /// `invalid`, or `storage` if S3 fails.
  static Register fromFile(Name name, std::string_view metadataFile);
};

/// An engine's commit to a table or a view: two JSON arrays, as in Iceberg's REST protocol. The
/// requirement `assert-create` makes it create a table. A failed one is a `versionConflict`.
struct Commit {
  Name name;
  std::string requirements = "[]";
  std::string updates = "[]";
  /// Lets a column take a type that its values cannot all be read as, and a view lose a dialect.
  bool allowIncompatible = false;
};

/// Points a table's branch `main` at one of its snapshots. The columns stay as they are.
struct Rollback {
  Name name;
  /// The first that fits of a snapshot's id, a branch or tag, and a time for parseTime() that is
  /// not a number, which stands for the snapshot that was current then. It is looked up within the
  /// write, so the retry of an age is the same request.
  std::string to;
};

using Operation = std::variant<Create, Alter, Rename, Drop, Undrop, Register, Commit, Rollback>;

struct Request {
  Operation operation;
  /// Preconditions on the entity that the request names; a miss is a `versionConflict`.
  std::optional<Version> ifVersion{};
  std::optional<EntityId> ifId{};
  /// An entity of another kind counts as not found.
  std::optional<Kind> ifKind{};
  /// A precondition that appended rows do not break: a digest, as Catalog::diff() gives it, of the
  /// table's definition and of the properties that this request sets or unsets.
  std::optional<Uuid> ifDefinition{};

  /// The name that the operation acts on.
  [[nodiscard]] const Name& name() const;

  /// The canonical form, on one line. Two requests mean the same exactly when this is equal.
  [[nodiscard]] std::string toJson() const;
  /// Reads toJson()'s form and the shorthands that plans may use. Throws `invalid`.
  static Request fromJson(std::string_view json, Notes* notes = nullptr);
};

/// A request, and the key that makes it safe to retry.
struct Step {
  Request request;
  std::optional<Key> key{};
  /// How long the key stays live; by default, WriteOptions::ttl.
  std::optional<Duration> ttl{};
  /// Put before the message of a failure, such as "step 3 (line 7)".
  std::string origin{};
  /// Its name in a plan or a migration log, for the history. Only `key` makes it run once.
  std::string id{};
  /// In place of WriteOptions::reason.
  std::string reason{};
};

/// Reads a plan: a JSON array or JSON Lines of requests. A step with an `id` gets the key of
/// "`metalake`/ID" for good. Throws `invalid`, naming the line.
std::vector<Step> parsePlan(std::string_view text, std::string_view metalake,
                            Notes* notes = nullptr);

}  // namespace idemcat
