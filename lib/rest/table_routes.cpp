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
#include "rest/warehouses.hpp"
#include "warehouse/warehouse.hpp"

namespace idemcat::rest {
namespace {

HttpResponse writeTable(RouteContext& context, const Request& request,
                        const RouteContext::Check& check) {
  context.writeOptions.withMetadata = true;
  return tableResponse(writtenEntity(context.write(request, check), request.name(), kNoSuchTable));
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
  return tableResponse(writtenEntity(context.apply(steps, checkHolder), name, kNoSuchTable));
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
  if (!table.damage.empty()) {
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
  if (create.layout.location.empty()) {
    // DuckDB writes manifests there before it commits, and makes no directory for them.
    warehouse::Warehouse(warehouseOf(context.store.openCatalog(context.catalogName())))
        .prepareFor(table.table.value().uuid);
  }
  return tableResponse(table);
}

HttpResponse createTable(RouteContext& context) {
  const JsonObject body = context.body();
  const Create create{.kind = Kind::table,
                      .name = context.name.child(body.text("name")),
                      .properties = body.optionalProperties("properties"),
                      .layout = model::layoutFromIceberg(body.json())};
  const auto check = [&] { context.locationGuard().checkCreate(create); };
  return body.optionalFlag("stage-create") ? stageTable(context, create, check)
                                           : writeTable(context, {create}, check);
}

HttpResponse registerTable(RouteContext& context) {
  const JsonObject body = context.body();
  const Name name = context.name.child(body.text("name"));
  const std::string& file = body.text("metadata-location");
  if (body.optionalFlag("overwrite")) {
    return overwriteTable(context, name, file);
  }
  return writeTable(context, {registrationOf(context, context.writeOptions.key, name, file)}, {});
}

HttpResponse unregisterTable(RouteContext& context) {
  return writeTable(context, {.operation = Drop{context.name}, .ifKind = Kind::table}, [&] {
    const std::optional<Entity> table = findOfKind(context.store, context.name, Kind::table);
    if (table && table->table && table->table->metadataLocation.empty()) {
      static_cast<void>(context.store.provideMetadataFile(context.name));
    }
  });
}

HttpResponse loadTable(RouteContext& context) {
  const SnapshotScope snapshots = snapshotsAskedFor(context.query);
  if (const std::optional<std::string> tag = tagThatClientHas(context, snapshots)) {
    constexpr unsigned kNotModified = 304;
    return {.status = kNotModified, .headers = {{"ETag", *tag}}};
  }
  return tableResponse(tableWithFile(context, snapshots), snapshots);
}

HttpResponse updateTable(RouteContext& context) {
  const JsonObject body = context.body();
  context.requireSameIdentifier(body);
  return writeTable(context, commitRequest(context.name, body),
                    [&] { context.locationGuard().checkUpdates(body.at("updates")); });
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
    Route{"DELETE", kTablePath, dropEntity<Kind::table>, kNoSuchTable},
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
