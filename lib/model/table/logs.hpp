#pragma once

// A table's snapshot log, metadata log and `last-updated-ms`. Java refuses a table in which one of
// them runs backwards by more than a minute, and writers' clocks differ.

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "model/table/snapshots.hpp"

namespace idemcat::model {

/// How far ahead a new snapshot may be dated. One further would not expire with its neighbours.
inline constexpr std::chrono::hours kLongestClockSkew{24};

/// Parses all of a log, as a JSON array. Throws `invalid`.
Json entriesOf(const SegmentedList& log);
/// Its inverse.
void assignEntries(SegmentedList& log, const Json& entries);

/// The files that the metadata log names, oldest first. Throws `invalid`.
std::vector<std::string> earlierFilesOf(const TableMetadata& table);

/// Notes that a snapshot became the current one at `sinceMs`, by its writer's clock.
void logSnapshot(TableMetadata& table, SnapshotId id, std::int64_t sinceMs, Timestamp now);

/// Dates a new state of the table, to be held in `metadataLocation` or, if that is empty, in no
/// file. Another file before it goes into the metadata log. Times that a fast clock left in the
/// future are brought back. It gives the files that have left the log to make room.
std::vector<std::string> stamp(TableMetadata& table, const Properties& properties, Timestamp now,
                               std::string metadataLocation);

/// Throws `invalid` for a malformed entry, or a log that runs backwards.
void checkLogs(const TableMetadata& table);
/// Whether it has a `last-updated-ms` that Java accepts beside its logs.
bool isStamped(const TableMetadata& table);

}  // namespace idemcat::model
