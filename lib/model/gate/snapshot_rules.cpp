// What snapshots refer to, and what refers to them.

#include <set>

#include <fmt/core.h>

#include "base/text.hpp"
#include "model/gate/rules.hpp"
#include "model/table/snapshots.hpp"

namespace idemcat::model::gate {

void judgeSnapshotSchemas(const TableMetadata& table, Flaws& flaws) {
  std::set<std::int64_t> known;
  for (const Json& schema : table.schemas.items()) {
    known.insert(table.schemas.idOf(schema));
  }
  for (const SnapshotOutline& snapshot : table.snapshots.outlines()) {
    if (snapshot.schemaId && known.insert(*snapshot.schemaId).second) {
      flaws.push_back(
          {Severity::hazard, fmt::format("missing schema {}", *snapshot.schemaId),
           fmt::format("snapshot {} is read with schema {}, which the table lacks, so a query as "
                       "of that snapshot fails",
                       snapshot.id, *snapshot.schemaId)});
    }
  }
}

void judgeRefs(const TableMetadata& table, Flaws& flaws) {
  for (const auto& [name, id] : danglingRefs(table)) {
    flaws.push_back({.severity = Severity::fatal,
                     .message = fmt::format(
                         "{} is at snapshot {}, which would be removed; load the table again",
                         abbreviate(name), id),
                     .code = ErrorCode::versionConflict});
  }
}

void judgeRemovedSchemas(const TableMetadata& before, const TableMetadata& after, Flaws& flaws) {
  std::set<std::int64_t> removed;
  for (const Json& schema : before.schemas.items()) {
    if (const int id = before.schemas.idOf(schema); after.schemas.find(id) == nullptr) {
      removed.insert(id);
    }
  }
  if (removed.empty()) {
    return;
  }
  for (const SnapshotOutline& snapshot : after.snapshots.outlines()) {
    if (snapshot.schemaId && removed.erase(*snapshot.schemaId) > 0) {
      flaws.push_back(
          {.severity = Severity::fatal,
           .message = fmt::format(
               "snapshot {} is read with schema {}, which would be removed; load the table again",
               snapshot.id, *snapshot.schemaId),
           .code = ErrorCode::versionConflict});
    }
  }
}

}  // namespace idemcat::model::gate
