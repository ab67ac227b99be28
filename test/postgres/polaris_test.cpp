#include "idemcat/polaris.hpp"

#include <fmt/core.h>

#include "postgres/shop.hpp"
#include "support/errors.hpp"

namespace idemcat::test {
namespace {

using Lines = std::vector<std::string>;

const Key kLiveKey = Key::fromText("live");
const Key kExpiredKey = Key::fromText("expired");
const std::string kPolarisWindow =
    encodeWindow({{kLiveKey, kEndOfTime}, {kExpiredKey, fromEpochMs(1000)}});
/// Too large for a double to hold.
constexpr std::int64_t kLake = 7'340'918'273'645'509'121;

class PolarisDatabase : public TestStore {
 public:
  PolarisDatabase() : TestStore(Backend::postgres) {
    sql("CREATE SCHEMA polaris_schema; CREATE TABLE polaris_schema.entities ("
        " realm_id text, catalog_id bigint, id bigint, parent_id bigint, name text,"
        " entity_version int, type_code int, sub_type_code int, drop_timestamp bigint DEFAULT 0,"
        " properties jsonb DEFAULT '{}', internal_properties jsonb, PRIMARY KEY (realm_id, id))");
    for (const char* realm : {"prod", "test"}) {
      add(realm, 0, 0, "root_container", 1);
      add(realm, kLake, 0, "lake", 4);
      add(realm, 2, kLake, realm == std::string("prod") ? "sales" : "trial", 6);
      add(realm, kLake + 1, 2, "orders", 7, kPolarisWindow);
    }
    add("prod", 3, 2, "eu", 6);
    add("prod", 4, 3, "visits", 7, kPolarisWindow);
    add("prod", 5, 2, "without_keys", 7);
  }

  void add(const std::string& realm, std::int64_t id, std::int64_t parent, const std::string& name,
           int type, const std::string& window = "") const {
    sql(
        fmt::format("INSERT INTO polaris_schema.entities (realm_id, id, parent_id, name, type_code,"
                    " internal_properties) VALUES ('{}', {}, {}, '{}', {},"
                    " jsonb_strip_nulls(jsonb_build_object('{}', nullif('{}', ''))))",
                    realm, id, parent, name, type, kWindowProperty, window));
  }

  [[nodiscard]] std::vector<WindowReport> reports(const PolarisQuery& query = {}) const {
    std::vector<WindowReport> all;
    inspectPolaris(location(), query, [&](const WindowReport& report) {
      all.push_back(report);
      return true;
    });
    return all;
  }

  [[nodiscard]] Lines names(const PolarisQuery& query = {}) const {
    Lines all;
    for (const WindowReport& report : reports(query)) {
      all.push_back(report.entity.metalake + " " + report.entity.name.toString());
    }
    return all;
  }
};

TEST_CASE("Polaris's windows are found by realm and name") {
  const PolarisDatabase polaris;
  CHECK(polaris.names() ==
        Lines{"prod lake.sales.eu.visits", "prod lake.sales.orders", "test lake.trial.orders"});
  CHECK(polaris.names({.realm = "test"}) == Lines{"test lake.trial.orders"});
  CHECK(polaris.names({.name = Name::parse("lake.sales.eu")}) ==
        Lines{"prod lake.sales.eu.visits"});
  CHECK(polaris.names({.realm = "prod", .name = Name::parse("lake.sales.without_keys")}).empty());
  CHECK_FAILS(polaris.names({.name = Name::parse("lake.sal.orders")}), notFound,
              "lake.sal does not exist");
  CHECK_FAILS(polaris.names({.realm = "test", .name = Name::parse("lake.sales")}), notFound,
              "lake.sales does not exist in realm test");
  CHECK_FAILS(polaris.names({.realm = "PROD"}), notFound, "no realm 'PROD'; it has prod, test");

  const PolarisQuery orders{.name = Name::parse("lake.sales.orders")};
  const WindowReport report = polaris.reports(orders).at(0);
  CHECK(toInt(report.entity.id) == kLake + 1);
  CHECK(report.text == kPolarisWindow);
  REQUIRE(report.keys.size() == 2);
  CHECK_FALSE(report.keys[0].live);
  CHECK(report.keys[1].live);
  CHECK(polaris.reports({.at = fromEpochMs(999)}).at(0).keys.at(0).live);
}

TEST_CASE("nothing odd in Polaris's table stops the rest") {
  const PolarisDatabase polaris;
  polaris.add("odd", 1, 0, "lake", 4);
  polaris.add("odd", 2, 1, "damaged", 7, kPolarisWindow.substr(0, 20));
  polaris.add("odd", 3, 1, "", 7, kPolarisWindow);
  polaris.add("odd", 4, 1, "two\nlines", 7, kPolarisWindow);
  polaris.add("odd", 5, 404, "orphan", 7, kPolarisWindow);
  polaris.add("odd", 6, 6, "own_parent", 7, kPolarisWindow);
  polaris.sql(
      "INSERT INTO polaris_schema.entities (realm_id, id, parent_id, name, type_code)"
      " SELECT 'odd', n, CASE n WHEN 100 THEN 1 ELSE n - 1 END, 'n', 6"
      " FROM generate_series(100, 140) n");
  polaris.add("odd", 141, 140, "deep", 7, kPolarisWindow);

  const std::vector<WindowReport> found = polaris.reports({.realm = "odd"});
  REQUIRE(found.size() == 6);
  CHECK(found[0].entity.name.parts() == Lines{"lake", "<unnamed>"});
  CHECK(found[1].damage.has_value());
  CHECK_THAT(found[2].entity.name.toString(), Catch::EndsWith(R"(n."<more levels>".deep)"));
  CHECK(found[3].entity.name.parts() == Lines{"lake", "two\\nlines"});
  CHECK(found[4].entity.name.parts() == Lines{"<lost parent 404>", "orphan"});
  CHECK(found[5].entity.name.parts() == Lines{"<lost parent 6>", "own_parent"});
}

TEST_CASE("Polaris's windows come a few at a time, from one snapshot") {
  const PolarisDatabase polaris;
  polaris.sql(
      "INSERT INTO polaris_schema.entities (realm_id, id, parent_id, name, type_code,"
      " internal_properties) SELECT realm_id, n, parent_id, 't' || n, 7, internal_properties"
      " FROM polaris_schema.entities, generate_series(100, 299) n WHERE id = 4");
  int visits = 0;
  inspectPolaris(polaris.location(), {}, [&](const WindowReport&) { return ++visits < 2; });
  CHECK(visits == 2);

  visits = 0;
  inspectPolaris(polaris.location(), {}, [&](const WindowReport&) {
    if (++visits == 1) {
      polaris.sql("DELETE FROM polaris_schema.entities");
    }
    return true;
  });
  CHECK(visits == 203);
}

TEST_CASE("inspect-keys reads a Polaris database") {
  const PolarisDatabase polaris;
  const auto inspect = [&](Lines arguments) {
    arguments.insert(arguments.begin(),
                     {toolPath(), "inspect-keys", "--polaris", polaris.location()});
    return run({.argv = arguments, .directory = polaris.dir().path()});
  };
  CHECK_THAT(inspect({}).out,
             Catch::Contains("lake.sales.eu.visits") && Catch::Contains(kLiveKey.toString()));
  CHECK_THAT(inspect({"--realm", "test", "--summary"}).out,
             Catch::Contains("lake.trial.orders") && !Catch::Contains("sales"));
  CHECK(inspect({"lake.sales.orders", "--raw"}).out == kPolarisWindow + "\n");
  CHECK(inspect({"--key", kExpiredKey.toString()}).status == 0);
  CHECK(inspect({"--key", kExpiredKey.toString(), "--live"}).status == 3);
  CHECK_THAT(inspect({"lake.sales.without_keys"}).err, Catch::Contains("by default"));

  polaris.add("prod", 9, 2, "damaged", 7, "IS1!");
  const Finished withDamage = inspect({});
  CHECK(withDamage.status == 7);
  CHECK_THAT(withDamage.err, Catch::Contains("lake.sales.damaged"));
  CHECK_THAT(withDamage.out, Catch::Contains("lake.trial.orders"));
}

TEST_CASE("a database that is not Polaris's is named as such") {
  CHECK_FAILS(inspectPolaris(TestStore(Backend::postgres).location(), {},
                             [](const WindowReport&) { return true; }),
              storage, "has no table polaris_schema.entities");
}

}  // namespace
}  // namespace idemcat::test
