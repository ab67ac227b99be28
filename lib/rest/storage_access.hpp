#pragma once

// What a client is told so that it can reach the files of a table on S3.

#include "rest/route_context.hpp"

namespace idemcat::rest {

/// Whether the request's X-Iceberg-Access-Delegation lists `vended-credentials`.
bool asksForCredentials(const Fields& headers);

/// The members `config` and `storage-credentials` of a LoadTableResult; neither for a local table.
/// It never fails the request, which may have written: what goes wrong becomes a warning.
Json storageAccessTo(RouteContext& context, const Entity& table);

/// The spec's credentials route. Its list is empty where there are none to lend.
HttpResponse loadCredentials(RouteContext& context);

}  // namespace idemcat::rest
