#pragma once

#include <string>
#include <string_view>

#include "idemcat/time.hpp"
#include "warehouse/s3/settings.hpp"

namespace idemcat::warehouse::s3 {

/// What credentials are wanted for.
struct Grant {
  /// A usable location on S3. They open what is below it, and nothing beside it.
  std::string folder;
  bool mayWrite = false;
  /// For the logs of the storage.
  std::string holder;
};

struct Lease {
  Credentials credentials;
  Timestamp expiry;
};

/// Asks STS for short-lived credentials of `role`, narrowed to
/// `grant`. Throws `storage`.
Lease assumeRole(const Settings& settings, const Role& role, const Grant& grant, Duration patience);

}  // namespace idemcat::warehouse::s3
