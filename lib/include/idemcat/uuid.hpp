#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "idemcat/time.hpp"

namespace idemcat {

/// A UUID of any version. UUIDs sort as their lower-case texts do.
struct Uuid {
  std::array<std::uint8_t, 16> bytes{};

  /// Reads the 8-4-4-4-12 form in either letter case. Throws `invalid`.
  static Uuid parse(std::string_view text);
  static std::optional<Uuid> tryParse(std::string_view text);
  /// The UUIDv5 of `text` in the URL namespace.
  static Uuid fromText(std::string_view text);
  static Uuid random();

  /// Lower case, with hyphens.
  [[nodiscard]] std::string toString() const;
  /// When a UUIDv7 was made; nothing for other versions.
  [[nodiscard]] std::optional<Timestamp> madeAt() const;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that an ordering is compared with.
  friend auto operator<=>(const Uuid&, const Uuid&) = default;
};

/// An idempotency key.
using Key = Uuid;

}  // namespace idemcat

template <>
struct std::hash<idemcat::Uuid> {
  std::size_t operator()(const idemcat::Uuid& uuid) const noexcept;
};
