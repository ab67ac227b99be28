#pragma once

// The SQL of each query. The caller holds a transaction.

#include "store/sqlite/connection.hpp"
#include "store/store.hpp"

namespace idemcat::store::sqlite {

Snapshot select(Connection& connection, const ReadSet& set);
Page<EntityRow> select(Connection& connection, const ChildScan& scan);
Page<EntityRow> select(Connection& connection, const EntityScan& scan);
Page<RequestRow> select(Connection& connection, const RequestScan& scan);
Page<JournalRow> select(Connection& connection, const JournalScan& scan);
Page<ClaimRow> select(Connection& connection, const ClaimScan& scan);
Page<JournalRow> select(Connection& connection, const WriteScan& scan);
Page<TimelineRow> select(Connection& connection, const TimelineScan& scan);
Page<RequestSpan> select(Connection& connection, const PeriodScan& scan);
Page<RequestRow> select(Connection& connection, const StepScan& scan);
Page<LocationRow> select(Connection& connection, const LocationScan& scan);
Page<PurgeMark> select(Connection& connection, const PurgeMarkScan& scan);
/// Gives `row` those that `detail` asks for, and says how many bytes they hold.
std::size_t selectSegments(Connection& connection, Detail detail, EntityRow& row);
SetNextIds selectNextIds(Connection& connection);

}  // namespace idemcat::store::sqlite
