#include <fmt/core.h>

#include "catalog/fixture.hpp"

namespace idemcat::test {
namespace {

struct Undoing : Fixture {
  WriteNumber write(const Request& request, const WriteOptions& how = {}) {
    return catalog.write(request, how).write.value();
  }

  /// Each is an option of `alter` and its value.
  WriteNumber alter(std::initializer_list<std::pair<const char*, const char*>> options) {
    Alter request{.name = Name::parse("c.s.t"), .allowIncompatible = true};
    for (const auto& [option, value] : options) {
      std::ranges::move(parseChange(option, value), std::back_inserter(request.changes));
    }
    return write({request});
  }

  WriteNumber commit(const std::string& updates) {
    return write({Commit{.name = Name::parse("c.s.t"), .updates = "[" + updates + "]"}});
  }

  WriteNumber append(int id) {
    return commit(fmt::format(
        R"({{"action":"add-snapshot","snapshot":{{"snapshot-id":{0},"sequence-number":{0},
             "timestamp-ms":{1},"summary":{{"operation":"append"}},"manifest-list":"m"}}}},
           {{"action":"set-snapshot-ref","ref-name":"main","type":"branch","snapshot-id":{0}}})",
        id, toEpochMs(now)));
  }

  [[nodiscard]] TableInfo table() const { return show("c.s.t").table.value(); }
  [[nodiscard]] std::string columns() const { return formatColumns(table().schema.columns); }
};

Request restoring(std::string_view name, EntityId id, std::string_view newName) {
  return {Undrop{Name::parse(name), id, Name::parse(newName)}};
}

std::string blaming(WriteNumber write, std::string_view done) {
  return fmt::format("write {} has since {}", toInt(write), done);
}

}  // namespace

TEST_CASE_METHOD(Undoing, "an undo keeps later changes to other things, rows among them") {
  alter({{"add_column", "note string, total int"}, {"set", "owner=ann"}});
  const WriteNumber bad = alter({{"drop_column", "note"}, {"set", "owner=bob"}});
  append(1);
  alter({{"add_column", "late int"}, {"rename_column", "id=key"}, {"set", "tier=gold"}});
  write(renaming("c.s", "c.moved"));

  const std::vector<WriteResult> results = catalog.undo(bad);
  REQUIRE(results.size() == 1);
  CHECK(results[0].reason == fmt::format("undo of write {}", toInt(bad)));
  const Entity entity = show("c.moved.t");
  CHECK(formatColumns(entity.table->schema.columns) ==
        "key long, note string, total int, late int");
  CHECK(entity.table->schema.columns[1].id == 2);
  CHECK(entity.properties == Properties{{"owner", "ann"}, {"tier", "gold"}});
  CHECK(entity.table->currentSnapshotId == 1);
}

TEST_CASE_METHOD(Undoing, "an undo names the later write that is in its way") {
  alter({{"add_column", "a int, b int, s struct<x: int, y: int>"}});
  const auto [first, second] = GENERATE(Catch::Generators::table<Texts, Texts>({
      {Texts{"set", "k=1"}, Texts{"set", "k=2"}},
      {Texts{"add_column", "n int"}, Texts{"rename_column", "n=m"}},
      {Texts{"add_column", "n int"}, Texts{"sort_by", "n"}},
      {Texts{"add_column", "n struct<x: int>"}, Texts{"add_column", "n.y int"}},
      {Texts{"drop_column", "a"}, Texts{"add_column", "a string"}},
      {Texts{"drop_column", "s.x"}, Texts{"drop_column", "s"}},
      {Texts{"rename_column", "a=z"}, Texts{"rename_column", "b=a"}},
      {Texts{"column_comment", "a=hi"}, Texts{"drop_column", "a"}},
      {Texts{"set_required", "a"}, Texts{"primary_key", "a"}},
      {Texts{"partition_by", "a"}, Texts{"partition_by", "b"}},
  }));
  const WriteNumber earlier = alter({{first[0].c_str(), first[1].c_str()}});
  const WriteNumber later = alter({{second[0].c_str(), second[1].c_str()}});
  alter({{"set", "unrelated=1"}});
  CHECK_FAILS(catalog.undo(earlier), versionConflict, blaming(later, "changed"));
  CHECK(versionOf("c.s.t") == 5);

  catalog.undo(later);
  catalog.undo(earlier);
  CHECK(columns() == "id long, a int, b int, s struct<x: int, y: int>");
}

TEST_CASE_METHOD(Undoing, "the writes that refusals name lead back to the one that was meant") {
  const bool ofRows = GENERATE(false, true);
  std::vector<WriteNumber> writes;
  for (const int number : {1, 2, 3, 4}) {
    writes.push_back(ofRows ? append(number)
                            : alter({{"set", fmt::format("k={}", number).c_str()}}));
  }
  for (; writes.size() > 1; writes.pop_back()) {
    CHECK_FAILS(catalog.undo(writes.front()), versionConflict, blaming(writes.back(), "changed"));
    CHECK(catalog.undo(writes.back(), {.reason = "why"}).at(0).warnings.empty());
    CHECK(history("c.s.t").back().undoes == writes.back());
  }
  catalog.undo(writes.front());
  CHECK(show("c.s.t").properties.empty());
  CHECK_FALSE(table().currentSnapshotId);
}

TEST_CASE_METHOD(Undoing, "a second undo of a write says which was the first") {
  const WriteNumber bad = write(GENERATE(setting("c.s.t", "k"), create(Kind::table, "c.s.u"),
                                         renaming("c.s.t", "c.s.u"), cascading("c.s")));
  const WriteNumber undo = catalog.undo(bad).at(0).write.value();
  CHECK_FAILS(catalog.undo(bad), versionConflict,
              fmt::format("write {} has undone it already", toInt(undo)));
  catalog.undo(undo);
  CHECK(catalog.undo(bad).at(0).warnings.empty());
}

TEST_CASE_METHOD(Undoing, "a write that was undone is not worth undoing later ones for") {
  const bool ofDrop = GENERATE(false, true);
  const WriteNumber bad = write(ofDrop ? cascading("c.s.t") : setting("c.s.t", "k", "1"));
  const WriteNumber undo = catalog.undo(bad).at(0).write.value();
  write(ofDrop ? cascading("c.s") : setting("c.s.t", "k", "2"));
  CHECK_FAILS(catalog.undo(bad), versionConflict,
              fmt::format("write {} has undone it already", toInt(undo)));
}

TEST_CASE_METHOD(Undoing, "a later write that was undone, redone and undone leaves no warning") {
  const WriteNumber bad = alter({{"set", "k=1"}});
  const WriteNumber later = alter({{"set", "k=2"}});
  catalog.undo(catalog.undo(later).at(0).write.value());
  catalog.undo(later);
  CHECK(catalog.undo(bad).at(0).warnings.empty());
}

TEST_CASE_METHOD(Undoing, "an undo blames no write from before the one that it takes back") {
  const WriteNumber away = write(renaming("c.s.t", "c.s.old"));
  write(create(Kind::table, "c.s.t"));
  const WriteNumber drop = write(cascading("c.s.t"));
  const WriteNumber back = catalog.undo(away).at(0).write.value();
  CHECK_FAILS(catalog.undo(drop), versionConflict, blaming(back, "given the name"));
}

TEST_CASE_METHOD(Undoing, "what was restored under another name goes back to its own") {
  const EntityId id = show("c.s.t").id;
  const Request drop = cascading("c.s.t");
  const std::vector<Request> requests = GENERATE_COPY(values<std::vector<Request>>({
      {drop, restoring("c.s.t", id, "c.s.u")},
      {drop, create(Kind::table, "c.s.t"), restoring("c.s.t", id, "c.s.u")},
      {drop, create(Kind::schema, "c.new"), restoring("c.s.t", id, "c.new.u")},
      {renaming("c.s.t", "c.s.u"), cascading("c.s.u"), restoring("c.s.u", id, "c.s.t")},
  }));
  std::vector<WriteNumber> writes;
  SECTION("in one plan") {
    std::vector<Step> steps;
    steps.reserve(requests.size());
    for (const Request& request : requests) {
      steps.push_back({request});
    }
    writes.push_back(catalog.apply(steps).at(0).write.value());
  }
  SECTION("in several writes") {
    for (const Request& request : requests) {
      writes.push_back(write(request));
    }
  }
  for (; !writes.empty(); writes.pop_back()) {
    CHECK(catalog.undo(writes.back()).at(0).warnings.empty());
  }
  CHECK(show("c.s.t").id == id);
}

TEST_CASE_METHOD(Undoing, "a column does not come back as it was before a later change") {
  alter({{"add_column", "n int, s struct<x: int>"}});
  const auto [column, widening] = GENERATE(
      Catch::Generators::table<const char*, const char*>({{"n", "n=long"}, {"s", "s.x=long"}}));
  const WriteNumber first = alter({{"drop_column", column}});
  alter({{"restore_column", column}});
  alter({{"set_type", widening}});
  append(1);
  const WriteNumber second = alter({{"drop_column", column}});
  CHECK_FAILS(catalog.undo(first), versionConflict, blaming(second, "changed column"));
}

TEST_CASE_METHOD(Undoing, "an undo warns of a later write that did the same again") {
  const auto checkWarns = [&](WriteNumber undone, WriteNumber again) {
    const Texts warnings = catalog.undo(undone).at(0).warnings;
    REQUIRE(warnings.size() == 1);
    CHECK_THAT(warnings[0], Catch::Contains(fmt::format("in write {}, changed", toInt(again))));
  };
  alter({{"add_column", "n int"}});
  SECTION("a property") {
    const WriteNumber first = alter({{"set", "k=a"}});
    alter({{"set", "k=b"}});
    checkWarns(first, alter({{"set", "k=a"}}));
  }
  SECTION("a column") {
    const WriteNumber first = alter({{"drop_column", "n"}});
    alter({{"restore_column", "n"}});
    checkWarns(first, alter({{"drop_column", "n"}}));
  }
  SECTION("a cascade") {
    const WriteNumber first = write(cascading("c.s"));
    write(undropping("c.s"));
    checkWarns(first, write(cascading("c.s")));
  }
  SECTION("and of no other") {
    const WriteNumber first =
        alter({{"add_column", "x int"}, {"column_comment", "id=hi"}, {"set", "k=a"}});
    alter({{"drop_column", "n"}, {"rename_column", "id=key"}, {"set", "other=a"}});
    write(renaming("c.s.t", "c.s.u"));
    CHECK(catalog.undo(first).at(0).warnings.empty());
  }
}

TEST_CASE_METHOD(Undoing, "undoing a create takes away nothing that came later") {
  const WriteNumber creation = history("c.s.t").front().write.value();
  const WriteNumber rows = append(1);
  CHECK_FAILS(catalog.undo(creation), versionConflict, blaming(rows, "changed the rows"));
  catalog.undo(rows);
  const WriteNumber sibling = write(create(Kind::table, "c.s.u"));
  CHECK_FAILS(catalog.undo(creation), versionConflict, blaming(sibling, "filled schema c.s"));
  catalog.undo(sibling);
  catalog.undo(creation);
  CHECK(names(".").empty());
}

TEST_CASE_METHOD(Undoing, "undoing a cascade restores what it took, and no more") {
  write(create(Kind::table, "c.s.old"));
  write(dropping("c.s.old"));
  const WriteNumber cascade = write(cascading("c.s"));
  const WriteNumber usurper = write(create(Kind::schema, "c.s"));
  CHECK_FAILS(catalog.undo(cascade), versionConflict, blaming(usurper, "given the name"));
  write(renaming("c.s", "c.other"));
  catalog.undo(cascade);
  CHECK(names("c") == Texts{"c.other", "c.s", "c.s.t"});
}

TEST_CASE_METHOD(Undoing, "a plan is undone by its key, under a key, and its own key stays live") {
  const std::vector<Step> swap{{create(Kind::table, "c.s.new")},
                               {setting("c.s.t", "retired")},
                               {renaming("c.s.t", "c.s.old")},
                               {renaming("c.s.new", "c.s.t")}};
  const EntityId original = show("c.s.t").id;
  catalog.apply(swap, keyed("deploy"));
  const Key deploy = Key::fromText("deploy");
  CHECK(catalog.undo(deploy, {.dryRun = true}).size() == 4);
  CHECK(exists("c.s.old"));

  catalog.undo(deploy, keyed("undo"));
  CHECK(catalog.undo(deploy, keyed("undo")).at(3).outcome == Outcome::replayed);
  CHECK(catalog.apply(swap, keyed("deploy")).front().outcome == Outcome::replayed);
  CHECK(names("c.s") == Texts{"c.s.t"});
  CHECK(show("c.s.t").id == original);
  CHECK(show("c.s.t").properties.empty());
  CHECK_FAILS(catalog.undo(Key::fromText("never")), notFound, "no request with key");
  CHECK(faults().empty());
}

TEST_CASE_METHOD(Undoing, "rows written since limit what comes back") {
  alter({{"add_column", "n int, must string not null"}});
  append(1);
  SECTION("a type narrows only while there are none") {
    catalog.undo(alter({{"set_type", "n=long"}}));
    CHECK(columns() == "id long, n int, must string not null");
    const WriteNumber widening = alter({{"set_type", "n=long"}});
    append(2);
    CHECK_FAILS(catalog.undo(widening), invalid, "cannot go back from long to int");
  }
  SECTION("they may have nulls") {
    const WriteNumber relaxing = alter({{"set_optional", "must"}});
    append(2);
    CHECK_FAILS(catalog.undo(relaxing), invalid, "cannot be required again");
  }
  SECTION("they lack a dropped column") {
    const WriteNumber drop = alter({{"drop_column", "must"}});
    append(2);
    CHECK_THAT(catalog.undo(drop).at(0).warnings.at(0), Catch::Contains("comes back as optional"));
    CHECK(columns() == "id long, n int, must string");
  }
  SECTION("they may fill an added column, or be partitioned by it") {
    const WriteNumber plain = alter({{"add_column", "x int"}});
    const WriteNumber partitioned = alter({{"add_column", "y int"}, {"partition_by", "y"}});
    append(2);
    CHECK_THAT(catalog.undo(plain).at(0).warnings.at(0), Catch::Contains("column x"));
    CHECK_FAILS(catalog.undo(partitioned), invalid, "may be partitioned by it");
  }
}

TEST_CASE_METHOD(Undoing, "an undo is refused for what is gone for good") {
  SECTION("an expired snapshot") {
    append(1);
    const WriteNumber second = append(2);
    const WriteNumber expiry = commit(R"({"action":"remove-snapshots","snapshot-ids":[1]})");
    CHECK_FAILS(catalog.undo(expiry), invalid, "it expired snapshot 1");
    CHECK_FAILS(catalog.undo(second), invalid, "snapshot 1, which it would go back to");
  }
  SECTION("a format upgrade") {
    Request old = create(Kind::table, "c.s.v1");
    std::get<Create>(old.operation).properties = {{"format-version", "1"}};
    write(old);
    CHECK_FAILS(catalog.undo(write(setting("c.s.v1", "format-version", "2"))), invalid, "upgraded");
  }
  SECTION("a purge") {
    const WriteNumber cascade = write(cascading("c.s"), keyed("spares the schema"));
    catalog.purge({}, {.droppedAge = 0s});
    CHECK_FAILS(catalog.undo(cascade), notFound, "a purge has removed part of it");
    CHECK_FAILS(catalog.undo(WriteNumber{999}), notFound, "no such write");
  }
}

TEST_CASE_METHOD(Undoing, "a v1 table keeps the place of a partition field that is undone") {
  write(dropping("c.s.t"));
  Request old = create(Kind::table, "c.s.t");
  std::get<Create>(old.operation).properties = {{"format-version", "1"}};
  write(old);
  catalog.undo(alter({{"partition_by", "bucket(4, id)"}}));
  CHECK(table().partitioning.empty());
  CHECK_THAT(catalog.show(Name::parse("c.s.t"), {.withMetadata = true}).table->metadata,
             Catch::Contains(R"("name":"id_bucket_4_1000","source-id":1,"transform":"void")"));
}

TEST_CASE_METHOD(Undoing, "a metalake's writes are undone in that metalake, under today's name") {
  const WriteNumber plan =
      *catalog.apply(std::vector<Step>{{setting("c", "k")}, {renaming(".", "lake")}}).front().write;
  CHECK_FAILS(catalog.undo(plan), invalid, "it changed the metalake lake");
  Catalog(store.location(), {.metalake = "lake"}).undo(plan);
  CHECK(show("c").properties.empty());
}

}  // namespace idemcat::test
