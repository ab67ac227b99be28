#pragma once

#include <string>

#include "idemcat/catalog.hpp"
#include "rest/auth/access.hpp"
#include "rest/auth/credential_vendor.hpp"
#include "rest/http/message.hpp"
#include "rest/monitoring.hpp"
#include "rest/warehouses.hpp"

namespace idemcat::rest {

/// The Iceberg REST protocol over one metalake. It keeps nothing of the store, so any number of
/// threads may share one, and any number of servers a store.
class Service {
 public:
  /// `ttl` is how long an Idempotency-Key stays live.
  Service(Catalog& store, const Warehouses& warehouses, const Access& access,
          const Metrics& metrics, Duration ttl);

  /// Every failure becomes a response.
  [[nodiscard]] HttpResponse respond(const HttpRequest& request) const;

 private:
  /// What has become known of a request by the time that it ends, in whatever way.
  struct Trace {
    std::string principal;
    std::string route;
  };

  [[nodiscard]] HttpResponse dispatch(const HttpRequest& request, Trace& trace) const;
  [[nodiscard]] HttpResponse dispatchOrExplain(const HttpRequest& request, Trace& trace) const;

  Catalog& store_;
  const Warehouses& warehouses_;
  const Access& access_;
  const Metrics& metrics_;
  Duration ttl_;
  mutable CredentialVendor vendor_;
};

}  // namespace idemcat::rest
