#include "store/sqlite/format.hpp"

#include "base/fail.hpp"
#include "store/migrations.hpp"

namespace idemcat::store::sqlite {
namespace {

/// "idem"
constexpr std::int64_t kApplicationId = 0x6964656d;

/// The names hide the tables' own, and SQLite folds each into the query that uses it.
constexpr std::string_view kFormatOneAsCurrent = R"(
  WITH requests AS NOT MATERIALIZED (
         SELECT *, NULL AS write_id, 0 AS write_rows, '' AS reason, '' AS step, NULL AS undoes
         FROM main.requests),
       versions AS NOT MATERIALIZED (SELECT *, '' AS replaced FROM main.versions),
       locations (location, entity_id) AS (SELECT '', 0 WHERE false),
       segments (entity_id, list, number, essential, lines) AS (SELECT 0, '', 0, 0, '' WHERE false),
       purge_marks (entity_id, time) AS (SELECT 0, 0 WHERE false)
)";

}  // namespace

Format readFormat(Connection& connection, const std::string& file) {
  const auto application = connection.valueOf<std::int64_t>("PRAGMA application_id");
  const auto format = connection.valueOf<std::int64_t>("PRAGMA user_version");
  if (application == 0 && format == 0 &&
      connection.valueOf<std::int64_t>("SELECT count(*) FROM sqlite_schema") == 0) {
    return 0;
  }
  if (application != kApplicationId || format < 1) {
    fail(ErrorCode::storage,
         "{} is another program's SQLite database, not an idemcat store; choose another path",
         file);
  }
  if (format > kCurrentFormat) {
    fail(ErrorCode::storage,
         "{} is in format {}, which is newer than this idemcat's format {}; upgrade idemcat", file,
         format, kCurrentFormat);
  }
  return static_cast<Format>(format);
}

void readAs(Connection& connection, Format format) {
  connection.selectWith(format == 1 ? kFormatOneAsCurrent : "");
}

void migrate(Connection& connection, Format from, Format to) {
  for (const std::string_view migration : sqliteMigrations().first(to).subspan(from)) {
    connection.database().exec(std::string(migration));
  }
  connection.database().exec(
      fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId, to));
  readAs(connection, to);
}

}  // namespace idemcat::store::sqlite
