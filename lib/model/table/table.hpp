#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "idemcat/request.hpp"
#include "idemcat/snapshot.hpp"
#include "model/gate/gate.hpp"
#include "model/json/json.hpp"
#include "model/schema/allowances.hpp"
#include "model/table/segment.hpp"

namespace idemcat::model {

struct TableMetadata;

/// Iceberg's way to ask for a format version: a property that is never stored.
inline constexpr const char* kFormatVersionProperty = "format-version";
inline constexpr int kDefaultFormatVersion = 2;

/// A table as its row holds it.
struct StoredTable {
  /// What `list` needs: the UUID, the current schema, spec and sort order, and the locations.
  std::string definition;
  /// The rest of the metadata: refs, older schemas and fields unknown to us. It has the snapshots
  /// and each log while they are few, and then only their checksum.
  std::string extension;
  /// The lists that are too long for the extension.
  std::vector<Segment> segments{};
};

/// An Iceberg table's metadata, but for its properties, which are its entity's. It does no I/O.
///
/// One object serves one attempt of a write, however many steps touch it: a change costs time in
/// proportion to the change and not to the table, and seal() does the work that is due only once.
/// Every change passes the gate: a commit at once, and a run of alters when it ends.
/// After a call throws, the object is fit only to be destroyed.
class Table {
 public:
  /// Takes the reserved keys, such as kFormatVersionProperty, out of `properties`. Throws
  /// `invalid`.
  static Table create(const TableLayout& layout, Properties& properties, const Uuid& uuid,
                      const Allowances& allowances = {});
  /// A table that a commit with `assert-create` is about to fill; `uuid` is used if it gives none.
  static Table blank(const Uuid& uuid);
  struct Adopted;
  /// Reads a metadata document, and puts its properties in `properties`. `uuid` is used for a v1
  /// table that has none. Throws `invalid`.
  static Adopted adopt(const Register& request, Properties& properties, const Uuid& uuid);
  /// Throws `damaged`.
  static Table load(const StoredTable& stored);
  /// The metadata() of a stored table. For the snapshots of refs, the essential segments are
  /// enough. Throws `damaged`.
  static std::string metadataOf(const StoredTable& stored, const Properties& properties,
                                SnapshotScope scope);
  /// What the definition alone says. Throws `damaged`.
  static TableInfo summarize(std::string_view definition);

  Table(Table&& other) noexcept;
  Table& operator=(Table&& other) noexcept;
  ~Table();

  /// Throws `invalid`; `notFound` for a missing column; `alreadyExists` for a taken name.
  std::vector<Difference> alter(const Change& change, Properties& properties,
                                const Allowances& allowances);
  /// Why the alters since the last call needed the allowance for incompatible changes.
  std::vector<std::string> takeIncompatibilities();

  /// Whether the commit requires that its table does not exist yet. Throws `invalid`.
  static bool creates(const Commit& commit);
  /// Checks the requirements (`versionConflict`), then applies the updates (`invalid`).
  /// The differences include those of the properties.
  std::vector<Difference> commit(const Commit& commit, Properties& properties, Timestamp now);

  /// Throws `notFound` if it has no such snapshot.
  std::vector<Difference> rollBack(const Rollback& rollback, Properties& properties, Timestamp now);

  /// Ends the changes: stamps the time, files the new schema, and updates the name mapping among
  /// `properties`. `metadataLocation` is the file that will hold metadata(), or empty without a
  /// warehouse; the file before it goes into the metadata log. A table with no location gets
  /// `defaultLocation`.
  void seal(Properties& properties, Timestamp now, const std::string& defaultLocation,
            const std::string& metadataLocation);
  /// Chooses another `metadataLocation` after seal().
  void moveTo(std::string metadataLocation);
  /// The metadata files that seal() took out of the log.
  [[nodiscard]] const std::vector<std::string>& forgottenFiles() const;

  /// What the changes so far have given cause to say.
  std::vector<std::string> takeWarnings();

  /// Does what any write does to the stored form. True if engines fail on it as it is stored.
  bool tidy();
  /// All that the gate would object to if the table were new.
  [[nodiscard]] std::vector<Flaw> flaws(const Properties& properties) const;

  /// The number in the next metadata file's name.
  [[nodiscard]] int nextMetadataNumber() const;
  [[nodiscard]] Uuid uuid() const;
  [[nodiscard]] int formatVersion() const;
  /// Nothing if there is no such column.
  std::optional<FieldId> idOf(const ColumnPath& column);
  /// Without `metadata`. Right before seal() too.
  [[nodiscard]] TableInfo info() const;
  /// All of its metadata, but for the edits of columns that seal() has yet to file.
  [[nodiscard]] const TableMetadata& contents() const;
  /// In Iceberg's JSON, with those edits.
  [[nodiscard]] Json currentSchema() const;
  /// The Iceberg metadata document of a table that is sealed or just loaded.
  [[nodiscard]] std::string metadata(const Properties& properties) const;
  /// Of a sealed table.
  [[nodiscard]] StoredTable store() const;

 private:
  struct State;
  explicit Table(TableMetadata table);

  std::unique_ptr<State> state_;
};

struct Table::Adopted {
  Table table;
  /// If not, engines need the table in a file of our own.
  bool isFileReadable;
};

}  // namespace idemcat::model
