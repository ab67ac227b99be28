// What Iceberg's clients expect beyond the plain routes. test/rest/java and test/rest/python ask
// the clients themselves; these hold without them.

#include <filesystem>

#include "served.hpp"

namespace idemcat::test {
namespace {

HttpCall unlessTagIs(const std::string& target, const std::string& tags) {
  return {"GET", target, "", {{"If-None-Match", tags}}};
}

HttpCall overwriting(const std::string& table, const Json& file) {
  return post(kSales + "/register",
              {{"name", table}, {"metadata-location", file}, {"overwrite", true}});
}

HttpCall requiring(const char* requirement) {
  return post(kOrders, {{"requirements", Json::array({Json::parse(requirement)})},
                        {"updates", Json::array()}});
}

}  // namespace

TEST_CASE("errors begin with the phrases of Iceberg's reference catalog") {
  Served served;
  served.ok(post(kOrders, appending(1)));
  served.ok(post(kTables, newTable("items")));
  const Json staged = served.ok(post(kTables, newTable("t", {{"stage-create", true}})))["metadata"];
  const Json orders = identifier("sales", "orders");
  const std::vector<std::pair<HttpCall, std::string>> cases{
      {{"GET", kTables + "/ordrs"},
       "Table does not exist: sales.ordrs (main.sales.ordrs does not exist; did you mean"},
      {{"GET", kSales + "%1Fa.b/tables/t"}, "Table does not exist: sales.a.b.t ("},
      {{"DELETE", kTables + "/t"}, "Table does not exist: sales.t"},
      {post(kTransaction, transactionOf({changeOf("items", setting("a", "1")),
                                         changeOf("t", setting("a", "1"))})),
       "Table does not exist: sales.t (table change 2"},
      {post(kRename, renaming(identifier("sales", "t"), orders)), "Table does not exist: sales.t"},
      {post(kRename, renaming(orders, identifier("x", "t"))), "Namespace does not exist: x"},
      {post(kNamespaces + "/x/tables", newTable("t")), "Namespace does not exist: x"},
      {post(kNamespaces + "/x/tables/t", creating(staged)), "Namespace does not exist: x"},
      {{"GET", kNamespaces + "/x/tables"}, "Namespace does not exist: x"},
      {{"DELETE", kSales}, "Namespace sales is not empty"},
      {post(kTables, newTable("orders")), "Table already exists: sales.orders"},
      {post(kNamespaces, {{"namespace", {"sales"}}}), "Namespace already exists: sales"},
      {{"POST", kNamespaces, R"({"namespace": ["sales", "items"]})"},
       "Table with same name already exists: sales.items"},
      {post(kRename, renaming(orders, identifier("sales", "items"))),
       "Cannot rename sales.orders to sales.items. Table already exists"},
      {requiring(R"({"type": "assert-create"})"), "Requirement failed: table already exists"},
      {requiring(R"({"type": "assert-current-schema-id", "current-schema-id": 7})"),
       "Requirement failed: current schema changed (table main.sales.orders: its"},
      {post(kOrders, appending(1)), "Requirement failed: branch main was created concurrently"},
      {post(kOrders, appending(3)), "Requirement failed: branch main has changed"},
      {requiring(R"({"type": "assert-ref-snapshot-id", "ref": "v1", "snapshot-id": 1})"),
       "Requirement failed: branch or tag v1 is missing"}};
  for (const auto& [call, phrase] : cases) {
    INFO(call.toString());
    const Json error = Json::parse(served.client.send(call).body).at("error");
    CHECK_THAT(error.at("message").get<std::string>(), Catch::StartsWith(phrase));
    if (phrase.starts_with("Namespace does not")) {
      CHECK(error.at("type") == "NoSuchNamespaceException");
    }
  }
}

TEST_CASE("a nested namespace makes its missing parents, but never a catalog") {
  Served served;
  const Json deep = R"({"namespace": ["a", "b", "c"], "properties": {"owner": "me"}})"_json;
  checkAllRefused(served, {{post("/v1/none/namespaces", deep), "404 NoSuchNamespaceException"},
                           {{"POST", kNamespaces, R"({"namespace": ["sales", "orders", "x"]})"},
                            "400 BadRequestException",
                            "cannot hold"}});
  const HttpCall create = keyed(post(kNamespaces, deep));
  CHECK(served.ok(create)["properties"]["owner"] == "me");
  CHECK(served.ok(create) == served.get(kNamespaces + "/a%1Fb%1Fc"));
  CHECK(served.catalog.show(Name::parse("main.a.b")).properties.empty());
}

TEST_CASE("a key that release 1 recorded for a nested namespace still replays") {
  Served served;
  const Key key = Key::random();
  served.catalog.write({Create{.kind = Kind::schema, .name = Name::parse("main.sales.eu")}},
                       {.key = key});
  served.store.sql("UPDATE requests SET write_id = NULL");
  served.ok(keyed({"POST", kNamespaces, R"({"namespace": ["sales", "eu"]})"}, key));
  checkAllRefused(served, {{keyed({"POST", kNamespaces, R"({"namespace": ["sales", "us"]})"}, key),
                            "422 UnprocessableEntityException"}});
}

TEST_CASE("a drop records purgeRequested, which release 1 left out of what a key stands for") {
  Served served;
  const Key key = Key::random();
  const HttpCall purging = keyed({"DELETE", kOrders + "?purgeRequested=True"}, key);
  checkAllRefused(served,
                  {{{"DELETE", kOrders + "?purgeRequested=yes"}, "400 BadRequestException"}});
  served.ok(keyed({"DELETE", kOrders}, key));
  checkAllRefused(served, {{purging, "422 UnprocessableEntityException"}});
  served.store.sql("UPDATE requests SET write_id = NULL");
  served.ok(purging);

  const std::string location = served.ok(post(kTables, newTable("t")))["metadata"]["location"];
  served.ok({"DELETE", kTables + "/t?purgeRequested=true"});
  CHECK(std::filesystem::exists(pathOf(location)));
  CHECK(served.command({"purge", "--dropped=0s", "--files", "--yes"})["deleted_files"] == 1);
  CHECK_FALSE(std::filesystem::exists(pathOf(location)));
}

TEST_CASE("a namespace reports a location, below which a client may put a table") {
  Served served;
  const std::string location = served.get(kSales)["properties"]["location"];
  const Entity sales = served.catalog.show(Name::parse("main.sales"));
  CHECK(pathOf(location) == fmt::format("{}/schema.{}", served.warehouse(), toInt(sales.id)));
  CHECK(sales.properties.empty());
  served.ok(post(kTables, newTable("t", {{"location", location + "/t-1"}})));

  served.ok(post(kSales + "/properties", {{"updates", {{"location", location + "-eu"}}}}));
  CHECK(served.get(kSales)["properties"]["location"] == location + "-eu");
  served.ok(post(kSales + "/properties", {{"removals", {"location"}}}));
  served.command({"rename", "main.sales", "main.billing"});
  CHECK(served.get(kNamespaces + "/billing")["properties"]["location"] == location);
}

TEST_CASE("snapshots=refs leaves out the snapshots that no branch or tag is at") {
  Served served;
  CHECK(served.get(kOrders + "?snapshots=refs") == served.get(kOrders));
  for (const int number : {1, 2, 3}) {
    served.ok(post(kOrders, appending(number)));
  }
  Json table = served.ok(post(kOrders, commitOf(R"({"action": "set-snapshot-ref",
      "ref-name": "v1", "type": "tag", "snapshot-id": 1})"_json)));
  CHECK(served.get(kOrders + "?snapshots=all") == table);
  table["metadata"]["snapshots"].erase(1);
  CHECK(served.get(kOrders + "?snapshots=refs") == table);
  checkAllRefused(served,
                  {{{"GET", kOrders + "?snapshots=some"}, "400 BadRequestException", "'some'"}});
}

TEST_CASE("a load is 304 for as long as the client's ETag stands for the table") {
  Served served;
  const std::string tag = served.client.send(post(kOrders, appending(1))).headers.at("etag");
  CHECK(served.client.send({"GET", kOrders}).headers.at("etag") == tag);
  const auto other = served.anotherServer();
  HttpClient client(other->port());
  for (const std::string& tags : {tag, "W/" + tag, "\"old\", " + tag, std::string("*")}) {
    const HttpReply reply = client.send(unlessTagIs(kOrders, tags));
    CHECK(reply.status == 304);
    CHECK(reply.headers.at("etag") == tag);
  }
  CHECK(client.send(unlessTagIs(kOrders, "\"old\"")).status == 200);
  const HttpReply refs = client.send(unlessTagIs(kOrders + "?snapshots=refs", tag));
  CHECK(refs.status == 200);
  CHECK(client.send(unlessTagIs(kOrders + "?snapshots=refs", refs.headers.at("etag"))).status ==
        304);

  served.command({"alter", "main.sales.orders", "--comment", "from the shell"});
  CHECK(client.send(unlessTagIs(kOrders, tag)).status == 200);
  served.ok({"DELETE", kOrders});
  CHECK(client.send(unlessTagIs(kOrders, "*")).status == 404);
  const HttpCall staging = post(kTables, newTable("orders", {{"stage-create", true}}));
  CHECK_FALSE(client.send(staging).headers.contains("etag"));
}

TEST_CASE("register with overwrite replaces a table in one write, and once") {
  Served served;
  const Json first = served.ok(post(kOrders, appending(1)));
  const Json& file = first["metadata-location"];
  served.ok(post(kOrders, appending(2)));
  served.command({"create-schema", "main.sales.eu"});
  const std::string broken = served.warehouse() + "/broken.json";
  writeFile(broken, Json{{"location", first["metadata"]["location"]}}.dump());
  checkAllRefused(served, {{overwriting("orders", broken), "400 BadRequestException", broken},
                           {overwriting("eu", file), "409 AlreadyExistsException",
                            "Namespace with same name already exists"}});

  const HttpCall overwrite = keyed(overwriting("orders", file));
  CHECK(served.ok(overwrite) == first);
  CHECK(served.get(kOrders) == first);
  const Json later = served.ok(post(kOrders, appending(2)));
  std::filesystem::remove(pathOf(file));
  CHECK(served.ok(overwrite) == later);
  CHECK(served.command({"list", "--dropped", "main.sales"}).size() == 1);

  served.ok({"DELETE", kOrders});
  CHECK(served.ok(keyed(overwriting("free", later["metadata-location"]))) == later);
  served.command({"check"});
}

TEST_CASE("unregister drops a table, and gives the file that registers it again") {
  Served served;
  const HttpCall unregister = keyed({"POST", kOrders + "/unregister"});
  const Json last = served.ok(unregister);
  CHECK(served.ok(unregister) == last);
  checkAllRefused(served, {{post(kOrders, appending(1)), "404 NoSuchTableException"},
                           {{"POST", unregister.target}, "404 NoSuchTableException"}});
  CHECK(served.ok(post(kSales + "/register",
                       {{"name", "t"}, {"metadata-location", last["metadata-location"]}})) == last);
}

TEST_CASE("a metrics report is logged, and changes nothing") {
  Served served;
  const Json report = R"({"report-type": "commit-report", "table-name": "sales.orders",
      "snapshot-id": 1, "sequence-number": 1, "operation": "append", "metrics": {}})"_json;
  const std::string before = served.fingerprint();
  CHECK(served.client.send(post(kOrders + "/metrics", report)).status == 204);
  served.server.awaitLog("commit-report");
  CHECK(served.fingerprint() == before);
  checkAllRefused(
      served, {{post(kTables + "/none/metrics", report), "404 NoSuchTableException"},
               {{"POST", kOrders + "/metrics", "{}"}, "400 BadRequestException", "report-type"}});
}

}  // namespace idemcat::test
