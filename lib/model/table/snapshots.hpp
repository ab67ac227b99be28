#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/table/table_metadata.hpp"

namespace idemcat::model {

inline constexpr const char* kMainBranch = "main";
inline constexpr const char* kTableStatistics = "statistics";
inline constexpr const char* kPartitionStatistics = "partition-statistics";

/// Whether this field of a metadata document is about snapshots, their refs or the logs.
bool isSnapshotField(std::string_view key);
/// Throws `invalid` unless those fields have the shape that the code here relies on.
void checkSnapshotFields(const Json& document);

/// The snapshot that a branch or tag points at.
std::optional<SnapshotId> snapshotOfRef(const TableMetadata& table, const std::string& ref);

/// Those that any branch or tag points at.
std::set<SnapshotId> snapshotsAtRefs(const TableMetadata& table);

/// The refs that are at a snapshot which the table lacks.
std::map<std::string, SnapshotId> danglingRefs(const TableMetadata& table);

/// Whether the current snapshot is `ancestor`, or was built on it. False for none.
bool descendsFrom(const TableMetadata& table, std::optional<SnapshotId> ancestor);

/// Throws `invalid` unless each ref is at a snapshot that the table has, and main at the current
/// one.
void checkRefs(const TableMetadata& table);

/// One commit's edits to a table's snapshots and to what refers to them. Each throws `invalid`.
class SnapshotEditor {
 public:
  SnapshotEditor(TableMetadata& table, std::vector<Difference>& differences, Timestamp now)
      : table_(table),
        differences_(differences),
        now_(now),
        currentAtStart_(table.currentSnapshotId) {}

  /// Throws `versionConflict` if another commit took its sequence number.
  void add(Json snapshot);
  /// It leaves their refs, for a later update to remove or move.
  void remove(const std::set<SnapshotId>& ids);
  void setRef(const std::string& name, const JsonObject& ref);
  void removeRef(const std::string& name);
  /// `list` is kTableStatistics or kPartitionStatistics.
  void setStatistics(const char* list, Json file);
  void removeStatistics(const char* list, SnapshotId id);

  /// Logs the current snapshot if it is another now. Those it passed through were never visible.
  void finish();

 private:
  Json::array_t& listAt(const char* key);

  TableMetadata& table_;
  std::vector<Difference>& differences_;
  Timestamp now_;
  std::optional<SnapshotId> currentAtStart_;
  /// The time that each new snapshot gives.
  std::map<SnapshotId, std::int64_t> added_;
};

}  // namespace idemcat::model
