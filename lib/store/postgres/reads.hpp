#pragma once

// The statement for each read and scan, and the rows that its result holds.

#include <optional>

#include "store/postgres/result.hpp"
#include "store/postgres/statement.hpp"
#include "store/queries.hpp"

namespace idemcat::store::postgres {

Statement toLock(const ReadSet& set);
Statement toLock(const ChildScan& query);

Statement toRead(const ReadSet& set, bool drawRequestId);
Snapshot snapshotIn(const Result& result);
std::optional<RequestId> requestIdIn(const Result& result);
/// The id of the server process that answered.
std::int64_t serverProcessIn(const Result& result);

Statement toScan(const ChildScan& query);
Statement toScan(const EntityScan& query);
Statement toScan(const RequestScan& query);
Statement toScan(const JournalScan& query);
Statement toScan(const ClaimScan& query);

template <typename Row>
Page<Row> pageIn(const Result& result);

}  // namespace idemcat::store::postgres
