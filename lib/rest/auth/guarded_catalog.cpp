#include "rest/auth/guarded_catalog.hpp"

#include <array>
#include <utility>
#include <variant>

#include "base/fail.hpp"
#include "rest/auth/file_rights.hpp"
#include "rest/errors.hpp"
#include "warehouse/location.hpp"

namespace idemcat::rest {
namespace {

/// What an operation reaches besides its own name.
struct Reach {
  std::optional<Name> destination{};
  bool makesAncestors = false;
  /// What it copies from.
  std::vector<Name> sources{};
  /// Called only where it matters, since it may have much to parse.
  std::function<ChosenPlaces()> places = [] { return ChosenPlaces(); };
};

// One for each operation, and no default: a new operation does not compile until it has its own.

Reach reachOf(const Create& create) {
  return {.makesAncestors = create.parents, .sources = create.columnsOf, .places = [&] {
            return placesIn(create);
          }};
}
Reach reachOf(const Alter& alter) {
  return {.places = [&] { return placesIn(alter); }};
}
Reach reachOf(const Rename& rename) {
  return {.destination = rename.newName};
}
Reach reachOf(const Drop& /*drop*/) {
  return {};
}
Reach reachOf(const Undrop& undrop) {
  return {.destination = undrop.newName};
}
Reach reachOf(const Rollback& /*rollback*/) {
  return {};
}
Reach reachOf(const Register& registration) {
  return {.makesAncestors = registration.parents, .places = [&] { return placesIn(registration); }};
}
Reach reachOf(const Commit& commit) {
  return {.places = [&] { return placesInUpdates(model::parseJson(commit.updates)); }};
}

Reach reachOfRequest(const Request& request) {
  return std::visit([](const auto& operation) { return reachOf(operation); }, request.operation);
}

}  // namespace

GuardedCatalog::GuardedCatalog(Catalog& store, const Warehouses& warehouses,
                               CredentialVendor& vendor, const Caller& caller)
    : store_(store), warehouses_(warehouses), vendor_(vendor), caller_(caller) {}

Entity GuardedCatalog::show(const Name& name, const ShowOptions& options) const {
  caller_.require(Right::pass, name);
  try {
    return requireVisible(store_.show(name, options));
  } catch (const Error& error) {
    if (error.code() == ErrorCode::notFound) {
      withholdSuggestion(name);
    }
    throw;
  }
}

std::optional<Entity> GuardedCatalog::find(const Name& name, const ShowOptions& options) const {
  caller_.require(Right::pass, name);
  std::optional<Entity> entity = store_.find(name, options);
  return entity ? std::optional(requireVisible(std::move(*entity))) : std::nullopt;
}

void GuardedCatalog::list(const Name& name, const ListOptions& options,
                          const Visitor<Entity>& visit) const {
  if (caller_.has(Right::read, name)) {
    store_.list(name, options, visit);
    return;
  }
  // Anyone may ask which catalogs there are for it, even if there are none.
  store_.list(name.isMetalake() ? name : show(name).name, options, [&](const Entity& child) {
    const std::optional<Entity> visible = visiblePartOf(child);
    return !visible || visit(*visible);
  });
}

std::optional<WindowReport> GuardedCatalog::findKey(const Key& key) const {
  std::optional<WindowReport> report = store_.findKey(key);
  if (!report || caller_.has(Right::read, Name())) {
    return report;
  }
  const bool isOurs = report->entity.metalake == store_.show(Name()).metalake;
  return isOurs && caller_.has(Right::read, report->entity.name) ? report : std::nullopt;
}

WriteResult GuardedCatalog::write(const Request& request, WriteOptions options) const {
  options.actor = caller_.name;
  return runWrite(std::array{&request}, [&] { return std::vector{store_.write(request, options)}; })
      .front();
}

std::vector<WriteResult> GuardedCatalog::apply(std::span<const Step> steps,
                                               WriteOptions options) const {
  options.actor = caller_.name;
  std::vector<const Request*> requests;
  requests.reserve(steps.size());
  for (const Step& step : steps) {
    requests.push_back(&step.request);
  }
  return runWrite(requests, [&] { return store_.apply(steps, options); });
}

void GuardedCatalog::requireRightsFor(const Request& request) const {
  caller_.require(Right::write, request.name());
  const Reach reach = reachOfRequest(request);
  if (reach.destination) {
    caller_.require(Right::write, *reach.destination);
  }
  for (const Name& source : reach.sources) {
    caller_.require(Right::read, source);
  }
  if (reach.makesAncestors) {
    requireRightToAncestors(request.name());
  }
}

void GuardedCatalog::requireRightToRegister(const Name& name, std::string_view file) const {
  caller_.require(Right::write, name);
  requireRightToPlaces(name, [&] { return placeOfMetadataFile(std::string(file)); });
}

Register GuardedCatalog::registrationOf(const Name& name, std::string_view file) const {
  return store_.registrationOf(name, file);
}

Properties GuardedCatalog::storageSettingsOf(const Name& name) const {
  const Name catalog = name.catalog();
  caller_.require(Right::pass, catalog);
  Properties settings = store_.show(catalog, {.checkWindow = false}).properties;
  std::erase_if(settings,
                [](const auto& property) { return !warehouse::s3::isSetting(property.first); });
  return settings;
}

std::optional<warehouse::s3::Lease> GuardedCatalog::lendCredentials(
    const Entity& table, const Properties& catalog) const {
  caller_.require(Right::read, table.name);
  const std::string& location = table.table.value().location;
  // A replay may describe a table whose location has since gone to another.
  if (table.droppedAt || !warehouse::isOnS3(location)) {
    return std::nullopt;
  }
  return vendor_.lease(catalog, {location, caller_.has(Right::write, table.name), caller_.name});
}

Entity GuardedCatalog::openCatalog(const Name& catalog) const {
  const Entity found = show(catalog);
  return found.properties.contains(kWarehouseProperty) ? found
                                                       : requireVisible(warehouses_.open(catalog));
}

Entity GuardedCatalog::provideMetadataFile(const Name& name, Kind kind) const {
  caller_.require(Right::read, name);
  warehouses_.open(name.catalog());
  return *store_
              .write({.operation = Commit{name}, .ifKind = kind},
                     {.actor = caller_.name, .withMetadata = true})
              .entity;
}

std::optional<Entity> GuardedCatalog::visiblePartOf(Entity entity) const {
  const Right right = caller_.rightTo(entity.name);
  if (right >= Right::read) {
    return entity;
  }
  const bool holdsOthers =
      entity.kind == Kind::metalake || entity.kind == Kind::catalog || entity.kind == Kind::schema;
  if (right == Right::none || !holdsOthers) {
    return std::nullopt;
  }
  std::erase_if(entity.properties, [&](const auto& property) {
    return entity.kind != Kind::catalog || property.first != kWarehouseProperty;
  });
  return entity;
}

Entity GuardedCatalog::requireVisible(Entity entity) const {
  const Name name = entity.name;
  std::optional<Entity> visible = visiblePartOf(std::move(entity));
  if (!visible) {
    caller_.require(Right::read, name);
  }
  return std::move(visible).value();
}

/// Those that the caller may not write must be there already, and they are if the lowest is.
void GuardedCatalog::requireRightToAncestors(const Name& name) const {
  for (Name above = name.parent(); !above.isMetalake(); above = above.parent()) {
    if (!caller_.has(Right::write, above)) {
      if (!store_.find(above)) {
        caller_.require(Right::write, above);
      }
      return;
    }
  }
}

void GuardedCatalog::requireRightToPlaces(const Name& name,
                                          const std::function<ChosenPlaces()>& places) const {
  if (caller_.has(Right::write, Name())) {
    return;
  }
  if (const ChosenPlaces chosen = places(); !chosen.places.empty() || !chosen.uuids.empty()) {
    FileRights(store_, caller_, openCatalog(name.catalog())).require(name, chosen);
  }
}

/// The store's `notFound` suggests a sibling of the first missing name. This throws one that does
/// not, if those siblings are not the caller's to read.
void GuardedCatalog::withholdSuggestion(const Name& name) const {
  Name prefix;
  for (const std::string& part : name.parts()) {
    if (caller_.has(Right::read, prefix)) {
      return;
    }
    prefix = prefix.child(part);
    if (!store_.find(prefix)) {
      fail(ErrorCode::notFound, "{} does not exist", prefix.toString());
    }
  }
}

std::vector<WriteResult> GuardedCatalog::runWrite(
    std::span<const Request* const> requests,
    const std::function<std::vector<WriteResult>()>& write) const {
  for (const Request* request : requests) {
    requireRightsFor(*request);
    requireRightToPlaces(request->name(), reachOfRequest(*request).places);
  }
  if (caller_.has(Right::read, Name())) {
    return write();
  }
  std::vector<WriteResult> results;
  try {
    results = write();
  } catch (const Error& error) {
    if (error.code() == ErrorCode::keyReused) {
      // The store's message quotes the first request, which may be anyone's.
      fail(error.code(), "the key already belongs to a different request; send a new key");
    }
    if (error.code() == ErrorCode::notFound) {
      for (const Request* request : requests) {
        withholdSuggestion(request->name());
        withholdSuggestion(reachOfRequest(*request).destination.value_or(Name()).parent());
      }
    }
    throw;
  }
  // A replay describes its entity as it is now, which may be under another name.
  for (const WriteResult& result : results) {
    if (result.entity && !caller_.has(Right::read, result.entity->name)) {
      throw RestError(kForbidden,
                      fmt::format("the request took effect before, but what it wrote has since "
                                  "moved to where {} may not read it",
                                  caller_.name));
    }
  }
  return results;
}

}  // namespace idemcat::rest
