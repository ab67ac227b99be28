#pragma once

// The rows of an Apache Polaris database that hold a window.

#include <optional>
#include <string>
#include <vector>

#include "idemcat/polaris.hpp"

namespace idemcat::store::postgres {

struct PolarisRow {
  std::string realm;
  EntityId id{};
  Kind kind = Kind::table;
  bool dropped = false;
  /// The names from its catalog down or, if the chain of parents is broken, from the break.
  std::vector<std::string> path{};
  /// The parent at which the chain breaks: it is missing, or part of a cycle.
  std::optional<EntityId> lostParent{};
  std::string window{};
  /// By the server's clock, when the reading began.
  Timestamp now{};
};

/// Visits them by realm and path, a few at a time, until `visit` returns false. Throws `notFound`
/// for a realm or a name that is not there.
void readPolaris(const std::string& url, const PolarisQuery& query,
                 const Visitor<PolarisRow>& visit);

}  // namespace idemcat::store::postgres
