// The segments of an entity: how they are written, and which reads give them.

#include <fmt/core.h>

#include "store/rig.hpp"

namespace idemcat::store::contract {
namespace {

using model::Segment;

Segment segment(std::string list, std::int64_t number, bool isEssential, std::string lines) {
  return {std::move(list), number, isEssential,
          std::make_shared<const std::string>(std::move(lines))};
}

/// Its segments are in the order of a read, which is not that of a language or of their digits.
EntityRow segmented(std::int64_t id, std::int64_t parent) {
  EntityRow row = entity(id, parent, fmt::format("table {}", id));
  const auto lines = [&](int part) {
    return fmt::format("{{\"größe\":\"\\u001f'\"}}\nlines {} {}\n", id, part);
  };
  row.segments = {segment("snapshot-log", 2, true, lines(1)),
                  segment("snapshota", 2, false, lines(2)),
                  segment("snapshota", 10, true, lines(3)),
                  segment("snapshota", 5'000'000'000, false, lines(4))};
  return row;
}

}  // namespace

TEST_CASE_METHOD(Rig, "reads and scans give the segments of their detail, by list and number") {
  const EntityRow parent = segmented(1, 0);
  const EntityRow child = segmented(2, 1);
  const EntityRow plain = entity(3, 1, "without");
  EntityRow reversed = child;
  std::ranges::reverse(reversed.segments);
  insert({parent, reversed, plain});

  const Detail detail = GENERATE(Detail::summary, Detail::window, Detail::whole, Detail::essential);
  const auto seen = [&](const EntityRow& row) { return inDetail(row, detail); };
  CHECK(firstPage(EntityScan{detail}) == rows(seen(parent), seen(child), seen(plain)));
  CHECK(firstPage(ChildScan{.parent = parent.id, .detail = detail}) ==
        rows(seen(child), seen(plain)));

  const auto txn = begin(GENERATE(Mode::read, Mode::locking, Mode::snapshot));
  const ReadSet twice{.paths = {{parent.name, child.name}}, .ids = {child.id}, .detail = detail};
  CHECK_THAT(shown(txn->read(twice).entities),
             Catch::UnorderedEquals(rows(inDetail(parent, Detail::summary), seen(child))));
}

TEST_CASE_METHOD(Rig, "a segment is replaced or erased alone, and an update leaves it") {
  EntityRow row = segmented(1, 0);
  const EntityRow other = segmented(2, 0);
  insert({row, other});
  const Segment replacement = segment("snapshota", 10, false, "other lines\n");
  write({UpdateEntity{entity(1, 0, row.name), row.version}, PutSegment{row.id, replacement},
         EraseSegment{row.id, "snapshota", 2}, EraseSegment{row.id, "snapshota", 3}});
  row.segments = {row.segments[0], replacement, row.segments[3]};
  CHECK(firstPage(EntityScan{}) == rows(row, other));
}

TEST_CASE_METHOD(Rig, "the last operation on a segment wins, unless the transaction fails") {
  EntityRow row = entity(1, 0, "a");
  const Segment first = segment("list", 1, true, "first\n");
  const Segment second = segment("list", 2, true, "second\n");
  const Segment third = segment("list", 2, false, "third\n");
  write({InsertEntity{row}, PutSegment{row.id, first}, EraseSegment{row.id, "list", 1},
         EraseSegment{row.id, "list", 2}, PutSegment{row.id, second}, PutSegment{row.id, third}});
  row.segments = {third};
  CHECK(firstPage(EntityScan{}) == rows(row));

  CHECK_THROWS_AS(write({UpdateEntity{row, Version{1}}, PutSegment{row.id, first},
                         EraseSegment{row.id, "list", 2}}),
                  OptimisticLockConflict);
  CHECK(firstPage(EntityScan{}) == rows(row));
}

TEST_CASE_METHOD(Rig, "an erased entity takes its own segments along") {
  const EntityRow doomed = segmented(1, 0);
  const EntityRow other = segmented(2, 0);
  insert({doomed, other});
  checkRefused(EraseEntity{doomed.id, Version{1}});
  write({EraseEntity{doomed.id, doomed.version}});
  // Only a row of the same id would show what was left.
  insert({entity(1, 0, "again")});
  CHECK(firstPage(EntityScan{}) == rows(entity(1, 0, "again"), other));
}

TEST_CASE_METHOD(Rig, "segments count towards the size of a page that holds them") {
  const std::string large(kPageBytes / 3, 'x');
  std::vector<EntityRow> all;
  for (std::int64_t id = 1; id <= 3; ++id) {
    all.push_back(entity(id, 0, std::to_string(id)));
    all.back().segments = {segment("list", 1, true, large), segment("list", 2, true, large)};
  }
  insert(all);

  for (const Detail detail : {Detail::window, Detail::whole, Detail::essential}) {
    CAPTURE(detail);
    const Texts expected =
        rows(inDetail(all[0], detail), inDetail(all[1], detail), inDetail(all[2], detail));
    const Numbers sizes = detail == Detail::window ? Numbers{3} : Numbers{2, 1};
    checkPages(EntityScan{detail}, expected, sizes);
    checkPages(ChildScan{.detail = detail}, expected, sizes);
  }
}

}  // namespace idemcat::store::contract
