// What keeps a long plan small must not show in what it does.

#include "catalog/housed.hpp"
#include "catalog/write/finished_tables.hpp"
#include "idemcat/migration_log.hpp"

namespace idemcat::test {
namespace {

Step tableWith(std::string_view name, std::string_view fields) {
  return {.request = Request::fromJson(
              fmt::format(R"({{"op":"create-table","name":"{}",{}}})", name, fields)),
          .origin = fmt::format("the step for {}", name)};
}

}  // namespace

TEST_CASE("a new table is finished unless a later step reaches it, or changes what is above it") {
  const auto [later, isFinished] = GENERATE(table<Request, bool>({
      {create(Kind::table, "c.s.v"), true},
      {create(Kind::schema, "c.s"), true},
      {setting("c.s.t", "a"), true},
      {create(Kind::table, "c.s.u"), false},
      {setting("c.s.u", "a"), false},
      {dropping("c.s.u.below"), false},
      {renaming("c.s", "c.other"), false},
      {setting("c", "a"), false},
      {setting(".", "a"), false},
  }));
  const std::string metalake(kDefaultMetalake);
  const Step steps[] = {{create(Kind::table, "c.s.u")}, {later}};
  CAPTURE(later.toJson());
  CHECK(catalog::findFinishedTables({steps, metalake}).front() == isFinished);
}

TEST_CASE_METHOD(Fixture, "a plan's tables go into a warehouse that a later step sets") {
  const std::string lake = store.dir() / "lake";
  const Step steps[] = {{create(Kind::table, "c.s.u")}, {setting("c", "warehouse", lake)}};
  catalog.apply(steps);
  CHECK_THAT(show("c.s.u").table->metadataLocation, Catch::Contains(lake));
}

TEST_CASE_METHOD(Housed, "a finished table has its file, warnings and result, and lends columns") {
  const Step plan[] = {
      tableWith("c.s.u", R"("columns":"id long, ID int","partition_by":"id","set":{"a":"1"})"),
      {create(Kind::table, "c.s.w")},
      tableWith("c.s.v", R"("columns":"x int","columns_of":["c.s.w"])")};
  const std::vector<WriteResult> results = catalog.apply(plan, {.withMetadata = true});

  const Entity stored = catalog.show(Name::parse("c.s.u"), {.withMetadata = true});
  CHECK(results[0].entity->id == stored.id);
  CHECK(results[0].entity->properties == Properties{{"a", "1"}});
  CHECK(results[0].entity->table->metadata == stored.table->metadata);
  REQUIRE(results[0].warnings.size() == 1);
  CHECK_THAT(results[0].warnings[0], Catch::StartsWith("table c.s.u: "));
  CHECK(formatColumns(show("c.s.v").table->schema.columns) == "id long, x int");
  CHECK(files() == 3);
  CHECK(faults().empty());
}

TEST_CASE_METHOD(Housed, "a finished table passes the gate, and keeps out of another's files") {
  catalog.write(moving("c.s.t", outside));
  const auto planWith = [](std::string_view fields) {
    return std::vector<Step>{tableWith("c.s.u", fmt::format(R"("columns":"id long",{})", fields)),
                             {create(Kind::table, "c.s.v")}};
  };
  CHECK_FAILS(catalog.apply(planWith(R"("set":{"commit.retry.num-retries":"many"})")), invalid,
              "the step for c.s.u: table c.s.u: ");
  CHECK_FAILS(catalog.apply(planWith(fmt::format(R"("location":"{}/u")", outside))), invalid,
              "the step for c.s.u: table c.s.u would share files");
  CHECK(names("c.s") == Texts{"c.s.t"});
  CHECK(files() == 0);
}

TEST_CASE_METHOD(Fixture, "a packed log means the same, and brief results say less") {
  MigrationLog log;
  log.steps = {tableWith("c.s.u", R"("columns":"id long not null comment 'x', tags list<int>")"),
               {setting("c.s.t", "a")}};
  log.steps[0].key = Key::fromText("u");
  const Step whole = log.steps[0];
  log.pack();
  log.pack();
  CHECK(std::get<Create>(log.steps[0].request.operation).layout.schema.columns.empty());

  const std::vector<WriteResult> results = catalog.migrate(log, {}, {.briefCreates = true});
  CHECK(results[0].version == Version{1});
  CHECK(results[0].entity == nullptr);
  CHECK(results[0].differences.empty());
  CHECK(results[1].differences.size() == 1);
  CHECK(formatColumns(show("c.s.u").table->schema.columns) ==
        "id long not null comment 'x', tags list<int>");

  const WriteResult again = catalog.write(whole.request, {.key = whole.key});
  CHECK(again.outcome == Outcome::replayed);
  CHECK(again.differences.size() == 3);
}

}  // namespace idemcat::test
