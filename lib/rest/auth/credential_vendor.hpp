#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>

#include "idemcat/error.hpp"
#include "warehouse/s3/sts.hpp"

namespace idemcat::rest {

/// Borrows credentials for clients from STS, and hands the same out again during the first half of
/// their life. Safe to share between threads.
class CredentialVendor {
 public:
  /// Nothing unless `catalog` names a role. Throws `storage`.
  std::optional<warehouse::s3::Lease> lease(const Properties& catalog,
                                            const warehouse::s3::Grant& grant);

 private:
  using Moment = std::chrono::steady_clock::time_point;
  using Purpose = std::tuple<Properties, std::string, bool, std::string>;
  template <typename Value>
  struct Remembered {
    Value value;
    Moment until;
  };

  std::mutex mutex_;
  std::map<Purpose, Remembered<warehouse::s3::Lease>> leases_;
  /// By the catalog's settings. While STS hangs, loads must not queue up behind it.
  std::map<Properties, Remembered<Error>> failures_;
};

}  // namespace idemcat::rest
