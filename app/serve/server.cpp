// `serve` as `idemcat-serve` has it.

#include "rest/http/server.hpp"

#include <csignal>
#include <filesystem>
#include <optional>
#include <utility>

#include <malloc.h>

#include "base/fail.hpp"
#include "cli/input.hpp"
#include "cli/options.hpp"
#include "commands/serve.hpp"
#include "output/json_writer.hpp"
#include "rest/auth/access.hpp"
#include "rest/errors.hpp"
#include "rest/monitoring.hpp"
#include "rest/service.hpp"
#include "warehouse/warehouse.hpp"

namespace idemcat::app {
namespace {

Duration parseKeyLifetime(std::string_view text) {
  const Duration ttl = parseDuration(text);
  if (ttl == Duration::zero()) {
    fail(ErrorCode::invalid, "every write would be refused; give a longer time, such as 30m");
  }
  return ttl;
}

rest::Access accessOfTokenFile(const std::string& path) {
  constexpr std::size_t kLongestFile = 8192;
  return rest::Access(Input(path).readAll(kLongestFile));
}

rest::Access accessOfPrincipalsFile(const std::string& path) {
  return rest::Access(rest::Principals(Input(path).readAll(rest::kMaxPrincipalsBytes)));
}

rest::Access accessFrom(const Arguments& arguments) {
  arguments.excludes("principals", {"token-file"});
  return (arguments.has("principals") ? arguments.get("principals", accessOfPrincipalsFile)
                                      : arguments.get("token-file", accessOfTokenFile))
      .value_or(rest::Access());
}

std::string readPem(const std::string& path) {
  constexpr std::size_t kLongestFile = std::size_t{1} << 20U;
  return Input(path).readAll(kLongestFile);
}

std::optional<rest::TlsIdentity> tlsFrom(const Arguments& arguments) {
  arguments.needs("tls-cert", {"tls-key"});
  arguments.needs("tls-key", {"tls-cert"});
  std::optional<std::string> certificates = arguments.get("tls-cert", readPem);
  std::optional<std::string> key = arguments.get("tls-key", readPem);
  if (!certificates || !key) {
    return std::nullopt;
  }
  return rest::TlsIdentity(std::move(*certificates), std::move(*key));
}

std::string_view credentialsHint(const rest::Access& access) {
  if (access.hasPrincipals()) {
    return " credential=NAME:SECRET";
  }
  return access.asksForCredentials() ? " token=..." : "";
}

std::filesystem::path warehouseDirectoryFrom(const Arguments& arguments) {
  const std::string store = locationFrom(arguments);
  const bool isFile = store.find("://") == std::string::npos;
  return arguments.get("warehouse-dir", warehouse::Warehouse::normalize)
      .value_or(std::filesystem::path(isFile ? store : "").replace_filename("warehouse"));
}

void printConnection(const std::string& uri, const std::vector<Entity>& catalogs,
                     const rest::Access& access, Console& console) {
  if (console.json()) {
    const auto describe = [](const Entity& catalog) {
      return JsonObject()
          .set("name", catalog.name.parts().front())
          .set("warehouse", rest::warehouseOf(catalog));
    };
    console.line(
        JsonObject().set("uri", uri).set("catalogs", JsonValue::array(catalogs, describe)).text());
    return;
  }
  console.say("Serving Iceberg REST at " + uri, Style::bold);
  console.say("Give a client these catalog properties:");
  for (const Entity& catalog : catalogs) {
    console.say(fmt::format("  type=rest uri={} warehouse={}{}", uri, catalog.name.parts().front(),
                            credentialsHint(access)));
  }
}

/// Left to itself, glibc keeps what a large table needed in each of many heaps, eight to a core.
/// But a heap that kept less than this would be faulted in again by each commit to an aged table.
void boundFreedMemory() {
  constexpr int kKeptByEachHeap = 32 << 20;
  constexpr int kHeaps = 4;
  mallopt(M_ARENA_MAX, kHeaps);
  mallopt(M_MMAP_THRESHOLD, kKeptByEachHeap / 2);
  mallopt(M_TRIM_THRESHOLD, kKeptByEachHeap);
}

/// Holds back SIGTERM and SIGINT, from the threads that start later too, until one is awaited.
class StopSignals {
 public:
  StopSignals() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGTERM);
    sigaddset(&signals_, SIGINT);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  }

  /// A second signal then ends the process at once.
  void await() const {
    int received = 0;
    sigwait(&signals_, &received);
    pthread_sigmask(SIG_UNBLOCK, &signals_, nullptr);
  }

 private:
  sigset_t signals_{};
};

}  // namespace

void runServe(const Arguments& arguments, Console& console) {
  const Duration ttl = arguments.get("ttl", parseKeyLifetime).value_or(std::chrono::minutes{30});
  const auto address = rest::Address::resolve(arguments.text("listen").value_or("127.0.0.1:8181"));
  const rest::Access access = accessFrom(arguments);
  access.requireSafe(address);
  const std::optional<rest::TlsIdentity> tls = tlsFrom(arguments);
  if (!tls && !rest::isLoopback(address.host())) {
    console.warn(
        "secrets will cross the network unencrypted; add --tls-cert and --tls-key, unless a proxy "
        "in front has TLS");
  }

  CatalogOptions options = catalogOptionsFrom(arguments, console);
  options.create = true;
  options.confineToWarehouse = true;
  Catalog store(locationFrom(arguments), std::move(options));
  const rest::Warehouses warehouses(store, warehouseDirectoryFrom(arguments),
                                    [&](const std::string& news) { console.note(news); });
  rest::Metrics metrics;
  const rest::Service service(store, warehouses, access, metrics, ttl);

  // The port comes first, so that a server that cannot start changes nothing.
  rest::HttpServer server(address, {}, tls);
  const std::vector<Entity> catalogs = warehouses.prepare();
  boundFreedMemory();
  std::signal(SIGPIPE, SIG_IGN);
  const StopSignals stopSignals;
  server.start(
      {.screen = [&](const rest::HttpRequest& request) { access.screen(request); },
       .respond = [&](const rest::ScreenedRequest& request) { return service.respond(request); },
       .explain = rest::responseToRefusal,
       .log = [&](const std::string& line) { console.writeAside(line + "\n"); },
       .count = [&](const rest::Exchange& exchange) { metrics.count(exchange); }});
  printConnection(server.uri(), catalogs, access, console);
  console.flush();

  stopSignals.await();
  console.note("stopping once the requests in flight are answered");
  server.stop();
}

}  // namespace idemcat::app
