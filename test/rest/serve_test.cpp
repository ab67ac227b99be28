// The server as a process: starting, sharing a store, stopping and dying.

#include <atomic>
#include <csignal>
#include <filesystem>
#include <future>
#include <random>
#include <thread>

#include "served.hpp"

namespace idemcat::test {
namespace {

std::string serverPath() {
  return std::filesystem::path(toolPath()).replace_filename("idemcat-serve");
}

}  // namespace

TEST_CASE("in an empty folder it makes all that it needs, and says so", "[sqlite]") {
  const TempDir dir;
  TestServer server("idemcat.db", dir.path());
  const std::string here = std::filesystem::canonical(dir.path());
  CHECK(server.process().err() ==
        fmt::format("idemcat: note: made a new store at {0}/idemcat.db\n"
                    "idemcat: note: created catalog main\n"
                    "idemcat: note: catalog main had no warehouse; it is now {0}/warehouse/main\n",
                    here));
  CHECK_THAT(server.process().out(),
             Catch::EndsWith(
                 fmt::format("type=rest uri=http://127.0.0.1:{} warehouse=main\n", server.port())));
}

TEST_CASE("the warehouses go beside a SQLite file, or where --warehouse-dir says", "[sqlite]") {
  const TestStore store;
  const TempDir elsewhere;
  const bool chosen = GENERATE(false, true);
  TestServer server(store.location(), elsewhere.path(),
                    chosen ? std::vector<std::string>{"--json", "--warehouse-dir", "my data"}
                           : std::vector<std::string>{"--json"});
  const std::string warehouse =
      chosen ? elsewhere / "my data/main" : store.dir() / "warehouse/main";
  CHECK(Json::parse(server.process().out()) ==
        Json{{"uri", fmt::format("http://127.0.0.1:{}", server.port())},
             {"catalogs", Json::array({{{"name", "main"}, {"warehouse", warehouse}}})}});
}

TEST_CASE("servers that start at once agree on one catalog and one warehouse") {
  const TestStore store;
  std::vector<std::future<std::string>> greetings;
  for (const char* directory : {"a", "b", "c", "d"}) {
    greetings.push_back(std::async(std::launch::async, [&store, directory] {
      TestServer server(store.location(), store.dir().path(),
                        {"--json", "--warehouse-dir", directory});
      return server.process().out();
    }));
  }
  std::vector<Json> catalogs;
  catalogs.reserve(greetings.size());
  for (std::future<std::string>& greeting : greetings) {
    catalogs.push_back(Json::parse(greeting.get())["catalogs"]);
  }
  CHECK(std::ranges::count(catalogs, catalogs.front()) == 4);
  CHECK(toInt(Catalog(store.location()).show(Name({"main"})).version) == 2);
}

TEST_CASE("it serves the catalogs that a store has, in the metalake that it is given") {
  const TestStore store;
  Catalog catalog(store.location(), {.metalake = "lake", .create = true});
  catalog.write({Create{.kind = Kind::catalog,
                        .name = Name({"shop"}),
                        .properties = {{"warehouse", store.dir() / "mine"}},
                        .parents = true}});
  TestServer server(store.location(), store.dir().path(), {"--metalake", "lake"});
  CHECK(server.process().err().empty());
  CHECK(Json::parse(HttpClient(server.port()).send({"GET", "/v1/config"}).body)["overrides"] ==
        Json{{"prefix", "shop"}});
}

TEST_CASE("a catalog made while it runs is served, with the tables that it already has") {
  Served served;
  served.command({"create-table", "shop.sales.orders", "-p", "--column", "id long"});
  checkAllRefused(
      served,
      {{{"GET", "/v1/config"}, "400 BadRequestException", "main, shop"},
       {{"GET", "/v1/config?warehouse=shoe"}, "404 NoSuchWarehouseException", "main, shop"}});
  CHECK(served.get("/v1/config?warehouse=shop")["overrides"]["prefix"] == "shop");

  const std::string orders = "/v1/shop/namespaces/sales/tables/orders";
  const Json table = served.get(orders);
  CHECK(Json::parse(readFile(pathOf(table["metadata-location"]))) == table["metadata"]);
  served.server.awaitLog("catalog shop had no warehouse");
  const std::string published = served.fingerprint();
  CHECK(served.get(orders) == table);
  CHECK(served.fingerprint() == published);
}

TEST_CASE("the configuration advertises exactly the routes that exist") {
  Served served;
  const Json config = served.get("/v1/config");
  CHECK(config["defaults"] == Json::object());
  const std::string inNamespace = "/v1/{prefix}/namespaces/{namespace}";
  std::vector<std::string> found;
  for (const std::string& path :
       {std::string("/v1/{prefix}/namespaces"), inNamespace, inNamespace + "/properties",
        inNamespace + "/register", inNamespace + "/tables", inNamespace + "/tables/{table}",
        inNamespace + "/tables/{table}/metrics", inNamespace + "/tables/{table}/plan",
        inNamespace + "/tables/{table}/unregister", inNamespace + "/tables/{table}/credentials",
        inNamespace + "/views", inNamespace + "/views/{view}", inNamespace + "/register-view",
        std::string("/v1/{prefix}/views/rename"), std::string("/v1/{prefix}/tables/rename"),
        std::string("/v1/{prefix}/transactions/commit")}) {
    for (const std::string method : {"GET", "HEAD", "POST", "PUT", "DELETE"}) {
      served.client.send({method, path});
      const std::string start = fmt::format(" {} {} ", method, path);
      const std::string log = served.server.awaitLog(start);
      const std::string line = log.substr(log.find(start));
      if (line.find(" NotFound") == std::string::npos &&
          line.find(" Unsupported") == std::string::npos) {
        found.push_back(fmt::format("{} {}", method, path));
      }
    }
  }
  CHECK(found.size() == 26);
  CHECK_THAT(config["endpoints"].get<std::vector<std::string>>(), Catch::UnorderedEquals(found));
}

TEST_CASE("a server that cannot start says why, and makes no store", "[sqlite]") {
  const Served occupant;
  const TempDir dir;
  const std::string free = "--listen=127.0.0.1:0";
  const std::vector<std::tuple<std::vector<std::string>, int, std::string>> cases = {
      {{fmt::format("--listen=127.0.0.1:{}", occupant.server.port())}, 1, "in use"},
      {{"--listen=192.0.2.1:0"}, 2, "--token-file"},
      {{"--listen=8181"}, 2, "HOST:PORT"},
      {{"--listen=127.0.0.1:65536"}, 2, "HOST:PORT"},
      {{free, "--token-file=none"}, 2, "none"},
      {{free, "--token-file=/dev/null"}, 2, "the token alone"},
      {{free, "--warehouse-dir=gs://bucket"}, 2, "gs://"},
      {{free, "--ttl=0"}, 2, "--ttl"}};
  for (auto [argv, status, says] : cases) {
    argv.insert(argv.begin(), {toolPath(), "serve"});
    const Finished finished = run({.argv = argv, .directory = dir.path()});
    CHECK_THAT(finished.err, Catch::Contains(says));
    CHECK(finished.status == status);
    CHECK(std::filesystem::is_empty(dir.path()));
  }
}

TEST_CASE("only the server loads the HTTP library", "[sqlite]") {
  CHECK_THAT(run({{"ldd", serverPath()}}).out, Catch::Contains("microhttpd"));
  CHECK_THAT(run({{"ldd", toolPath()}}).out,
             Catch::Contains("libc.so") && !Catch::Contains("microhttpd"));
}

TEST_CASE("a signal to stop lets the requests in flight finish") {
  Served served;
  const std::string body = appending(1).dump();
  HttpClient inFlight(served.server.port());
  inFlight.write(
      HttpCall{"POST",
               kOrders,
               "",
               {{"Content-Length", std::to_string(body.size())}, {"Expect", "100-continue"}}}
          .toString());
  REQUIRE(inFlight.read().status == 100);

  served.server.process().signal(SIGPIPE);
  served.server.process().signal(GENERATE(SIGTERM, SIGINT));
  served.server.awaitLog("stopping");
  HttpReply late;
  do {
    late = HttpClient(served.server.port()).send({"GET", kOrders});
  } while (late.status == 200);
  checkRefused(late, "503 ServiceUnavailableException", "stopping");

  inFlight.write(body);
  CHECK(inFlight.read().status == 200);
  CHECK(served.server.process().wait().status == 0);
  CHECK(served.catalog.show(Name::parse("main.sales.orders")).table->currentSnapshotId == 1);
}

TEST_CASE("commits of properties through two servers and a command line never fail") {
  constexpr int kClients = 8;
  constexpr int kCommits = 5;
  Served served;
  const std::unique_ptr<TestServer> other = served.anotherServer();
  std::atomic<int> acknowledged = 0;
  std::vector<std::jthread> clients;
  clients.reserve(kClients);
  for (int number = 0; number < kClients; ++number) {
    clients.emplace_back([&, number] {
      HttpClient client(number % 2 == 0 ? served.server.port() : other->port());
      for (int commit = 0; commit < kCommits; ++commit) {
        const HttpCall call = post(kOrders, setting(fmt::format("{}.{}", number, commit), "set"));
        acknowledged += client.send(commit % 2 == 0 ? call : keyed(call)).status == 200 ? 1 : 0;
      }
    });
  }
  served.command({"alter", "main.sales.orders", "--set", "shell=set"});
  clients.clear();
  CHECK(acknowledged == kClients * kCommits);
  const Json properties = served.get(kOrders)["metadata"]["properties"];
  CHECK(std::count(properties.begin(), properties.end(), "set") == kClients * kCommits + 1);
}

TEST_CASE("a server killed during a commit leaves a table that loads, and the retry lands once") {
  const int rounds = std::getenv("IDEMCAT_TEST_LONG") != nullptr ? 500 : 20;
  Served served;
  std::mt19937 random(rounds);
  for (int round = 1; round <= rounds; ++round) {
    const HttpCall commit = keyed(post(kOrders, appending(round)));
    {
      const std::unique_ptr<TestServer> doomed = served.anotherServer();
      HttpClient client(doomed->port());
      // One commit is timed, so that the kill can fall anywhere within the next.
      const auto start = std::chrono::steady_clock::now();
      REQUIRE(client.send(keyed(post(kOrders, setting("round", std::to_string(round))))).status ==
              200);
      const auto took = std::chrono::steady_clock::now() - start;
      client.write(commit.toString());
      std::this_thread::sleep_for(took * std::uniform_real_distribution(0.0, 1.0)(random));
    }
    const Json table = served.get(kOrders);
    CHECK(Json::parse(readFile(pathOf(table["metadata-location"]))) == table["metadata"]);
    CHECK(served.ok(commit)["metadata"]["snapshots"].size() == static_cast<std::size_t>(round));
  }
  CHECK(served.catalog.check().faults == 0);
}

}  // namespace idemcat::test
