#pragma once

// What a transaction can read.

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "store/rows.hpp"

namespace idemcat::store {

/// Which of an entity's large columns to read.
enum class Detail {
  summary,    ///< Neither.
  window,     ///< `internalProperties`.
  whole,      ///< Both, and its segments.
  essential,  ///< Both, and its essential segments.
};

/// Names from the root down: metalake, catalog, and so on.
using Path = std::vector<std::string>;

/// No chain of parents in a sound store is longer; a walk up a damaged one stops here.
inline constexpr int kMaxDepth = static_cast<int>(kMaxNameParts) + 1;

/// Its targets are the deepest live entity on each path, the entities `ids`, and the carriers of
/// `keys`: a claim's entity or, without a claim, the request's carrier.
struct ReadSet {
  std::vector<Path> paths{};
  std::vector<EntityId> ids{};
  std::vector<Key> keys{};
  Detail detail = Detail::whole;
  /// Empty, or a guess for each of `keys`. It changes no answer, but claims lie together by entity,
  /// while by key they lie at random.
  std::vector<EntityId> likelyCarriers{};
};

/// What the claims and the journal know of a key.
struct KeyRecord {
  Key key;
  std::optional<ClaimRow> claim{};
  /// The request that the claim names or, without a claim, the newest with this key.
  std::optional<RequestRow> request{};
  /// Of that request's version on its carrier; empty if there is no such row.
  std::string differences{};
};

struct Snapshot {
  /// The targets that exist, in the detail asked for, and all their ancestors, live or not, as
  /// summaries. Each appears once, in no order.
  std::vector<EntityRow> entities;
  /// Only the keys that have a claim or a request, in no order.
  std::vector<KeyRecord> keys;
  Timestamp now;
};

inline constexpr std::size_t kPageRows = 1000;
/// A page ends with the row that takes its JSON past this size, or a little sooner.
inline constexpr std::size_t kPageBytes = std::size_t{1} << 20U;

template <typename Row>
struct Page {
  std::vector<Row> rows;
  /// Whether a scan after the last row may find more. If so, `rows` is not empty.
  bool more = false;
};

template <typename Scan>
std::size_t pageRowsOf(const Scan& scan) {
  return std::clamp<std::size_t>(scan.limit, 1, kPageRows);
}

// Each scan gives the rows that sort after its cursor, at most kPageRows of them.

/// The live or the dropped children of one parent, by name in byte order, then by id.
struct ChildScan {
  using Row = EntityRow;
  EntityId parent{};
  bool dropped = false;
  Detail detail = Detail::summary;
  std::string afterName{};
  EntityId afterId{};
  std::size_t limit = kPageRows;

  void advance(const Row& last) {
    afterName = last.name;
    afterId = last.id;
  }
};

/// Every entity, by id.
struct EntityScan {
  using Row = EntityRow;
  Detail detail = Detail::whole;
  EntityId after{};

  void advance(const Row& last) { after = last.id; }
};

/// Every request, by id.
struct RequestScan {
  using Row = RequestRow;
  RequestId after{};

  void advance(const Row& last) { after = last.id; }
};

struct JournalRow {
  VersionRow version;
  /// Nothing only in a damaged store.
  std::optional<RequestRow> request;
};

/// The versions of one entity or of all, by entity, version and request, each with its request.
struct JournalScan {
  using Row = JournalRow;
  /// Takes the place of `afterEntity`; the rest of the cursor still applies.
  std::optional<EntityId> entity{};
  EntityId afterEntity{};
  Version afterVersion{};
  RequestId afterRequest{};

  void advance(const Row& last) {
    afterEntity = last.version.entity;
    afterVersion = last.version.version;
    afterRequest = last.version.request;
  }
};

/// The claims of one entity or of all, by entity, then by key. It passes over a claim on what is
/// no key, since no request can meet it.
struct ClaimScan {
  using Row = ClaimRow;
  /// Takes the place of `afterEntity`; the rest of the cursor still applies.
  std::optional<EntityId> entity{};
  EntityId afterEntity{};
  /// Nothing sorts before every key, of which the nil UUID is one.
  std::optional<Key> afterKey{};

  void advance(const Row& last) {
    afterEntity = last.entity;
    afterKey = last.key;
  }
};

/// Where a VersionRow stands in the order in which they were recorded.
struct JournalPlace {
  RequestId request{};
  EntityId entity{};
  Version version{};

  static JournalPlace of(const VersionRow& row) { return {row.request, row.entity, row.version}; }
  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that an ordering is compared with.
  friend auto operator<=>(const JournalPlace&, const JournalPlace&) = default;
};

inline constexpr EntityId kLastEntity{std::numeric_limits<std::int64_t>::max()};
inline constexpr RequestId kLastRequest{std::numeric_limits<std::int64_t>::max()};

/// What is left of the VersionRows of one write, by their JournalPlace, each with its request.
struct WriteScan {
  using Row = JournalRow;
  WriteNumber write{};
  JournalPlace after{};

  /// No request of the write comes before the one that gave it its number.
  [[nodiscard]] JournalPlace start() const { return std::max(after, {RequestId{toInt(write)}}); }
  void advance(const Row& last) { after = JournalPlace::of(last.version); }
};

struct TimelineRow {
  /// Without `replaced`.
  JournalRow made;
  /// Of the request that added a second row to this version.
  std::optional<Key> planKey{};
};

/// Each version once, by its JournalPlace, up to those of the request `through`.
struct TimelineScan {
  using Row = TimelineRow;
  /// Turns the order, and with it what `after` and `through` mean.
  bool backwards = false;
  JournalPlace after{};
  RequestId through = kLastRequest;
  std::size_t limit = kPageRows;

  void advance(const Row& last) { after = JournalPlace::of(last.made.version); }
};

struct RequestSpan {
  RequestId first{};
  RequestId last{};

  friend bool operator==(const RequestSpan&, const RequestSpan&) = default;
};

/// Where the requests of a period are, both its ends included. Times need not grow with the ids, so
/// it gives the first and the last in each block of ids that has any, by id and in one page.
struct PeriodScan {
  using Row = RequestSpan;
  static constexpr std::int64_t kBlock = 1024;
  Timestamp since = Timestamp::min();
  Timestamp until = Timestamp::max();
};

/// The requests whose step has an id with this prefix, by that id in byte order, then by their own.
struct StepScan {
  using Row = RequestRow;
  /// As it was named at the time.
  std::string metalake;
  std::string prefix{};
  std::string afterStep{};
  RequestId afterId{};

  void advance(const Row& last) {
    afterStep = last.step;
    afterId = last.id;
  }
};

/// The locations that match any of these texts, each once, in byte order, then by entity.
struct LocationScan {
  using Row = LocationRow;
  std::vector<std::string> equalTo{};
  std::vector<std::string> startingWith{};
  /// Otherwise only those of live entities.
  bool withDropped = false;
  LocationRow after{};
  std::size_t limit = kPageRows;

  void advance(const Row& last) { after = last; }
};

/// The marks of all entities, kRoot among them, or that of one; by entity.
struct PurgeMarkScan {
  using Row = PurgeMark;
  /// Takes the place of `after`.
  std::optional<EntityId> entity{};
  EntityId after{-1};

  [[nodiscard]] EntityId start() const { return entity ? EntityId{toInt(*entity) - 1} : after; }
  void advance(const Row& last) { after = last.entity; }
};

using AnyScan = std::variant<ChildScan, EntityScan, RequestScan, JournalScan, ClaimScan, WriteScan,
                             TimelineScan, PeriodScan, StepScan, LocationScan, PurgeMarkScan>;
using AnyPage =
    std::variant<Page<EntityRow>, Page<RequestRow>, Page<JournalRow>, Page<ClaimRow>,
                 Page<TimelineRow>, Page<RequestSpan>, Page<LocationRow>, Page<PurgeMark>>;

}  // namespace idemcat::store
