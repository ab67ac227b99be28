#include "warehouse/warehouse.hpp"

#include <algorithm>
#include <charconv>
#include <climits>
#include <cstdint>
#include <filesystem>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "warehouse/location.hpp"

namespace idemcat::warehouse {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSchemaFolderPrefix = "schema.";

fs::path rootOf(std::string_view property) {
  const fs::path typed = localPath(property, "the warehouse");
  if (typed.string().starts_with("~")) {
    fail(ErrorCode::invalid, "the warehouse {} starts with a ~ that no shell expanded; use $HOME",
         abbreviate(property));
  }
  std::error_code error;
  fs::path root = fs::absolute(typed, error).lexically_normal();
  if (error) {
    fail(ErrorCode::invalid, "the warehouse cannot be at {}: {}", abbreviate(property),
         error.message());
  }
  requireUsable(root.string(), "the warehouse");
  return root.has_filename() ? root : root.parent_path();
}

/// Like withoutLinks(), but nothing for a `..`, or for a link that leads nowhere: whoever made its
/// target later would choose where the location is.
std::optional<std::string> realPlaceOf(std::string_view location) {
  if (isOnS3(location)) {
    return comparableLocation(location);
  }
  const fs::path path = localPath(location, "a location");
  std::error_code error;
  fs::path existing = path;
  while (!fs::exists(fs::symlink_status(existing, error)) && existing.has_relative_path()) {
    existing = existing.parent_path();
  }
  const fs::path real = fs::canonical(existing, error);
  if (error || std::find(path.begin(), path.end(), "..") != path.end()) {
    return std::nullopt;
  }
  return comparableLocation((real / path.lexically_relative(existing)).native());
}

}  // namespace

std::string Warehouse::normalize(std::string_view property) {
  if (isOnS3(property)) {
    requireUsable(property, "the warehouse");
    return std::string(property.substr(0, property.find_last_not_of('/') + 1));
  }
  const fs::path root = rootOf(property);
  return property.starts_with("file:") ? fileUrl(root) : root.string();
}

std::optional<Warehouse> Warehouse::of(const Properties& catalog) {
  const auto property = catalog.find(kWarehouseProperty);
  try {
    return property != catalog.end() ? std::optional(Warehouse(property->second)) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

Warehouse::Warehouse(std::string_view property)
    : location_(isOnS3(property) ? normalize(property) : fileUrl(rootOf(property))) {}

std::string Warehouse::tableLocation(const Uuid& table) const {
  return inside(table.toString());
}

std::string Warehouse::schemaLocation(EntityId schema) const {
  return inside(fmt::format("{}{}", kSchemaFolderPrefix, toInt(schema)));
}

std::optional<EntityId> Warehouse::schemaHolding(std::string_view place) const {
  const std::string start = below(comparableLocation(location_), kSchemaFolderPrefix);
  if (!place.starts_with(start)) {
    return std::nullopt;
  }
  const std::string_view digits = split(place.substr(start.size()), '/').front();
  std::int64_t id = 0;
  return std::from_chars(digits.begin(), digits.end(), id).ptr == digits.end()
             ? std::optional(EntityId{id})
             : std::nullopt;
}

bool Warehouse::seemsToHold(std::string_view location) const {
  return isWithin(comparableLocation(location), comparableLocation(location_));
}

std::optional<std::string> Warehouse::resolve(std::string_view location) const {
  if (location.size() >= PATH_MAX || !isAbsoluteAndUsable(location)) {
    return std::nullopt;
  }
  const std::optional<std::string> root = realPlaceOf(location_);
  const std::optional<std::string> real = realPlaceOf(location);
  if (!root || !real || *real == *root || !isWithin(*real, *root)) {
    return std::nullopt;
  }
  return inside(std::string_view(*real).substr(root->size() + 1));
}

void Warehouse::requireInside(std::string_view location, std::string_view what) const {
  requireUsable(location, what);
  if (!resolve(location)) {
    fail(ErrorCode::invalid, "{}, {}, is outside the warehouse; choose one below {}", what,
         abbreviate(location, 200), location_);
  }
}

// Not below(), which would take file:/// for a folder with slashes at its end.
std::string Warehouse::inside(std::string_view name) const {
  return fmt::format("{}{}{}", location_, location_.ends_with('/') ? "" : "/", name);
}

}  // namespace idemcat::warehouse
