#include "rest/config_route.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "rest/errors.hpp"
#include "rest/http/url.hpp"
#include "rest/router.hpp"
#include "warehouse/location.hpp"
#include "warehouse/warehouse.hpp"

namespace idemcat::rest {
namespace {

std::string chooseCatalog(const GuardedCatalog& store, const std::string& wanted) {
  std::vector<std::string> names;
  store.list(Name(), {}, [&](const Entity& catalog) {
    names.push_back(catalog.name.parts().front());
    return true;
  });
  if (wanted.empty() && names.size() == 1) {
    return names.front();
  }
  if (std::ranges::find(names, wanted) != names.end()) {
    return wanted;
  }
  if (names.empty()) {
    throw RestError(
        kNoSuchWarehouse,
        "there is no catalog that you may read; ask whoever runs this server to make one, "
        "or for a right to one");
  }
  constexpr std::size_t kLongestList = 400;
  const std::string advice = "set the client's `warehouse` to one of: " +
                             abbreviate(fmt::format("{}", fmt::join(names, ", ")), kLongestList);
  if (wanted.empty()) {
    throw RestError(kBadRequest, "there are several catalogs; " + advice);
  }
  throw RestError(kNoSuchWarehouse,
                  fmt::format("there is no catalog '{}'; {}", abbreviate(wanted), advice));
}

/// A client's own settings beat these, since it may reach S3 by another way than the server does.
Properties storageDefaultsOf(const GuardedCatalog& store, const Name& catalog) {
  const auto home =
      warehouse::Warehouse::of(store.show(catalog, {.checkWindow = false}).properties);
  return home && warehouse::isOnS3(home->location())
             ? warehouse::s3::assumedForClients(store.storageSettingsOf(catalog))
             : Properties();
}

/// ISO 8601, in the largest unit that is exact. It stops at a century, which any client can count.
std::string isoDuration(Duration duration) {
  using namespace std::chrono_literals;
  duration = std::min<Duration>(duration, 36'500 * 24h);
  if (duration % 1h == 0s) {
    return fmt::format("PT{}H", duration / 1h);
  }
  if (duration % 1min == 0s) {
    return fmt::format("PT{}M", duration / 1min);
  }
  return fmt::format("PT{}S", duration / 1.0s);
}

}  // namespace

HttpResponse getConfig(const GuardedCatalog& store, const Fields& query, Duration ttl) {
  const std::string catalog = chooseCatalog(store, lookUp(query, "warehouse").value_or(""));
  std::vector<std::string> endpoints;
  for (const Route& route : catalogRoutes()) {
    endpoints.push_back(fmt::format("{} {}", route.method, route.path));
  }
  return jsonResponse({{"defaults", storageDefaultsOf(store, Name({catalog}))},
                       {"overrides", {{"prefix", percentEncode(catalog)}}},
                       {"endpoints", endpoints},
                       {"idempotency-key-lifetime", isoDuration(ttl)}});
}

}  // namespace idemcat::rest
