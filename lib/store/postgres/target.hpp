#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "store/postgres/connection.hpp"

namespace idemcat::store::postgres {

/// Where a URL and libpq's environment variables lead, and how to connect there.
class Target {
 public:
  /// Loads libpq. Throws `invalid`, quoting nothing of the URL.
  explicit Target(const std::string& url);

  [[nodiscard]] std::size_t hostCount() const;
  /// The user's `connect_timeout`, which libpq leaves to a caller that does not block.
  [[nodiscard]] std::optional<Duration> connectTimeout() const;
  /// With the list of hosts turned so that this one is tried first.
  [[nodiscard]] Settings settings(std::size_t firstHost) const;

 private:
  /// What the user chose for a keyword, in the URL or elsewhere; empty if nothing.
  [[nodiscard]] std::string chosen(const std::string& keyword) const;

  std::map<std::string, std::string> inUrl_;
  std::map<std::string, std::string> inEnvironment_;
};

}  // namespace idemcat::store::postgres
