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
SetNextIds selectNextIds(Connection& connection);

}  // namespace idemcat::store::sqlite
