#include "rest/service.hpp"

#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "rest/config_route.hpp"
#include "rest/errors.hpp"
#include "rest/http/url.hpp"
#include "rest/router.hpp"

namespace idemcat::rest {
namespace {

std::optional<Key> idempotencyKeyOf(const HttpRequest& request) {
  const std::optional<std::string> text = lookUp(request.headers, "idempotency-key");
  if (!text || onlyReads(request.method)) {
    return std::nullopt;
  }
  const std::optional<Key> key = Key::tryParse(*text);
  if (!key) {
    fail(ErrorCode::invalid, "the Idempotency-Key '{}' is not a UUID; send one, as 8-4-4-4-12 hex",
         abbreviate(*text));
  }
  return key;
}

void requireGet(const HttpRequest& request) {
  if (request.method != "GET") {
    throw RestError(kWrongMethod, "this path takes only GET", {{"Allow", "GET"}});
  }
}

HttpResponse runRoute(const Route& route, RouteContext& context) {
  HttpResponse response;
  try {
    response = route.run(context);
  } catch (const Error& error) {
    response = responseToError(error, route.notFound);
  } catch (const RestError& error) {
    response = error.response();
  }
  if (const std::optional<Key>& key = context.writeOptions.key) {
    const std::string outcome = context.replayed ? "replayed" : response.note;
    response.note = trimmed(fmt::format("key={} {}", key->toString(), outcome));
  }
  for (const std::string& warning : context.warnings) {
    response.note = trimmed(fmt::format("{} warning: {}", response.note, warning));
  }
  return response;
}

}  // namespace

Service::Service(Catalog& store, const Warehouses& warehouses, const Access& access,
                 const Metrics& metrics, Duration ttl)
    : store_(store), warehouses_(warehouses), access_(access), metrics_(metrics), ttl_(ttl) {}

HttpResponse Service::respond(const HttpRequest& request) const {
  Trace trace;
  HttpResponse response = dispatchOrExplain(request, trace);
  response.route = std::move(trace.route);
  if (!trace.principal.empty()) {
    response.note = trimmed(fmt::format("principal={} {}", trace.principal, response.note));
  }
  return response;
}

HttpResponse Service::dispatchOrExplain(const HttpRequest& request, Trace& trace) const {
  try {
    return dispatch(request, trace);
  } catch (const Refusal& refusal) {
    return responseToRefusal(refusal);
  } catch (const RestError& error) {
    return error.response();
  } catch (const Error& error) {
    return responseToError(error, kNoSuchWarehouse);
  } catch (const std::exception& error) {
    // This may have come after a commit, and a client that believed otherwise would delete files.
    return RestError(onlyReads(request.method) ? kServerError : kCommitStateUnknown, error.what())
        .response();
  }
}

HttpResponse Service::dispatch(const HttpRequest& request, Trace& trace) const {
  const std::optional<OpenRoute> open = access_.openRouteOf(request);
  if (open == OpenRoute::health) {
    trace.route = "GET /health";
    return reportHealth(store_);
  }
  if (open == OpenRoute::tokens) {
    trace.route = "POST /v1/oauth/tokens";
    return access_.answerTokenRequest(request);
  }

  const Caller caller = access_.identify(request);
  if (access_.hasPrincipals()) {
    trace.principal = caller.name;
  }
  const GuardedCatalog store(store_, warehouses_, vendor_, caller);
  PathAndQuery target = PathAndQuery::parse(request.target);
  if (target.segments == piecesOf("/v1/config", '/')) {
    requireGet(request);
    trace.route = "GET /v1/config";
    return getConfig(store, target.query, ttl_);
  }
  if (target.segments == piecesOf("/metrics", '/')) {
    requireGet(request);
    trace.route = "GET /metrics";
    return metrics_.report(store_.statistics());
  }
  RouteMatch match = findRoute(request.method, target.segments);
  trace.route = fmt::format("{} {}", match.route.method, match.route.path);
  caller.require(Right::pass, match.name);
  RouteContext context{.store = store,
                       .name = std::move(match.name),
                       .query = std::move(target.query),
                       .headers = request.headers,
                       .bodyText = request.body,
                       .writeOptions = {.key = idempotencyKeyOf(request), .ttl = ttl_}};
  return runRoute(match.route, context);
}

}  // namespace idemcat::rest
