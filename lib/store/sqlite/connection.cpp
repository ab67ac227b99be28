#include "store/sqlite/connection.hpp"

#include <algorithm>
#include <thread>

#include <SQLiteCpp/Column.h>
#include <sqlite3.h>

#include "base/jitter.hpp"

namespace idemcat::store::sqlite {

bool Query::next() {
  column_ = 0;
  return statement_.executeStep();
}

std::int64_t Query::takeInteger() {
  return statement_.getColumn(column_++).getInt64();
}

void Query::take(std::string& value) {
  value = statement_.getColumn(column_++).getString();
  bytesRead_ += value.size();
}

void Query::take(std::optional<Key>& value) {
  value = Key::tryParse(statement_.getColumn(column_++).getText());
}

Connection::Connection(const std::string& file, int openFlags)
    : database_(file, openFlags | SQLite::OPEN_NOMUTEX) {
  sqlite3_extended_result_codes(database_.getHandle(), 1);
  sqlite3_busy_handler(database_.getHandle(), waitForLock, this);
}

bool Connection::inTransaction() const {
  return sqlite3_get_autocommit(database_.getHandle()) == 0;
}

void Connection::useSmallCache(bool small) {
  if (small != hasSmallCache_) {
    database_.exec(small ? "PRAGMA cache_size = 48" : "PRAGMA cache_size = -2000");
    hasSmallCache_ = small;
  }
}

void Connection::selectWith(std::string_view clause) {
  if (clause != withClause_) {
    withClause_ = clause;
    statements_.clear();
  }
}

SQLite::Statement& Connection::prepared(std::string_view sql) {
  if (const auto known = statements_.find(sql); known != statements_.end()) {
    return known->second;
  }
  std::string whole(sql.starts_with("SELECT") ? withClause_ : "");
  return statements_.try_emplace(sql, database_, whole.append(sql)).first->second;
}

// SQLite's own handler backs off to 100 ms, so that those who have waited longest poll least and
// newcomers overtake them. A lock is held for about a millisecond.
int Connection::waitForLock(void* connection, int earlierWaits) {
  Patience& patience = static_cast<Connection*>(connection)->patience_;
  if (patience <= Patience::zero()) {
    return 0;
  }
  const Patience pause = std::chrono::microseconds{100 << std::min(earlierWaits, 7)};
  const auto start = std::chrono::steady_clock::now();
  std::this_thread::sleep_for(std::min(jittered(pause), patience));
  patience -= std::chrono::steady_clock::now() - start;
  return 1;
}

}  // namespace idemcat::store::sqlite
