#include "store/postgres/statement.hpp"

#include <fmt/core.h>

namespace idemcat::store::postgres {

void appendBigEndian(std::string& bytes, std::uint64_t number, int size) {
  for (int shift = (size - 1) * 8; shift >= 0; shift -= 8) {
    bytes += static_cast<char>(number >> shift);
  }
}

Array::Array(SqlType element) : element_(element) {
  // Dimensions, whether nulls may occur, the type, the length so far, and the first index.
  for (const std::uint32_t word : {1U, 1U, static_cast<std::uint32_t>(element), 0U, 1U}) {
    appendBigEndian(bytes_, word, kWordBytes);
  }
}

std::size_t Array::openElement() {
  constexpr std::uint32_t kNullLength = 0xffff'ffff;
  ++size_;
  appendBigEndian(bytes_, kNullLength, kWordBytes);
  return bytes_.size();
}

void Array::setWord(std::size_t offset, std::size_t value) {
  std::string word;
  appendBigEndian(word, value, kWordBytes);
  word.copy(&bytes_[offset], kWordBytes);
}

Parameter Array::finish() && {
  constexpr std::size_t kLengthOffset = 12;
  setWord(kLengthOffset, size_);
  return {element_ == SqlType::text ? SqlType::textArray : SqlType::bigintArray, std::move(bytes_)};
}

Statement call(std::string_view function, std::vector<Parameter> arguments,
               std::string_view columns) {
  std::string placeholders;
  for (std::size_t number = 1; number <= arguments.size(); ++number) {
    placeholders += number == 1 ? "$" : ", $";
    placeholders += std::to_string(number);
  }
  return {fmt::format("SELECT {}{}idemcat.{}({})", columns, columns.empty() ? "" : " FROM ",
                      function, placeholders),
          std::move(arguments), true};
}

}  // namespace idemcat::store::postgres
