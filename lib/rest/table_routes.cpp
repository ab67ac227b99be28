#include <array>
#include <utility>

#include <fmt/core.h>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "model/commit/create_request.hpp"
#include "rest/common_routes.hpp"
#include "rest/location_guard.hpp"
#include "rest/metadata_response.hpp"
#include "rest/routes.hpp"
#include "rest/storage_access.hpp"
#include "warehouse/files.hpp"
#include "warehouse/location.hpp"

namespace idemcat::rest {
namespace {

HttpResponse loadResultOf(RouteContext& context, const Entity& table,
                          SnapshotScope snapshots = SnapshotScope::all) {
  return tableResponse(table, storageAccessTo(context, table), snapshots);
}

/// The table as `request` leaves it, with its metadata.
std::shared_ptr<const Entity> writeTable(RouteContext& context, const Request& request,
                                         const RouteContext::Check& check) {
  context.writeOptions.withMetadata = true;
  const WriteResult result = context.write(request, check);
  return {result.entity, &writtenEntity(result, request.name(), kNoSuchTable)};
}

Request commitRequest(Name name, const JsonObject& change) {
  return {.operation = Commit{std::move(name), change.array("requirements").dump(),
                              change.array("updates").dump()},
          .ifKind = Kind::table};
}

/// Drops the table that has the name, if one does, in the write that registers the file.
HttpResponse overwriteTable(RouteContext& context, const Name& name, std::string_view file) {
  // A plan's key is recorded with only a digest, so the file is found again by a key of its own.
  std::optional<Key> fileKey;
  if (const std::optional<Key>& key = context.writeOptions.key) {
    fileKey = Key::fromText(key->toString() + "/register");
  }
  const std::array steps{
      Step{.request = {.operation = Drop{.name = name, .ifExists = true}, .ifKind = Kind::table}},
      Step{.request = {registrationOf(context, fileKey, name, file)}, .key = fileKey}};
  const auto checkHolder = [&] {
    if (const auto holder = context.store.find(name); holder && holder->kind != Kind::table) {
      fail(ErrorCode::alreadyExists, "{} is a {}, and only a table can be overwritten",
           name.toString(), toString(holder->kind));
    }
  };
  context.writeOptions.withMetadata = true;
  return loadResultOf(context,
                      writtenEntity(context.apply(steps, checkHolder), name, kNoSuchTable));
}

/// With its metadata, and with a file, which one that is older than its warehouse lacks.
Entity tableWithFile(const RouteContext& context, SnapshotScope snapshots) {
  Entity table = context.load(Kind::table, snapshots);
  if (table.table->metadataLocation.empty()) {
    static_cast<void>(context.store.provideMetadataFile(context.name));
    table = context.load(Kind::table, snapshots);
  }
  return table;
}

/// The table's ETag if the client has it already. That much is known without reading snapshots.
std::optional<std::string> tagThatClientHas(const RouteContext& context, SnapshotScope snapshots) {
  const std::optional<std::string> tags = lookUp(context.headers, "if-none-match");
  if (!tags) {
    return std::nullopt;
  }
  const Entity table = context.require(Kind::table, {.checkWindow = false});
  if (!table.damage.empty() ||
      (asksForCredentials(context.headers) && warehouse::isOnS3(table.table->location))) {
    return std::nullopt;
  }
  const std::string tag = entityTagOf(table, snapshots);
  return namesTag(*tags, tag) ? std::optional(tag) : std::nullopt;
}

/// Nothing is stored until the commit with `assert-create`, so there is nothing to do once.
HttpResponse stageTable(RouteContext& context, const Create& create,
                        const RouteContext::Check& check) {
  context.writeOptions.key.reset();
  context.writeOptions.dryRun = true;
  context.writeOptions.withMetadata = true;
  const Entity table = *context.write({create}, check).entity;
  const std::string& location = table.table.value().location;
  if (create.layout.location.empty() && !warehouse::isOnS3(location)) {
    // DuckDB writes manifests there before it commits, and makes no directory for them.
    warehouse::filesAt(location, context.store.openCatalog(context.name.catalog()).properties, {})
        ->provideFolder(warehouse::below(location, "metadata"));
  }
  return loadResultOf(context, table);
}

HttpResponse createTable(RouteContext& context) {
  const JsonObject body = context.body();
  const Create create{.kind = Kind::table,
                      .name = context.name.child(body.text("name")),
                      .properties = body.optionalProperties("properties"),
                      .layout = model::layoutFromIceberg(body.json())};
  const auto check = [&] { context.locationGuard().checkCreate(create); };
  return body.optionalFlag("stage-create")
             ? stageTable(context, create, check)
             : loadResultOf(context, *writeTable(context, {create}, check));
}

HttpResponse registerTable(RouteContext& context) {
  const JsonObject body = context.body();
  const Name name = context.name.child(body.text("name"));
  const std::string& file = body.text("metadata-location");
  if (body.optionalFlag("overwrite")) {
    return overwriteTable(context, name, file);
  }
  const Request request{registrationOf(context, context.writeOptions.key, name, file)};
  return loadResultOf(context, *writeTable(context, request, {}));
}

HttpResponse unregisterTable(RouteContext& context) {
  const auto provideFile = [&] {
    const std::optional<Entity> table = findOfKind(context.store, context.name, Kind::table);
    if (table && table->table && table->table->metadataLocation.empty()) {
      static_cast<void>(context.store.provideMetadataFile(context.name));
    }
  };
  return tableResponse(
      *writeTable(context, {.operation = Drop{context.name}, .ifKind = Kind::table}, provideFile),
      Json::object());
}

HttpResponse loadTable(RouteContext& context) {
  const SnapshotScope snapshots = snapshotsAskedFor(context.query);
  if (const std::optional<std::string> tag = tagThatClientHas(context, snapshots)) {
    constexpr unsigned kNotModified = 304;
    return {.status = kNotModified, .headers = {{"ETag", *tag}}};
  }
  return loadResultOf(context, tableWithFile(context, snapshots), snapshots);
}

HttpResponse updateTable(RouteContext& context) {
  const JsonObject body = context.body();
  context.requireSameIdentifier(body);
  const auto check = [&] { context.locationGuard().checkUpdates(body.at("updates")); };
  return tableResponse(*writeTable(context, commitRequest(context.name, body), check),
                       Json::object());
}

HttpResponse dropTable(RouteContext& context) {
  const std::string purge = lowerCase(lookUp(context.query, "purgeRequested").value_or("false"));
  if (purge != "true" && purge != "false") {
    fail(ErrorCode::invalid, "purgeRequested is '{}'; give true or false", abbreviate(purge));
  }
  const auto dropping = [&](bool purgeFiles) {
    return Request{.operation = Drop{.name = context.name, .purgeFiles = purgeFiles},
                   .ifKind = Kind::table};
  };
  context.write(dropping(purge == "true"), dropping(false), {});
  return {};
}

// Nothing is kept of a report but its line in the log.
HttpResponse reportMetrics(RouteContext& context) {
  context.require(Kind::table, {.checkWindow = false});
  return {.note = abbreviate(context.body().text("report-type"))};
}

HttpResponse commitTransaction(RouteContext& context) {
  const JsonObject body = context.body();
  const Json& changes = body.array("table-changes");
  if (changes.empty()) {
    fail(ErrorCode::invalid, "`table-changes` is empty; give at least one table's changes");
  }
  std::vector<Step> steps;
  for (const Json& item : changes) {
    const JsonObject change(item, "a table's change");
    steps.push_back(
        {.request = commitRequest(identifierField(change, "identifier", context.name), change),
         .origin = fmt::format("table change {}", steps.size() + 1)});
  }
  context.apply(steps, [&] {
    const LocationGuard guard = context.locationGuard();
    for (const Json& change : changes) {
      guard.checkUpdates(change.at("updates"));
    }
  });
  return {};
}

constexpr std::string_view kRegisterPath = "/v1/{prefix}/namespaces/{namespace}/register";
constexpr std::string_view kTablesPath = "/v1/{prefix}/namespaces/{namespace}/tables";
constexpr std::string_view kTablePath = "/v1/{prefix}/namespaces/{namespace}/tables/{table}";

constexpr std::array kTableRoutes{
    Route{"POST", kRegisterPath, registerTable, kNoSuchNamespace},
    Route{"GET", kTablesPath, listIdentifiers<Kind::table>, kNoSuchNamespace},
    Route{"POST", kTablesPath, createTable, kNoSuchNamespace},
    Route{"GET", kTablePath, loadTable, kNoSuchTable},
    Route{"HEAD", kTablePath, entityExists<Kind::table>, kNoSuchTable},
    Route{"POST", kTablePath, updateTable, kNoSuchTable},
    Route{"DELETE", kTablePath, dropTable, kNoSuchTable},
    Route{"GET", "/v1/{prefix}/namespaces/{namespace}/tables/{table}/credentials", loadCredentials,
          kNoSuchTable},
    Route{"POST", "/v1/{prefix}/namespaces/{namespace}/tables/{table}/metrics", reportMetrics,
          kNoSuchTable},
    Route{"POST", "/v1/{prefix}/namespaces/{namespace}/tables/{table}/unregister", unregisterTable,
          kNoSuchTable},
    Route{"POST", "/v1/{prefix}/tables/rename", renameEntity<Kind::table>, kNoSuchTable},
    Route{"POST", "/v1/{prefix}/transactions/commit", commitTransaction, kNoSuchTable},
};

}  // namespace

std::span<const Route> tableRoutes() {
  return kTableRoutes;
}

}  // namespace idemcat::rest
