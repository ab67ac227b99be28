#include <filesystem>
#include <map>
#include <set>

#include "rest/router.hpp"
#include "support/views.hpp"
#include "team.hpp"

namespace idemcat::test {
namespace {

/// A request that succeeds on one route, for `root`, `seller` and those `allowed`.
struct Sample {
  std::string schema;
  std::string leaf;
  Json body;
  std::set<std::string> allowed;
};

std::string replaced(std::string text, std::string_view placeholder, const std::string& value) {
  const std::size_t at = text.find(placeholder);
  return at == std::string::npos ? text : text.replace(at, placeholder.size(), value);
}

HttpCall callOf(const rest::Route& route, const Sample& sample) {
  std::string target = replaced(std::string(route.path), "{prefix}", "main");
  target = replaced(target, "{namespace}", sample.schema);
  target = replaced(replaced(target, "{table}", sample.leaf), "{view}", sample.leaf);
  return {std::string(route.method), target, sample.body.is_null() ? "" : sample.body.dump()};
}

/// The metadata of a table that no one has, in a file that is no one's.
Json strayMetadata(Team& team, const std::string& folder) {
  Json metadata = team.ok("root", {"GET", kOrders})["metadata"];
  metadata["table-uuid"] = Uuid::random().toString();
  metadata["location"] = team.served.warehouse() + "/" + folder;
  return metadata;
}

Json registrationOf(const Json& metadata, const std::string& file) {
  writeFile(file, metadata.dump());
  return {{"name", "adopted"}, {"metadata-location", file}};
}

/// One for each route, by its method and its path after the prefix.
std::map<std::string, Sample> samplesFor(Team& team, const std::string& caller) {
  const std::set<std::string> writers;
  const std::set<std::string> readers{"analyst", "auditor"};
  const std::set<std::string> passers{"analyst", "auditor", "clerk"};
  const std::set<std::string> anyInMain{"analyst", "auditor", "clerk", "payroll"};
  const auto own = [&](const std::string& name) { return name + "_of_" + caller; };
  team.ok("root", post(kNamespaces, {{"namespace", {"sales", own("doomed")}}}));
  team.ok("root", post(kTables, newTable(own("dropped"))));
  team.ok("root", post(kTables, newTable(own("moved"))));
  team.ok("root", post(kTables, newTable(own("let_go"))));
  Json registration = registrationOf(strayMetadata(team, own("stray")),
                                     team.served.warehouse() + "/" + own("stray") + ".json");
  registration["name"] = own("adopted");
  team.ok("root", post(kSales + "/views", newView(own("view_moved"))));
  Json strayView = team.ok("root", post(kSales + "/views", newView(own("view"))))["metadata"];
  strayView["view-uuid"] = Uuid::random().toString();
  strayView["location"] = team.served.warehouse() + "/" + own("stray_view");
  Json viewRegistration =
      registrationOf(strayView, strayView["location"].get<std::string>() + ".json");
  viewRegistration["name"] = own("view_adopted");

  const std::string schema = "/namespaces/{namespace}";
  const std::string table = schema + "/tables/{table}";
  const std::string view = schema + "/views/{view}";
  return {
      {"GET /namespaces", {"", "", {}, anyInMain}},
      {"POST /namespaces", {"", "", {{"namespace", {"sales", own("new")}}}, writers}},
      {"GET " + schema, {"sales", "", {}, passers}},
      {"HEAD " + schema, {"sales", "", {}, passers}},
      {"DELETE " + schema, {"sales%1F" + own("doomed"), "", {}, writers}},
      {"POST " + schema + "/properties", {"sales", "", {{"updates", {{"a", caller}}}}, writers}},
      {"POST " + schema + "/register", {"sales", "", registration, writers}},
      {"GET " + schema + "/tables", {"sales", "", {}, passers}},
      {"POST " + schema + "/tables", {"sales", "", newTable(own("made")), writers}},
      {"GET " + table, {"sales", own("dropped"), {}, readers}},
      {"HEAD " + table, {"sales", own("dropped"), {}, readers}},
      {"GET " + table + "/credentials", {"sales", "orders", {}, passers}},
      {"POST " + table, {"sales", "orders", setting("a", caller), {"clerk"}}},
      {"DELETE " + table, {"sales", own("dropped"), {}, writers}},
      {"POST " + table + "/metrics",
       {"sales", "orders", {{"report-type", "scan-report"}}, passers}},
      {"POST " + table + "/unregister", {"sales", own("let_go"), {}, writers}},
      {"POST /tables/rename",
       {"", "", renaming(identifier("sales", own("moved")), identifier("sales", own("arrived"))),
        writers}},
      {"POST " + schema + "/register-view", {"sales", "", viewRegistration, writers}},
      {"GET " + schema + "/views", {"sales", "", {}, passers}},
      {"POST " + schema + "/views", {"sales", "", newView(own("view_made")), writers}},
      {"GET " + view, {"sales", own("view"), {}, readers}},
      {"HEAD " + view, {"sales", own("view"), {}, readers}},
      {"POST " + view, {"sales", own("view"), setting("a", caller), writers}},
      {"DELETE " + view, {"sales", own("view"), {}, writers}},
      {"POST /views/rename",
       {"", "",
        renaming(identifier("sales", own("view_moved")), identifier("sales", own("view_arrived"))),
        writers}},
      {"POST /transactions/commit",
       {"", "", transactionOf({changeOf("orders", setting("b", caller))}), {"clerk"}}},
  };
}

std::string messageOf(const HttpReply& reply) {
  return Json::parse(reply.body).at("error").at("message");
}

}  // namespace

TEST_CASE("every route gives each kind of caller what its rights allow, and no more", "[rights]") {
  Team team;
  const std::set<std::string> strangers{"anonymous", "unknown"};
  for (const std::string caller : {"anonymous", "unknown", "nobody", "payroll", "analyst",
                                   "auditor", "clerk", "seller", "root"}) {
    const std::map<std::string, Sample> samples = samplesFor(team, caller);
    CHECK(samples.size() == rest::catalogRoutes().size());
    for (const rest::Route& route : rest::catalogRoutes()) {
      const std::string name =
          fmt::format("{} {}", route.method, replaced(std::string(route.path), "/v1/{prefix}", ""));
      INFO(name << ", as " << caller << "; each route needs a row in samplesFor()");
      REQUIRE(samples.contains(name));
      const Sample& sample = samples.at(name);
      const HttpCall call = callOf(route, sample);
      if (caller == "root" || caller == "seller" || sample.allowed.contains(caller)) {
        const HttpReply reply = team.served.client.send(as(caller, call));
        INFO(reply.body);
        CHECK(reply.status / 100 == 2);
        continue;
      }
      const std::string before = team.served.fingerprint();
      CHECK(team.served.client.send(caller == "anonymous" ? call : as(caller, call)).status ==
            (strangers.contains(caller) ? 401 : 403));
      CHECK(team.served.fingerprint() == before);
    }
  }
}

TEST_CASE("a request needs a right to every name that it touches", "[rights]") {
  Team team(std::vector<Json>{principal("mixed", {"main.hr"}, {"main.sales", "main.new.deep"})});
  const Json orders = identifier("sales", "orders");
  const Json salaries = identifier("hr", "salaries");
  Json raise = setting("a", "1");
  raise["identifier"] = salaries;
  const Json own = changeOf("orders", setting("a", "1"));
  const auto refused = [](const HttpCall& call, const std::string& name) {
    return Refused{as("mixed", call), kForbiddenVerdict, "mixed may not write to " + name};
  };
  checkAllRefused(
      team.served,
      {refused(post(kRename, renaming(orders, identifier("hr", "t"))), "main.hr.t"),
       refused(post(kRename, renaming(salaries, identifier("sales", "t"))), "main.hr.salaries"),
       refused(post(kTransaction, transactionOf({own, raise})), "main.hr.salaries"),
       refused(post(kTransaction, transactionOf({raise, own})), "main.hr.salaries"),
       refused(post(kHr + "/tables", newTable("t", {{"stage-create", true}})), "main.hr.t"),
       refused(post(kHr + "/register", {{"name", "t"}, {"metadata-location", "/x"}}), "main.hr.t"),
       refused(post(kNamespaces, {{"namespace", {"sales2"}}}), "main.sales2"),
       refused(post(kNamespaces, {{"namespace", {"Sales"}}}), "main.Sales"),
       refused(post(kNamespaces, {{"namespace", {"sales.eu"}}}), "main.\"sales.eu\""),
       refused(post(kNamespaces, {{"namespace", {"new"}}}), "main.new")});

  const HttpCall deep = as("mixed", post(kNamespaces, {{"namespace", {"new", "deep", "er"}}}));
  checkAllRefused(team.served, {refused(deep, "main.new")});
  team.ok("root", post(kNamespaces, {{"namespace", {"new"}}}));
  team.served.ok(deep);
}

TEST_CASE("rights are checked before a replay is answered", "[rights]") {
  Team team;
  const HttpCall commit = keyed(post(kOrders, setting("a", "1")));
  team.ok("seller", commit);
  checkAllRefused(team.served, {{as("analyst", commit), kForbiddenVerdict},
                                {as("payroll", commit), kForbiddenVerdict}});
  team.ok("clerk", commit);

  HttpCall reuse = as("payroll", post(kSalaries, setting("b", "2")));
  reuse.headers["Idempotency-Key"] = commit.headers.at("Idempotency-Key");
  const HttpReply reused = team.served.client.send(reuse);
  checkRefused(reused, "422 UnprocessableEntityException");
  CHECK_THAT(reused.body, !Catch::Contains("orders") && !Catch::Contains("seller"));

  team.ok("root", post(kRename, renaming(identifier("sales", "orders"), identifier("hr", "kept"))));
  const HttpReply moved = team.served.client.send(as("seller", commit));
  checkRefused(moved, kForbiddenVerdict, "took effect");
  CHECK_THAT(moved.body, !Catch::Contains("kept"));
}

TEST_CASE("lists and errors show only what may be read", "[rights]") {
  Team team({principal("hopeful", {"main.sales.order", "main.sale.t", "main.hr.salaries.x"}),
             principal("picky", {"main.sales.b", "main.sales.d"})});
  team.served.catalog.write({Create{.kind = Kind::catalog, .name = Name::parse("vault")}});
  team.ok("root", post(kSales + "/properties", {{"updates", {{"budget", "9"}}}}));
  for (const char* name : {"a", "b", "c", "d", "e"}) {
    team.ok("root", post(kTables, newTable(name)));
  }

  CHECK(team.ok("auditor", {"GET", kNamespaces})["namespaces"].size() == 2);
  CHECK(team.ok("clerk", {"GET", kNamespaces})["namespaces"].dump() == R"([["sales"]])");
  CHECK(team.ok("clerk", {"GET", kTables})["identifiers"] ==
        Json::array({identifier("sales", "orders")}));
  CHECK(team.ok("analyst", {"GET", kSales})["properties"].contains("budget"));
  CHECK_FALSE(team.ok("clerk", {"GET", kSales})["properties"].contains("budget"));
  CHECK(team.ok("hopeful", {"GET", kHr + "/tables"})["identifiers"].empty());

  const Json first = team.ok("picky", {"GET", kTables + "?pageSize=1&pageToken="});
  CHECK(first["next-page-token"] == "b");
  const Json last = team.ok("picky", {"GET", kTables + "?pageSize=1&pageToken=b"});
  CHECK(last["identifiers"] == Json::array({identifier("sales", "d")}));
  CHECK(last["next-page-token"].is_null());

  CHECK(team.ok("clerk", {"GET", "/v1/config"})["overrides"]["prefix"] == "main");
  const auto send = [&](const std::string& name, const std::string& target) {
    return team.served.client.send(as(name, {"GET", target}));
  };
  CHECK_THAT(send("clerk", "/v1/config?warehouse=x").body, !Catch::Contains("vault"));
  CHECK(send("clerk", "/v1/config?warehouse=vault").status == 404);
  CHECK_THAT(send("nobody", "/v1/config").body,
             Catch::Contains("no catalog that you may read") && !Catch::Contains("main"));
  checkRefused(send("clerk", kNamespaces + "?parent=hr"), kForbiddenVerdict);
  checkRefused(send("hopeful", kSalaries), kForbiddenVerdict);
  CHECK(messageOf(send("clerk", kTables + "/a")) == "clerk may not read main.sales.a");
  CHECK(messageOf(send("clerk", kTables + "/z")) == "clerk may not read main.sales.z");
  for (const std::string& near : {kTables + "/order", kNamespaces + "/sale/tables/t"}) {
    const HttpReply reply = send("hopeful", near);
    CHECK(reply.status == 404);
    CHECK_THAT(reply.body, !Catch::Contains("did you mean"));
  }
}

TEST_CASE("a principal is the actor, and a reader gets a table's first metadata file", "[rights]") {
  Team team(std::vector<Json>{principal("guest", {"old.s.t"})});
  team.served.catalog.write({Create{
      .name = Name::parse("old.s.t"), .layout = {{parseColumns("id long")}}, .parents = true}});
  CHECK(
      team.ok("guest", {"GET", "/v1/old/namespaces/s/tables/t"})["metadata-location"].is_string());

  team.ok("seller", post(kOrders, setting("a", "1")));
  std::string actor;
  team.served.catalog.history(Name::parse("main.sales.orders"), {}, [&](const HistoryEntry& entry) {
    actor = entry.actor;
    return true;
  });
  CHECK(actor == "seller");
  team.served.server.awaitLog("principal=seller");
}

TEST_CASE("a principal cannot reach the files of another's table", "[rights]") {
  Team team;
  const std::string warehouse = team.served.warehouse();
  team.ok("payroll",
          post(kHr + "/tables", newTable("chosen", {{"location", warehouse + "/hr/t"}})));
  team.ok("payroll", post(kHr + "/tables", newTable("gone", {{"location", warehouse + "/gone"}})));
  team.ok("payroll", {"DELETE", kHr + "/tables/gone"});
  std::filesystem::create_directories(warehouse + "/hr/t");
  std::filesystem::create_directory_symlink(warehouse + "/hr", warehouse + "/link");
  const Json theirs = team.ok("payroll", {"GET", kSalaries});
  const std::string home = theirs["metadata"]["location"];
  const Json chosen = team.ok("payroll", {"GET", kHr + "/tables/chosen"});

  const Json view = team.ok("payroll", post(kHr + "/views", newView("v")));
  team.ok("seller", post(kSales + "/views", newView("v")));

  std::vector<Refused> cases;
  const auto refuse = [&](const std::string& target, const Json& body) {
    cases.push_back({as("seller", post(target, body)), kForbiddenVerdict, "overlaps the files"});
  };
  const auto refuseToRegister = [&](const Json& patch) {
    Json metadata = strayMetadata(team, "stray");
    metadata.update(patch);
    refuse(kSales + "/register",
           registrationOf(metadata, fmt::format("{}/{}.json", warehouse, cases.size())));
  };
  for (const std::string& place :
       {home, home + "/data", pathOf(home) + "/", "file:" + pathOf(home), warehouse + "/hr",
        warehouse + "//hr/./t/data", warehouse + "/link/t", warehouse + "/gone",
        warehouse + "/" + chosen["metadata"]["table-uuid"].get<std::string>()}) {
    const Json moving = commitOf({{"action", "set-location"}, {"location", place}});
    refuse(kTables, newTable("t", {{"location", place}}));
    refuse(kTables, newTable("t", {{"location", place}, {"stage-create", true}}));
    refuse(kTables, newTable("t", {{"properties", {{"write.data.path", place}}}}));
    refuse(kOrders, moving);
    refuse(kSales + "/properties", {{"updates", {{"location", place}}}});
    refuse(kNamespaces,
           {{"namespace", Json::array({"sales", "eu"})}, {"properties", {{"location", place}}}});
    refuse(kSales + "/views", newView("w", {{"location", place}}));
    refuse(kSales + "/views/v", setting("write.metadata.path", place));
    refuse(kOrders, setting("write.metadata.path", place));
    refuse(kTransaction, transactionOf({changeOf("orders", moving)}));
    refuseToRegister({{"location", place}});
    refuseToRegister({{"properties", {{"write.object-storage.path", place}}}});
  }
  for (const Json& file : {theirs["metadata-location"], chosen["metadata-location"],
                           Json(home + "/metadata/missing.json")}) {
    refuse(kSales + "/register", {{"name", "t"}, {"metadata-location", file}});
  }
  refuseToRegister({{"table-uuid", theirs["metadata"]["table-uuid"]}});
  refuse(kSales + "/register-view",
         {{"name", "w"}, {"metadata-location", view["metadata-location"]}});
  refuse(kTables, newTable("t", {{"location", view["metadata"]["location"]}}));
  const std::string folder = team.ok("payroll", {"GET", kHr})["properties"]["location"];
  for (const std::string& place : {folder, folder + "/t"}) {
    cases.push_back({as("seller", post(kTables, newTable("t", {{"location", place}}))),
                     kForbiddenVerdict, "another namespace"});
    cases.push_back(
        {as("seller", post(kSales + "/properties", {{"updates", {{"location", place}}}})),
         kForbiddenVerdict, "another namespace"});
  }
  const Json own = team.ok("seller", {"GET", kSales})["properties"]["location"];
  cases.push_back({as("seller", post(kTables, newTable("t", {{"location", own}}))),
                   kForbiddenVerdict, "the whole folder"});
  Json staged = strayMetadata(team, "staged");
  staged["table-uuid"] = theirs["metadata"]["table-uuid"];
  refuse(kTables + "/t", creating(staged));
  cases.push_back({as("seller", post(kOrders, setting("write.data.path", warehouse + "/open"))),
                   kForbiddenVerdict, "within the table's location"});
  checkAllRefused(team.served, cases);
  CHECK_THAT(team.served.client.send(cases.front().call).body, !Catch::Contains("salaries"));
}

TEST_CASE("a principal chooses freely among its own files and those of no one", "[rights]") {
  Team team;
  const std::string place = team.served.warehouse() + "/sales/t";
  const Json made =
      team.ok("seller",
              post(kTables, newTable("t", {{"location", place},
                                           {"properties", {{"write.data.path", place + "/d"}}}})));
  team.ok("seller", post(kTables + "/t", setting("write.data.path", place + "/e")));
  team.ok("seller", {"DELETE", kTables + "/t"});
  team.ok("seller", post(kSales + "/register",
                         {{"name", "again"}, {"metadata-location", made["metadata-location"]}}));
  const Json staged = team.ok("seller", post(kTables, newTable("s", {{"stage-create", true}})));
  team.ok("seller", post(kTables + "/s", creating(staged["metadata"])));
  team.ok("payroll", post(kHr + "/tables", newTable("t", {{"location", place + "2"}})));
  const std::string folder = team.ok("payroll", {"GET", kHr})["properties"]["location"];
  team.ok("payroll", post(kHr + "/tables", newTable("u", {{"location", folder + "/u"}})));
  for (const std::string& own : {folder, folder + "/new", place + "2", place + "3"}) {
    team.ok("payroll", post(kHr + "/properties", {{"updates", {{"location", own}}}}));
  }
}

TEST_CASE("a warehouse behind a symbolic link has one owner for each folder", "[rights]") {
  Team team;
  const std::string real = std::filesystem::canonical(team.secrets.path()) / "real";
  const std::string link = team.served.store.dir() / "link";
  std::filesystem::create_directory(real);
  std::filesystem::create_directory_symlink(real, link);
  team.served.catalog.write({Alter{Name::parse("main"), {SetProperty{"warehouse", link}}}});
  team.ok("payroll", post(kHr + "/tables", newTable("a", {{"location", link + "/a"}})));
  team.ok("payroll", post(kHr + "/tables", newTable("b", {{"location", real + "/b"}})));
  checkAllRefused(
      team.served,
      {{as("seller", post(kTables, newTable("t", {{"location", real + "/a"}}))), kForbiddenVerdict},
       {as("seller", post(kTables, newTable("t", {{"location", link + "/b"}}))),
        kForbiddenVerdict}});
}

}  // namespace idemcat::test
