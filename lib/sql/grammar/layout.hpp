#pragma once

// Each engine's way to say how a table is partitioned and sorted.

#include <vector>

#include "sql/grammar/context.hpp"

namespace idemcat::sql {

/// `day(ts)`, `bucket(16, id) AS shard`, or a bare column.
PartitionTerm readPartitionTerm(Context& context);
/// Reads one clause such as `PARTITION BY`, `CLUSTER BY` or `WRITE ORDERED BY`, if one is next.
/// What Iceberg has no transform for is skipped and counted.
bool acceptLayoutClause(Context& context, Changes& changes);

}  // namespace idemcat::sql
