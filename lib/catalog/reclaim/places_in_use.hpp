#pragma once

#include <map>
#include <optional>
#include <string>

#include "catalog/engine.hpp"
#include "catalog/reclaim/guards.hpp"

namespace idemcat::catalog {

/// The places with files that the index of locations does not know of: where a table's links lead,
/// its `write.*.path`, the folders of its metadata log, and the store itself. It also has the
/// locations of dropped tables, which a purge takes out of the index as it goes.
class PlacesInUse {
 public:
  /// Reads every entity of the store.
  explicit PlacesInUse(Engine& engine);

  /// As catalog::whyShared(), for these.
  [[nodiscard]] std::optional<std::string> whyShared(const std::string& folder,
                                                     const IsLeaving& isLeaving) const;

 private:
  void add(const store::EntityRow& row, const Whereabouts& table);

  Engine& engine_;
  /// Comparable, and without links.
  std::multimap<std::string, EntityId> users_;
};

}  // namespace idemcat::catalog
