#include "support/stored_formats.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/core.h>

#include "store/migrations.hpp"
#include "store/postgres/format.hpp"

namespace idemcat::test {
namespace {

bool isOnPostgres(const TestStore& store) {
  return store.location().starts_with("postgres");
}

/// Every value is quoted, so that it takes the type of its column.
std::string insertsOf(SQLite::Database& source, const std::string& table) {
  SQLite::Statement columns(
      source,
      "SELECT group_concat('quote(CAST(' || name || ' AS TEXT))', ' || '','' || ')"
      " FROM pragma_table_info(?)");
  columns.bind(1, table);
  columns.executeStep();
  std::string inserts;
  SQLite::Statement rows(source,
                         fmt::format("SELECT {} FROM {}", columns.getColumn(0).getString(), table));
  while (rows.executeStep()) {
    inserts += fmt::format("INSERT INTO {} VALUES ({});", table, rows.getColumn(0).getString());
  }
  return inserts;
}

std::string postgresSchemaOf(int format) {
  std::string script = "CREATE SCHEMA idemcat;";
  for (const std::string_view migration : store::postgresMigrations().first(format)) {
    script += migration;
  }
  if (format > 1) {
    for (const std::string_view functions : store::postgresFunctions()) {
      script += functions;
    }
    script += fmt::format("UPDATE format SET functions = {};", store::postgres::kFunctionsRevision);
  }
  return script + fmt::format("UPDATE format SET version = {};", format);
}

}  // namespace

void loadFormat(const TestStore& store, int format) {
  SQLite::Database file(isOnPostgres(store) ? ":memory:" : store.location(),
                        SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
  file.exec(readFile(sourcePath(fmt::format("test/data/format-{}/store.sql", format))));
  if (!isOnPostgres(store)) {
    return;
  }
  std::string script = postgresSchemaOf(format);
  for (SQLite::Statement tables(
           file, "SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'next_ids'");
       tables.executeStep();) {
    script += insertsOf(file, tables.getColumn(0).getString());
  }
  store.sql(script +
            fmt::format("SELECT setval('entity_ids', {}, false), setval('request_ids', {}, false)",
                        file.execAndGet("SELECT entity_id FROM next_ids").getInt(),
                        file.execAndGet("SELECT request_id FROM next_ids").getInt()));
}

int formatOf(const TestStore& store) {
  return std::stoi(
      store.sql(isOnPostgres(store) ? "SELECT version FROM format" : "PRAGMA user_version").at(0));
}

}  // namespace idemcat::test
