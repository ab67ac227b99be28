#include "catalog/undo/revert_content.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "base/fail.hpp"
#include "catalog/names.hpp"
#include "catalog/undo/revert_layout.hpp"
#include "model/schema/name_mapping.hpp"
#include "model/view/view_version.hpp"

namespace idemcat::catalog {
namespace {

Alter alterOfProperties(const Name& name, const Json& properties) {
  Alter alter{name, {}};
  for (const auto& [key, value] : properties.get_ref<const Json::object_t&>()) {
    alter.changes.push_back(value.is_null() ? Change(UnsetProperty{key})
                                            : SetProperty{key, value.get<std::string>()});
  }
  return alter;
}

void addPropertyUpdates(const Json& properties, Json& updates) {
  Json set = Json::object();
  Json removals = Json::array();
  for (const auto& [key, value] : properties.get_ref<const Json::object_t&>()) {
    if (value.is_null()) {
      removals.push_back(key);
    } else {
      set[key] = value;
    }
  }
  if (!set.empty()) {
    updates.push_back({{"action", "set-properties"}, {"updates", std::move(set)}});
  }
  if (!removals.empty()) {
    updates.push_back({{"action", "remove-properties"}, {"removals", std::move(removals)}});
  }
}

/// The name mapping follows every change of the columns, so that a later one has changed it too is
/// no conflict: today's then learns the names of `schema`, as it would from an alter.
Json revertTableProperties(const EntityChange& change, const Json& schema) {
  const std::string key(model::kNameMappingProperty);
  const auto mappingIn = [&](const Json& state) -> const Json& {
    return memberOf(state.at(member::kProperties), key);
  };
  const Json& today = mappingIn(change.now);
  if (schema.is_null() || today.is_null() || today == mappingIn(change.after)) {
    return change.revertedItems(member::kProperties, "property");
  }
  EntityChange others = change;
  others.before[member::kProperties].erase(key);
  others.after[member::kProperties].erase(key);
  Json properties = others.revertedItems(member::kProperties, "property");
  Properties mapping{{key, today.get<std::string>()}};
  model::updateNameMapping(mapping, schemaOf(change.now), model::schemaFromJson(schema));
  if (today != mapping.at(key)) {
    properties[key] = mapping.at(key);
  }
  return properties;
}

void requireReversible(const EntityChange& change) {
  if (change.before.at(member::kFormatVersion) != change.after.at(member::kFormatVersion)) {
    fail(ErrorCode::invalid, "it upgraded the table to Iceberg v{}, and no table can go back",
         change.after.at(member::kFormatVersion).dump());
  }
  for (const auto& [id, exists] :
       change.before.at(member::kSnapshots).get_ref<const Json::object_t&>()) {
    if (!change.after.at(member::kSnapshots).contains(id)) {
      fail(ErrorCode::invalid, "it expired snapshot {}, whose files may have been deleted", id);
    }
  }
}

void requireUnexpired(const EntityChange& change, const std::string& snapshot) {
  if (!change.now.at(member::kSnapshots).contains(snapshot)) {
    fail(ErrorCode::invalid, "snapshot {}, which it would go back to, has since expired", snapshot);
  }
}

/// The snapshots that the write added stay, as after a rollback, until an engine expires them.
void addRefUpdates(const EntityChange& change, Json& updates) {
  const Json refs = change.revertedItems(member::kRefs, "branch or tag");
  for (const auto& [name, ref] : refs.get_ref<const Json::object_t&>()) {
    Json update = {{"action", "remove-snapshot-ref"}, {"ref-name", name}};
    if (!ref.is_null()) {
      requireUnexpired(change, ref.at("snapshot-id").dump());
      update.update(ref);
      update["action"] = "set-snapshot-ref";
    }
    updates.push_back(std::move(update));
  }
}

/// `kind` names both the member and, as Iceberg has it, the updates and their field.
void addStatisticsUpdates(const EntityChange& change, const char* kind, Json& updates) {
  const Json files = change.revertedItems(kind, "the statistics of snapshot");
  for (const auto& [snapshot, file] : files.get_ref<const Json::object_t&>()) {
    if (file.is_null()) {
      updates.push_back(
          {{"action", fmt::format("remove-{}", kind)}, {"snapshot-id", std::stoll(snapshot)}});
    } else {
      requireUnexpired(change, snapshot);
      updates.push_back({{"action", fmt::format("set-{}", kind)}, {kind, file.front()}});
    }
  }
}

/// A table that had no location keeps the one that it has been given.
void addLocationUpdate(const EntityChange& change, Json& updates) {
  if (change.before.at(member::kLocation).get_ref<const std::string&>().empty()) {
    return;
  }
  if (const Json& location = change.reverted(member::kLocation, "the location");
      location != change.now.at(member::kLocation)) {
    updates.push_back({{"action", "set-location"}, {"location", location}});
  }
}

std::optional<Operation> alterIfAny(const Name& name, const Json& properties) {
  return properties.empty() ? std::nullopt
                            : std::optional<Operation>(alterOfProperties(name, properties));
}

std::optional<Operation> revertTable(const EntityChange& change, const Name& name,
                                     std::vector<std::string>& warnings) {
  requireReversible(change);
  LayoutReversal layout = revertLayout(change);
  for (const std::string& warning : layout.warnings) {
    warnings.push_back(fmt::format("{}: {}", label(change.node.ref()), warning));
  }
  Json& updates = layout.updates;
  addLocationUpdate(change, updates);
  addRefUpdates(change, updates);
  addStatisticsUpdates(change, member::kStatistics, updates);
  addStatisticsUpdates(change, member::kPartitionStatistics, updates);
  const Json properties = revertTableProperties(change, layout.schema);
  if (updates.empty()) {
    return alterIfAny(name, properties);
  }
  addPropertyUpdates(properties, updates);
  return Commit{.name = name, .updates = updates.dump(), .allowIncompatible = layout.narrows};
}

/// The version that was current becomes so again: under its own id or, if it has expired, a new
/// one.
std::optional<Operation> revertView(const EntityChange& change, const Name& name) {
  Json updates = Json::array();
  if (const Json& definition = change.reverted(member::kViewDefinition, "the definition");
      definition != change.now.at(member::kViewDefinition)) {
    Json version = definition.at(1);
    version[model::kViewVersionIdKey] = 1;
    version[model::kViewSchemaIdKey] = model::kLastAddedToView;
    version[model::kViewTimeKey] = toEpochMs(change.write.workspace.now());
    updates.push_back({{"action", "add-schema"}, {"schema", definition.at(0)}});
    updates.push_back({{"action", "add-view-version"}, {"view-version", std::move(version)}});
    updates.push_back(
        {{"action", "set-current-view-version"}, {"view-version-id", model::kLastAddedToView}});
  }
  addLocationUpdate(change, updates);
  const Json properties = change.revertedItems(member::kProperties, "property");
  if (updates.empty()) {
    return alterIfAny(name, properties);
  }
  addPropertyUpdates(properties, updates);
  return Commit{.name = name, .updates = updates.dump(), .allowIncompatible = true};
}

}  // namespace

std::optional<Operation> revertContent(const EntityChange& change, const Name& name,
                                       std::vector<std::string>& warnings) {
  if (change.node.kind() == Kind::view) {
    return revertView(change, name);
  }
  if (change.node.kind() != Kind::table) {
    return alterIfAny(name, change.revertedItems(member::kProperties, "property"));
  }
  try {
    return revertTable(change, name, warnings);
  } catch (Error& error) {
    if (error.code() == ErrorCode::invalid) {  // A conflict names the table already.
      error.addContext(label(change.node.ref()));
    }
    throw;
  }
}

void requireSameContent(const EntityChange& change) {
  struct Part {
    const char* member;
    std::string_view noun;
  };
  // The rest is bookkeeping, or is of no use without a branch or tag.
  constexpr auto kParts = std::to_array<Part>({{member::kRefs, "the rows"},
                                               {member::kColumns, "the columns"},
                                               {member::kPrimaryKey, "the primary key"},
                                               {member::kSpec, "the partitioning"},
                                               {member::kSortOrder, "the sort order"},
                                               {member::kFormatVersion, "the format version"},
                                               {member::kViewDefinition, "the definition"},
                                               {member::kProperties, "the properties"}});
  for (const Part& part : kParts) {
    if (memberOf(change.now, part.member) != memberOf(change.after, part.member)) {
      change.failOnChangeTo(part.noun, changes(part.member));
    }
  }
  if (const std::string location = change.after.value(member::kLocation, "");
      !location.empty() && change.now.at(member::kLocation) != location) {
    change.failOnChangeTo("the location", changes(member::kLocation));
  }
}

}  // namespace idemcat::catalog
