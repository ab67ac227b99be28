#include "store/postgres/reads.hpp"

#include <algorithm>
#include <charconv>
#include <concepts>
#include <map>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "store/postgres/columns.hpp"

namespace idemcat::store::postgres {
namespace {

constexpr int kEntityColumns = 13;
constexpr int kClaimColumns = 4;
constexpr int kRequestColumns = 15;

/// The arguments of idemcat.targets. As a tree, paths share the look-ups of their common start.
std::vector<Parameter> targetsOf(const ReadSet& set) {
  Array parents(SqlType::bigint);
  Array names(SqlType::text);
  Array ends(SqlType::bigint);
  std::map<std::pair<std::size_t, std::string_view>, std::size_t> steps;
  for (const Path& path : set.paths) {
    std::size_t step = 0;
    for (const std::string& name : path) {
      const auto [next, isNew] = steps.try_emplace({step, name}, steps.size() + 1);
      if (isNew) {
        parents.push(step);
        names.push(name);
      }
      step = next->second;
    }
    ends.push(step);
  }
  std::vector<Key> keys = set.keys;
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  return parameters(std::move(parents), std::move(names), std::move(ends), Array::of(set.ids),
                    Array::of(keys));
}

template <typename Row>
Row rowIn(Fields& fields);

template <typename Row>
std::optional<Row> rowOrNullIn(Fields& fields, int columns) {
  if (fields.nextIsNull()) {
    fields.skip(columns);
    return std::nullopt;
  }
  return rowIn<Row>(fields);
}

/// Takes apart what idemcat.segments_of has joined.
std::vector<model::Segment> segmentsIn(std::string_view text) {
  constexpr std::size_t kPartsOfOne = 4;
  const std::vector<std::string_view> parts = split(text, '\x1f');
  std::vector<model::Segment> segments;
  for (std::size_t at = 0; at + kPartsOfOne < parts.size(); at += kPartsOfOne) {
    model::Segment& segment = segments.emplace_back(
        model::Segment{.list = std::string(parts[at]),
                       .isEssential = parts[at + 2] == "t",
                       .lines = std::make_shared<const std::string>(parts[at + 3])});
    std::from_chars(parts[at + 1].begin(), parts[at + 1].end(), segment.number);
  }
  return segments;
}

template <>
EntityRow rowIn(Fields& fields) {
  return {.id = fields.next<EntityId>(),
          .parent = fields.next<EntityId>(),
          .kind = fields.next<std::string>(),
          .name = fields.next<std::string>(),
          .version = fields.next<Version>(),
          .deletedAt = fields.nextOrNull<Timestamp>(),
          .droppedBy = fields.nextOrNull<RequestId>(),
          .purgedThrough = fields.next<Version>(),
          .definition = fields.next<std::string>(),
          .properties = fields.next<std::string>(),
          .internalProperties = fields.nextOrNull<std::string>(),
          .extension = fields.nextOrNull<std::string>(),
          .segments = segmentsIn(fields.nextOrNull<std::string_view>().value_or(""))};
}

template <>
RequestRow rowIn(Fields& fields) {
  return {.id = fields.next<RequestId>(),
          .time = fields.next<Timestamp>(),
          .actor = fields.next<std::string>(),
          .metalake = fields.next<std::string>(),
          .request = fields.next<std::string>(),
          .targets = fields.next<std::string>(),
          .carrier = fields.next<EntityId>(),
          .version = fields.next<Version>(),
          .key = fields.nextKey(),
          .expiry = fields.nextOrNull<Timestamp>(),
          .write = fields.nextOrNull<WriteNumber>(),
          .writeRows = fields.next<std::int64_t>(),
          .reason = fields.next<std::string>(),
          .step = fields.next<std::string>(),
          .undoes = fields.nextOrNull<WriteNumber>()};
}

template <>
ClaimRow rowIn(Fields& fields) {
  return {.key = fields.next<Key>(),
          .entity = fields.next<EntityId>(),
          .request = fields.nextOrNull<RequestId>(),
          .expiry = fields.next<Timestamp>()};
}

template <>
JournalRow rowIn(Fields& fields) {
  return {.version = {.entity = fields.next<EntityId>(),
                      .version = fields.next<Version>(),
                      .request = fields.next<RequestId>(),
                      .differences = fields.next<std::string>(),
                      .replaced = fields.next<std::string>()},
          .request = rowOrNullIn<RequestRow>(fields, kRequestColumns)};
}

template <>
TimelineRow rowIn(Fields& fields) {
  return {.made = rowIn<JournalRow>(fields), .planKey = fields.nextKey()};
}

template <>
RequestSpan rowIn(Fields& fields) {
  return {.first = fields.next<RequestId>(), .last = fields.next<RequestId>()};
}

template <>
LocationRow rowIn(Fields& fields) {
  return {.location = fields.next<std::string>(), .entity = fields.next<EntityId>()};
}

template <>
PurgeMark rowIn(Fields& fields) {
  return {.entity = fields.next<EntityId>(), .until = fields.next<Timestamp>()};
}

template <>
KeyRecord rowIn(Fields& fields) {
  return {.key = fields.next<Key>(),
          .claim = rowOrNullIn<ClaimRow>(fields, kClaimColumns),
          .request = rowOrNullIn<RequestRow>(fields, kRequestColumns),
          .differences = fields.next<std::string>()};
}

Fields lastRowOf(const Result& result) {
  return result.row(result.size() - 1);
}

}  // namespace

Statement toLock(const ReadSet& set) {
  return call("lock_targets", targetsOf(set));
}

Statement toLock(const ChildScan& query) {
  return call("lock_children", parameters(query.parent, query.dropped, query.afterName,
                                          query.afterId, pageRowsOf(query)));
}

Statement toRead(const ReadSet& set, Format format, bool drawRequestId) {
  std::vector<Parameter> arguments = targetsOf(set);
  arguments.push_back(toParameter(largeColumns(set.detail)));
  std::string columns = "now, ";
  columns +=
      drawRequestId ? "CASE WHEN now IS NOT NULL THEN nextval('idemcat.request_ids') END" : "NULL";
  columns += fmt::format(", pg_backend_pid(), {}, known, (claim).*, {}, changed",
                         entityColumns("entity", set.detail, format), madeByColumns(format));
  return call("read", std::move(arguments), columns);
}

Snapshot snapshotIn(const Result& result) {
  Snapshot snapshot;
  snapshot.now = lastRowOf(result).next<Timestamp>();
  for (int index = 0; index < result.size() - 1; ++index) {
    Fields fields = result.row(index);
    fields.skip(3);
    if (std::optional<EntityRow> entity = rowOrNullIn<EntityRow>(fields, kEntityColumns)) {
      snapshot.entities.push_back(std::move(*entity));
    } else {
      snapshot.keys.push_back(rowIn<KeyRecord>(fields));
    }
  }
  return snapshot;
}

std::optional<RequestId> requestIdIn(const Result& result) {
  Fields fields = lastRowOf(result);
  fields.skip(1);
  return fields.nextOrNull<RequestId>();
}

std::int64_t serverProcessIn(const Result& result) {
  Fields fields = lastRowOf(result);
  fields.skip(2);
  return fields.next<std::int64_t>();
}

template <typename Row>
Page<Row> pageIn(const Result& result) {
  Page<Row> page;
  for (int index = 0; index < result.size(); ++index) {
    Fields fields = result.row(index);
    page.more = fields.nextIsNull();
    if (!page.more && (!std::same_as<Row, ClaimRow> || result.row(index).nextKey())) {
      page.rows.push_back(rowIn<Row>(fields));
    }
  }
  if (page.more && page.rows.empty()) {
    fail(ErrorCode::damaged, "a whole page of claims is on what is no key; restore a backup");
  }
  return page;
}

template Page<EntityRow> pageIn(const Result& result);
template Page<RequestRow> pageIn(const Result& result);
template Page<JournalRow> pageIn(const Result& result);
template Page<ClaimRow> pageIn(const Result& result);
template Page<TimelineRow> pageIn(const Result& result);
template Page<RequestSpan> pageIn(const Result& result);
template Page<PurgeMark> pageIn(const Result& result);
template Page<LocationRow> pageIn(const Result& result);

}  // namespace idemcat::store::postgres
