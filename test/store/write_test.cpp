// Every field and every guard of every operation.

#include "store/rig.hpp"
#include "support/errors.hpp"

namespace idemcat::store::contract {

TEST_CASE_METHOD(Rig, "an insert is refused only the name of a live sibling") {
  insert({entity(1, 0, "a"), dropped(entity(2, 0, "b"))});
  checkRefused(InsertEntity{entity(3, 0, "a")});
  insert({entity(3, 0, "b"), entity(4, 0, "A"), entity(5, 1, "a"), dropped(entity(6, 0, "a"))});
  CHECK(firstPage(EntityScan{}).size() == 6);
}

TEST_CASE_METHOD(Rig, "an id that is used twice is damage, and no race") {
  const Operation operation =
      GENERATE(as<Operation>{}, InsertEntity{dropped(entity(1, 0, "a"))},
               RecordRequest{request(1, 1)}, RecordVersion{version(1, 1, 1)});
  write({operation});
  CHECK_FAILS(write({operation}), damaged, "");
}

TEST_CASE_METHOD(Rig, "an update writes the columns that it names, if the row is as read") {
  const EntityRow old = entity(1, 0, "a");
  const EntityRow sibling = entity(2, 0, "b");
  insert({old, sibling});
  checkRefused(UpdateEntity{old, Version{20}});
  checkRefused(UpdateEntity{old, old.version, RequestId{1}});
  checkRefused(UpdateEntity{entity(1, 0, "b"), old.version});
  checkRefused(UpdateEntity{entity(3, 0, "c"), old.version});

  const Detail given = GENERATE(Detail::summary, Detail::window, Detail::whole);
  EntityRow next = inDetail(dropped(entity(7, 2, "b")), given);
  next.id = old.id;
  next.kind = "table";
  write({UpdateEntity{next, old.version}});
  next.kind = old.kind;
  next.purgedThrough = old.purgedThrough;
  next.internalProperties = next.internalProperties.value_or(*old.internalProperties);
  next.extension = next.extension.value_or(*old.extension);
  CHECK(firstPage(EntityScan{}) == rows(next, sibling));

  checkRefused(UpdateEntity{old, next.version});
  checkRefused(UpdateEntity{old, next.version, RequestId{1}});
  checkRefused(UpdateEntity{entity(1, 0, "b"), next.version, next.droppedBy});
  write({UpdateEntity{old, next.version, next.droppedBy}});
  CHECK(firstPage(EntityScan{}) == rows(old, sibling));
}

TEST_CASE_METHOD(Rig, "the guards of the tree count only what is live") {
  insert({entity(1, 0, "m"), entity(2, 1, "c"), dropped(entity(3, 2, "s"))});
  write({HoldParent{EntityId{1}}, HoldParent{EntityId{2}}, ExpectChildless{EntityId{2}},
         ExpectChildless{EntityId{3}}});
  checkRefused(HoldParent{EntityId{3}});
  checkRefused(HoldParent{EntityId{4}});
  checkRefused(ExpectChildless{EntityId{1}});
}

TEST_CASE_METHOD(Rig, "a claim is replaced or released only as it was read") {
  const ClaimRow old = claim(1, 2, GENERATE(as<std::optional<std::int64_t>>{}, 3, std::nullopt));
  const ClaimRow next{old.key, EntityId{4}, RequestId{5}, fromEpochMs(6)};
  checkRefused(ClaimKey{next, old});
  write({ClaimKey{old}});
  checkRefused(ClaimKey{old});
  checkRefused(ClaimKey{next, ClaimRow{old.key, next.entity, old.request, old.expiry}});
  checkRefused(ClaimKey{next, ClaimRow{old.key, old.entity, next.request, old.expiry}});
  checkRefused(ClaimKey{next, ClaimRow{old.key, old.entity, old.request, next.expiry}});
  write({ClaimKey{next, old}});
  checkRefused(ClaimKey{old, ClaimRow{old.key, next.entity, std::nullopt, next.expiry}});

  write({ReleaseKey{keyOf(2), next.entity, next.expiry},
         ReleaseKey{next.key, old.entity, next.expiry},
         ReleaseKey{next.key, next.entity, old.expiry}});
  CHECK(firstPage(ClaimScan{}) == rows(next));
  write({ReleaseKey{next.key, next.entity, next.expiry}});
  CHECK(firstPage(ClaimScan{}).empty());
}

TEST_CASE_METHOD(Rig, "an erased entity takes along what only it refers to") {
  const EntityRow doomed = entity(1, 0, "a");
  insert({doomed, entity(2, 0, "b")});
  write({RecordRequest{request(1, 1)}, RecordRequest{request(2, 1)}, RecordRequest{request(3, 1)},
         RecordVersion{version(1, 1, 1)}, RecordVersion{version(1, 2, 1)},
         RecordVersion{version(1, 3, 2)}, RecordVersion{version(2, 1, 2)}, ClaimKey{claim(1, 1, 2)},
         ClaimKey{claim(2, 2, 2)}});
  checkRefused(EraseEntity{doomed.id, Version{1}});
  write({EraseEntity{doomed.id, doomed.version}});
  checkRefused(EraseEntity{doomed.id, doomed.version});

  CHECK(firstPage(EntityScan{}) == rows(entity(2, 0, "b")));
  CHECK(firstPage(RequestScan{}) == rows(request(2, 1), request(3, 1)));
  CHECK(firstPage(JournalScan{}) == rows(JournalRow{version(2, 1, 2), request(2, 1)}));
  CHECK(firstPage(ClaimScan{}) == rows(claim(2, 2, 2)));
}

TEST_CASE_METHOD(Rig, "an erased request takes its versions and its own claim, and marks the gap") {
  EntityRow raised = entity(1, 0, "a");
  const EntityRow beyond = entity(2, 0, "b");
  const RequestRow heir = request(3, 2, keyOf(2));
  insert({raised, beyond});
  write({RecordRequest{request(1, 1, keyOf(1))}, RecordRequest{request(2, 2, keyOf(2))},
         RecordRequest{heir}, RecordVersion{version(1, 15, 1)}, RecordVersion{version(1, 16, 1)},
         RecordVersion{version(1, 17, 1)}, RecordVersion{version(2, 3, 1)},
         RecordVersion{version(1, 18, 3)}, ClaimKey{claim(1, 1, 1)}, ClaimKey{claim(2, 2, 3)}});
  write({EraseRequest{RequestId{1}}, EraseRequest{RequestId{2}}, EraseRequest{RequestId{99}}});

  raised.purgedThrough = Version{17};
  CHECK(firstPage(EntityScan{}) == rows(raised, beyond));
  CHECK(firstPage(RequestScan{}) == rows(heir));
  CHECK(firstPage(JournalScan{}) == rows(JournalRow{version(1, 18, 3), heir}));
  CHECK(firstPage(ClaimScan{}) == rows(claim(2, 2, 3)));
}

TEST_CASE_METHOD(Rig, "an erasure marks how far it has cut into the past") {
  const EntityRow parent = dropped(entity(1, 0, "m"));
  const EntityRow child = dropped(entity(2, 1, "c"));
  const RequestRow late = request(2, 1);
  insert({parent, child, entity(3, 0, "other")});
  write({EraseEntity{child.id, child.version}});
  CHECK(firstPage(PurgeMarkScan{}) == rows(PurgeMark{parent.id, *child.deletedAt}));

  write({RecordRequest{request(1, 1)}, RecordRequest{late}, RecordVersion{version(1, 1, 1)},
         RecordVersion{version(1, 2, 2)}, RecordVersion{version(3, 1, 2)}, EraseRequest{late.id},
         EraseRequest{RequestId{1}}, RaisePurgeMark{{EntityId{3}, fromEpochMs(1)}}});
  const PurgeMark other{EntityId{3}, late.time};
  CHECK(firstPage(PurgeMarkScan{.entity = parent.id}) == rows(PurgeMark{parent.id, late.time}));
  CHECK(firstPage(PurgeMarkScan{.after = parent.id}) == rows(other));
  write({EraseEntity{parent.id, parent.version}});
  CHECK(firstPage(PurgeMarkScan{}) == rows(PurgeMark{kRoot, late.time}, other));
}

TEST_CASE_METHOD(Rig, "ids go on from where they were set, and none comes twice") {
  CHECK(begin()->nextIds().entity == EntityId{1});
  CHECK(begin()->nextIds().request == RequestId{1});
  write({SetNextIds{EntityId{10}, RequestId{20}}});
  CHECK(begin()->nextIds().entity == EntityId{10});
  CHECK(begin()->nextIds().request == RequestId{20});

  const auto txn = begin(GENERATE(Mode::optimistic, Mode::locking));
  txn->read({});
  CHECK(txn->allocateEntityIds(0).empty());
  CHECK(txn->allocateRequestIds(0).empty());
  CHECK(txn->allocateEntityIds(2) == std::vector{EntityId{10}, EntityId{11}});
  CHECK(txn->allocateRequestIds(1) == std::vector{RequestId{20}});
  CHECK(txn->allocateRequestIds(2) == std::vector{RequestId{21}, RequestId{22}});
  txn->commit();
  CHECK(begin()->nextIds().entity == EntityId{12});
  CHECK(begin()->nextIds().request == RequestId{23});
}

TEST_CASE_METHOD(Rig, "a bulk load leaves the rows, indexes and guards of any other store") {
  const test::TestStore loadedPlace;
  store = openStore(loadedPlace.location());
  const auto load = [&](const Operations& operations) {
    const auto txn = store->create(deadlineAfter(std::chrono::minutes{1}));
    REQUIRE(txn);
    txn->queue(BeginBulkLoad{});
    for (const Operation& operation : operations) {
      txn->queue(operation);
    }
    txn->commit();
  };
  const EntityRow row = entity(1, 0, "a");
  CHECK_THROWS_AS(load({InsertEntity{row}, InsertEntity{entity(2, 0, "a")}}), Error);
  CHECK_THROWS_AS(load({ClaimKey{claim(1, 1)}, ClaimKey{claim(1, 2)}}), Error);
  load({InsertEntity{row}, ClaimKey{claim(2, 1, 5)}, ClaimKey{claim(1, 2)}});

  CHECK(firstPage(EntityScan{}) == rows(row));
  CHECK(firstPage(ClaimScan{}) == rows(claim(2, 1, 5), claim(1, 2)));
  checkRefused(InsertEntity{entity(2, 0, "a")});
  checkRefused(ClaimKey{claim(1, 1)});
  const char* indexes =
      test::backendUnderTest() == test::Backend::sqlite
          ? "SELECT name || coalesce(sql, '') FROM sqlite_schema ORDER BY 1"
          : "SELECT indexdef FROM pg_indexes WHERE schemaname = 'idemcat' ORDER BY 1";
  CHECK(loadedPlace.sql(indexes) == place.sql(indexes));
  store.reset();  // Before its place goes.
}

TEST_CASE_METHOD(Rig, "operations take effect in order, and for others only with the commit") {
  const bool commits = GENERATE(false, true);
  const EntityRow first = entity(1, 0, "a");
  const Texts expected = rows(entity(2, 0, "a"));
  auto txn = begin(Mode::optimistic);
  txn->queue(ConfirmDurable{});
  txn->queue(InsertEntity{first});
  txn->queue(EraseEntity{first.id, first.version});
  txn->queue(InsertEntity{entity(2, 0, "a")});
  txn->queue(ConfirmDurable{EntityId{2}});
  CHECK(shown(txn->scan(EntityScan{}).rows) == expected);
  txn->flush();
  CHECK(firstPage(EntityScan{}).empty());
  if (commits) {
    txn->commit();
  }
  txn.reset();
  CHECK(firstPage(EntityScan{}) == (commits ? expected : Texts{}));
  CHECK(store->create(deadlineAfter(std::chrono::minutes{1})) == nullptr);
}

}  // namespace idemcat::store::contract
