#include "model/commit/rollback.hpp"

#include <algorithm>
#include <charconv>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "model/table/logs.hpp"
#include "model/table/snapshots.hpp"

namespace idemcat::model {
namespace {

[[noreturn]] void failOnMissingSnapshot(std::string_view why) {
  throw makeError(ErrorCode::notFound, "{}", why)
      .advise("see what there is with {}", Means::command("snapshots"));
}

/// The log has no entry for a time without a current snapshot, but the next one then has no parent.
bool mayFollowEmptiness(const TableMetadata& table, const Json& entry) {
  const std::optional<Json> snapshot = table.snapshots.find(entry.at("snapshot-id"));
  return snapshot && !JsonObject(*snapshot, "a snapshot").has("parent-snapshot-id");
}

/// By the snapshot log, as an engine's time travel goes.
SnapshotId snapshotCurrentAt(const TableMetadata& table, Timestamp time,
                             std::vector<std::string>& warnings) {
  const Json log = entriesOf(table.snapshotLog);
  const auto entry = std::find_if(log.rbegin(), log.rend(), [time](const Json& logged) {
    return logged.at("timestamp-ms") <= toEpochMs(time);
  });
  if (entry == log.rend()) {
    failOnMissingSnapshot(fmt::format(
        "it keeps no snapshot that is known to have been current at {}", formatTimestamp(time)));
  }
  const SnapshotId id = entry->at("snapshot-id");
  if (entry == log.rbegin() ? !table.currentSnapshotId : mayFollowEmptiness(table, *entry.base())) {
    warnings.push_back(
        fmt::format("the table was emptied or replaced after snapshot {}, perhaps before {}; "
                    "`history` says when",
                    id, formatTimestamp(time)));
  }
  return id;
}

SnapshotId snapshotMeantBy(const std::string& text, const TableMetadata& table, Timestamp now,
                           std::vector<std::string>& warnings) {
  SnapshotId id = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), id);
  // A number is never a time: a mistyped id would then pick some snapshot.
  const bool isNumber = end == text.data() + text.size();
  const bool isId = isNumber && error == std::errc{};
  if (isId && table.snapshots.contains(id)) {
    return id;
  }
  if (const std::optional<SnapshotId> ofRef = snapshotOfRef(table, text)) {
    return *ofRef;
  }
  if (isNumber) {
    failOnMissingSnapshot(fmt::format(
        "it has no snapshot {}, and a number is never taken for a time", abbreviate(text)));
  }
  Timestamp time;
  try {
    time = parseTime(text, [now] { return now; });
  } catch (const Error&) {
    failOnMissingSnapshot(fmt::format(
        "'{}' is none of its branches or tags, nor a time like 2026-01-31T12:00:00Z or 2h",
        abbreviate(text)));
  }
  return snapshotCurrentAt(table, time, warnings);
}

}  // namespace

Commit commitFor(const Rollback& rollback, const TableMetadata& table, Timestamp now,
                 std::vector<std::string>& warnings) {
  const SnapshotId id = snapshotMeantBy(rollback.to, table, now, warnings);
  const std::optional<Json> snapshot = table.snapshots.find(id);
  if (!snapshot) {
    failOnMissingSnapshot(fmt::format("snapshot {}, which was current then, has expired", id));
  }
  if (id == table.currentSnapshotId) {
    return {rollback.name};
  }
  if (const int current = *table.schemas.currentId();
      JsonObject(*snapshot, "a snapshot").int32Or("schema-id", current) != current) {
    warnings.push_back(fmt::format(
        "snapshot {} was written with other columns than today's, which stay as they are", id));
  }
  // The branch keeps its settings for retention.
  Json update =
      JsonObject(table.rest, "the table").optionalObject("refs").value(kMainBranch, Json::object());
  update.update({{"action", "set-snapshot-ref"},
                 {"ref-name", kMainBranch},
                 {"type", "branch"},
                 {"snapshot-id", id}});
  return {.name = rollback.name, .updates = Json::array({std::move(update)}).dump()};
}

}  // namespace idemcat::model
