#include "rest/auth/credential_vendor.hpp"

namespace idemcat::rest {
namespace {

namespace s3 = warehouse::s3;

/// A load waits for it, and holds one of the few turns that reads have.
constexpr Duration kPatienceWithSts = std::chrono::seconds{3};
constexpr Duration kRestAfterSlowFailure = std::chrono::seconds{10};
constexpr std::size_t kMostLeasesKept = 4096;

}  // namespace

std::optional<s3::Lease> CredentialVendor::lease(const Properties& catalog,
                                                 const s3::Grant& grant) {
  const std::optional<s3::Role> role = s3::Role::of(catalog);
  if (!role) {
    return std::nullopt;
  }
  Purpose purpose{catalog, grant.folder, grant.mayWrite, grant.holder};
  const Moment start = std::chrono::steady_clock::now();
  std::unique_lock guard(mutex_);
  if (const auto kept = leases_.find(purpose);
      kept != leases_.end() && start < kept->second.until) {
    return kept->second.value;
  }
  std::erase_if(failures_, [&](const auto& failure) { return failure.second.until <= start; });
  if (const auto failure = failures_.find(catalog); failure != failures_.end()) {
    throw Error(failure->second.value);
  }
  guard.unlock();

  try {
    const s3::Lease lease =
        s3::assumeRole(s3::Settings::of(catalog), *role, grant, kPatienceWithSts);
    guard.lock();
    if (leases_.size() >= kMostLeasesKept) {
      leases_.clear();
    }
    leases_.insert_or_assign(
        std::move(purpose), Remembered<s3::Lease>{lease, start + (lease.expiry - systemNow()) / 2});
    return lease;
  } catch (const Error& error) {
    if (const Moment end = std::chrono::steady_clock::now(); end - start > kPatienceWithSts / 3) {
      guard.lock();
      failures_.insert_or_assign(catalog, Remembered<Error>{error, end + kRestAfterSlowFailure});
    }
    throw;
  }
}

}  // namespace idemcat::rest
