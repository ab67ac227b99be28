#include "output/entity_output.hpp"

#include <fmt/core.h>

#include "model/schema/format_v3.hpp"
#include "model/schema/single_value.hpp"

namespace idemcat::app {
namespace {

template <typename EntityLike>
std::string ownName(const EntityLike& entity) {
  // A store may be damaged past what Name accepts, so a metalake's name is quoted only if it can
  // be.
  if (!entity.name.isMetalake()) {
    return entity.name.toString();
  }
  try {
    return Name({entity.metalake}).toString();
  } catch (const Error&) {
    return entity.metalake;
  }
}

JsonObject columnJson(const Field& column) {
  return JsonObject()
      .set("id", column.id)
      .set("name", column.name)
      .set("type", column.type.toString())
      .set("required", column.required)
      .set("comment", JsonValue::unlessEmpty(column.comment));
}

JsonObject columnJsonWithDefaults(const Field& column) {
  const auto text = [&](const std::string& value) {
    return value.empty() ? JsonValue() : JsonValue(model::textOfValue(value, column.type));
  };
  return columnJson(column)
      .set("default", text(column.writeDefault))
      .set("initial_default", text(column.initialDefault));
}

void addTableFields(JsonObject& json, const TableInfo& table) {
  const bool isV3 = table.formatVersion >= model::kFormatV3;
  json.set("columns",
           JsonValue::array(table.schema.columns, isV3 ? columnJsonWithDefaults : columnJson))
      .set("primary_key", JsonValue::array(table.schema.primaryKey,
                                           [](const auto& path) { return path.toString(); }))
      .set("uuid", table.uuid)
      .set("format_version", table.formatVersion)
      .set("partition_by", JsonValue::unlessEmpty(formatPartitioning(table.partitioning)))
      .set("sort_by", JsonValue::unlessEmpty(formatSortOrder(table.sortOrder)))
      .set("location", JsonValue::unlessEmpty(table.location))
      .set("metadata_location", JsonValue::unlessEmpty(table.metadataLocation))
      .set("current_snapshot_id", table.currentSnapshotId);
}

JsonObject queryJson(const ViewQuery& query) {
  return JsonObject().set("dialect", query.dialect).set("sql", query.sql);
}

void addViewFields(JsonObject& json, const ViewInfo& view) {
  json.set("columns", JsonValue::array(view.columns, columnJson))
      .set("uuid", view.uuid)
      .set("view_version", view.currentVersionId)
      .set("queries", JsonValue::array(view.queries, queryJson))
      .set("default_catalog", JsonValue::unlessEmpty(view.defaultCatalog))
      .set("default_namespace", JsonValue::strings(view.defaultNamespace))
      .set("location", JsonValue::unlessEmpty(view.location))
      .set("metadata_location", JsonValue::unlessEmpty(view.metadataLocation));
}

}  // namespace

std::string nameOf(const Entity& entity) {
  return ownName(entity);
}

std::string titleOf(const Entity& entity) {
  return fmt::format("{} {}", toString(entity.kind), ownName(entity));
}

std::string titleOf(const EntityRef& entity) {
  return fmt::format("{}{} {}", entity.dropped ? "dropped " : "", toString(entity.kind),
                     ownName(entity));
}

std::string commentOf(const Entity& entity) {
  const auto comment = entity.properties.find(kCommentProperty);
  return comment == entity.properties.end() ? "" : comment->second;
}

JsonObject refJson(const std::optional<EntityRef>& entity) {
  return JsonObject()
      .set("entity", entity ? JsonValue(entity->name.toString()) : JsonValue())
      .set("entity_id", entity ? JsonValue(toInt(entity->id)) : JsonValue())
      .set("metalake", entity ? JsonValue(entity->metalake) : JsonValue());
}

JsonObject entityJson(const Entity& entity) {
  JsonObject properties;
  for (const auto& [key, value] : entity.properties) {
    properties.set(key, value);
  }
  const auto comment = entity.properties.find(kCommentProperty);
  JsonObject json;
  json.set("id", entity.id == EntityId{} ? JsonValue() : JsonValue(toInt(entity.id)))
      .set("kind", toString(entity.kind))
      .set("metalake", entity.metalake)
      .set("name", nameOf(entity))
      .set("version", toInt(entity.version))
      .set("comment", comment == entity.properties.end() ? JsonValue() : JsonValue(comment->second))
      .set("properties", properties)
      .set("dropped_at", entity.droppedAt);
  if (entity.table) {
    addTableFields(json, *entity.table);
  } else if (entity.view) {
    addViewFields(json, *entity.view);
  } else {
    json.set("columns", JsonValue::strings({}));
  }
  return json.set("damage", JsonValue::strings(entity.damage));
}

void addWriteFields(JsonObject& json, std::optional<WriteNumber> write, const std::string& reason,
                    const std::string& step) {
  json.set("write", write ? JsonValue(toInt(*write)) : JsonValue())
      .set("reason", JsonValue::unlessEmpty(reason))
      .set("step", JsonValue::unlessEmpty(step));
}

void addHistoryFields(JsonObject& json, const HistoryEntry* entry) {
  if (entry == nullptr) {
    for (const char* field :
         {"version", "time", "actor", "request", "changes", "write", "reason", "step"}) {
      json.set(field, std::nullopt);
    }
    return;
  }
  json.set("version", toInt(entry->version))
      .set("time", entry->time)
      .set("actor", entry->actor)
      .set("request", JsonValue::spliced(entry->request))
      .set("changes", differencesJson(entry->differences));
  addWriteFields(json, entry->write, entry->reason, entry->step);
}

JsonObject differenceJson(const Difference& difference) {
  return JsonObject()
      .set("subject", difference.subject)
      .set("name", JsonValue::unlessEmpty(difference.name))
      .set("from", difference.from)
      .set("to", difference.to);
}

JsonValue differencesJson(const std::vector<Difference>& differences) {
  return JsonValue::array(differences, differenceJson);
}

void printDifferences(Console& console, const std::vector<Difference>& differences,
                      std::string_view indent) {
  for (const Difference& difference : differences) {
    const Style style = !difference.from ? Style::green
                        : !difference.to ? Style::red
                                         : Style::yellow;
    console.line(std::string(indent) + console.paint(difference.describe(), style));
  }
}

void warnOfDamage(Console& console, const Entity& entity) {
  for (const std::string& damage : entity.damage) {
    console.warn(fmt::format("{}: {}", nameOf(entity), damage));
  }
}

}  // namespace idemcat::app
