#include <filesystem>

#include <SQLiteCpp/SQLiteCpp.h>

#include "served.hpp"
#include "support/postgres_proxy.hpp"

namespace idemcat::test {
namespace {

/// One call for each way to write, in an order in which all succeed.
std::vector<HttpCall> everyWrite(Served& served) {
  const Json staged = served.ok(post(kTables, newTable("staged", {{"stage-create", true}})));
  const Json file = served.get(kOrders)["metadata-location"];
  return {post(kNamespaces, R"({"namespace": ["eu"], "properties": {"a": "1"}})"_json),
          post(kNamespaces + "/eu/properties",
               R"({"removals": ["a", "z"], "updates": {"b": "2"}})"_json),
          {"DELETE", kNamespaces + "/eu"},
          post(kTables, newTable("events")),
          post(kTables + "/staged", creating(staged["metadata"])),
          post(kSales + "/register", {{"name", "adopted"}, {"metadata-location", file}}),
          post(kOrders, appending(1)),
          post(kTransaction,
               transactionOf({changeOf("orders", appending(2)), changeOf("events", appending(1))})),
          post(kRename, renaming(identifier("sales", "events"), identifier("sales", "clicks"))),
          {"DELETE", kTables + "/clicks"}};
}

}  // namespace

TEST_CASE("every write whose reply is lost can be sent again, to another server") {
  Served served;
  const std::unique_ptr<TestServer> other = served.anotherServer();
  for (const HttpCall& write : everyWrite(served)) {
    INFO(write.method << " " << write.target);
    const Key key = Key::random();
    const std::string before = served.fingerprint();
    {
      const HttpClient unlucky(other->port());
      unlucky.write(keyed(write, key).toString());
      unlucky.awaitReply();
    }
    const std::string after = served.fingerprint();
    CHECK(after != before);
    served.ok(keyed(write, key));
    CHECK(served.fingerprint() == after);
    served.server.awaitLog(fmt::format("key={} replayed", key.toString()));
    CHECK(served.command({"inspect-keys", "--key", key.toString()})[0]["live"] == true);
  }
  CHECK(served.get(kOrders)["metadata"]["snapshots"].size() == 2);
}

TEST_CASE("a replay gets the first answer, and succeeds whatever has happened since") {
  Served served;
  std::vector<HttpCall> writes = everyWrite(served);
  writes.push_back(post(kTables, newTable("placed", {{"location", served.warehouse() + "/here"}})));
  for (HttpCall& write : writes) {
    INFO(write.method << " " << write.target);
    write = keyed(write);
    const Json first = served.ok(write);
    CHECK(served.ok(write) == first);
  }

  const Name main({"main"});
  SECTION("the files are gone") {
    std::filesystem::remove_all(served.warehouse());
  }
  SECTION("the warehouse has moved") {
    served.catalog.write({Alter{main, {SetProperty{"warehouse", served.store.dir() / "new"}}}});
  }
  SECTION("the catalog is renamed") {
    served.catalog.write({Rename{main, Name({"other"})}});
  }
  SECTION("the catalog is dropped") {
    served.catalog.write({Drop{.name = main, .cascade = true}});
  }
  const std::string before = served.fingerprint();
  for (const HttpCall& write : writes) {
    served.ok(write);
  }
  CHECK(served.fingerprint() == before);
}

TEST_CASE("every write refuses a key that is reused or malformed") {
  Served served;
  const Key key = Key::random();
  served.ok(keyed(post(kOrders, setting("a", "1")), key));
  std::vector<Refused> cases;
  for (HttpCall write : everyWrite(served)) {
    cases.push_back({keyed(write, key), "422 UnprocessableEntityException", key.toString()});
    write.headers["Idempotency-Key"] = "retry-1";
    cases.push_back({write, "400 BadRequestException", "'retry-1' is not a UUID"});
  }
  HttpCall twoKeys = keyed(post(kOrders, setting("a", "2")));
  twoKeys.headers["idempotency-key"] = Key::random().toString();
  cases.push_back({twoKeys, "400 BadRequestException", "not a UUID"});
  cases.push_back({keyed(post(kOrders, setting("write.data.path", "/elsewhere")), key),
                   "422 UnprocessableEntityException"});
  checkAllRefused(served, cases);
}

TEST_CASE("a request is the same however its JSON and its key are spelled") {
  Served served;
  served.ok({"POST",
             kOrders,
             appending(1).dump(),
             {{"Idempotency-Key", "017F22E2-79B0-7CC3-98C4-DC0C0C07398F "}}});
  served.ok({"POST",
             kOrders,
             appending(1).dump(2),
             {{"idempotency-key", "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"}}});
  CHECK(served.get(kOrders)["metadata"]["snapshots"].size() == 1);
}

TEST_CASE("a failure is judged again rather than replayed") {
  Served served;
  const HttpCall second = keyed(post(kOrders, appending(2)));
  checkAllRefused(served, {{second, "409 CommitFailedException"}});
  served.ok(post(kOrders, appending(1)));
  CHECK(served.ok(second)["metadata"]["current-snapshot-id"] == 2);
}

TEST_CASE("keys live as long as the configuration says") {
  const auto [ttl, advertised] = GENERATE(
      table<std::string, std::string>({{"", "PT30M"}, {"2d", "PT48H"}, {"90500ms", "PT90.5S"}}));
  Served served(ttl.empty() ? std::vector<std::string>() : std::vector{"--ttl=" + ttl});
  CHECK(served.get("/v1/config")["idempotency-key-lifetime"] == advertised);
  const Key key = Key::random();
  served.ok(keyed(post(kOrders, setting("a", "1")), key));
  const KeyReport report = served.catalog.findKey(key).value().keys.at(0);
  CHECK(report.entry.expiry - report.origin.value().time == parseDuration(advertised));
}

TEST_CASE("a full window is a 503 that says when to come back") {
  Served served;
  std::vector<WindowEntry> entries;
  for (const Timestamp expiry = systemNow() + std::chrono::hours{1};
       entries.size() < kMaxLiveKeys;) {
    entries.push_back({Key::random(), expiry});
  }
  served.store.sql(
      fmt::format("UPDATE entities SET internal_properties = '{}' WHERE name = 'orders'",
                  Json{{kWindowProperty, encodeWindow(entries)}}.dump()));
  const HttpReply reply = served.client.send(keyed(post(kOrders, setting("a", "1"))));
  checkRefused(reply, "503 ServiceUnavailableException", "main.sales.orders");
  CHECK(std::stoi(reply.headers.at("retry-after")) == Approx(3600).margin(300));
}

TEST_CASE("a busy store is a 503 that says when to come back", "[sqlite]") {
  Served served({"--timeout=200ms"});
  const HttpCall commit = keyed(post(kOrders, setting("a", "1")));
  {
    SQLite::Database rival(served.store.location(), SQLite::OPEN_READWRITE);
    rival.exec("BEGIN IMMEDIATE");
    const HttpReply reply = served.client.send(commit);
    checkRefused(reply, "503 ServiceUnavailableException");
    CHECK(reply.headers.at("retry-after") == "1");
  }
  served.ok(commit);
}

TEST_CASE("a commit whose outcome is unknown is never reported as failed") {
  if (backendUnderTest() != Backend::postgres) {
    return;  // Only there can a connection be cut.
  }
  Served served;
  PostgresProxy proxy(served.store.location());
  const TestServer flaky(proxy.url(), served.store.dir().path());
  HttpClient client(flaky.port());

  proxy.cutNextCommit(Cut::afterCommit);
  checkRefused(client.send(post(kOrders, appending(1))), "500 CommitStateUnknownException");
  const Json table = served.get(kOrders);
  CHECK(table["metadata"]["current-snapshot-id"] == 1);
  CHECK(Json::parse(readFile(pathOf(table["metadata-location"]))) == table["metadata"]);

  proxy.cutNextCommit(Cut::afterCommit);
  CHECK(client.send(keyed(post(kOrders, appending(2)))).status == 200);
  CHECK(proxy.cuts() == 2);
  CHECK(served.get(kOrders)["metadata"]["snapshots"].size() == 2);
}

}  // namespace idemcat::test
