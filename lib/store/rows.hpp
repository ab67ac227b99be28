#pragma once

// The rows of a store. Their JSON columns are opaque text here.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "idemcat/entity.hpp"
#include "model/table/segment.hpp"

namespace idemcat::store {

/// Grows with the order in which requests read the store.
enum class RequestId : std::int64_t {};

constexpr std::int64_t toInt(RequestId id) {
  return static_cast<std::int64_t>(id);
}

/// The layout of a store's tables. Format N is what N files of schema/ make.
using Format = int;
inline constexpr Format kCurrentFormat = 2;

/// The parent of every metalake.
inline constexpr EntityId kRoot{0};

struct EntityRow {
  EntityId id{};
  EntityId parent{};
  /// Text, so that a bad value is a fault of one row and not of the read.
  std::string kind;
  std::string name;
  Version version{};
  std::optional<Timestamp> deletedAt{};
  /// The drop that an undrop would reverse. A dropped row without one is past restoring.
  std::optional<RequestId> droppedBy{};
  /// The journal may lack versions up to this one.
  Version purgedThrough{};
  std::string definition{};
  std::string properties{};
  // The two columns that grow large. Nothing means not read or, in an update, left as it is.
  std::optional<std::string> internalProperties{};
  std::optional<std::string> extension{};
  /// Read with the extension, by list and number. They are written by operations of their own.
  std::vector<model::Segment> segments{};
};

struct RequestRow {
  RequestId id{};
  Timestamp time;
  std::string actor;
  std::string metalake;
  std::string request;
  /// The entity and version that each of its steps resulted in.
  std::string targets;
  /// The entity that carries its key, and the version that it took there.
  EntityId carrier{};
  Version version{};
  std::optional<Key> key{};
  std::optional<Timestamp> expiry{};
  /// The id of the first request of its transaction. Format 1 did not record it.
  std::optional<WriteNumber> write{};
  /// How many VersionRows that whole write recorded; fewer are left once a purge has taken some.
  std::int64_t writeRows = 0;
  std::string reason{};
  /// The id of its step in a plan, if that has one.
  std::string step{};
  /// The write that its own took back, if that was an undo.
  std::optional<WriteNumber> undoes{};
};

/// Ties a version to the request that made it. A plan with a key of its own adds a second row to
/// the version that carries that key.
struct VersionRow {
  EntityId entity{};
  Version version{};
  RequestId request{};
  std::string differences;
  /// What it takes to get the version before it back. Format 1 did not record it.
  std::string replaced{};
};

struct ClaimRow {
  Key key;
  EntityId entity{};
  /// Nothing if a repair found the key in a window but not in the journal.
  std::optional<RequestId> request{};
  Timestamp expiry;

  friend bool operator==(const ClaimRow&, const ClaimRow&) = default;
};

/// Something that a table has to itself: the place of its files, or its UUID.
struct LocationRow {
  std::string location;
  EntityId entity{};

  friend bool operator==(const LocationRow&, const LocationRow&) = default;
};

/// Up to this time a purge may have taken versions of the entity, or children of it. Format 1 kept
/// no such marks.
struct PurgeMark {
  EntityId entity{};
  Timestamp until;
};

}  // namespace idemcat::store
