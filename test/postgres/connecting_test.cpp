#include <future>

#include <fmt/core.h>

#include "postgres/servers.hpp"
#include "postgres/shop.hpp"
#include "support/errors.hpp"
#include "support/postgres_proxy.hpp"

namespace idemcat::test {
namespace {

using namespace std::chrono_literals;

void readOnce(const std::string& url, Duration timeout = 30s) {
  store::openStore(url)->begin(store::Mode::read, store::deadlineAfter(timeout))->read({});
}

bool isWorthRetrying(const std::string& url) {
  try {
    readOnce(url);
  } catch (const store::ConnectionLost&) {
    return true;
  } catch (const Error& error) {
    CHECK(toString(error.code()) == "storage");
  }
  return false;
}

/// Puts another host before the one in `url`.
std::string behindPort(int port, std::string url) {
  return url.insert(url.find('@') + 1, fmt::format("127.0.0.1:{},", port));
}

TEST_CASE("a SQLite command does not load libpq") {
  const TempDir dir;
  const auto librariesLoaded = [](const std::string& location) {
    return run({.argv = {toolPath(), "--db", location, "create-catalog", "shop"},
                .environment = {{"LD_DEBUG", "files"}}})
        .err;
  };
  CHECK_THAT(librariesLoaded(dir / "idemcat.db"), !Catch::Contains("libpq"));
  CHECK_THAT(librariesLoaded(TestStore(Backend::postgres).location()), Catch::Contains("libpq"));
}

TEST_CASE("without a usable libpq, PostgreSQL commands say what to install") {
  const Shop shop;
  writeFile(shop.dir() / "libpq.so.5", "");
  const Finished list = run({.argv = {toolPath(), "--db", shop.location(), "list"},
                             .environment = {{"LD_LIBRARY_PATH", shop.dir().path()}}});
  CHECK(list.status == 1);
  CHECK_THAT(list.err, Catch::Contains("apt install libpq5"));
}

TEST_CASE("no message shows a password") {
  const auto* pattern = GENERATE(
      "postgresql://me:hunter2@{}/db", "postgres://me@{}/db?password=hunter2&sslpassword=hunter2",
      "postgresql://me@{}/db?pass%77ord=hunter2", "postgresql://me:hunter2@{}/db?nonsense=1",
      "postgresql://me:hunter2%zz@{}/db", "postgresql://me:hunter2@[{}/db",
      "postgresql://me:x@hunter2@{}/db", "postgresql://me:hunter2/x@{}/db",
      "postgresql://me:hunter2/x?y@{}/db", "postgresql://me@{}/db?password=x&hunter2",
      "postgresql://me@{}/db?password=x&hunter2=y", "postgresql://me@{}/db?password=hunter2=x",
      "postgresql://{}?password=x@hunter2", "jdbc:postgresql://{}/db?password=hunter2",
      "postgresql://me@{}/db&password=hunter2", "postgresql://{}/db;Password=hunter2",
      "postgresql:/me:hunter2@{}/db", "me:hunter2@{}/db", "host={} password = hunter2");
  const std::string url =
      fmt::format(fmt::runtime(pattern), fmt::format("127.0.0.1:{}", freePort()));
  CAPTURE(url);
  for (const Finished& failed :
       {runTool(url, {"list", "--json"}), run({{toolPath(), "inspect-keys", "--polaris", url}})}) {
    CHECK((failed.status == 1 || failed.status == 2));
    CHECK_THAT(failed.out + failed.err, !Catch::Contains("hunter2"));
  }
}

TEST_CASE("a password comes from the URL, the environment or a file") {
  PostgresServer server;
  server.sql("CREATE ROLE app SUPERUSER LOGIN PASSWORD 'p@ss/word'");
  server.requirePasswordOf("app");
  const auto url = [&](const char* password) {
    return fmt::format("postgresql://app{}@{}/postgres", password, server.address());
  };
  const Finished made = runTool(url(":p%40ss%2Fword"), {"create-catalog", "shop"});
  CHECK(made.status == 0);
  CHECK_THAT(made.err, Catch::Contains(url("")));

  const TempDir dir;
  writeFile(dir / "pgpass", "*:*:*:app:p@ss/word\n");
  std::filesystem::permissions(dir / "pgpass", std::filesystem::perms::owner_read);
  using Variables = std::map<std::string, std::string>;
  for (Variables variables :
       {Variables{{"PGPASSWORD", "p@ss/word"}}, Variables{{"PGPASSFILE", dir / "pgpass"}}}) {
    variables.insert({{"PGHOST", "127.0.0.1"},
                      {"PGPORT", std::to_string(server.port())},
                      {"PGUSER", "app"},
                      {"PGDATABASE", "postgres"}});
    CHECK(run({{toolPath(), "--db", "postgresql://", "show", "shop"}, {}, variables}).status == 0);
  }

  CHECK_FAILS(readOnce(url(":wrong")), storage, "password authentication failed");
  CHECK_FALSE(isWorthRetrying(url(":wrong")));
  CHECK_FALSE(isWorthRetrying(behindPort(freePort(), url(":wrong"))));
  CHECK_FAILS(readOnce(url("")), storage, "put the password in ~/.pgpass");
  CHECK_FALSE(isWorthRetrying(behindPort(freePort(), url(""))));
}

TEST_CASE("failing to connect is retried only where the URL may be right") {
  const Shop shop;
  const std::string nowhere = fmt::format("postgresql://me@127.0.0.1:{}/db", freePort());
  CHECK_FAILS(readOnce(nowhere), storage, "Connection refused");
  CHECK_FALSE(isWorthRetrying(nowhere));
  CHECK_FALSE(isWorthRetrying(shop.location() + "-misspelt"));
  CHECK(isWorthRetrying(behindPort(freePort(), nowhere)));
  for (const char* mistake : {"-misspelt", "?sslmode=misspelt", "?options=-cmisspelt%3D1"}) {
    CAPTURE(mistake);
    CHECK_FALSE(isWorthRetrying(behindPort(freePort(), shop.location() + mistake)));
  }
  const PgBouncer bouncer(shop.location(), "auth_type = trust\nauth_file = /dev/null");
  CHECK_FALSE(isWorthRetrying(behindPort(freePort(), bouncer.url())));
}

TEST_CASE("a host that is out of connections is passed over") {
  const PostgresServer full;
  const Shop shop;
  const std::string role = "app" + Uuid::random().toString().substr(0, 8);
  full.sql(fmt::format("CREATE ROLE {} LOGIN CONNECTION LIMIT 0", role));
  full.sql(fmt::format(R"(CREATE DATABASE "{}")", shop.sql("SELECT current_database()").front()));
  shop.sql(fmt::format("CREATE ROLE {} LOGIN SUPERUSER", role));
  CHECK_NOTHROW(readOnce(behindPort(full.port(), shop.location()) + "?user=" + role));
}

TEST_CASE("every command waits for a pooler that is out of connections") {
  const Shop shop;
  const TestStore empty(Backend::postgres);
  const PgBouncer bouncer(shop.location(), "max_client_conn = 1");
  const std::string& url = bouncer.url();
  std::optional<SqlClient> occupant;
  const auto occupy = [&] {
    occupant.emplace(url);
    try {
      return occupant->run("SELECT 1") == "1";
    } catch (const store::ConnectionLost&) {
      return false;
    }
  };
  const std::string emptyUrl = url + "?dbname=" + empty.sql("SELECT current_database()").front();
  const std::vector<std::pair<std::vector<std::string>, std::string>> commands{
      {{"--db", url, "list"}, ""},
      {{"--db", url, "check"}, ""},
      {{"--db", url, "copy", shop.dir() / "copy.db"}, "made a new store"},
      {{"--db", shop.location(), "copy", emptyUrl}, "made a new store"},
      {{"inspect-keys", "--polaris", url}, "has no table polaris_schema.entities"}};
  for (auto [argv, outcome] : commands) {
    CAPTURE(argv);
    waitUntil(occupy, "the pooler's one connection");
    argv.insert(argv.begin(), toolPath());
    auto waiting = std::async(std::launch::async, run, Command{argv});
    CHECK(waiting.wait_for(300ms) == std::future_status::timeout);
    occupant.reset();
    CHECK_THAT(waiting.get().err, Catch::Contains(outcome) && !Catch::Contains("cannot connect"));
  }

  waitUntil(occupy, "the pooler's one connection");
  CHECK_FAILS(Catalog(url, {.timeout = 50ms}).check(), storage, "no more connections allowed");
}

TEST_CASE("a server that is shutting down or has gone is worth another attempt") {
  PostgresServer server;
  stockShop(server.url());
  const auto known = store::openStore(server.url());
  const auto read = [&] { known->begin(store::Mode::read, store::deadlineAfter(30s))->read({}); };
  read();

  server.refuseNewSessions();
  CHECK(isWorthRetrying(server.url()));
  server.stop();
  CHECK_THROWS_AS(read(), store::ConnectionLost);
  server.start();
  CHECK_NOTHROW(read());
}

TEST_CASE("a host that says nothing is given up on") {
  const Shop shop;
  const LoopbackListener silent;
  CHECK_FAILS(readOnce(fmt::format("postgresql://127.0.0.1:{}/db", silent.port()), 10ms), storage,
              "did not answer in time");
  CHECK_NOTHROW(readOnce(behindPort(silent.port(), shop.location()) + "?connect_timeout=1"));
}

TEST_CASE("an idle connection that has died is replaced without a retry") {
  const Shop shop;
  Catalog catalog(shop.location());
  catalog.write(propertyChange(kOrders, "a"));
  shop.sql(
      "SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity"
      " WHERE datname = current_database() AND application_name = 'idemcat'");
  catalog.write(propertyChange(kOrders, "b"));
  CHECK(catalog.statistics().retries == 0);
}

TEST_CASE("the server's defaults change neither text nor stderr") {
  const Shop shop;
  shop.setDefault("client_encoding = LATIN1");
  shop.setDefault("client_min_messages = debug5");
  shop.setDefault("search_path = ''");
  const Finished made = runTool(shop.location(), {"create-schema", "shop.größe表"});
  CHECK(made.status == 0);
  CHECK(made.err.empty());
  CHECK(shop.sql("SELECT id FROM entities WHERE name = U&'gr\\00F6\\00DFe\\8868'").size() == 1);
}

TEST_CASE("a role that may only select can read, check and copy") {
  const Shop shop;
  const std::string role = "reader" + Uuid::random().toString().substr(0, 8);
  shop.sql(
      fmt::format("CREATE ROLE {0} LOGIN; GRANT USAGE ON SCHEMA idemcat TO {0};"
                  "GRANT SELECT ON ALL TABLES IN SCHEMA idemcat TO {0};"
                  "GRANT SELECT ON ALL SEQUENCES IN SCHEMA idemcat TO {0}",
                  role));
  const std::string url = shop.location() + "?user=" + role;
  const std::vector<std::vector<std::string>> reads{{"list", "-r"},
                                                    {"history", kOrders},
                                                    {"inspect-keys"},
                                                    {"check"},
                                                    {"alter", kOrders, "--set", "a=b", "--dry-run"},
                                                    {"copy", shop.dir() / "copy.db"}};
  for (const auto& arguments : reads) {
    const Finished read = runTool(url, arguments);
    CAPTURE(arguments, read.err);
    CHECK(read.status == 0);
  }
  CHECK_FAILS(Catalog(url).write(propertyChange(kOrders, "a")), storage, "permission denied");
}

TEST_CASE("PgBouncer in transaction mode loses nothing") {
  const TestStore store(Backend::postgres);
  const PgBouncer bouncer(store.location());
  stockShop(bouncer.url());
  constexpr int kWriters = 8;
  constexpr int kWritesEach = 10;
  onThreads(kWriters, [&](int writer) {
    Catalog catalog(bouncer.url());
    for (int index = 0; index < kWritesEach; ++index) {
      const Request request = propertyChange(kOrders, fmt::format("p{}-{}", writer, index));
      const WriteOptions options{.key = Key::random()};
      catalog.write(request, options);
      catalog.write(request, options);
    }
  });
  CHECK(versionAt(bouncer.url()) == 1 + kWriters * kWritesEach);

  Catalog catalog(bouncer.url());
  catalog.write({Drop{.name = Name::parse("shop"), .cascade = true}});
  CHECK(catalog.copyTo(store.dir() / "copy.db").entities == 4);
  CHECK(faultsAt(bouncer.url()).empty());
}

}  // namespace
}  // namespace idemcat::test
