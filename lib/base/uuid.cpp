#include "idemcat/uuid.hpp"

#include <uuid/uuid.h>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace idemcat {

Uuid Uuid::parse(std::string_view text) {
  if (const auto uuid = tryParse(text)) {
    return *uuid;
  }
  fail(ErrorCode::invalid, "\"{}\" is not a UUID such as 0190e572-2719-7812-b6b5-5bba28da1b7e",
       abbreviate(text));
}

std::optional<Uuid> Uuid::tryParse(std::string_view text) {
  Uuid uuid;
  if (uuid_parse_range(text.begin(), text.end(), uuid.bytes.data()) != 0) {
    return std::nullopt;
  }
  return uuid;
}

Uuid Uuid::fromText(std::string_view text) {
  Uuid uuid;
  uuid_generate_sha1(uuid.bytes.data(), *uuid_get_template("url"), text.data(), text.size());
  return uuid;
}

Uuid Uuid::random() {
  Uuid uuid;
  uuid_generate_random(uuid.bytes.data());
  return uuid;
}

std::string Uuid::toString() const {
  std::array<char, UUID_STR_LEN> text{};
  uuid_unparse_lower(bytes.data(), text.data());
  return text.data();
}

std::optional<Timestamp> Uuid::madeAt() const {
  if (bytes[6] >> 4U != 7 || bytes[8] >> 6U != 2) {
    return std::nullopt;
  }
  std::int64_t ms = 0;
  for (std::size_t i = 0; i < 6; ++i) {
    ms = ms * 256 + bytes[i];
  }
  return fromEpochMs(ms);
}

}  // namespace idemcat

std::size_t std::hash<idemcat::Uuid>::operator()(const idemcat::Uuid& uuid) const noexcept {
  return std::hash<std::string_view>{}(
      {reinterpret_cast<const char*>(uuid.bytes.data()), uuid.bytes.size()});
}
