#pragma once

// The SQL of each operation. The caller holds the write lock.

#include "store/operations.hpp"
#include "store/sqlite/connection.hpp"

namespace idemcat::store::sqlite {

void execute(Connection& connection, const InsertEntity& insert);
void execute(Connection& connection, const UpdateEntity& update);
void execute(Connection& connection, const PutSegment& put);
void execute(Connection& connection, const EraseSegment& erase);
void execute(Connection& connection, const HoldParent& hold);
void execute(Connection& connection, const ExpectChildless& expect);
void execute(Connection& connection, const ClaimKey& claimKey);
void execute(Connection& connection, const ReleaseKey& release);
void execute(Connection& connection, const RecordRequest& record);
void execute(Connection& connection, const RecordVersion& record);
void execute(Connection& connection, const AddLocation& add);
void execute(Connection& connection, const ClearLocations& clear);
void execute(Connection& connection, const RaisePurgeMark& raise);
void execute(Connection& connection, const EraseEntity& erase);
void execute(Connection& connection, const EraseRequest& erase);
void execute(Connection& connection, const SetNextIds& next);

}  // namespace idemcat::store::sqlite
