#include "store/postgres/result.hpp"

#include <charconv>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace idemcat::store::postgres {
namespace {

[[noreturn]] void failOnField(std::string_view text, std::string_view expected) {
  fail(ErrorCode::damaged, "the database holds '{}' where {} belongs; restore it from a backup",
       abbreviate(text), expected);
}

}  // namespace

bool Fields::nextIsNull() const {
  return libpq().PQgetisnull(result_, row_, column_) != 0;
}

std::string_view Fields::nextText() {
  const int column = column_++;
  return {libpq().PQgetvalue(result_, row_, column),
          static_cast<std::size_t>(libpq().PQgetlength(result_, row_, column))};
}

void Fields::parse(std::string_view text, std::int64_t& value) {
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc{}) {
    failOnField(text, "a number");
  }
}

void Fields::parse(std::string_view text, Timestamp& value) {
  std::int64_t ms = 0;
  parse(text, ms);
  value = fromEpochMs(ms);
}

void Fields::parse(std::string_view text, Key& value) {
  const std::optional<Key> key = Key::tryParse(text);
  if (!key) {
    failOnField(text, "a key");
  }
  value = *key;
}

}  // namespace idemcat::store::postgres
