#include "rest/storage_access.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "rest/http/url.hpp"
#include "rest/metadata_response.hpp"
#include "warehouse/location.hpp"

namespace idemcat::rest {
namespace {

constexpr const char* kStorageCredentials = "storage-credentials";

/// Relative to the catalog's URI, as Java resolves it.
std::string credentialsPathOf(const Name& table) {
  const std::vector<std::string>& parts = table.parts();
  const std::string levels =
      fmt::format("{}", fmt::join(parts.begin() + 1, parts.end() - 1, "\x1f"));
  return fmt::format("v1/{}/namespaces/{}/tables/{}/credentials", percentEncode(parts.front()),
                     percentEncode(levels), percentEncode(parts.back()));
}

/// A list of one StorageCredential, or of none.
Json credentialsFor(const RouteContext& context, const Entity& table, const Properties& catalog) {
  const std::optional<warehouse::s3::Lease> lease = context.store.lendCredentials(table, catalog);
  if (!lease) {
    return Json::array();
  }
  const Properties config{
      {"s3.access-key-id", lease->credentials.accessKeyId},
      {"s3.secret-access-key", lease->credentials.secretAccessKey},
      {"s3.session-token", lease->credentials.sessionToken},
      {"s3.session-token-expires-at-ms", std::to_string(toEpochMs(lease->expiry))}};
  return Json::array({{{"prefix", table.table->location}, {"config", config}}});
}

}  // namespace

bool asksForCredentials(const Fields& headers) {
  return std::ranges::any_of(
      piecesOf(lookUp(headers, "x-iceberg-access-delegation").value_or(""), ','),
      [](const std::string& way) { return lowerCase(trimmed(way)) == "vended-credentials"; });
}

Json storageAccessTo(RouteContext& context, const Entity& table) {
  Json members = Json::object();
  if (!table.table || !warehouse::isOnS3(table.table->location)) {
    return members;
  }
  try {
    const Properties catalog = context.store.storageSettingsOf(table.name);
    Json& config = members["config"] = warehouse::s3::statedForClients(catalog);
    if (!asksForCredentials(context.headers)) {
      return members;
    }
    if (Json lent = credentialsFor(context, table, catalog); !lent.empty()) {
      // Older clients look only here.
      config.update(lent.front().at("config"));
      config["client.refresh-credentials-endpoint"] = credentialsPathOf(table.name);
      members[kStorageCredentials] = std::move(lent);
    }
  } catch (const Error& error) {
    context.warnings.push_back("the table was sent without credentials: " + error.message());
  }
  return members;
}

HttpResponse loadCredentials(RouteContext& context) {
  const Entity table = context.require(Kind::table, {.checkWindow = false});
  if (!table.table) {
    failOnUnreadableRow(table);
  }
  HttpResponse response =
      jsonResponse({{kStorageCredentials,
                     credentialsFor(context, table, context.store.storageSettingsOf(table.name))}});
  response.headers["Cache-Control"] = "no-store";
  return response;
}

}  // namespace idemcat::rest
