#include "store/postgres/write_queue.hpp"

#include <utility>

#include "base/overloaded.hpp"

namespace idemcat::store::postgres {
namespace {

template <typename Field>
std::optional<Field> fieldOf(const std::optional<ClaimRow>& claim, Field ClaimRow::*field) {
  return claim ? std::optional((*claim).*field) : std::nullopt;
}

}  // namespace

template <typename... Values>
void WriteQueue::add(std::string_view function, const Values&... values) {
  if (batches_.empty() || batches_.back().function != function) {
    batches_.push_back({function, {Array(kSqlTypeOf<Values>)...}});
  }
  auto column = batches_.back().columns.begin();
  const auto fill = [&](const auto& value) {
    const std::size_t before = column->bytes();
    column->push(value);
    bytes_ += column->bytes() - before;
    ++column;
  };
  (fill(values), ...);
  ++operations_;
}

void WriteQueue::push(const Operation& operation) {
  const Overloaded encode{
      [this](const InsertEntity& insert) {
        const EntityRow& row = insert.row;
        add("insert_entities", row.id, row.parent, row.kind, row.name, row.version, row.deletedAt,
            row.droppedBy, row.purgedThrough, row.definition, row.properties,
            row.internalProperties, row.extension);
      },
      [this](const UpdateEntity& update) {
        const EntityRow& row = update.row;
        add("update_entities", row.id, row.parent, row.kind, row.name, row.version, row.deletedAt,
            row.droppedBy, row.definition, row.properties, row.internalProperties, row.extension,
            update.readVersion, update.readDroppedBy);
      },
      [this](const PutSegment& put) {
        const model::Segment& segment = put.segment;
        add("put_segments", put.entity, segment.list, segment.number,
            std::int64_t{segment.isEssential}, *segment.lines);
      },
      [this](const EraseSegment& erase) {
        add("erase_segments", erase.entity, erase.list, erase.number);
      },
      [this](const HoldParent& hold) { add("hold_parents", hold.id); },
      [this](const ExpectChildless& expect) { add("expect_childless", expect.id); },
      [this](const ClaimKey& take) {
        const ClaimRow& claim = take.claim;
        add("claim_keys", claim.key, claim.entity, claim.request, claim.expiry,
            fieldOf(take.replaces, &ClaimRow::entity),
            take.replaces ? take.replaces->request : std::nullopt,
            fieldOf(take.replaces, &ClaimRow::expiry));
      },
      [this](const ReleaseKey& release) {
        add("release_keys", release.key, release.entity, release.expiry);
      },
      [this](const RecordRequest& record) {
        const RequestRow& row = record.row;
        add("record_requests", row.id, row.time, row.actor, row.metalake, row.request, row.targets,
            row.carrier, row.version, row.key, row.expiry, row.write, row.writeRows, row.reason,
            row.step, row.undoes);
      },
      [this](const RecordVersion& record) {
        const VersionRow& row = record.row;
        add("record_versions", row.entity, row.version, row.request, row.differences, row.replaced);
      },
      [this](const AddLocation& added) {
        add("add_locations", added.row.location, added.row.entity);
      },
      [this](const ClearLocations& clear) { add("clear_locations", clear.entity); },
      [this](const LockLocations&) {
        batches_.push_back({"lock_locations", {}});
      },
      [this](const RaisePurgeMark& raise) {
        add("raise_purge_marks", raise.mark.entity, raise.mark.until);
      },
      [this](const EraseEntity& erase) { add("erase_entities", erase.id, erase.readVersion); },
      [this](const EraseRequest& erase) { add("erase_requests", erase.id); },
      [this](const ConfirmDurable& confirm) { add("confirm_durable", confirm.id); },
      [](const BeginBulkLoad&) {},
      [this](const SetNextIds& next) { add("set_next_ids", next.entity, next.request); }};
  std::visit(encode, operation);
}

bool WriteQueue::full() const {
  constexpr std::size_t kMaxOperations = 5000;
  constexpr std::size_t kMaxBytes = std::size_t{4} << 20U;
  return operations_ >= kMaxOperations || bytes_ >= kMaxBytes;
}

void WriteQueue::moveTo(std::vector<Statement>& statements) {
  for (Batch& batch : batches_) {
    std::vector<Parameter> arguments;
    arguments.reserve(batch.columns.size());
    for (Array& column : batch.columns) {
      arguments.push_back(std::move(column).finish());
    }
    statements.push_back(call(batch.function, std::move(arguments)));
  }
  *this = {};
}

}  // namespace idemcat::store::postgres
