#pragma once

// The columns that queries select, and how they become rows.

#include "store/queries.hpp"
#include "store/sqlite/connection.hpp"

// Macros, so that each statement is one literal that the connection can keep prepared.
#define SUMMARY_COLUMNS                                                                  \
  "id, parent_id, kind, name, current_version, deleted_at, dropped_by, purged_through, " \
  "definition, properties"
/// Parameter 1 is the Detail. SQLite does not fetch a column whose branch is not taken.
#define LARGE_COLUMNS \
  "CASE WHEN ?1 > 0 THEN internal_properties END, CASE WHEN ?1 > 1 THEN extension END"
#define REQUEST_COLUMNS                                                                       \
  "r.id, r.time, r.actor, r.metalake, r.request, r.targets, r.carrier_id, r.version, r.key, " \
  "r.expiry, r.write_id, r.write_rows, r.reason, r.step, r.undoes"

namespace idemcat::store::sqlite {

inline std::int64_t levelOf(Detail detail) {
  return static_cast<std::int64_t>(detail);
}

inline void readSummary(Query& rows, EntityRow& row) {
  rows.read(row.id, row.parent, row.kind, row.name, row.version, row.deletedAt, row.droppedBy,
            row.purgedThrough, row.definition, row.properties);
}

inline void readRow(Query& rows, EntityRow& row) {
  readSummary(rows, row);
  rows.read(row.internalProperties, row.extension);
}

inline void readRow(Query& rows, RequestRow& row) {
  rows.read(row.id, row.time, row.actor, row.metalake, row.request, row.targets, row.carrier,
            row.version, row.key, row.expiry, row.write, row.writeRows, row.reason, row.step,
            row.undoes);
}

}  // namespace idemcat::store::sqlite
