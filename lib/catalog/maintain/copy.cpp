#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "catalog/engine.hpp"
#include "catalog/locations.hpp"

namespace idemcat {
namespace catalog {
namespace {

/// Has `queue` queue the operations for each row of a scan, a page at a time, and counts the rows.
template <typename Query, typename Queue>
std::size_t copyRows(store::Txn& source, store::Txn& destination, Query query, Queue queue) {
  std::size_t count = 0;
  for (bool more = true; more;) {
    store::Page<typename Query::Row> page = source.scan(query);
    more = page.more;
    if (more) {
      query.advance(page.rows.back());
    }
    for (auto& row : page.rows) {
      queue(std::move(row));
    }
    destination.flush();
    count += page.rows.size();
  }
  return count;
}

/// A counter that was reset by hand must not hand out an id again.
template <typename Id>
void keepAbove(Id& counter, Id used) {
  counter = std::max(counter, Id{toInt(used) + 1});
}

}  // namespace
}  // namespace catalog

CopyReport Catalog::copyTo(const std::string& destination) const {
  const std::unique_ptr<store::Store> target = store::openStore(destination);
  const std::unique_ptr<store::Txn> from =
      engine_->store().begin(store::Mode::snapshot, engine_->deadline());
  // Read first, so that a source that cannot be read leaves no destination behind.
  store::SetNextIds nextIds = from->nextIds();
  // The tables are made in the transaction that fills them: a copy cut short is no catalog.
  const std::unique_ptr<store::Txn> to = target->create(engine_->deadline());
  if (!to) {
    fail(ErrorCode::alreadyExists, "{} already holds a catalog; copy to a new place",
         target->describe());
  }
  to->queue(store::BeginBulkLoad{});
  CopyReport report;
  report.entities = catalog::copyRows(*from, *to, store::EntityScan{}, [&](store::EntityRow row) {
    catalog::keepAbove(nextIds.entity, row.id);
    const EntityId id = row.id;
    std::vector<model::Segment> segments = std::exchange(row.segments, {});
    to->queue(store::InsertEntity{std::move(row)});
    for (model::Segment& segment : segments) {
      to->queue(store::PutSegment{id, std::move(segment)});
    }
  });
  report.journalRecords =
      catalog::copyRows(*from, *to, store::RequestScan{}, [&](store::RequestRow row) {
        catalog::keepAbove(nextIds.request, row.id);
        to->queue(store::RecordRequest{std::move(row)});
      });
  catalog::copyRows(*from, *to, store::JournalScan{}, [&](store::JournalRow row) {
    to->queue(store::RecordVersion{std::move(row.version)});
  });
  report.claims = catalog::copyRows(*from, *to, store::ClaimScan{},
                                    [&](store::ClaimRow row) { to->queue(store::ClaimKey{row}); });
  if (from->format() == 1) {
    catalog::indexLocations(*from, *to);
  } else {
    catalog::copyRows(
        *from, *to, store::LocationScan{.startingWith = {""}, .withDropped = true},
        [&](store::LocationRow row) { to->queue(store::AddLocation{std::move(row)}); });
  }
  catalog::copyRows(*from, *to, store::PurgeMarkScan{},
                    [&](store::PurgeMark mark) { to->queue(store::RaisePurgeMark{mark}); });
  to->queue(nextIds);
  to->commit();
  if (engine_->options().onStoreCreated) {
    engine_->options().onStoreCreated(target->describe());
  }
  return report;
}

}  // namespace idemcat
