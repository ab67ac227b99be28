#pragma once

// Reads the windows in an Apache Polaris database.

#include <chrono>
#include <optional>
#include <string>

#include "idemcat/catalog.hpp"

namespace idemcat {

struct PolarisQuery {
  /// Every realm by default.
  std::optional<std::string> realm{};
  /// Only what is at and below this name: catalog, namespaces, table.
  Name name{};
  /// Judges keys as of this moment instead of by the server's clock.
  std::optional<Timestamp> at{};
  Duration timeout = std::chrono::seconds{30};
};

/// Visits every entity that has a window, in one read-only transaction on the PostgreSQL database
/// at `url`. A report's `metalake` is the realm. A damaged window is reported, not thrown.
void inspectPolaris(const std::string& url, const PolarisQuery& query,
                    const Visitor<WindowReport>& visit);

}  // namespace idemcat
