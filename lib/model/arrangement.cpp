#include "model/arrangement.hpp"

#include <algorithm>
#include <limits>
#include <set>
#include <utility>

#include "base/fail.hpp"
#include "model/scanner.hpp"
#include "model/transform.hpp"
#include "model/types.hpp"

namespace idemcat::model {
namespace {

const Json& termFields(const Json& specOrOrder) {
  const Json& fields = IcebergObject(specOrOrder, "a partition spec or sort order").array("fields");
  if (fields.size() > kMaxTerms) {
    fail(ErrorCode::invalid, "too many terms: the limit is {}", kMaxTerms);
  }
  return fields;
}

bool isDroppedTerm(const IcebergObject& field) {
  return field.text("transform") == kVoidTransform;
}

/// Whether `key` is the second of its two possible values.
bool chooses(const IcebergObject& field, const char* key, const char* first, const char* second) {
  const std::string& value = field.text(key);
  if (value != first && value != second) {
    field.failField(key, fmt::format("{} or {}", first, second));
  }
  return value == second;
}

SortTerm sortTermOf(const IcebergObject& field, ColumnPath column) {
  return {.column = std::move(column),
          .transform = field.text("transform"),
          .descending = chooses(field, "direction", "asc", "desc"),
          .nullsFirst = chooses(field, "null-order", "nulls-last", "nulls-first")};
}

/// The column that a term reads, with its path spelt out.
std::pair<FieldId, ColumnPath> sourceOf(Columns& columns, const ColumnPath& column,
                                        std::string_view transform) {
  const Columns::Place place = columns.find(column);
  if (place.isInCollection()) {
    fail(ErrorCode::invalid, "cannot partition or sort by {}, which is inside a list or map",
         column.toString());
  }
  checkTransform(transform, column, place.field.type);
  return {place.field.id, place.path()};
}

/// Two terms of one column and one class would partition by the same thing twice.
std::string classOf(const std::string& transform) {
  const bool isTime =
      transform == "year" || transform == "month" || transform == "day" || transform == "hour";
  return isTime ? "time" : transform;
}

const Json* sameTermIn(const Json& spec, FieldId source, const std::string& transform) {
  const Json& fields = termFields(spec);
  const auto found = std::find_if(fields.begin(), fields.end(), [&](const Json& json) {
    const IcebergObject field(json, "a partition field");
    return field.int32("source-id") == source && field.text("transform") == transform;
  });
  return found == fields.end() ? nullptr : &*found;
}

int nextPartitionId(int& lastPartitionId) {
  if (lastPartitionId == std::numeric_limits<int>::max()) {
    fail(ErrorCode::invalid, "the table has used up its partition field ids");
  }
  return ++lastPartitionId;
}

/// The field for a term, starting from the one that the table had for it, if any.
Json partitionField(FieldId source, const PartitionTerm& term, TableMetadata& table) {
  const Json* known = nullptr;
  if (table.specs.currentId()) {
    known = sameTermIn(table.specs.current(), source, term.transform);
  }
  // In v1 a field's id is its position, so one that was dropped cannot come back.
  for (const Json& spec : table.specs.items()) {
    if (known == nullptr && table.formatVersion > 1) {
      known = sameTermIn(spec, source, term.transform);
    }
  }
  Json field = known != nullptr ? *known
                                : Json{{"source-id", source},
                                       {"transform", term.transform},
                                       {"name", defaultPartitionName(term)},
                                       {"field-id", nextPartitionId(table.lastPartitionId)}};
  if (!term.name.empty()) {
    field["name"] = term.name;
  }
  return field;
}

/// A v1 spec only grows: each field keeps its place, and one that is dropped turns void.
Json::array_t keepingPlaces(const Json& current, Json::array_t wanted) {
  Json::array_t fields = termFields(current);
  for (Json& field : fields) {
    const auto kept = std::ranges::find_if(
        wanted, [&](const Json& other) { return other.at("field-id") == field.at("field-id"); });
    if (kept != wanted.end()) {
      field = std::move(*kept);
      wanted.erase(kept);
    } else if (const IcebergObject old(field, "a partition field"); !isDroppedTerm(old)) {
      field["name"] = fmt::format("{}_{}", old.text("name"), old.int32("field-id"));
      field["transform"] = kVoidTransform;
    }
  }
  fields.insert(fields.end(), wanted.begin(), wanted.end());
  return fields;
}

bool isIdentityOf(const IcebergObject& field, FieldId column) {
  return field.int32("source-id") == column &&
         (field.text("transform") == kIdentityTransform || isDroppedTerm(field));
}

void checkPartitionNames(const Json::array_t& fields, Columns& columns) {
  std::set<std::string_view> names;
  for (const Json& json : fields) {
    const IcebergObject field(json, "a partition field");
    const std::string& name = field.text("name");
    checkColumnName(name);
    const bool hidesColumn =
        columns.has(nullptr, name) && !isIdentityOf(field, columns.find({{name}}).field.id);
    if (hidesColumn || !names.insert(name).second) {
      fail(ErrorCode::invalid,
           "the partition field {} has the name of {}; give it another with `as NAME`",
           formatName(name), hidesColumn ? "a column" : "another one");
    }
  }
}

}  // namespace

std::vector<PartitionTerm> termsOfSpec(const Json& spec, PathFinder& paths) {
  std::vector<PartitionTerm> terms;
  for (const Json& json : termFields(spec)) {
    if (const IcebergObject field(json, "a partition field"); !isDroppedTerm(field)) {
      terms.push_back(
          {paths.pathOf(field.int32("source-id")), field.text("transform"), field.text("name")});
    }
  }
  return terms;
}

std::vector<SortTerm> termsOfOrder(const Json& order, PathFinder& paths) {
  std::vector<SortTerm> terms;
  for (const Json& json : termFields(order)) {
    const IcebergObject field(json, "a sort field");
    terms.push_back(sortTermOf(field, paths.pathOf(field.int32("source-id"))));
  }
  return terms;
}

Json specFor(const std::vector<PartitionTerm>& terms, Columns& columns, TableMetadata& table) {
  Json::array_t fields;
  std::set<std::pair<FieldId, std::string>> seen;
  for (const PartitionTerm& term : terms) {
    auto [source, path] = sourceOf(columns, term.column, term.transform);
    if (!seen.emplace(source, classOf(term.transform)).second) {
      fail(ErrorCode::invalid, "{} repeats an earlier term of the partitioning; keep one of them",
           formatPartitioning({term}));
    }
    fields.push_back(partitionField(source, {std::move(path), term.transform, term.name}, table));
  }
  if (table.formatVersion == 1 && table.specs.currentId()) {
    fields = keepingPlaces(table.specs.current(), std::move(fields));
  }
  checkPartitionNames(fields, columns);
  return {{"fields", std::move(fields)}};
}

Json orderFor(const std::vector<SortTerm>& terms, Columns& columns) {
  Json::array_t fields;
  for (const SortTerm& term : terms) {
    fields.push_back({{"source-id", sourceOf(columns, term.column, term.transform).first},
                      {"transform", term.transform},
                      {"direction", term.descending ? "desc" : "asc"},
                      {"null-order", term.nullsFirst ? "nulls-first" : "nulls-last"}});
  }
  return {{"fields", std::move(fields)}};
}

void numberPartitionFields(Json& spec, int& lastPartitionId) {
  static_cast<void>(termFields(spec));
  int id = kNoPartitionFieldId;
  for (Json& json : spec["fields"]) {
    const IcebergObject field(json, "a partition field");
    static_cast<void>(field.int32("source-id"));
    static_cast<void>(field.text("name"));
    static_cast<void>(field.text("transform"));
    id = field.has("field-id") ? field.int32("field-id") : nextPartitionId(id);
    json["field-id"] = id;
    lastPartitionId = std::max(lastPartitionId, id);
  }
}

void checkSortFields(const Json& order) {
  for (const Json& json : termFields(order)) {
    const IcebergObject field(json, "a sort field");
    static_cast<void>(field.int32("source-id"));
    sortTermOf(field, {});
  }
}

void checkArrangement(const TableMetadata& table, Columns& columns) {
  PathFinder paths(columns.schema().columns);
  for (const PartitionTerm& term : termsOfSpec(table.specs.current(), paths)) {
    sourceOf(columns, term.column, term.transform);
  }
  for (const SortTerm& term : termsOfOrder(table.orders.current(), paths)) {
    sourceOf(columns, term.column, term.transform);
  }
}

bool readsAny(const Json& specOrOrder, const std::vector<FieldId>& ids) {
  const Json& fields = termFields(specOrOrder);
  return std::any_of(fields.begin(), fields.end(), [&](const Json& json) {
    const IcebergObject field(json, "a term");
    return !isDroppedTerm(field) && std::ranges::find(ids, field.int32("source-id")) != ids.end();
  });
}

void requireNoPartitionNamed(const TableMetadata& table, const std::string& name, FieldId column) {
  for (const Json& json : termFields(table.specs.current())) {
    if (const IcebergObject field(json, "a partition field");
        field.text("name") == name && !isIdentityOf(field, column)) {
      fail(ErrorCode::invalid,
           "{} is the name of a partition field; choose another, or first rename that with "
           "--partition-by",
           formatName(name));
    }
  }
}

TableInfo infoOf(const TableMetadata& table, BoundSchema schema) {
  PathFinder paths(schema.columns);
  TableInfo info{.uuid = table.uuid,
                 .schema = {.primaryKey = paths.pathsOf(schema.identifiers)},
                 .partitioning = termsOfSpec(table.specs.current(), paths),
                 .sortOrder = termsOfOrder(table.orders.current(), paths),
                 .location = table.location,
                 .metadataLocation = table.metadataLocation,
                 .currentSnapshotId = table.currentSnapshotId};
  info.schema.columns = std::move(schema.columns);
  return info;
}

TableInfo infoOf(const TableMetadata& table) {
  return infoOf(table, schemaFromJson(table.schemas.current()));
}

}  // namespace idemcat::model
