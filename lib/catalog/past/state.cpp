#include "catalog/past/state.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "model/table/snapshots.hpp"
#include "model/view/view_version.hpp"

namespace idemcat::catalog {
namespace {

constexpr const char* kIdentifiersKey = "identifier-field-ids";

/// The merge patch that turns one object into another.
Json mergePatch(const Json& from, const Json& to) {
  Json patch = Json::object();
  for (const auto& [key, value] : from.get_ref<const Json::object_t&>()) {
    if (!to.contains(key)) {
      patch[key] = nullptr;
    }
  }
  for (const auto& [key, value] : to.get_ref<const Json::object_t&>()) {
    if (const Json& old = memberOf(from, key); old != value) {
      patch[key] = old.is_object() && value.is_object() ? mergePatch(old, value) : value;
    }
  }
  return patch;
}

Json bySnapshot(const Json& files) {
  Json found = Json::object();
  for (const Json& file : files) {
    found[file.at("snapshot-id").dump()] = Json::array({file});
  }
  return found;
}

Json setOf(const std::vector<std::int64_t>& ids) {
  Json set = Json::object();
  for (const std::int64_t id : ids) {
    set[std::to_string(id)] = true;
  }
  return set;
}

/// Those of `all` that `others` lacks. Both are sorted.
template <typename Sorted>
Sorted without(const Sorted& all, const Sorted& others) {
  Sorted rest;
  std::ranges::set_difference(all, others, std::inserter(rest, rest.end()));
  return rest;
}

}  // namespace

Content::Content(Properties properties, const model::TableMetadata& table, Json schema)
    : properties_(std::move(properties)), schema_(std::move(schema)) {
  for (const model::SnapshotOutline& snapshot : table.snapshots.outlines()) {
    snapshots_.push_back(snapshot.id);
  }
  std::ranges::sort(snapshots_);
  Json refs = table.rest.value("refs", Json::object());
  if (table.currentSnapshotId) {  // A table read from its definition alone has no refs.
    refs[model::kMainBranch]["snapshot-id"] = *table.currentSnapshotId;
  }
  const Json& key = memberOf(schema_, kIdentifiersKey);
  others_[member::kPrimaryKey] = key.is_null() ? Json::array() : key;
  others_[member::kSpec] = table.specs.current().at("fields");
  others_[member::kSortOrder] = table.orders.current().at("fields");
  others_[member::kLocation] = table.location;
  others_[member::kMetadataFile] = table.metadataLocation;
  others_[member::kFormatVersion] = table.formatVersion;
  others_[member::kLastColumnId] = table.lastColumnId;
  others_[member::kRefs] = std::move(refs);
  others_[member::kStatistics] = bySnapshot(memberOf(table.rest, model::kTableStatistics));
  others_[member::kPartitionStatistics] =
      bySnapshot(memberOf(table.rest, model::kPartitionStatistics));
}

Content::Content(Properties properties, const model::ViewMetadata& view)
    : properties_(std::move(properties)) {
  Json schema = view.currentSchema();
  schema.erase(model::kViewSchemaIdKey);
  Json version = view.currentVersion();
  for (const char* key : {model::kViewVersionIdKey, model::kViewSchemaIdKey, model::kViewTimeKey}) {
    version.erase(key);
  }
  others_[member::kViewDefinition] = Json::array({std::move(schema), std::move(version)});
  others_[member::kViewVersionId] = view.currentVersionId;
  others_[member::kLocation] = view.location;
  others_[member::kMetadataFile] = view.metadataLocation;
}

std::size_t Content::size() const {
  return properties_.size() + memberOf(schema_, "fields").size() + snapshots_.size();
}

Json Content::state() const {
  Json state = others_;
  state[member::kProperties] = properties_;
  if (!schema_.is_null()) {
    state[member::kColumns] = flattenColumns(schema_);
    state[member::kSnapshots] = setOf(snapshots_);
  }
  return state;
}

// As mergePatch() of the two states, but the large members are spelt out only where they differ.
Json Content::patchTo(const Content& earlier) const {
  Json patch = mergePatch(others_, earlier.others_);
  const auto add = [&](const char* key, const Json& from, const Json& to) {
    if (Json part = mergePatch(from, to); !part.empty()) {
      patch[key] = std::move(part);
    }
  };
  add(member::kProperties, without(properties_, earlier.properties_),
      without(earlier.properties_, properties_));
  add(member::kSnapshots, setOf(without(snapshots_, earlier.snapshots_)),
      setOf(without(earlier.snapshots_, snapshots_)));
  if (schema_ != earlier.schema_) {
    add(member::kColumns, flattenColumns(schema_), flattenColumns(earlier.schema_));
  }
  return patch;
}

Json schemaOf(const Json& state) {
  Json schema = {{"type", "struct"}, {"fields", nestColumns(state.at(member::kColumns))}};
  if (const Json& key = state.at(member::kPrimaryKey); !key.empty()) {
    schema[kIdentifiersKey] = key;
  }
  return schema;
}

TableInfo tableInfoOf(const Uuid& uuid, const Json& state) {
  model::TableMetadata table{
      .uuid = uuid,
      .formatVersion = state.at(member::kFormatVersion).get<int>(),
      .location = state.at(member::kLocation).get<std::string>(),
      .metadataLocation = state.at(member::kMetadataFile).get<std::string>()};
  if (const Json& main = memberOf(state.at(member::kRefs), model::kMainBranch); !main.is_null()) {
    table.currentSnapshotId = main.at("snapshot-id").get<std::int64_t>();
  }
  table.supersede(table.schemas, schemaOf(state));
  table.supersede(table.specs, {{"fields", state.at(member::kSpec)}});
  table.supersede(table.orders, {{"fields", state.at(member::kSortOrder)}});
  return model::infoOf(table);
}

ViewInfo viewInfoOf(const Uuid& uuid, const Json& state) {
  const Json& definition = state.at(member::kViewDefinition);
  ViewInfo view = model::viewInfoOf(definition.at(1), definition.at(0));
  view.uuid = uuid;
  view.currentVersionId = state.at(member::kViewVersionId).get<int>();
  view.location = state.at(member::kLocation).get<std::string>();
  view.metadataLocation = state.at(member::kMetadataFile).get<std::string>();
  return view;
}

const Json& memberOf(const Json& object, std::string_view key) {
  static const Json kAbsent;
  const auto found = object.find(key);
  return found == object.end() ? kAbsent : *found;
}

}  // namespace idemcat::catalog
