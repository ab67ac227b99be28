#include "model/table/snapshots.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "model/commit/row_lineage.hpp"
#include "model/commit/snapshot_checks.hpp"
#include "model/table/canonical.hpp"
#include "model/table/difference.hpp"
#include "model/table/logs.hpp"

namespace idemcat::model {
namespace {

constexpr auto kListsBySnapshot =
    std::to_array<const char*>({"snapshots", kSnapshotLog, kTableStatistics, kPartitionStatistics});

SnapshotId snapshotIdOf(const Json& item) {
  return JsonObject(item, "a snapshot or a reference to one").int64("snapshot-id");
}

JsonObject restOf(const TableMetadata& table) {
  return {table.rest, "the table"};
}

std::string textOf(std::optional<SnapshotId> id) {
  return id ? std::to_string(*id) : "";
}

}  // namespace

bool isSnapshotField(std::string_view key) {
  return std::ranges::find(kListsBySnapshot, key) != kListsBySnapshot.end() || key == "refs" ||
         key == kMetadataLog || key == "last-sequence-number" || key == "last-updated-ms";
}

void checkSnapshotFields(const Json& document) {
  const JsonObject table(document, "the table");
  for (const char* list : kListsBySnapshot) {
    std::ranges::for_each(table.optionalArray(list), snapshotIdOf);
  }
  std::ranges::for_each(table.optionalObject("refs"), snapshotIdOf);
  for (const char* log : {kSnapshotLog, kMetadataLog}) {
    for (const Json& entry : table.optionalArray(log)) {
      static_cast<void>(JsonObject(entry, "a log entry").int64("timestamp-ms"));
    }
  }
  for (const char* number : {"last-sequence-number", "last-updated-ms"}) {
    static_cast<void>(table.optionalInt64(number));
  }
}

std::optional<SnapshotId> snapshotOfRef(const TableMetadata& table, const std::string& ref) {
  const Json& refs = restOf(table).optionalObject("refs");
  const auto found = refs.find(ref);
  return found == refs.end() ? std::nullopt : std::optional(snapshotIdOf(*found));
}

std::set<SnapshotId> snapshotsAtRefs(const TableMetadata& table) {
  std::set<SnapshotId> ids;
  for (const Json& ref : restOf(table).optionalObject("refs")) {
    ids.insert(snapshotIdOf(ref));
  }
  if (table.currentSnapshotId) {
    ids.insert(*table.currentSnapshotId);
  }
  return ids;
}

std::map<std::string, SnapshotId> danglingRefs(const TableMetadata& table) {
  const auto& refs = restOf(table).optionalObject("refs").get_ref<const Json::object_t&>();
  std::set<SnapshotId> missing = snapshotsAtRefs(table);
  const std::vector<SnapshotOutline>& snapshots = table.snapshots.outlines();
  for (auto at = snapshots.rbegin(); at != snapshots.rend() && !missing.empty(); ++at) {
    missing.erase(at->id);
  }
  std::map<std::string, SnapshotId> dangling;
  for (const auto& [name, ref] : refs) {
    if (missing.contains(snapshotIdOf(ref))) {
      dangling.emplace(name, snapshotIdOf(ref));
    }
  }
  return dangling;
}

bool descendsFrom(const TableMetadata& table, std::optional<SnapshotId> ancestor) {
  std::optional<SnapshotId> at = table.currentSnapshotId;
  if (ancestor && at != ancestor) {
    std::unordered_map<SnapshotId, std::optional<SnapshotId>> parents;
    for (const SnapshotOutline& snapshot : table.snapshots.outlines()) {
      parents.emplace(snapshot.id, snapshot.parentId);
    }
    while (at && at != ancestor) {
      const auto step = parents.extract(*at);
      at = step ? step.mapped() : std::nullopt;
    }
  }
  return at && at == ancestor;
}

void checkRefs(const TableMetadata& table) {
  if (snapshotOfRef(table, kMainBranch) != table.currentSnapshotId) {
    fail(ErrorCode::invalid, "the branch main is not at the current-snapshot-id");
  }
  for (const auto& [name, id] : danglingRefs(table)) {
    fail(ErrorCode::invalid, "{} is at snapshot {}, which is not among the table's snapshots",
         abbreviate(name), id);
  }
  for (const auto& [name, ref] :
       restOf(table).optionalObject("refs").get_ref<const Json::object_t&>()) {
    checkedRef(name, {ref, "a ref"});
  }
}

void SnapshotEditor::add(Json snapshot) {
  canonicalizeRecord(snapshot);
  const JsonObject object(snapshot, "a snapshot");
  const SnapshotId id = object.int64("snapshot-id");
  checkNewSnapshot(object, table_, now_);
  if (table_.snapshots.contains(id)) {
    fail(ErrorCode::invalid, "the table has a snapshot {} already", id);
  }
  if (table_.formatVersion > 1) {
    const std::int64_t last = restOf(table_).optionalInt64("last-sequence-number").value_or(0);
    const std::int64_t number = object.int64("sequence-number");
    if (number <= last && object.has("parent-snapshot-id")) {
      fail(ErrorCode::versionConflict,
           "snapshot {} has the sequence number {}, but the table has reached {}; load it again",
           id, number, last);
    }
    table_.rest["last-sequence-number"] = std::max(number, last);
  }
  claimRowIds(table_, object);
  if (object.optionalInt64("parent-snapshot-id") == id ||
      std::ranges::count(table_.snapshots.outlines(), std::optional(id),
                         &SnapshotOutline::parentId) > 0) {
    fail(ErrorCode::invalid, "snapshot {} could be its own ancestor; give it a new id", id);
  }
  const JsonObject summary(object.optionalObject("summary"), "a snapshot's summary");
  differences_.push_back({"snapshot", std::to_string(id), std::nullopt,
                          summary.has("operation") ? summary.text("operation") : ""});
  table_.snapshots.append(snapshot);
  added_[id] = object.int64("timestamp-ms");
}

void SnapshotEditor::remove(const std::set<SnapshotId>& ids) {
  const auto isRemoved = [&](const Json& item) { return ids.contains(snapshotIdOf(item)); };
  for (const SnapshotOutline& snapshot : table_.snapshots.outlines()) {
    if (ids.contains(snapshot.id)) {
      differences_.push_back({"snapshot", std::to_string(snapshot.id), ""});
    }
  }
  table_.snapshots.eraseIf([&](SnapshotId id) { return ids.contains(id); });
  for (const char* list : {kTableStatistics, kPartitionStatistics}) {
    std::erase_if(listAt(list), isRemoved);
  }
  // A log with a gap would name the wrong snapshot for the time of the gap.
  const std::vector<std::string_view> log = table_.snapshotLog.lines();
  const auto last = std::find_if(log.rbegin(), log.rend(), [&](std::string_view line) {
    return isRemoved(SegmentedList::itemOf(line));
  });
  table_.snapshotLog.eraseFirst(log.rend() - last);
}

void SnapshotEditor::setRef(const std::string& name, const JsonObject& ref) {
  const SnapshotId id = ref.int64("snapshot-id");
  Json stored = checkedRef(name, ref);
  if (!table_.snapshots.contains(id)) {
    fail(ErrorCode::invalid, "cannot point {} at snapshot {}, which the table does not have",
         abbreviate(name), id);
  }
  if (auto moved =
          differenceBetween("ref", name, textOf(snapshotOfRef(table_, name)), textOf(id))) {
    differences_.push_back(std::move(*moved));
  }
  table_.rest["refs"][name] = std::move(stored);
  if (name == kMainBranch) {
    table_.currentSnapshotId = id;
  }
}

void SnapshotEditor::removeRef(const std::string& name) {
  if (const std::optional<SnapshotId> id = snapshotOfRef(table_, name)) {
    differences_.push_back({"ref", name, textOf(id)});
    table_.rest["refs"].erase(name);
  }
  if (name == kMainBranch) {
    table_.currentSnapshotId.reset();
  }
}

void SnapshotEditor::setStatistics(const char* list, Json file) {
  canonicalizeRecord(file);
  const JsonObject object(file, "a statistics file");
  const SnapshotId id = object.int64("snapshot-id");
  list == std::string_view(kTableStatistics) ? checkTableStatistics(object)
                                             : checkPartitionStatistics(object);
  removeStatistics(list, id);
  differences_.push_back({list, textOf(id), std::nullopt, object.text("statistics-path")});
  listAt(list).push_back(std::move(file));
}

void SnapshotEditor::removeStatistics(const char* list, SnapshotId id) {
  if (std::erase_if(listAt(list), [&](const Json& file) { return snapshotIdOf(file) == id; }) > 0) {
    differences_.push_back({list, textOf(id), ""});
  }
}

void SnapshotEditor::finish() {
  const std::optional<SnapshotId> current = table_.currentSnapshotId;
  if (current && current != currentAtStart_ && table_.snapshots.contains(*current)) {
    const auto added = added_.find(*current);
    logSnapshot(table_, *current, added != added_.end() ? added->second : toEpochMs(now_), now_);
  }
}

Json::array_t& SnapshotEditor::listAt(const char* key) {
  return table_.rest.emplace(key, Json::array()).first->get_ref<Json::array_t&>();
}

}  // namespace idemcat::model
