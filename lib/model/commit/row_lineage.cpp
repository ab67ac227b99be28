#include "model/commit/row_lineage.hpp"

#include "base/fail.hpp"
#include "model/commit/counters.hpp"
#include "model/schema/format_v3.hpp"

namespace idemcat::model {

void claimRowIds(TableMetadata& table, const JsonObject& snapshot) {
  if (table.formatVersion < kFormatV3) {
    return;
  }
  const std::int64_t next =
      JsonObject(table.rest, "the table").optionalInt64(kNextRowId).value_or(0);
  const std::int64_t first = snapshot.int64("first-row-id");
  const std::int64_t rows = snapshot.int64("added-rows");
  if (first < next) {
    fail(ErrorCode::versionConflict,
         "snapshot {} has the first-row-id {}, but the table's next-row-id is {}; load it again",
         snapshot.int64("snapshot-id"), first, next);
  }
  if (const std::int64_t skipped = first - next, room = longestStepFrom(next);
      rows > room - skipped) {
    snapshot.failField(skipped > room ? "first-row-id" : "added-rows",
                       "low enough to leave row ids for later snapshots");
  }
  table.rest[kNextRowId] = first + rows;
}

}  // namespace idemcat::model
