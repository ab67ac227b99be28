#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "store/sqlite/columns.hpp"
#include "store/sqlite/reads.hpp"

namespace idemcat::store::sqlite {
namespace {

using sqlite::readRow;

void readRow(Query& rows, JournalRow& row) {
  VersionRow& made = row.version;
  rows.read(made.entity, made.version, made.request, made.differences, made.replaced);
  if (!rows.nextIsNull()) {
    readRow(rows, row.request.emplace());
  }
}

void readRow(Query& rows, TimelineRow& row) {
  rows.read(row.planKey);
  readRow(rows, row.made);
}

void readRow(Query& rows, PurgeMark& mark) {
  rows.read(mark.entity, mark.until);
}

/// Sorts after every text that starts with `prefix`, since UTF-8 never has this byte.
std::string endOfPrefix(const std::string& prefix) {
  return prefix + '\xff';
}

template <typename Row>
Page<Row> pageOf(Query&& rows, std::size_t limit = kPageRows) {
  Page<Row> page;
  while (!page.more && rows.next()) {
    readRow(rows, page.rows.emplace_back());
    page.more = page.rows.size() >= limit || rows.bytesRead() > kPageBytes;
  }
  return page;
}

Page<EntityRow> entitiesIn(Query&& rows, Connection& connection, Detail detail, std::size_t limit) {
  Page<EntityRow> page;
  for (std::size_t bytesApart = 0; !page.more && rows.next();) {
    readRow(rows, page.rows.emplace_back());
    bytesApart += selectSegments(connection, detail, page.rows.back());
    page.more = page.rows.size() >= limit || rows.bytesRead() + bytesApart > kPageBytes;
  }
  return page;
}

Page<ClaimRow> claimsIn(Query&& rows) {
  Page<ClaimRow> page;
  while (!page.more && rows.next()) {
    std::optional<Key> key;
    ClaimRow claim;
    rows.read(key, claim.entity, claim.request, claim.expiry);
    if (key) {
      claim.key = *key;
      page.rows.push_back(claim);
    }
    page.more = page.rows.size() >= kPageRows;
  }
  return page;
}

}  // namespace

Page<EntityRow> select(Connection& connection, const ChildScan& scan) {
#define CHILDREN_WHERE(condition)                                                \
  "SELECT " SUMMARY_COLUMNS ", " LARGE_COLUMNS " FROM entities WHERE " condition \
  " AND parent_id = ?2 AND (name, id) > (?3, ?4) ORDER BY name, id"
  const char* sql = scan.dropped ? CHILDREN_WHERE("deleted_at IS NOT NULL")
                                 : CHILDREN_WHERE("deleted_at IS NULL");
#undef CHILDREN_WHERE
  return entitiesIn(
      connection.query(sql, levelOf(scan.detail), scan.parent, scan.afterName, scan.afterId),
      connection, scan.detail, pageRowsOf(scan));
}

Page<EntityRow> select(Connection& connection, const EntityScan& scan) {
  return entitiesIn(connection.query("SELECT " SUMMARY_COLUMNS ", " LARGE_COLUMNS
                                     " FROM entities WHERE id > ?2 ORDER BY id",
                                     levelOf(scan.detail), scan.after),
                    connection, scan.detail, kPageRows);
}

Page<RequestRow> select(Connection& connection, const RequestScan& scan) {
  return pageOf<RequestRow>(connection.query(
      "SELECT " REQUEST_COLUMNS " FROM requests r WHERE id > ? ORDER BY id", scan.after));
}

Page<JournalRow> select(Connection& connection, const JournalScan& scan) {
  return pageOf<JournalRow>(connection.query(
      "SELECT v.entity_id, v.version, v.request_id, v.differences, v.replaced, " REQUEST_COLUMNS
      " FROM versions v LEFT JOIN requests r ON r.id = v.request_id"
      " WHERE (v.entity_id, v.version, v.request_id) > (?, ?, ?) AND v.entity_id <= ?"
      " ORDER BY v.entity_id, v.version, v.request_id",
      scan.entity.value_or(scan.afterEntity), scan.afterVersion, scan.afterRequest,
      scan.entity.value_or(kLastEntity)));
}

Page<ClaimRow> select(Connection& connection, const ClaimScan& scan) {
  const std::string afterKey = scan.afterKey ? scan.afterKey->toString() : "";
  return claimsIn(connection.query(
      "SELECT key, entity_id, request_id, expiry FROM key_claims"
      " WHERE (entity_id, key) > (?, ?) AND entity_id <= ? ORDER BY entity_id, key",
      scan.entity.value_or(scan.afterEntity), afterKey, scan.entity.value_or(kLastEntity)));
}

Page<JournalRow> select(Connection& connection, const WriteScan& scan) {
  const JournalPlace after = scan.start();
  return pageOf<JournalRow>(connection.query(
      "SELECT v.entity_id, v.version, v.request_id, v.differences, v.replaced, " REQUEST_COLUMNS
      " FROM versions v CROSS JOIN requests r ON r.id = v.request_id AND r.write_id = ?1"
      " WHERE (v.request_id, v.entity_id, v.version) > (?2, ?3, ?4) AND v.request_id <="
      " coalesce((SELECT max(id) FROM requests WHERE write_id = ?1 AND write_id <> id), ?1)"
      " ORDER BY v.request_id, v.entity_id, v.version",
      scan.write, after.request, after.entity, after.version));
}

Page<TimelineRow> select(Connection& connection, const TimelineScan& scan) {
#define SAME_VERSION "other.entity_id = v.entity_id AND other.version = v.version"
#define TIMELINE(past, within, order)                                                            \
  "SELECT (SELECT plan.key FROM versions other JOIN requests plan ON plan.id = other.request_id" \
  " WHERE " SAME_VERSION                                                                         \
  " AND other.request_id > v.request_id ORDER BY other.request_id),"                             \
  " v.entity_id, v.version, v.request_id, v.differences, '', " REQUEST_COLUMNS                   \
  " FROM versions v LEFT JOIN requests r ON r.id = v.request_id"                                 \
  " WHERE (v.request_id, v.entity_id, v.version) " past " (?, ?, ?) AND v.request_id " within    \
  " ?"                                                                                           \
  " AND NOT EXISTS (SELECT 1 FROM versions other"                                                \
  " WHERE " SAME_VERSION                                                                         \
  " AND other.request_id < v.request_id)"                                                        \
  " ORDER BY v.request_id " order ", v.entity_id " order ", v.version " order
  const char* sql = scan.backwards ? TIMELINE("<", ">=", "DESC") : TIMELINE(">", "<=", "ASC");
#undef TIMELINE
#undef SAME_VERSION
  return pageOf<TimelineRow>(connection.query(sql, scan.after.request, scan.after.entity,
                                              scan.after.version, scan.through),
                             pageRowsOf(scan));
}

// GROUP BY would sort every id in memory first.
Page<RequestSpan> select(Connection& connection, const PeriodScan& scan) {
  std::map<std::int64_t, RequestSpan> blocks;
  Query rows = connection.query("SELECT id FROM requests WHERE time BETWEEN ? AND ?", scan.since,
                                scan.until);
  for (RequestId id{}; rows.next();) {
    rows.read(id);
    RequestSpan& span =
        blocks.try_emplace(toInt(id) / PeriodScan::kBlock, RequestSpan{id, id}).first->second;
    span = {std::min(span.first, id), std::max(span.last, id)};
  }
  Page<RequestSpan> page;
  for (const auto& [block, span] : blocks) {
    page.rows.push_back(span);
  }
  return page;
}

Page<RequestRow> select(Connection& connection, const StepScan& scan) {
  const bool resumes = scan.afterStep >= scan.prefix;
  const std::string end = endOfPrefix(scan.prefix);
  return pageOf<RequestRow>(
      connection.query("SELECT " REQUEST_COLUMNS
                       " FROM requests r WHERE step <> '' AND metalake = ?"
                       " AND (step, id) > (?, ?) AND step < ? ORDER BY step, id",
                       scan.metalake, resumes ? scan.afterStep : scan.prefix,
                       resumes ? scan.afterId : RequestId{}, end));
}

Page<LocationRow> select(Connection& connection, const LocationScan& scan) {
  using Entry = std::pair<std::string, EntityId>;
  const std::size_t limit = pageRowsOf(scan);
  const Entry cursor{scan.after.location, scan.after.entity};
  std::set<Entry> first;
  const auto gather = [&](const std::string& least, const std::string& greatest) {
    const Entry after = std::max(cursor, Entry{least, kRoot});
    Query rows = connection.query(
        "SELECT location, entity_id FROM locations WHERE (location, entity_id) > (?, ?)"
        " AND location <= ?"
        " AND (? OR (SELECT deleted_at IS NULL FROM entities WHERE id = entity_id))"
        " ORDER BY location, entity_id",
        after.first, after.second, greatest, std::int64_t{scan.withDropped});
    for (Entry entry; rows.next();) {
      rows.read(entry.first, entry.second);
      if (first.size() == limit && entry > *first.rbegin()) {
        return;
      }
      first.insert(entry);
      if (first.size() > limit) {
        first.erase(std::prev(first.end()));
      }
    }
  };
  for (const std::string& text : scan.equalTo) {
    gather(text, text);
  }
  for (const std::string& prefix : scan.startingWith) {
    gather(prefix, endOfPrefix(prefix));
  }
  Page<LocationRow> page{.more = first.size() == limit};
  for (const auto& [location, entity] : first) {
    page.rows.push_back({location, entity});
  }
  return page;
}

Page<PurgeMark> select(Connection& connection, const PurgeMarkScan& scan) {
  return pageOf<PurgeMark>(connection.query(
      "SELECT entity_id, time FROM purge_marks WHERE entity_id > ? AND entity_id <= ?"
      " ORDER BY entity_id",
      scan.start(), scan.entity.value_or(kLastEntity)));
}

}  // namespace idemcat::store::sqlite
