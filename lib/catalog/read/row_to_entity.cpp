#include "catalog/read/row_to_entity.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "idemcat/error.hpp"
#include "model/properties.hpp"
#include "model/view/view.hpp"

namespace idemcat::catalog {
namespace {

template <typename Decode>
void noteDamage(Entity& entity, Decode decode) {
  try {
    decode();
  } catch (const Error& error) {
    entity.damage.emplace_back(error.what());
  }
}

}  // namespace

Entity bareEntity(const store::EntityRow& row, const EntityRef& ref) {
  return {.id = row.id,
          .kind = ref.kind,
          .metalake = ref.metalake,
          .name = ref.name,
          .version = row.version,
          .droppedAt = row.deletedAt};
}

Entity entityOf(const store::EntityRow& row, const EntityRef& ref,
                std::optional<SnapshotScope> metadata) {
  Entity entity = bareEntity(row, ref);
  if (!kindFromString(row.kind)) {
    entity.damage.push_back(fmt::format("its kind \"{}\" is unknown", abbreviate(row.kind)));
  }
  noteDamage(entity, [&] { entity.properties = model::decodeProperties(row.properties); });
  if (ref.kind == Kind::table) {
    noteDamage(entity, [&] {
      entity.table = model::Table::summarize(row.definition);
      if (metadata) {
        entity.table->metadata =
            model::Table::metadataOf(storedIn(row), entity.properties, *metadata);
      }
    });
  } else if (ref.kind == Kind::view) {
    noteDamage(entity, [&] {
      entity.view = model::View::summarize(row.definition);
      if (metadata) {
        entity.view->metadata = model::View::load(storedIn(row)).metadata(entity.properties);
      }
    });
  }
  return entity;
}

model::StoredTable storedIn(const store::EntityRow& row) {
  return {row.definition, row.extension.value(), row.segments};
}

}  // namespace idemcat::catalog
