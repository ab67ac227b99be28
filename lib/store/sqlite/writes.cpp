#include "store/sqlite/writes.hpp"

#include "idemcat/error.hpp"

#define RAISE_PURGE_MARKS(rows)                     \
  "INSERT INTO purge_marks (entity_id, time) " rows \
  " ON CONFLICT (entity_id) DO UPDATE SET time = max(time, excluded.time)"

namespace idemcat::store::sqlite {
namespace {

void guard(bool holds, const char* otherwise) {
  if (!holds) {
    throw OptimisticLockConflict(otherwise);
  }
}

}  // namespace

void execute(Connection& connection, const InsertEntity& insert) {
  const EntityRow& row = insert.row;
  connection.run(
      "INSERT INTO entities (id, parent_id, kind, name, current_version, deleted_at, dropped_by,"
      " purged_through, definition, properties, internal_properties, extension)"
      " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      row.id, row.parent, row.kind, row.name, row.version, row.deletedAt, row.droppedBy,
      row.purgedThrough, row.definition, row.properties, row.internalProperties, row.extension);
}

void execute(Connection& connection, const UpdateEntity& update) {
  const EntityRow& row = update.row;
  const auto updateInPlace = [&] {
    return connection.run(
        "UPDATE entities SET current_version = ?, dropped_by = ?, definition = ?, properties = ?,"
        " internal_properties = coalesce(?, internal_properties),"
        " extension = coalesce(?, extension)"
        " WHERE id = ? AND current_version = ? AND dropped_by IS ?"
        " AND parent_id = ? AND name = ? AND deleted_at IS ?",
        row.version, row.droppedBy, row.definition, row.properties, row.internalProperties,
        row.extension, row.id, update.readVersion, update.readDroppedBy, row.parent, row.name,
        row.deletedAt);
  };
  // A move is apart, because SQLite rewrites an index whenever one of its columns is assigned.
  if (updateInPlace() == 0) {
    connection.run("UPDATE entities SET parent_id = ?, name = ?, deleted_at = ? WHERE id = ?",
                   row.parent, row.name, row.deletedAt, row.id);
    guard(updateInPlace() == 1, "another writer changed the entity");
  }
}

void execute(Connection& connection, const PutSegment& put) {
  const model::Segment& segment = put.segment;
  connection.run(
      "INSERT INTO segments (entity_id, list, number, essential, lines) VALUES (?, ?, ?, ?, ?)"
      " ON CONFLICT DO UPDATE SET essential = excluded.essential, lines = excluded.lines",
      put.entity, segment.list, segment.number, std::int64_t{segment.isEssential}, *segment.lines);
}

void execute(Connection& connection, const EraseSegment& erase) {
  connection.run("DELETE FROM segments WHERE entity_id = ? AND list = ? AND number = ?",
                 erase.entity, erase.list, erase.number);
}

void execute(Connection& connection, const HoldParent& hold) {
  guard(connection.query("SELECT 1 FROM entities WHERE id = ? AND deleted_at IS NULL", hold.id)
            .next(),
        "another writer dropped the parent");
}

void execute(Connection& connection, const ExpectChildless& expect) {
  guard(!connection
             .query("SELECT 1 FROM entities WHERE parent_id = ? AND deleted_at IS NULL", expect.id)
             .next(),
        "another writer added a child");
}

void execute(Connection& connection, const ClaimKey& claimKey) {
  const ClaimRow& claim = claimKey.claim;
  const std::optional<ClaimRow>& old = claimKey.replaces;
  const int claimed =
      old ? connection.run(
                "UPDATE key_claims SET entity_id = ?, request_id = ?, expiry = ?"
                " WHERE key = ? AND entity_id = ? AND request_id IS ? AND expiry = ?",
                claim.entity, claim.request, claim.expiry, claim.key, old->entity, old->request,
                old->expiry)
          : connection.run(
                "INSERT INTO key_claims (key, entity_id, request_id, expiry) VALUES (?, ?, ?, ?)"
                " ON CONFLICT DO NOTHING",
                claim.key, claim.entity, claim.request, claim.expiry);
  guard(claimed == 1, "another writer claimed the key");
}

void execute(Connection& connection, const ReleaseKey& release) {
  connection.run("DELETE FROM key_claims WHERE key = ? AND entity_id = ? AND expiry = ?",
                 release.key, release.entity, release.expiry);
}

void execute(Connection& connection, const RecordRequest& record) {
  const RequestRow& row = record.row;
  connection.run(
      "INSERT INTO requests (id, time, actor, metalake, request, targets, carrier_id, version, key,"
      " expiry, write_id, write_rows, reason, step, undoes)"
      " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      row.id, row.time, row.actor, row.metalake, row.request, row.targets, row.carrier, row.version,
      row.key, row.expiry, row.write, row.writeRows, row.reason, row.step, row.undoes);
}

void execute(Connection& connection, const RecordVersion& record) {
  const VersionRow& row = record.row;
  connection.run(
      "INSERT INTO versions (entity_id, version, request_id, differences, replaced)"
      " VALUES (?, ?, ?, ?, ?)",
      row.entity, row.version, row.request, row.differences, row.replaced);
}

void execute(Connection& connection, const AddLocation& add) {
  connection.run("INSERT INTO locations (location, entity_id) VALUES (?, ?)", add.row.location,
                 add.row.entity);
}

void execute(Connection& connection, const ClearLocations& clear) {
  connection.run("DELETE FROM locations WHERE entity_id = ?", clear.entity);
}

void execute(Connection& connection, const RaisePurgeMark& raise) {
  connection.run(RAISE_PURGE_MARKS("VALUES (?, ?)"), raise.mark.entity, raise.mark.until);
}

void execute(Connection& connection, const EraseEntity& erase) {
  connection.run(
      RAISE_PURGE_MARKS("SELECT parent_id, time FROM entities,"
                        " (SELECT deleted_at AS time FROM entities WHERE id = ?1 UNION ALL"
                        " SELECT time FROM purge_marks WHERE entity_id = ?1)"
                        " WHERE id = ?1 AND time IS NOT NULL"),
      erase.id);
  connection.run("DELETE FROM purge_marks WHERE entity_id = ?", erase.id);
  const int erased = connection.run("DELETE FROM entities WHERE id = ? AND current_version = ?",
                                    erase.id, erase.readVersion);
  guard(erased == 1, "another writer changed the entity");
  connection.run("DELETE FROM segments WHERE entity_id = ?", erase.id);
  connection.run("DELETE FROM key_claims WHERE entity_id = ?", erase.id);
  execute(connection, ClearLocations{erase.id});
  connection.run(
      "DELETE FROM requests WHERE id IN (SELECT request_id FROM versions WHERE entity_id = ?1)"
      " AND NOT EXISTS (SELECT 1 FROM versions WHERE request_id = id AND entity_id <> ?1)",
      erase.id);
  connection.run("DELETE FROM versions WHERE entity_id = ?", erase.id);
}

void execute(Connection& connection, const EraseRequest& erase) {
  connection.run(RAISE_PURGE_MARKS("SELECT entity_id, time FROM versions, requests"
                                   " WHERE request_id = ?1 AND id = ?1"),
                 erase.id);
  connection.run(
      "UPDATE entities SET purged_through = v.version FROM"
      " (SELECT entity_id, max(version) AS version FROM versions WHERE request_id = ? GROUP BY 1) v"
      " WHERE v.entity_id = id AND purged_through < v.version",
      erase.id);
  connection.run("DELETE FROM versions WHERE request_id = ?", erase.id);
  connection.run(
      "DELETE FROM key_claims WHERE key = (SELECT key FROM requests WHERE id = ?1)"
      " AND request_id = ?1",
      erase.id);
  connection.run("DELETE FROM requests WHERE id = ?", erase.id);
}

void execute(Connection& connection, const SetNextIds& next) {
  connection.run("UPDATE next_ids SET entity_id = ?, request_id = ?", next.entity, next.request);
}

}  // namespace idemcat::store::sqlite
