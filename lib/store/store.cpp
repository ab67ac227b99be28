#include "store/store.hpp"

#include <algorithm>

#include "base/connection_string.hpp"
#include "base/fail.hpp"
#include "store/postgres/postgres_store.hpp"
#include "store/sqlite/sqlite_store.hpp"

namespace idemcat::store {

Deadline deadlineAfter(Duration timeout) {
  constexpr Duration kCentury = std::chrono::years{100};
  return std::chrono::steady_clock::now() + std::min(timeout, kCentury);
}

std::unique_ptr<Store> openStore(const std::string& location) {
  if (location.empty() || location.find('\0') != std::string::npos) {
    fail(ErrorCode::invalid, "a store's location must be a path or a postgresql:// URL");
  }
  if (location.starts_with("postgresql://") || location.starts_with("postgres://")) {
    return openPostgres(location);
  }
  const bool plainlyPath =
      location.starts_with('/') || location.starts_with("./") || location.starts_with("../");
  if (!plainlyPath && (isConnectionString(location) || mayHoldPassword(location))) {
    fail(ErrorCode::invalid,
         "the store's location looks like a connection string, but is no PostgreSQL URL; write it "
         "as postgresql://user@host/database or, if it is a SQLite file, put ./ before it");
  }
  // Only the scheme is shown: the rest may hold a password.
  if (const std::size_t end = location.find("://"); end < location.find('/')) {
    fail(ErrorCode::invalid,
         "a store cannot be at a {}:// URL; give the path of a SQLite file or a postgresql:// URL",
         location.substr(0, end));
  }
  return openSqlite(location);
}

}  // namespace idemcat::store
