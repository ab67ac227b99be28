#include "store/sqlite/reads.hpp"

#include <map>
#include <unordered_map>
#include <utility>

#include "base/fail.hpp"
#include "store/sqlite/columns.hpp"

namespace idemcat::store::sqlite {
namespace {

template <typename Row>
std::optional<Row> firstOf(Query&& rows) {
  std::optional<Row> row;
  if (rows.next()) {
    readRow(rows, row.emplace());
  }
  return row;
}

/// Gathers the rows of one ReadSet, reading each only once.
class Gatherer {
 public:
  Gatherer(Connection& connection, Detail detail) : connection_(connection), detail_(detail) {}

  void addPath(const Path& path) {
    EntityId deepest = kRoot;
    for (const std::string& name : path) {
      const std::optional<EntityId> child = liveChild(deepest, name);
      if (!child) {
        break;
      }
      deepest = *child;
    }
    addTarget(deepest);
  }

  void addTarget(EntityId id) {
    for (EntityId at = id; at != kRoot && !entities_.contains(at);) {
      const EntityRow* row =
          keep(connection_.query("SELECT " SUMMARY_COLUMNS " FROM entities WHERE id = ?", at));
      at = row != nullptr ? row->parent : kRoot;
    }
    const auto target = entities_.find(id);
    if (target == entities_.end() || detail_ == Detail::summary ||
        target->second.internalProperties) {
      return;
    }
    Query rows = connection_.query("SELECT " LARGE_COLUMNS " FROM entities WHERE id = ?2",
                                   levelOf(detail_), id);
    rows.next();
    rows.read(target->second.internalProperties, target->second.extension);
    selectSegments(connection_, detail_, target->second);
  }

  void addKey(const Key& key, std::optional<EntityId> likelyCarrier) {
    KeyRecord record{key, claimOn(key, likelyCarrier)};
    record.request = requestOf(record);
    if (record.request) {
      Query rows = connection_.query(
          "SELECT differences FROM versions WHERE entity_id = ? AND version = ? AND request_id = ?",
          record.request->carrier, record.request->version, record.request->id);
      if (rows.next()) {
        rows.read(record.differences);
      }
    }
    if (record.claim || record.request) {
      addTarget(record.claim ? record.claim->entity : record.request->carrier);
      keys_.insert_or_assign(key, std::move(record));
    }
  }

  Snapshot finish() && {
    Snapshot snapshot{.now = systemNow()};
    snapshot.entities.reserve(entities_.size());
    for (auto& [id, row] : entities_) {
      snapshot.entities.push_back(std::move(row));
    }
    for (auto& [key, record] : keys_) {
      snapshot.keys.push_back(std::move(record));
    }
    return snapshot;
  }

 private:
  const EntityRow* keep(Query&& rows) {
    if (!rows.next()) {
      return nullptr;
    }
    EntityRow row;
    readSummary(rows, row);
    const EntityId id = row.id;
    return &entities_.try_emplace(id, std::move(row)).first->second;
  }

  std::optional<EntityId> liveChild(EntityId parent, const std::string& name) {
    if (const auto known = children_.find({parent, name}); known != children_.end()) {
      return known->second;
    }
    const EntityRow* row = keep(
        connection_.query("SELECT " SUMMARY_COLUMNS
                          " FROM entities WHERE parent_id = ? AND name = ? AND deleted_at IS NULL",
                          parent, name));
    if (row == nullptr) {
      return std::nullopt;
    }
    return children_[{parent, row->name}] = row->id;
  }

  std::optional<ClaimRow> claimOn(const Key& key, std::optional<EntityId> likelyCarrier) {
    const auto claimIn = [&](Query&& rows) {
      std::optional<ClaimRow> claim;
      if (rows.next()) {
        claim = ClaimRow{key};
        rows.read(claim->entity, claim->request, claim->expiry);
      }
      return claim;
    };
    if (likelyCarrier) {
      // With `key = ?2`, SQLite would go by the key.
      if (auto claim =
              claimIn(connection_.query("SELECT entity_id, request_id, expiry FROM key_claims"
                                        " WHERE entity_id = ?1 AND key BETWEEN ?2 AND ?2",
                                        *likelyCarrier, key))) {
        return claim;
      }
    }
    return claimIn(connection_.query(
        "SELECT entity_id, request_id, expiry FROM key_claims WHERE key = ?", key));
  }

  std::optional<RequestRow> requestOf(const KeyRecord& record) {
    std::optional<RequestId> id = record.claim ? record.claim->request : std::nullopt;
    // A new key, which is the usual case, is spared the preparing of the wider query.
    if (!record.claim) {
      if (Query rows = connection_.query("SELECT id FROM requests WHERE key = ? ORDER BY id DESC",
                                         record.key);
          rows.next()) {
        rows.read(id);
      }
    }
    return id ? firstOf<RequestRow>(connection_.query(
                    "SELECT " REQUEST_COLUMNS " FROM requests r WHERE id = ?", id))
              : std::nullopt;
  }

  Connection& connection_;
  Detail detail_;
  std::unordered_map<EntityId, EntityRow> entities_;
  std::map<std::pair<EntityId, std::string_view>, EntityId> children_;
  std::unordered_map<Key, KeyRecord> keys_;
};

}  // namespace

Snapshot select(Connection& connection, const ReadSet& set) {
  Gatherer gatherer(connection, set.detail);
  for (const Path& path : set.paths) {
    gatherer.addPath(path);
  }
  for (const EntityId id : set.ids) {
    gatherer.addTarget(id);
  }
  for (std::size_t at = 0; at < set.keys.size(); ++at) {
    const bool isGuessed = at < set.likelyCarriers.size();
    gatherer.addKey(set.keys[at], isGuessed ? std::optional(set.likelyCarriers[at]) : std::nullopt);
  }
  return std::move(gatherer).finish();
}

std::size_t selectSegments(Connection& connection, Detail detail, EntityRow& row) {
  if (detail < Detail::whole) {
    return 0;
  }
  Query rows = connection.query(
      "SELECT list, number, essential, lines FROM segments WHERE entity_id = ? AND essential >= ?"
      " ORDER BY list, number",
      row.id, std::int64_t{detail == Detail::essential});
  while (rows.next()) {
    model::Segment& segment = row.segments.emplace_back();
    std::int64_t essential = 0;
    std::string lines;
    rows.read(segment.list, segment.number, essential, lines);
    segment.isEssential = essential != 0;
    segment.lines = std::make_shared<const std::string>(std::move(lines));
  }
  return rows.bytesRead();
}

SetNextIds selectNextIds(Connection& connection) {
  Query rows = connection.query("SELECT entity_id, request_id FROM next_ids");
  if (!rows.next()) {
    fail(ErrorCode::damaged, "the store has lost its id counters; restore a copy");
  }
  SetNextIds next;
  rows.read(next.entity, next.request);
  return next;
}

}  // namespace idemcat::store::sqlite
