#include "support/test_store.hpp"

#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string_view>

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/core.h>
#include <libpq-fe.h>
#include <unistd.h>

#include "idemcat/uuid.hpp"

namespace idemcat::test {
namespace {

/// Without credentials idemcat sends nothing to S3, so no test can reach the user's account.
[[gnu::constructor]] void forgetAwsVariables() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (const std::string_view variable = *entry; variable.starts_with("AWS_")) {
      names.emplace_back(variable.substr(0, variable.find('=')));
    }
  }
  for (const std::string& name : names) {
    unsetenv(name.c_str());
  }
}

std::string databaseUrl(const std::string& database) {
  const char* server = std::getenv("IDEMCAT_TEST_POSTGRES");
  if (server == nullptr) {
    throw std::runtime_error("IDEMCAT_TEST_POSTGRES is not set; run the tests with scripts/test");
  }
  return fmt::format("{}/{}", server, database);
}

std::vector<std::string> runOnPostgres(const std::string& url, const std::string& statement) {
  const std::unique_ptr<PGconn, decltype(&PQfinish)> connection(PQconnectdb(url.c_str()), PQfinish);
  PQsetNoticeProcessor(
      connection.get(), [](void*, const char*) {}, nullptr);
  const std::unique_ptr<PGresult, decltype(&PQclear)> result(
      PQexec(connection.get(), statement.c_str()), PQclear);
  const ExecStatusType status = PQresultStatus(result.get());
  if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
    throw std::runtime_error(PQerrorMessage(connection.get()));
  }
  std::vector<std::string> values(static_cast<std::size_t>(PQntuples(result.get())));
  for (int row = 0; std::string & value : values) {
    value = PQgetvalue(result.get(), row++, 0);
  }
  return values;
}

std::vector<std::string> runOnSqlite(const std::string& path, const std::string& statement) {
  constexpr int kBusyTimeoutMs = 30'000;
  const SQLite::Database database(path, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE,
                                  kBusyTimeoutMs);
  std::vector<std::string> values;
  for (SQLite::Statement query(database, statement); query.executeStep();) {
    values.push_back(query.getColumn(0).getString());
  }
  return values;
}

}  // namespace

Backend backendUnderTest() {
  const char* store = std::getenv("IDEMCAT_TEST_STORE");
  return store != nullptr && std::string_view(store) == "postgres" ? Backend::postgres
                                                                   : Backend::sqlite;
}

TestStore::TestStore(Backend backend) {
  if (backend == Backend::sqlite) {
    location_ = dir_ / "idemcat.db";
    return;
  }
  database_ = "test-" + Uuid::random().toString();
  location_ = databaseUrl(database_);
  runOnPostgres(databaseUrl("postgres"), fmt::format(R"(CREATE DATABASE "{}")", database_));
}

TestStore::~TestStore() {
  if (database_.empty()) {
    return;
  }
  try {
    runOnPostgres(databaseUrl("postgres"), fmt::format(R"(DROP DATABASE "{}" (FORCE))", database_));
  } catch (const std::exception&) {
    // The server is thrown away after the tests, and the database with it.
  }
}

std::vector<std::string> TestStore::sql(const std::string& statement) const {
  return database_.empty() ? runOnSqlite(location_, statement)
                           : runOnPostgres(location_, "SET search_path = idemcat; " + statement);
}

}  // namespace idemcat::test
