#include <array>
#include <optional>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "base/text.hpp"
#include "model/properties.hpp"
#include "rest/common_routes.hpp"
#include "rest/reference_phrases.hpp"
#include "rest/routes.hpp"
#include "rest/warehouses.hpp"
#include "warehouse/warehouse.hpp"

namespace idemcat::rest {
namespace {

HttpResponse namespaceResponse(const Name& name, const Properties& properties) {
  return jsonResponse({{"namespace", namespaceJson(name)}, {"properties", properties}});
}

/// Trino creates no table in a namespace that has no `location`.
Properties propertiesWithLocation(const Entity& schema, const Entity& catalog) {
  Properties properties = schema.properties;
  properties.try_emplace("location",
                         warehouse::Warehouse(warehouseOf(catalog)).schemaLocation(schema.id));
  return properties;
}

HttpResponse listNamespaces(RouteContext& context) {
  const std::string parent = lookUp(context.query, "parent").value_or("");
  context.name = withLevels(context.name, parent);
  if (!parent.empty() && !context.store.find(context.name)) {
    // Here alone, Iceberg's compatibility kit allows nothing after the phrase.
    throw RestError(kNoSuchNamespace, doesNotExist(Kind::schema, context.name));
  }
  return context.page(context.require(parent.empty() ? Kind::catalog : Kind::schema).name,
                      Kind::schema, "namespaces", namespaceJson);
}

HttpResponse createNamespace(RouteContext& context) {
  const JsonObject body = context.body();
  const Name name = namespaceField(body, context.name);
  const Create create{.kind = Kind::schema,
                      .name = name,
                      .properties = body.optionalProperties("properties"),
                      .parents = name.parent() != context.name};
  // The check also keeps the catalog from being one of the parents that are made.
  std::optional<Entity> catalog;
  Create asReleased = create;
  asReleased.parents = false;
  const WriteResult result = context.write(
      {create}, {asReleased}, [&] { catalog = context.store.openCatalog(context.name); });
  if (!result.entity || !catalog) {  // A replay, after a drop or a purge.
    return namespaceResponse(name, create.properties);
  }
  return namespaceResponse(name, propertiesWithLocation(*result.entity, *catalog));
}

HttpResponse loadNamespace(RouteContext& context) {
  const Entity schema = context.load(Kind::schema);
  return namespaceResponse(
      context.name,
      propertiesWithLocation(schema, context.store.openCatalog(context.name.catalog())));
}

HttpResponse updateNamespaceProperties(RouteContext& context) {
  const JsonObject body = context.body();
  const std::vector<std::string> listed = body.optionalTexts("removals");
  const std::set<std::string> removals(listed.begin(), listed.end());

  Alter alter{context.name, {}};
  for (const std::string& key : removals) {
    alter.changes.emplace_back(UnsetProperty{key});
  }
  std::vector<std::string> updated;
  for (const auto& [key, value] : body.optionalProperties("updates")) {
    if (removals.contains(key)) {
      throw RestError(kUnprocessable,
                      fmt::format("the property '{}' is in both `removals` and `updates`; leave it "
                                  "out of one",
                                  abbreviate(key)));
    }
    alter.changes.emplace_back(SetProperty{key, value});
    updated.push_back(key);
  }
  WriteResult result;
  if (alter.changes.empty()) {
    context.require(Kind::schema);
  } else {
    result = context.write({.operation = std::move(alter), .ifKind = Kind::schema});
  }

  // Read from the differences, which a replay has too.
  std::set<std::string> missing = removals;
  std::vector<std::string> removed;
  for (const Difference& difference : result.differences) {
    if (difference.subject == model::kPropertySubject && missing.erase(difference.name) > 0) {
      removed.push_back(difference.name);
    }
  }
  return jsonResponse({{"updated", updated}, {"removed", removed}, {"missing", missing}});
}

constexpr std::string_view kNamespacesPath = "/v1/{prefix}/namespaces";
constexpr std::string_view kNamespacePath = "/v1/{prefix}/namespaces/{namespace}";
constexpr std::string_view kPropertiesPath = "/v1/{prefix}/namespaces/{namespace}/properties";

constexpr std::array kNamespaceRoutes{
    Route{"GET", kNamespacesPath, listNamespaces, kNoSuchNamespace},
    Route{"POST", kNamespacesPath, createNamespace, kNoSuchNamespace},
    Route{"GET", kNamespacePath, loadNamespace, kNoSuchNamespace},
    Route{"HEAD", kNamespacePath, entityExists<Kind::schema>, kNoSuchNamespace},
    Route{"DELETE", kNamespacePath, dropEntity<Kind::schema>, kNoSuchNamespace},
    Route{"POST", kPropertiesPath, updateNamespaceProperties, kNoSuchNamespace},
};

}  // namespace

std::span<const Route> namespaceRoutes() {
  return kNamespaceRoutes;
}

}  // namespace idemcat::rest
