#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_map>

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include "store/rows.hpp"

namespace idemcat::store::sqlite {

/// One run of a prepared statement. Text is bound without a copy, so it must outlive the run.
class Query {
 public:
  template <typename... Values>
  explicit Query(SQLite::Statement& statement, const Values&... values) : statement_(statement) {
    [[maybe_unused]] int index = 0;
    (bind(++index, values), ...);
  }
  Query(const Query&) = delete;
  Query& operator=(const Query&) = delete;
  ~Query() { statement_.tryReset(); }

  /// Steps to the next row, if there is one.
  bool next();

  /// Reads the row's next columns into `values`.
  template <typename... Values>
  void read(Values&... values) {
    (take(values), ...);
  }
  [[nodiscard]] bool nextIsNull() const { return statement_.isColumnNull(column_); }
  /// Of all the text read so far.
  [[nodiscard]] std::size_t bytesRead() const { return bytesRead_; }

 private:
  void bind(int index, std::int64_t value) { statement_.bind(index, value); }
  void bind(int index, const std::string& value) { statement_.bindNoCopy(index, value); }
  void bind(int index, Timestamp value) { bind(index, toEpochMs(value)); }
  void bind(int index, const Key& value) { statement_.bind(index, value.toString()); }
  template <typename Id, typename = std::enable_if_t<std::is_enum_v<Id>>>
  void bind(int index, Id value) {
    bind(index, toInt(value));
  }
  template <typename Value>
  void bind(int index, const std::optional<Value>& value) {
    value ? bind(index, *value) : statement_.bind(index);
  }

  std::int64_t takeInteger();
  void take(std::int64_t& value) { value = takeInteger(); }
  void take(std::string& value);
  void take(Timestamp& value) { value = fromEpochMs(takeInteger()); }
  /// Nothing for text that is no key, which only the integrity check reports.
  void take(std::optional<Key>& value);
  template <typename Id, typename = std::enable_if_t<std::is_enum_v<Id>>>
  void take(Id& value) {
    value = Id{takeInteger()};
  }
  template <typename Value>
  void take(std::optional<Value>& value) {
    if (nextIsNull()) {
      ++column_;
    } else {
      take(value.emplace());
    }
  }

  SQLite::Statement& statement_;
  int column_ = 0;
  std::size_t bytesRead_ = 0;
};

/// A database and its prepared statements. Its calls throw SQLite::Exception.
class Connection {
 public:
  using Patience = std::chrono::steady_clock::duration;

  Connection(const std::string& file, int openFlags);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  /// Sets how long later calls may wait for locks, in all.
  void setPatience(Patience patience) { patience_ = patience; }

  /// A small cache uses its memory again, which is quicker than more for pages that are read once.
  /// A writer needs the usual one, since a spill locks readers out.
  void useSmallCache(bool small);

  /// Puts this WITH clause, which must outlive the connection, before each later SELECT.
  void selectWith(std::string_view clause);

  /// `sql` must outlive the connection, which keeps it prepared.
  template <typename... Values>
  Query query(std::string_view sql, const Values&... values) {
    return Query(prepared(sql), values...);
  }

  /// Runs a statement that has no result, and gives the number of rows that it changed.
  template <typename... Values>
  int run(std::string_view sql, const Values&... values) {
    query(sql, values...).next();
    return database_.getChanges();
  }

  /// The value of a statement that has exactly one.
  template <typename Value>
  Value valueOf(std::string_view sql) {
    Value value{};
    if (Query rows = query(sql); rows.next()) {
      rows.read(value);
    }
    return value;
  }

  [[nodiscard]] bool inTransaction() const;
  SQLite::Database& database() { return database_; }

 private:
  SQLite::Statement& prepared(std::string_view sql);
  static int waitForLock(void* connection, int earlierWaits);

  SQLite::Database database_;
  std::unordered_map<std::string_view, SQLite::Statement> statements_;
  std::string_view withClause_;
  Patience patience_{};
  bool hasSmallCache_ = false;
};

}  // namespace idemcat::store::sqlite
