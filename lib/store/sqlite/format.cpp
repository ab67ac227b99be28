#include "store/sqlite/format.hpp"

#include "base/fail.hpp"

namespace idemcat::store::sqlite {
namespace {

/// "idem"
constexpr std::int64_t kApplicationId = 0x6964656d;

}  // namespace

std::size_t readFormat(Connection& connection, const std::string& file, std::size_t newest) {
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
  if (static_cast<std::size_t>(format) > newest) {
    fail(ErrorCode::storage,
         "{} is in format {}, which is newer than this idemcat's format {}; upgrade idemcat", file,
         format, newest);
  }
  return static_cast<std::size_t>(format);
}

void migrate(Connection& connection, std::size_t format,
             std::span<const std::string_view> migrations) {
  for (const std::string_view migration : migrations.subspan(format)) {
    connection.database().exec(std::string(migration));
  }
  connection.database().exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                         kApplicationId, migrations.size()));
}

}  // namespace idemcat::store::sqlite
