#include "model/table/logs.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <utility>

#include "base/fail.hpp"

namespace idemcat::model {
namespace {

constexpr const char* kLastUpdated = "last-updated-ms";
constexpr const char* kEntryTime = "timestamp-ms";
constexpr std::int64_t kToleratedSkewMs = 60'000;

std::int64_t msOf(const Json& entryOrSnapshot) {
  return JsonObject(entryOrSnapshot, "a log entry or snapshot").int64(kEntryTime);
}

std::int64_t notBeforeLog(const SegmentedList& log, std::int64_t ms) {
  return log.empty() ? ms : std::max(ms, msOf(SegmentedList::itemOf(log.back())));
}

std::vector<std::string> filesOn(std::span<const std::string_view> lines) {
  std::vector<std::string> files;
  for (const std::string_view line : lines) {
    // Release 1 adopted entries that name no file.
    if (const Json file = SegmentedList::itemOf(line)["metadata-file"]; file.is_string()) {
      files.push_back(file.get<std::string>());
    }
  }
  return files;
}

bool isWellAfter(std::int64_t ms, std::int64_t other) {
  return ms > std::numeric_limits<std::int64_t>::min() + kToleratedSkewMs &&
         ms - kToleratedSkewMs > other;
}

/// Lowers each entry that is well after `nowMs` to what `lowest` gives for it, keeping the order.
template <typename Lowest>
void bringBack(SegmentedList& log, std::int64_t nowMs, Lowest lowest) {
  if (!isWellAfter(notBeforeLog(log, nowMs), nowMs)) {
    return;
  }
  std::int64_t latest = nowMs;
  Json entries = entriesOf(log);
  for (Json& entry : entries) {
    if (isWellAfter(msOf(entry), nowMs)) {
      entry[kEntryTime] = std::max(latest, std::min(msOf(entry), lowest(entry)));
    }
    latest = std::max(latest, msOf(entry));
  }
  assignEntries(log, entries);
}

/// Time travel reads this log, and it may be our clock that is slow. So no entry goes below its
/// snapshot's own time, unless the entry alone is further ahead than any writer's clock may be:
/// then the snapshot's time is only its writer's skew.
void bringBackSnapshotLog(TableMetadata& table, std::int64_t nowMs) {
  const std::int64_t horizon = toEpochMs(fromEpochMs(nowMs) + kLongestClockSkew);
  bringBack(table.snapshotLog, nowMs, [&](const Json& entry) {
    const std::optional<Json> snapshot = table.snapshots.find(entry.at("snapshot-id"));
    const std::int64_t own = snapshot ? snapshot->value(kEntryTime, nowMs) : nowMs;
    return own <= horizon && msOf(entry) > horizon ? nowMs : own;
  });
}

std::size_t metadataLogLimit(const Properties& properties) {
  std::size_t limit = 100;
  if (const auto set = properties.find("write.metadata.previous-versions-max");
      set != properties.end()) {
    std::from_chars(set->second.data(), set->second.data() + set->second.size(), limit);
  }
  return std::max<std::size_t>(limit, 1);
}

}  // namespace

Json entriesOf(const SegmentedList& log) {
  Json entries = Json::array();
  for (const std::string_view line : log.lines()) {
    entries.push_back(SegmentedList::itemOf(line));
  }
  return entries;
}

void assignEntries(SegmentedList& log, const Json& entries) {
  std::vector<std::string> lines;
  for (const Json& entry : entries) {
    lines.push_back(entry.dump());
  }
  log.assign(lines);
}

std::vector<std::string> earlierFilesOf(const TableMetadata& table) {
  return filesOn(table.metadataLog.lines());
}

void logSnapshot(TableMetadata& table, SnapshotId id, std::int64_t sinceMs, Timestamp now) {
  const std::int64_t nowMs = toEpochMs(now);
  bringBackSnapshotLog(table, nowMs);
  const std::int64_t logged =
      notBeforeLog(table.snapshotLog, isWellAfter(sinceMs, nowMs) ? nowMs : sinceMs);
  table.snapshotLog.append(Json{{"snapshot-id", id}, {kEntryTime, logged}}.dump());
}

std::vector<std::string> stamp(TableMetadata& table, const Properties& properties, Timestamp now,
                               std::string metadataLocation) {
  SegmentedList& log = table.metadataLog;
  std::vector<std::string> forgotten;
  if (!table.metadataLocation.empty() && table.metadataLocation != metadataLocation) {
    const std::int64_t written = notBeforeLog(log, table.rest.value(kLastUpdated, std::int64_t{0}));
    log.append(Json{{"metadata-file", table.metadataLocation}, {kEntryTime, written}}.dump());
    const std::vector<std::string_view> lines = log.lines();
    const std::size_t excess = lines.size() - std::min(lines.size(), metadataLogLimit(properties));
    forgotten = filesOn(std::span(lines).first(excess));
    log.eraseFirst(excess);
  }
  table.metadataLocation = std::move(metadataLocation);

  bringBackSnapshotLog(table, toEpochMs(now));
  const std::int64_t earliest = notBeforeLog(table.snapshotLog, toEpochMs(now));
  bringBack(log, earliest, [&](const Json&) { return earliest; });
  table.rest[kLastUpdated] = notBeforeLog(log, earliest);
  return forgotten;
}

void checkLogs(const TableMetadata& table) {
  for (const Json& entry : entriesOf(table.metadataLog)) {
    static_cast<void>(JsonObject(entry, "a log entry").text("metadata-file"));
  }
  for (const SegmentedList* log : {&table.snapshotLog, &table.metadataLog}) {
    const Json entries = entriesOf(*log);
    const auto& inOrder = entries.get_ref<const Json::array_t&>();
    if (std::ranges::adjacent_find(inOrder, isWellAfter, msOf) != inOrder.end()) {
      fail(ErrorCode::invalid, "its {} runs backwards in time", log->name());
    }
  }
}

bool isStamped(const TableMetadata& table) {
  const auto updated = JsonObject(table.rest, "the table").optionalInt64(kLastUpdated);
  return updated &&
         !isWellAfter(notBeforeLog(table.snapshotLog, notBeforeLog(table.metadataLog, *updated)),
                      *updated);
}

}  // namespace idemcat::model
