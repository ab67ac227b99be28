#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "idemcat/entity.hpp"
#include "idemcat/uuid.hpp"

namespace idemcat::warehouse {

/// The directory or S3 prefix for a catalog's files: its folders, and what lies inside it.
class Warehouse {
 public:
  /// The form in which a `warehouse` property is stored: absolute, and with no trailing slash.
  /// Throws `invalid` for what is no usable location.
  static std::string normalize(std::string_view property);
  /// Nothing unless these properties of a catalog name a usable one.
  static std::optional<Warehouse> of(const Properties& catalog);

  /// Touches nothing. Throws like normalize().
  explicit Warehouse(std::string_view property);

  /// As a URL.
  [[nodiscard]] const std::string& location() const { return location_; }
  /// The location of a table that neither chooses one nor gets one from its schema.
  [[nodiscard]] std::string tableLocation(const Uuid& table) const;
  /// The location of a schema that does not choose one. No name gets into it, so it outlasts a
  /// rename and is no table's own.
  [[nodiscard]] std::string schemaLocation(EntityId schema) const;
  /// The schema whose schemaLocation() is this comparable location, or holds it.
  [[nodiscard]] std::optional<EntityId> schemaHolding(std::string_view place) const;

  /// Whether `location` is spelt as if it were the warehouse or below it.
  [[nodiscard]] bool seemsToHold(std::string_view location) const;
  /// The same place by way of location() and no symbolic link below that. Nothing unless it is
  /// usable, has no `..`, and leads to somewhere below the warehouse.
  [[nodiscard]] std::optional<std::string> resolve(std::string_view location) const;
  /// Throws `invalid`, calling it `what`, where resolve() gives nothing.
  void requireInside(std::string_view location, std::string_view what) const;

 private:
  [[nodiscard]] std::string inside(std::string_view name) const;

  std::string location_;
};

}  // namespace idemcat::warehouse
