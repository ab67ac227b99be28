#include "model/schema/dropped_columns.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "model/schema/field_index.hpp"

namespace idemcat::model {
namespace {

constexpr FieldId kTheTable = -1;

template <typename Visit>
void forEachField(const std::vector<Field>& fields, FieldId holder, const Visit& visit) {
  for (const Field& field : fields) {
    visit(field, fields, holder);
    forEachField(field.type.fields, field.id, visit);
  }
}

}  // namespace

std::vector<DroppedColumns::Column> DroppedColumns::named(const std::string& name,
                                                          const Field* parent,
                                                          SchemaEditor& current,
                                                          const TableMetadata& table) {
  if (table.isBlank() || !current.hasLostAnId()) {
    return {};
  }
  if (schemas_.empty()) {
    index(table);
  }
  const std::vector<Field>& live =
      parent != nullptr ? parent->type.fields : current.schema().columns;
  std::vector<Column> dropped;
  const auto [first, last] =
      byHolderAndName_.equal_range({parent != nullptr ? parent->id : kTheTable, name});
  for (auto at = first; at != last; ++at) {
    if (std::ranges::find(live, at->second.field->id, &Field::id) == live.end()) {
      dropped.push_back(at->second);
    }
  }
  return dropped;
}

void DroppedColumns::index(const TableMetadata& table) {
  std::unordered_set<FieldId> seen;
  const std::vector<const Json*> schemas = table.schemas.inOrderOfUse();
  for (auto schema = schemas.rbegin(); schema != schemas.rend(); ++schema) {
    const std::size_t known = seen.size();
    forEachField(
        schemas_.emplace_back(schemaFromJson(**schema).columns), kTheTable,
        [&](const Field& field, const std::vector<Field>& siblings, FieldId holder) {
          if (seen.insert(field.id).second) {
            byHolderAndName_.emplace(std::pair(holder, field.name), Column{&field, &siblings});
          }
        });
    if (seen.size() == known) {
      schemas_.pop_back();
    }
  }
}

bool isInEveryRow(const TableMetadata& table, FieldId id) {
  std::set<int> schemaIds;
  for (const SnapshotOutline& snapshot : table.snapshots.outlines()) {
    schemaIds.insert(static_cast<int>(snapshot.schemaId.value_or(-1)));
  }
  return std::ranges::all_of(schemaIds, [&](int schemaId) {
    const Json* json = table.schemas.find(schemaId);
    if (json == nullptr) {
      return false;
    }
    const BoundSchema schema = schemaFromJson(*json);
    FieldIndex fields(schema.columns);
    const FieldIndex::Entry* entry = fields.find(id);
    return entry != nullptr && entry->field->required;
  });
}

}  // namespace idemcat::model
