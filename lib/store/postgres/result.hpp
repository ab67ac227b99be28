#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "idemcat/uuid.hpp"
#include "store/postgres/libpq.hpp"

namespace idemcat::store::postgres {

/// Reads the columns of one row from left to right.
class Fields {
 public:
  Fields(const PGresult* result, int row) : result_(result), row_(row) {}

  [[nodiscard]] bool nextIsNull() const;
  void skip(int columns) { column_ += columns; }

  /// Throws `damaged` if the column does not hold such a value.
  template <typename Value>
  Value next() {
    Value value{};
    parse(nextText(), value);
    return value;
  }

  template <typename Value>
  std::optional<Value> nextOrNull() {
    if (nextIsNull()) {
      skip(1);
      return std::nullopt;
    }
    return next<Value>();
  }

  /// Nothing for text that is no key, which only the integrity check reports.
  std::optional<Key> nextKey() { return Key::tryParse(nextText()); }

 private:
  std::string_view nextText();

  static void parse(std::string_view text, std::string& value) { value = text; }
  /// It lasts as long as the result.
  static void parse(std::string_view text, std::string_view& value) { value = text; }
  static void parse(std::string_view text, bool& value) { value = text == "t"; }
  static void parse(std::string_view text, std::int64_t& value);
  static void parse(std::string_view text, Timestamp& value);
  static void parse(std::string_view text, Key& value);
  template <typename Id>
  static void parse(std::string_view text, Id& value) {
    std::int64_t number = 0;
    parse(text, number);
    value = Id{number};
  }

  const PGresult* result_;
  int row_;
  int column_ = 0;
};

/// The rows that one statement gave.
class Result {
 public:
  Result() = default;
  explicit Result(Owned<PGresult> result) : result_(std::move(result)) {}

  [[nodiscard]] int size() const { return libpq().PQntuples(result_.get()); }
  [[nodiscard]] Fields row(int index) const { return {result_.get(), index}; }

 private:
  Owned<PGresult> result_;
};

}  // namespace idemcat::store::postgres
