#include "catalog/reclaim/guards.hpp"

#include "base/text.hpp"

namespace idemcat::catalog {

bool isSwitchedOn(const Properties& properties, std::string_view key, bool byDefault) {
  const auto property = properties.find(key);
  return property != properties.end() ? lowerCase(property->second) == "true" : byDefault;
}

std::optional<std::string> whyTableKeepsFiles(const Properties& table) {
  return isSwitchedOn(table, "gc.enabled", true) ? std::nullopt
                                                 : std::optional("gc.enabled is false");
}

std::optional<std::string> whyOutOfReach(const std::string& location,
                                         const std::optional<warehouse::Warehouse>& warehouse) {
  if (!warehouse) {
    return "its catalog has no warehouse";
  }
  const std::string place = warehouse::comparableLocation(location);
  if (!warehouse->seemsToHold(location) ||
      place == warehouse::comparableLocation(warehouse->location())) {
    return "it is not inside the warehouse";
  }
  if (const std::optional<std::string> real = warehouse->resolve(location);
      !real || warehouse::comparableLocation(*real) != place) {
    return "the way to it leads through a symbolic link, or is not plain";
  }
  return std::nullopt;
}

}  // namespace idemcat::catalog
