#pragma once

// What a transaction can write. Safety rests on these guards alone; locks only give progress.
// A guard that fails throws OptimisticLockConflict, and nothing of the transaction commits.

#include <optional>
#include <variant>

#include "store/rows.hpp"

namespace idemcat::store {

/// Guard: no live sibling has the name. Both large columns must be set.
struct InsertEntity {
  EntityRow row;
};

/// Writes every column but `kind`, `purgedThrough` and the large ones left unset.
/// Guard: the row's version and `droppedBy` are as read, and no live sibling has the name.
struct UpdateEntity {
  EntityRow row;
  Version readVersion{};
  std::optional<RequestId> readDroppedBy{};
};

/// Adds a segment, or replaces the one of that list and number. It follows the insert or the update
/// of its entity, whose guard it relies on.
struct PutSegment {
  EntityId entity{};
  model::Segment segment;
};

/// Likewise.
struct EraseSegment {
  EntityId entity{};
  std::string list;
  std::int64_t number = 0;
};

/// Keeps a parent from being updated, and so dropped, until this transaction ends. Holders do not
/// block each other, nor starve an update. Guard: it is live.
struct HoldParent {
  EntityId id{};
};

/// Queued after the update that drops `id`, so that it sees the work of every earlier holder.
/// Guard: it has no live child.
struct ExpectChildless {
  EntityId id{};
};

/// Guard: the key has no claim or, with `replaces`, exactly that one.
struct ClaimKey {
  ClaimRow claim;
  std::optional<ClaimRow> replaces{};
};

/// Removes this entity's claim on a key, if it still has this expiry. No guard.
struct ReleaseKey {
  Key key;
  EntityId entity{};
  Timestamp expiry;
};

struct RecordRequest {
  RequestRow row;
};

struct RecordVersion {
  VersionRow row;
};

/// The entity must not have this location yet; others may. No guard.
struct AddLocation {
  LocationRow row;
};

struct ClearLocations {
  EntityId entity{};
};

/// The transactions that queue this take turns until they end, so a LocationScan after it sees the
/// rows of all that came before. Queued last, it cannot deadlock. No guard.
struct LockLocations {};

/// Leaves a later mark as it is. No guard.
struct RaisePurgeMark {
  PurgeMark mark;
};

/// Removes an entity, its segments, its claims, its locations, its versions, and those of their
/// requests that no other version refers to. Raises its parent's PurgeMark to its drop, and to its
/// own mark. Guard: it is at this version.
struct EraseEntity {
  EntityId id{};
  Version readVersion{};
};

/// Removes a request, its claim and its versions, raising `purgedThrough` and the PurgeMark of
/// their entities. No guard.
struct EraseRequest {
  RequestId id{};
};

/// Makes the commit vouch for all that was read: its writer may have died before its last sync, or
/// before a standby had it. No guard.
struct ConfirmDurable {
  /// The entity of interest, if there is one, so that all callers do not meet on one row.
  EntityId id{};
};

/// Says that the rest of a transaction from Store::create() only adds rows, and reads none. The
/// store may then leave its indexes, and the guards that rest on them, to the commit.
struct BeginBulkLoad {};

/// Sets the ids that a new store hands out next.
struct SetNextIds {
  EntityId entity{};
  RequestId request{};
};

using Operation =
    std::variant<InsertEntity, UpdateEntity, PutSegment, EraseSegment, HoldParent, ExpectChildless,
                 ClaimKey, ReleaseKey, RecordRequest, RecordVersion, AddLocation, ClearLocations,
                 LockLocations, RaisePurgeMark, EraseEntity, EraseRequest, ConfirmDurable,
                 BeginBulkLoad, SetNextIds>;

}  // namespace idemcat::store
