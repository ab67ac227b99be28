#include <fmt/core.h>

#include "store/postgres/columns.hpp"
#include "store/postgres/reads.hpp"

namespace idemcat::store::postgres {
namespace {

/// The answer about what format 1 did not record.
constexpr const char* kNoRows = "SELECT NULL WHERE false";

// The next two queries must answer on format 1, where nobody may be able to add a function. So they
// are plain SQL, which needs the settings that the functions carry with them.
constexpr const char* kPlanByIndex = R"(
  SELECT set_config(name, 'off', true)
  FROM unnest(ARRAY['jit', 'enable_seqscan', 'enable_bitmapscan', 'enable_sort', 'enable_hashjoin',
                    'enable_mergejoin']) name)";

constexpr const char* kPeriod = R"(
  SELECT min(id), max(id) FROM idemcat.requests WHERE time BETWEEN $1 AND $2
  GROUP BY id / $3 ORDER BY 1)";

// It takes one row too many. Like the functions, it ends a page with a null if more follows.
constexpr const char* kTimeline = R"(
  SELECT CASE WHEN place <= $5 AND bytes - size <= $6 THEN v.entity_id END, v.version, v.request_id,
         v.differences, '', {request},
         (SELECT plan.key FROM idemcat.versions other
          JOIN idemcat.requests plan ON plan.id = other.request_id
          WHERE (other.entity_id, other.version) = (v.entity_id, v.version)
            AND other.request_id > v.request_id ORDER BY other.request_id LIMIT 1)
  FROM (
    SELECT *, row_number() OVER so_far AS place, sum(size) OVER so_far AS bytes,
           sum(size) OVER so_far - size - lag(size, 1, 0) OVER so_far AS bytes_before_last
    FROM (
      SELECT entity_id, version, request_id, differences, octet_length(differences) + coalesce(
        (SELECT octet_length(request) + octet_length(targets) FROM idemcat.requests
         WHERE id = request_id), 0) AS size
      FROM idemcat.versions v
      WHERE (request_id, entity_id, version) {past} ($1, $2, $3) AND request_id {within} $4
        AND request_id = (SELECT min(other.request_id) FROM idemcat.versions other
                          WHERE (other.entity_id, other.version) = (v.entity_id, v.version))
      ORDER BY {order} LIMIT $5 + 1) v
    WINDOW so_far AS (ORDER BY {order} ROWS UNBOUNDED PRECEDING)) v
  LEFT JOIN idemcat.requests r ON r.id = v.request_id
  WHERE bytes_before_last <= $6 ORDER BY {order})";

std::string journalColumns(Format format) {
  return (format == 1 ? "(made).*, '', " : "(made).*, ") + madeByColumns(format);
}

}  // namespace

std::vector<Statement> toScan(const ChildScan& query, Format format) {
  return {call("scan_children",
               parameters(query.parent, query.dropped, query.afterName, query.afterId,
                          largeColumns(query.detail), pageRowsOf(query), kPageBytes),
               entityColumns("scan_children", query.detail, format))};
}

std::vector<Statement> toScan(const EntityScan& query, Format format) {
  return {call("scan_entities",
               parameters(query.after, largeColumns(query.detail), kPageRows, kPageBytes),
               entityColumns("scan_entities", query.detail, format))};
}

std::vector<Statement> toScan(const RequestScan& query, Format format) {
  return {call("scan_requests", parameters(query.after, kPageRows, kPageBytes),
               requestColumns("*", format))};
}

std::vector<Statement> toScan(const JournalScan& query, Format format) {
  return {call(
      "scan_journal",
      parameters(query.entity.value_or(query.afterEntity), query.afterVersion, query.afterRequest,
                 query.entity.value_or(kLastEntity), kPageRows, kPageBytes),
      journalColumns(format))};
}

std::vector<Statement> toScan(const ClaimScan& query, Format /*format*/) {
  return {call("scan_claims",
               parameters(query.entity.value_or(query.afterEntity),
                          query.afterKey ? query.afterKey->toString() : std::string(),
                          query.entity.value_or(kLastEntity), kPageRows),
               "*")};
}

std::vector<Statement> toScan(const WriteScan& query, Format format) {
  if (format == 1) {
    return {{kNoRows}};
  }
  const JournalPlace after = query.start();
  return {call(
      "scan_write",
      parameters(query.write, after.request, after.entity, after.version, kPageRows, kPageBytes),
      journalColumns(format))};
}

std::vector<Statement> toScan(const TimelineScan& query, Format format) {
  const std::string sql =
      fmt::format(kTimeline, fmt::arg("request", requestColumns("r.*", format)),
                  fmt::arg("past", query.backwards ? "<" : ">"),
                  fmt::arg("within", query.backwards ? ">=" : "<="),
                  fmt::arg("order", fmt::format("v.request_id {0}, v.entity_id {0}, v.version {0}",
                                                query.backwards ? "DESC" : "ASC")));
  return {{kPlanByIndex},
          {sql, parameters(query.after.request, query.after.entity, query.after.version,
                           query.through, pageRowsOf(query), kPageBytes)}};
}

std::vector<Statement> toScan(const PeriodScan& query, Format /*format*/) {
  return {{kPlanByIndex}, {kPeriod, parameters(query.since, query.until, PeriodScan::kBlock)}};
}

std::vector<Statement> toScan(const StepScan& query, Format format) {
  if (format == 1) {
    return {{kNoRows}};
  }
  return {call("scan_steps",
               parameters(query.metalake, query.prefix, query.afterStep, query.afterId, kPageRows,
                          kPageBytes),
               "*")};
}

std::vector<Statement> toScan(const LocationScan& query, Format format) {
  if (format == 1) {
    return {{kNoRows}};
  }
  return {
      call("scan_locations",
           parameters(Array::of(query.equalTo), Array::of(query.startingWith), query.withDropped,
                      query.after.location, query.after.entity, pageRowsOf(query)),
           "*")};
}

std::vector<Statement> toScan(const PurgeMarkScan& query, Format format) {
  if (format == 1) {
    return {{kNoRows}};
  }
  return {call("scan_purge_marks",
               parameters(query.start(), query.entity.value_or(kLastEntity), kPageRows), "*")};
}

}  // namespace idemcat::store::postgres
