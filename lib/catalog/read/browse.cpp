// show and list.

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "catalog/keys/stored_window.hpp"
#include "catalog/names.hpp"
#include "catalog/read/entity_tree.hpp"
#include "catalog/read/list_filter.hpp"
#include "catalog/read/row_to_entity.hpp"
#include "catalog/read/tree_walk.hpp"

namespace idemcat {
namespace catalog {
namespace {

void listBelow(Engine& engine, const Located& parent, const ListOptions& options,
               const Visitor<Entity>& visit) {
  // What was dropped may lie below what is live.
  walkBelow(engine, parent,
            {.recursive = options.recursive,
             .live = !options.dropped || options.recursive,
             .dropped = options.dropped,
             .after = options.after,
             .enter = [&](const Located& entity) {
               if (entity.row.deletedAt.has_value() != options.dropped) {
                 return true;
               }
               const Entity listed = entityOf(entity.row, entity.ref());
               return !passes(listed, options.filter) || visit(listed);
             }});
}

bool meansLive(const ShowOptions& options) {
  return !options.dropped && !options.id;
}

store::Detail detailFor(const ShowOptions& options) {
  if (options.withMetadata) {
    return options.snapshots == SnapshotScope::all ? store::Detail::whole
                                                   : store::Detail::essential;
  }
  return options.checkWindow ? store::Detail::window : store::Detail::summary;
}

Entity shown(const Located& found, const ShowOptions& options) {
  const EntityRef ref = found.ref();
  Entity entity = entityOf(found.row, ref,
                           options.withMetadata ? std::optional(options.snapshots) : std::nullopt);
  if (!options.checkWindow) {
    return entity;
  }
  if (const auto damage = readWindow(*found.row.internalProperties).damage) {
    entity.damage.push_back(describeDamagedWindow(ref, *damage));
  }
  return entity;
}

Located namesakeToShow(Engine& engine, const store::Path& path, const ShowOptions& options) {
  std::vector<Located> candidates =
      options.id ? std::vector{pickNamesake(engine, path, options.id)} : namesakes(engine, path);
  std::erase_if(candidates,
                [&](const Located& entity) { return options.dropped && !entity.row.deletedAt; });
  if (candidates.empty()) {
    fail(ErrorCode::notFound, "{} is live, and not dropped", displayName(path));
  }
  std::optional<Located> found = reread(
      engine, std::ranges::max(candidates, droppedBefore, &Located::row), detailFor(options));
  if (!found) {
    failOnMissing(engine, path);
  }
  return std::move(*found);
}

}  // namespace
}  // namespace catalog

Entity Catalog::show(const Name& name, const ShowOptions& options) const {
  if (!catalog::meansLive(options)) {
    return catalog::shown(catalog::namesakeToShow(*engine_, engine_->pathOf(name), options),
                          options);
  }
  if (std::optional<Entity> entity = find(name, options)) {
    return std::move(*entity);
  }
  catalog::failOnMissing(*engine_, engine_->pathOf(name));
}

std::optional<Entity> Catalog::find(const Name& name, const ShowOptions& options) const {
  if (catalog::meansLive(options)) {
    const auto found =
        catalog::findLive(*engine_, engine_->pathOf(name), catalog::detailFor(options));
    return found ? std::optional(catalog::shown(*found, options)) : std::nullopt;
  }
  try {
    return show(name, options);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::notFound) {
      throw;
    }
    return std::nullopt;
  }
}

void Catalog::list(const Name& name, const ListOptions& options,
                   const Visitor<Entity>& visit) const {
  const store::Path path = engine_->pathOf(name);
  if (options.dropped) {
    catalog::listBelow(*engine_, catalog::pickNamesake(*engine_, path, {}), options, visit);
  } else if (const auto parent = catalog::findLive(*engine_, path, store::Detail::summary)) {
    catalog::listBelow(*engine_, *parent, options, visit);
  } else {
    catalog::failOnMissing(*engine_, path);
  }
}

void Catalog::listMetalakes(const ListOptions& options, const Visitor<Entity>& visit) const {
  ListOptions level = options;
  level.recursive = false;
  catalog::listBelow(*engine_, {}, level, visit);
}

}  // namespace idemcat
