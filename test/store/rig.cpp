#include "store/rig.hpp"

#include <chrono>
#include <utility>

#include <fmt/core.h>

namespace idemcat::store::contract {
namespace {

Deadline inAMinute() {
  return deadlineAfter(std::chrono::minutes{1});
}

std::string field(const std::string& value) {
  return "'" + value + "'";
}

std::string field(std::int64_t value) {
  return std::to_string(value);
}

std::string field(Timestamp value) {
  return std::to_string(toEpochMs(value));
}

std::string field(const Key& value) {
  return value.toString();
}

template <typename Value>
std::string field(const Value& value) {
  if constexpr (std::is_enum_v<Value>) {
    return std::to_string(toInt(value));
  } else {
    return shown(value);
  }
}

template <typename Value>
std::string field(const std::optional<Value>& value) {
  return value ? field(*value) : "null";
}

template <typename... Values>
std::string record(const Values&... values) {
  return "(" + ((field(values) + " ") + ...) + ")";
}

}  // namespace

Key keyOf(std::int64_t number) {
  return Key::tryParse(fmt::format("00000000-0000-0000-0000-{:012x}", number)).value();
}

std::string longText() {
  std::string text;
  while (text.size() < 10'000) {
    text += "é" + Uuid::fromText(text).toString();
  }
  return text;
}

EntityRow entity(std::int64_t id, std::int64_t parent, std::string name) {
  return {.id = EntityId{id},
          .parent = EntityId{parent},
          .kind = "schema",
          .name = std::move(name),
          .version = Version{id + 20},
          .purgedThrough = Version{id + 10},
          .definition = fmt::format("definition {}", id),
          .properties = fmt::format(R"(größe "\u0000' {{{}}})", id),
          .internalProperties = fmt::format("window {}", id),
          .extension = fmt::format("extension {}", id)};
}

EntityRow dropped(EntityRow row) {
  row.deletedAt = fromEpochMs(5'000'000'000'000 + toInt(row.id));
  row.droppedBy = RequestId{toInt(row.id) + 30};
  return row;
}

EntityRow inDetail(EntityRow row, Detail detail) {
  if (detail == Detail::essential) {
    std::erase_if(row.segments, [](const model::Segment& one) { return !one.isEssential; });
  } else if (detail != Detail::whole) {
    row.extension.reset();
    row.segments.clear();
  }
  if (detail == Detail::summary) {
    row.internalProperties.reset();
  }
  return row;
}

RequestRow request(std::int64_t id, std::int64_t carrier, std::optional<Key> key) {
  return {.id = RequestId{id},
          .time = fromEpochMs(6'000'000'000'000 + id),
          .actor = fmt::format("actor {}", id),
          .metalake = fmt::format("metalake {}", id),
          .request = fmt::format("request {}", id),
          .targets = fmt::format("targets {}", id),
          .carrier = EntityId{carrier},
          .version = Version{id + 40},
          .key = key,
          .expiry = key ? std::optional(fromEpochMs(7'000'000'000'000 + id)) : std::nullopt,
          .write = WriteNumber{id + 50},
          .writeRows = id + 60,
          .reason = fmt::format("reason {}", id),
          .step = fmt::format("step {}", id),
          .undoes = WriteNumber{id + 70}};
}

VersionRow version(std::int64_t entity, std::int64_t number, std::int64_t request) {
  return {EntityId{entity}, Version{number}, RequestId{request},
          fmt::format("differences {} {} {}", entity, number, request),
          fmt::format("replaced {} {} {}", entity, number, request)};
}

ClaimRow claim(std::int64_t key, std::int64_t entity, std::optional<std::int64_t> request) {
  return {keyOf(key), EntityId{entity}, request ? std::optional(RequestId{*request}) : std::nullopt,
          fromEpochMs(8'000'000'000'000 + key)};
}

std::string shown(const EntityRow& row) {
  std::string segments;
  for (const model::Segment& one : row.segments) {
    segments += record(one.list, one.number, std::int64_t{one.isEssential}, *one.lines);
  }
  return record(row.id, row.parent, row.kind, row.name, row.version, row.deletedAt, row.droppedBy,
                row.purgedThrough, row.definition, row.properties, row.internalProperties,
                row.extension, segments);
}

std::string shown(const RequestRow& row) {
  return record(row.id, row.time, row.actor, row.metalake, row.request, row.targets, row.carrier,
                row.version, row.key, row.expiry, row.write, row.writeRows, row.reason, row.step,
                row.undoes);
}

std::string shown(const VersionRow& row) {
  return record(row.entity, row.version, row.request, row.differences, row.replaced);
}

std::string shown(const ClaimRow& row) {
  return record(row.key, row.entity, row.request, row.expiry);
}

std::string shown(const JournalRow& row) {
  return record(row.version, row.request);
}

std::string shown(const TimelineRow& row) {
  return record(row.made, row.planKey);
}

std::string shown(const LocationRow& row) {
  return record(row.location, row.entity);
}

std::string shown(const PurgeMark& row) {
  return record(row.entity, row.until);
}

std::string shown(const KeyRecord& row) {
  return record(row.key, row.claim, row.request, row.differences);
}

Rig::Rig() : store(openStore(place.location())) {
  store->create(inAMinute())->commit();
}

std::unique_ptr<Txn> Rig::begin(Mode mode) const {
  return store->begin(mode, inAMinute());
}

void Rig::write(const Operations& operations) const {
  const auto txn = begin(Mode::optimistic);
  for (const Operation& operation : operations) {
    txn->queue(operation);
  }
  txn->commit();
}

void Rig::insert(const std::vector<EntityRow>& entities) const {
  Operations inserts;
  for (const EntityRow& row : entities) {
    inserts.emplace_back(InsertEntity{row});
    for (const model::Segment& segment : row.segments) {
      inserts.emplace_back(PutSegment{row.id, segment});
    }
  }
  write(inserts);
}

void Rig::checkRefused(const Operation& operation) const {
  const auto contents = [&] {
    return std::vector{firstPage(EntityScan{}), firstPage(RequestScan{}), firstPage(ClaimScan{})};
  };
  const std::vector<Texts> before = contents();
  CHECK_THROWS_AS(write({RecordRequest{request(999, 1)}, operation}), OptimisticLockConflict);
  CHECK(contents() == before);
}

}  // namespace idemcat::store::contract
