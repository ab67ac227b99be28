#pragma once

#include <compare>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace idemcat {

inline constexpr std::size_t kMaxNamePartBytes = 1024;
inline constexpr std::size_t kMaxNameParts = 32;

/// A case-sensitive path within a metalake: catalog, schemas, table. Without parts it is the
/// metalake itself.
class Name {
 public:
  Name() = default;
  /// Throws `invalid` for a part that is empty, too long, not UTF-8 or holds a control character
  /// or a mark that reorders text, and for too many parts.
  explicit Name(std::vector<std::string> parts);

  /// Reads `shop.sales.orders`, or `.` for the metalake. A part with a dot or a space goes in
  /// double quotes or backticks, within which that quote is doubled. Throws `invalid`.
  static Name parse(std::string_view text);
  /// The text that parse() reads back, quoted only where needed.
  [[nodiscard]] std::string toString() const;

  [[nodiscard]] const std::vector<std::string>& parts() const { return parts_; }
  [[nodiscard]] bool isMetalake() const { return parts_.empty(); }
  /// The metalake is its own parent.
  [[nodiscard]] Name parent() const;
  /// The catalog that it is or is in; for the metalake, the metalake.
  [[nodiscard]] Name catalog() const;
  [[nodiscard]] Name child(std::string part) const;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that an ordering is compared with.
  friend auto operator<=>(const Name&, const Name&) = default;

 private:
  std::vector<std::string> parts_;
};

}  // namespace idemcat
