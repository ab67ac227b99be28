// Every field of a ReadSet and of its Snapshot, and what each mode sees.

#include "store/rig.hpp"

namespace idemcat::store::contract {

using Catch::UnorderedEquals;

TEST_CASE_METHOD(Rig, "a read gives its targets in detail, and their ancestors as summaries") {
  const std::vector tree{entity(1, 0, "m"),          entity(2, 1, "c"),    entity(3, 2, "s"),
                         dropped(entity(4, 2, "d")), entity(5, 4, "old"),  entity(6, 0, "other"),
                         entity(7, 8, "ring"),       entity(8, 7, "ring"), entity(9, 99, "orphan")};
  insert(tree);
  write({ClaimKey{claim(1, 3)}, RecordRequest{request(1, 6, keyOf(1))},
         RecordRequest{request(2, 6, keyOf(2))}, RecordRequest{request(3, 2, keyOf(2))}});

  struct Case {
    ReadSet set;
    Numbers targets;
    Numbers ancestors;
  };
  const std::vector<Case> cases{
      {{}, {}, {}},
      {{.paths = {Path{}}}, {}, {}},
      {{.paths = {{"M"}}}, {}, {}},
      {{.paths = {{"m", "c", "s"}}}, {3}, {1, 2}},
      {{.paths = {{"m", "missing", "c"}}}, {1}, {}},
      {{.paths = {{"m", "c", "d", "old"}}}, {2}, {1}},
      {{.paths = {{"m", "missing", "c"}, {"other"}}}, {1, 6}, {}},
      {{.paths = {{"m", "c", "s"}, {"m"}, {"m", "c", "s"}, {}}}, {1, 3}, {2}},
      {{.ids = {EntityId{5}, EntityId{5}, EntityId{99}, kRoot}}, {5}, {1, 2, 4}},
      {{.ids = {EntityId{7}, EntityId{9}}}, {7, 9}, {8}},
      {{.keys = {keyOf(1)}}, {3}, {1, 2}},
      {{.keys = {keyOf(2), keyOf(3)}}, {2}, {1}},
      {{.paths = {{"other"}}, .keys = {keyOf(3)}}, {6}, {}},
      {{.paths = {{"other"}}, .ids = {EntityId{4}}, .keys = {keyOf(2)}}, {2, 4, 6}, {1}}};
  for (const Mode mode : {Mode::read, Mode::optimistic, Mode::locking, Mode::snapshot}) {
    const auto txn = begin(mode);
    for (const Detail detail : {Detail::summary, Detail::window, Detail::whole}) {
      for (auto [set, targets, ancestors] : cases) {
        CAPTURE(mode, detail, set.paths, targets);
        set.detail = detail;
        Texts expected;
        for (const std::int64_t id : targets) {
          expected.push_back(shown(inDetail(tree[id - 1], detail)));
        }
        for (const std::int64_t id : ancestors) {
          expected.push_back(shown(inDetail(tree[id - 1], Detail::summary)));
        }
        CHECK_THAT(shown(txn->read(set).entities), UnorderedEquals(expected));
      }
    }
  }
}

TEST_CASE_METHOD(Rig, "a read tells what the claims and the journal know of each key") {
  const RequestRow named = request(1, 7, keyOf(0));
  const RequestRow newest = request(4, 8, keyOf(1));
  write({ClaimKey{claim(0, 7, 1)}, RecordRequest{named}, RecordRequest{request(2, 8, keyOf(0))},
         RecordVersion{version(7, 41, 1)}, RecordVersion{version(7, 41, 2)},
         RecordVersion{version(6, 41, 1)}, RecordVersion{version(7, 40, 1)},
         RecordRequest{request(3, 7, keyOf(1))}, RecordRequest{newest}, ClaimKey{claim(2, 7)},
         RecordRequest{request(5, 7, keyOf(2))}, ClaimKey{claim(3, 7, 99)}});

  const Timestamp before = systemNow();
  ReadSet set{.keys = {keyOf(4), keyOf(3), keyOf(2), keyOf(1), keyOf(0), keyOf(0)}};
  // No guess, a right one and a wrong one.
  if (const int guess = GENERATE(0, 7, 8); guess != 0) {
    set.likelyCarriers.assign(set.keys.size(), EntityId{guess});
  }
  const Snapshot snapshot = begin()->read(set);
  CHECK_THAT(shown(snapshot.keys),
             UnorderedEquals(rows(KeyRecord{keyOf(0), claim(0, 7, 1), named, "differences 7 41 1"},
                                  KeyRecord{keyOf(1), std::nullopt, newest},
                                  KeyRecord{keyOf(2), claim(2, 7)},
                                  KeyRecord{keyOf(3), claim(3, 7, 99)})));
  CHECK(snapshot.entities.empty());
  CHECK((before <= snapshot.now && snapshot.now <= systemNow()));
}

TEST_CASE_METHOD(Rig, "only a snapshot is blind to later commits, and it holds none up") {
  const Mode mode = GENERATE(Mode::read, Mode::optimistic, Mode::snapshot);
  const auto txn = begin(mode);
  CHECK(txn->scan(EntityScan{}).rows.empty());
  insert({entity(1, 0, "m")});
  CHECK(txn->scan(EntityScan{}).rows.empty() == (mode == Mode::snapshot));
  CHECK(txn->read({.paths = {{"m"}}}).entities.empty() == (mode == Mode::snapshot));
}

TEST_CASE_METHOD(Rig, "text that is no key stops no read, and the integrity check names it") {
  write({ClaimKey{claim(1, 1)}, ClaimKey{claim(2, 2)}, RecordRequest{request(1, 1, keyOf(1))},
         SetNextIds{EntityId{3}, RequestId{2}}});
  CHECK(begin(Mode::snapshot)->checkIntegrity().faults.empty());
  place.sql("UPDATE key_claims SET key = 'one' WHERE entity_id = 1");
  place.sql("UPDATE requests SET key = 'two'");

  RequestRow keyless = request(1, 1, keyOf(1));
  keyless.key.reset();
  CHECK(firstPage(ClaimScan{}) == rows(claim(2, 2)));
  CHECK(firstPage(RequestScan{}) == rows(keyless));
  CHECK_THAT(begin(Mode::snapshot)->checkIntegrity().faults,
             UnorderedEquals(Texts{R"(the journal or the claims hold "one" where a key belongs)",
                                   R"(the journal or the claims hold "two" where a key belongs)"}));
}

}  // namespace idemcat::store::contract
