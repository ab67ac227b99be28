#include <memory>
#include <stdexcept>
#include <string>

#include <libpq-fe.h>

#include "bench/measure.hpp"
#include "bench/table.hpp"
#include "support/postgres_proxy.hpp"
#include "support/test_store.hpp"

namespace idemcat::bench {
namespace {

/// The design that optimistic commits replace: a row of a lock table, held around each write.
/// One round trip takes the row, and one lets it go with a commit as durable as any other.
class LockRow {
 public:
  explicit LockRow(const std::string& url) : connection_(PQconnectdb(url.c_str()), PQfinish) {
    run(R"(CREATE TABLE locks (path text PRIMARY KEY);
           INSERT INTO locks VALUES ('/shop/sales/locked');
           PREPARE take AS SELECT FROM locks WHERE path = $1 FOR UPDATE)");
  }

  void holdDuring(const Work& work) {
    verify(run("BEGIN; EXECUTE take('/shop/sales/locked')") == 1, "the lock row was taken");
    work();
    run("COMMIT");
  }

 private:
  /// Counts the rows of the last statement.
  int run(const char* sql) {
    const std::unique_ptr<PGresult, decltype(&PQclear)> result(PQexec(connection_.get(), sql),
                                                               PQclear);
    const ExecStatusType status = PQresultStatus(result.get());
    if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
      throw std::runtime_error(PQerrorMessage(connection_.get()));
    }
    return PQntuples(result.get());
  }

  std::unique_ptr<PGconn, decltype(&PQfinish)> connection_;
};

/// Both designs in one new database, each with a table of its own.
class Designs {
 public:
  explicit Designs(const std::string& url) : catalog_(url, {.create = true}), lock_(url) {}

  const Work optimistic = [this] { plain_.alter(); };
  const Work locking = [this] { lock_.holdDuring([this] { locked_.alter(); }); };

 private:
  Catalog catalog_;
  LockRow lock_;
  Table plain_{catalog_, "plain"};
  Table locked_{catalog_, "locked"};
};

double roundTripsOf(const Work& work, const test::PostgresProxy& proxy) {
  constexpr int kWrites = 20;
  const std::size_t before = proxy.roundTrips();
  for (int i = 0; i < kWrites; ++i) {
    work();
  }
  return static_cast<double>(proxy.roundTrips() - before) / kWrites;
}

}  // namespace

nlohmann::json measurePostgres(std::size_t samples) {
  const test::TestStore timedStore(test::Backend::postgres);
  verify(timedStore.sql("SHOW fsync").at(0) == "on", "the server syncs its commits");
  const std::string version = timedStore.sql("SHOW server_version").at(0);
  Designs timed(timedStore.location());
  const auto [optimistic, locking] = medianMicros(samples, timed.optimistic, timed.locking);

  // The proxy makes each round trip slower, so it only counts.
  const test::TestStore countedStore(test::Backend::postgres);
  const test::PostgresProxy proxy(countedStore.location());
  Designs counted(proxy.url());
  return {{"version", version.substr(0, version.find(' '))},
          {"alter_us", optimistic},
          {"locked_us", locking},
          {"alter_round_trips", roundTripsOf(counted.optimistic, proxy)},
          {"locked_round_trips", roundTripsOf(counted.locking, proxy)}};
}

}  // namespace idemcat::bench
