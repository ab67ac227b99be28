#pragma once

#include <map>
#include <optional>
#include <string>

#include "catalog/engine.hpp"
#include "catalog/reclaim/guards.hpp"

namespace idemcat::catalog {

/// Where tables and views have files that the index of locations does not know of: the places that
/// their links lead to, their `write.*.path`, and a metadata file away from their location.
class StrayPlaces {
 public:
  /// Reads every entity of the store.
  explicit StrayPlaces(Engine& engine);

  /// As catalog::whyShared(), for these.
  [[nodiscard]] std::optional<std::string> whyShared(const std::string& place,
                                                     const IsLeaving& isLeaving) const;

 private:
  void add(const store::EntityRow& row, const Whereabouts& table);

  Engine& engine_;
  /// Comparable, and without links.
  std::multimap<std::string, EntityId> users_;
};

}  // namespace idemcat::catalog
