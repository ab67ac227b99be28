#pragma once

// The routes that are the same for each kind of entity that has them.

#include "rest/route_context.hpp"

namespace idemcat::rest {

template <Kind kind>
HttpResponse listIdentifiers(RouteContext& context) {
  return context.page(context.require(Kind::schema).name, kind, "identifiers", identifierJson);
}

template <Kind kind>
HttpResponse entityExists(RouteContext& context) {
  context.require(kind);
  return {};
}

template <Kind kind>
HttpResponse renameEntity(RouteContext& context) {
  const JsonObject body = context.body();
  const Rename rename{identifierField(body, "source", context.name),
                      identifierField(body, "destination", context.name)};
  context.write({.operation = rename, .ifKind = kind});
  return {};
}

template <Kind kind>
HttpResponse dropEntity(RouteContext& context) {
  context.write({.operation = Drop{context.name}, .ifKind = kind});
  return {};
}

}  // namespace idemcat::rest
