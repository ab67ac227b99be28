#include "store/sqlite/bulk_load.hpp"

#include <fmt/core.h>

namespace idemcat::store::sqlite {

BulkLoad::BulkLoad(Connection& connection) : connection_(connection) {
  std::string dropIndexes;
  for (Query rows = connection_.query(
           "SELECT name, sql FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL");
       rows.next();) {
    std::string name;
    std::string sql;
    rows.read(name, sql);
    dropIndexes += fmt::format("DROP INDEX {};", name);
    createIndexes_ += fmt::format("{};", sql);
  }
  SQLite::Database& database = connection_.database();
  database.exec("PRAGMA temp_store = FILE");
  database.exec(dropIndexes);
  // The claims' table is itself ordered by key. This one hides it, and so takes its inserts.
  database.exec("CREATE TEMP TABLE key_claims AS SELECT * FROM main.key_claims");
}

void BulkLoad::finish() {
  SQLite::Database& database = connection_.database();
  database.exec(R"(
    INSERT INTO main.key_claims SELECT * FROM temp.key_claims ORDER BY key;
    DROP TABLE temp.key_claims)");
  database.exec(createIndexes_);
}

}  // namespace idemcat::store::sqlite
