#pragma once

// SQL and its values. They travel in PostgreSQL's binary format, which needs no escaping.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "idemcat/uuid.hpp"

namespace idemcat::store::postgres {

/// The server's own numbers for them.
enum class SqlType : std::uint32_t {
  boolean = 16,
  bigint = 20,
  text = 25,
  textArray = 1009,
  bigintArray = 1016,
};

template <typename Value>
inline constexpr SqlType kSqlTypeOf =
    std::convertible_to<Value, std::string_view> || std::same_as<Value, Key> ? SqlType::text
    : std::same_as<Value, bool>                                              ? SqlType::boolean
                                                                             : SqlType::bigint;
template <typename Value>
inline constexpr SqlType kSqlTypeOf<std::optional<Value>> = kSqlTypeOf<Value>;

void appendBigEndian(std::string& bytes, std::uint64_t number, int size);

template <typename Value>
void appendValue(std::string& bytes, const Value& value) {
  if constexpr (std::same_as<Value, Key>) {
    bytes += value.toString();
  } else if constexpr (kSqlTypeOf<Value> == SqlType::text) {
    bytes += value;
  } else if constexpr (std::same_as<Value, Timestamp>) {
    appendValue(bytes, toEpochMs(value));
  } else {
    appendBigEndian(bytes, static_cast<std::uint64_t>(value), std::same_as<Value, bool> ? 1 : 8);
  }
}

struct Parameter {
  SqlType type;
  std::string bytes;
};

/// A text[] or a bigint[] in the making.
class Array {
 public:
  explicit Array(SqlType element);

  template <typename Value>
  static Array of(const std::vector<Value>& values) {
    Array array(kSqlTypeOf<Value>);
    for (const Value& value : values) {
      array.push(value);
    }
    return array;
  }

  template <typename Value>
  void push(const Value& value) {
    const std::size_t start = openElement();
    appendValue(bytes_, value);
    setWord(start - kWordBytes, bytes_.size() - start);
  }

  template <typename Value>
  void push(const std::optional<Value>& value) {
    if (value) {
      push(*value);
    } else {
      openElement();
    }
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_.size(); }
  Parameter finish() &&;

 private:
  static constexpr int kWordBytes = 4;

  /// Adds a null element, and says where its value would start.
  std::size_t openElement();
  void setWord(std::size_t offset, std::size_t value);

  SqlType element_;
  std::string bytes_;
  std::size_t size_ = 0;
};

struct Statement {
  std::string sql;
  std::vector<Parameter> parameters{};
  /// Whether it is worth keeping prepared.
  bool recurs = false;
};

inline Parameter toParameter(Array array) {
  return std::move(array).finish();
}

template <typename Value>
Parameter toParameter(const Value& value) {
  Parameter parameter{kSqlTypeOf<Value>, {}};
  appendValue(parameter.bytes, value);
  return parameter;
}

template <typename... Values>
std::vector<Parameter> parameters(Values... values) {
  std::vector<Parameter> all;
  (all.push_back(toParameter(std::move(values))), ...);
  return all;
}

/// `SELECT columns FROM idemcat.function(arguments)` or, without columns, the bare call.
Statement call(std::string_view function, std::vector<Parameter> arguments,
               std::string_view columns = {});

}  // namespace idemcat::store::postgres
