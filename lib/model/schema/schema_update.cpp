#include "model/schema/schema_update.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_map>
#include <utility>

#include "base/fail.hpp"
#include "model/request/change.hpp"
#include "model/schema/default_values.hpp"
#include "model/schema/format_v3.hpp"
#include "model/schema/primary_key.hpp"
#include "model/schema/single_value.hpp"
#include "model/schema/types.hpp"
#include "model/table/difference.hpp"
#include "model/table/partition_spec.hpp"
#include "model/table/terms.hpp"

namespace idemcat::model {
namespace {

/// Throws `invalid` if `to` changes a map's key, or which fields a struct has.
void requireSameFields(const ColumnPath& column, const Type& from, const Type& to) {
  if (from.kind != to.kind) {
    return;
  }
  if (from.kind == TypeKind::map &&
      from.fields.front().type.toString() != to.fields.front().type.toString()) {
    fail(ErrorCode::invalid, "the new type of {} alters a map's key, which Iceberg never changes",
         column.toString());
  }
  if (!std::ranges::equal(from.fields, to.fields, {}, &Field::name, &Field::name)) {
    throw makeError(ErrorCode::invalid, "the new type of {} gives a struct other fields",
                    column.toString())
        .advise("use {}, {}, {} or {}, which keep the data of the rest",
                Means::change("add-column"), Means::change("drop-column"),
                Means::change("rename-column"), Means::change("move-column"));
  }
  for (std::size_t i = 0; i < from.fields.size(); ++i) {
    requireSameFields(column, from.fields[i].type, to.fields[i].type);
  }
}

/// Whether `to` differs from `from` at most by promotions and by fields that become optional.
bool widens(const Type& from, const Type& to) {
  if (!isNested(from.kind)) {
    return from == to || isPromotion(from, to);
  }
  return from.kind == to.kind &&
         std::ranges::equal(from.fields, to.fields, [](const Field& old, const Field& wanted) {
           return (old.required || !wanted.required) && widens(old.type, wanted.type);
         });
}

void requireEditable(const SchemaEditor::Place& place, const ColumnPath& path) {
  if (place.isInMapKey()) {
    fail(ErrorCode::invalid, "{} is part of a map's key, which Iceberg never changes",
         path.toString());
  }
}

void requireMember(const SchemaEditor::Place& place, const ColumnPath& path,
                   std::string_view verb) {
  requireEditable(place, path);
  if (place.belongsToCollection()) {
    fail(ErrorCode::invalid, "cannot {} {}, which is the {} of a {}; name the column itself", verb,
         path.toString(), place.field.name, icebergName(place.parent()->type.kind));
  }
}

std::string typeAndNullability(const Field& field) {
  return formatDeclaration({.type = field.type, .required = field.required});
}

SchemaUpdate::Result redeclared(const SchemaEditor::Place& place, std::string before) {
  return listed(differenceBetween(kColumnSubject, place.path().toString(), std::move(before),
                                  typeAndNullability(place.field)));
}

/// Right after the nearest of the fields that it followed and that are still there.
std::size_t formerPosition(const DroppedColumns::Column& column, const std::vector<Field>& live) {
  std::unordered_map<FieldId, std::size_t> positions;
  for (const Field& field : live) {
    positions.emplace(field.id, positions.size());
  }
  for (const Field* before = column.field; before != column.siblings->data();) {
    if (const auto kept = positions.find((--before)->id); kept != positions.end()) {
      return kept->second + 1;
    }
  }
  return 0;
}

}  // namespace

SchemaUpdate::Result SchemaUpdate::operator()(const AddColumn& change) {
  auto [parent, path] = structAt(change.parent);
  if (change.ifNotExists && columns_.child(parent, change.field.name) != nullptr) {
    return {};
  }
  checkField(change.field, path.parts.size());
  path.parts.push_back(change.field.name);
  requireFreeName(parent, path, 0);
  if (change.field.required && change.field.initialDefault.empty()) {
    requireConsentForNulls(
        fmt::format("existing rows have no value for the required column {}", path.toString()));
  }
  if (!dropped_.named(change.field.name, parent, columns_, table_).empty()) {
    warnings_.push_back(
        fmt::format("the new column {} is empty; {} brings the dropped one back with its data, "
                    "while no other has the name",
                    path.toString(), onCommandLine(Means::change("restore-column"))));
  }
  columns_.add(parent, {change.field});
  return {
      Difference{kColumnSubject, path.toString(), std::nullopt, formatDeclaration(change.field)}};
}

SchemaUpdate::Result SchemaUpdate::operator()(const DropColumn& change) {
  if (change.ifExists && !columns_.tryFind(change.column)) {
    return {};
  }
  const SchemaEditor::Place place = member(change.column, "drop");
  requireUnused(place, "drop");
  if (columns_.fieldsOf(place.parent()).size() == 1 && !columns_.allowances().unusual) {
    fail(ErrorCode::invalid, "cannot drop {}, the last column of its {}; add another first",
         change.column.toString(), place.parent() != nullptr ? "struct" : "table");
  }
  Difference dropped{kColumnSubject, place.path().toString(), formatDeclaration(place.field)};
  columns_.remove(place);
  return {std::move(dropped)};
}

SchemaUpdate::Result SchemaUpdate::operator()(const RestoreColumn& change) {
  const std::vector<std::string>& parts = change.column.parts;
  if (parts.empty()) {
    fail(ErrorCode::invalid, "a column's name may not be empty");
  }
  const ColumnPath holder{{parts.begin(), parts.end() - 1}};
  if (!holder.parts.empty() && !columns_.tryFind(holder)) {
    fail(ErrorCode::notFound, "there is no column {}; if it was dropped, restore it first",
         holder.toString());
  }
  auto [parent, path] = structAt(holder);
  path.parts.push_back(parts.back());
  const std::string name = path.toString();
  const auto namesakes = dropped_.named(parts.back(), parent, columns_, table_);
  if (namesakes.empty() && columns_.has(parent, parts.back())) {
    fail(ErrorCode::notFound, "column {} is there, and no other of that name was dropped", name);
  }
  if (namesakes.empty()) {
    throw makeError(ErrorCode::notFound,
                    "none of the schemas that it keeps has a column {} that was then dropped", name)
        .advise("see what became of it with {}", Means::command("history"));
  }
  if (columns_.has(parent, parts.back())) {
    throw makeError(ErrorCode::alreadyExists, "another column has taken the name {}", name)
        .advise("first move that aside, with {}", Means::change("rename-column"));
  }
  Field field = *namesakes.front().field;
  requireFreeName(parent, path, field.id);
  if (namesakes.size() > 1) {
    warnings_.push_back(
        fmt::format("an earlier column {} was dropped too; to reach its data, rename this one and "
                    "restore again",
                    name));
  }
  if (field.required && field.initialDefault.empty() && !isInEveryRow(table_, field.id)) {
    field.required = false;
    warnings_.push_back(fmt::format(
        "column {} comes back as optional, since rows written without it have no value there",
        name));
  }
  Difference restored{kColumnSubject, name, std::nullopt, formatDeclaration(field)};
  columns_.reinsert(parent, std::move(field),
                    formerPosition(namesakes.front(), columns_.fieldsOf(parent)));
  return {std::move(restored)};
}

SchemaUpdate::Result SchemaUpdate::operator()(const RenameColumn& change) {
  const SchemaEditor::Place place = member(change.column, "rename");
  if (place.field.name == change.newName) {
    return {};
  }
  checkColumnName(change.newName);
  const ColumnPath before = place.path();
  ColumnPath after = before;
  after.parts.back() = change.newName;
  requireFreeName(place.parent(), after, place.field.id);
  columns_.rename(place, change.newName);
  return {Difference{kColumnSubject, "", before.toString(), after.toString()}};
}

SchemaUpdate::Result SchemaUpdate::operator()(const SetColumnType& change) {
  const SchemaEditor::Place place = editable(change.column);
  checkType(change.type, place.outer.size());
  std::string before = typeAndNullability(place.field);
  requireSameFields(change.column, place.field.type, change.type);
  if (!widens(place.field.type, change.type)) {
    requireUnused(place, "retype");
    requireConsent(fmt::format("values of {} written as {} cannot be read as {}",
                               change.column.toString(), place.field.type.toString(),
                               change.type.toString()));
  }
  const Type former = place.field.type;
  columns_.retype(place.field, change.type);
  refitDefaults(place.field, former);
  checkPrimaryKey(columns_);
  return redeclared(place, std::move(before));
}

SchemaUpdate::Result SchemaUpdate::operator()(const SetColumnRequired& change) {
  const SchemaEditor::Place place = editable(change.column);
  if (change.required && !place.field.required) {
    requireConsentForNulls(
        fmt::format("existing rows may have nulls in {}", change.column.toString()));
  }
  std::string before = typeAndNullability(place.field);
  place.field.required = change.required;
  checkPrimaryKey(columns_);
  return redeclared(place, std::move(before));
}

SchemaUpdate::Result SchemaUpdate::operator()(const SetColumnComment& change) {
  const SchemaEditor::Place place = member(change.column, "comment on");
  checkColumnComment(change.comment);
  return listed(differenceBetween(kColumnCommentSubject, place.path().toString(),
                                  std::exchange(place.field.comment, change.comment),
                                  change.comment));
}

SchemaUpdate::Result SchemaUpdate::operator()(const SetColumnDefault& change) {
  const SchemaEditor::Place place = member(change.column, "give a default to");
  if (change.value && table_.formatVersion < kFormatV3) {
    throw makeError(ErrorCode::invalid, "a default value needs Iceberg v3, and the table is v{}",
                    table_.formatVersion)
        .advise("first upgrade it, with {}", Means::change("set", "format-version=3"));
  }
  Field& field = place.field;
  const std::string value = change.value ? valueOf(*change.value, field.type) : "";
  if (isSameValue(field.writeDefault, value, field.type)) {
    return {};
  }
  const auto shown = [&](const std::string& any) {
    return any.empty() ? "" : formatDefault(any, field.type);
  };
  return listed(differenceBetween(kColumnDefaultSubject, place.path().toString(),
                                  shown(std::exchange(field.writeDefault, value)), shown(value)));
}

SchemaUpdate::Result SchemaUpdate::operator()(const MoveColumn& change) {
  const SchemaEditor::Place place = columns_.findToMove(change.column);
  requireMember(place, change.column, "move");
  const Field* after = nullptr;
  if (change.after) {
    const SchemaEditor::Place other = columns_.findToMove(*change.after);
    after = &other.field;
    if (other.parent() != place.parent() || after == &place.field) {
      fail(ErrorCode::invalid, "cannot move {} after {}; name another column of the same struct",
           change.column.toString(), change.after->toString());
    }
  }
  const auto [from, to] = columns_.move(place, after);
  return listed(differenceBetween(kColumnPositionSubject, place.path().toString(),
                                  std::to_string(from + 1), std::to_string(to + 1)));
}

SchemaUpdate::Result SchemaUpdate::operator()(const SetPrimaryKey& change) {
  Result differences;
  for (const ColumnPath& column : change.columns) {
    for (ColumnPath path = columns_.find(column).path(); !path.parts.empty();
         path.parts.pop_back()) {
      if (const SchemaEditor::Place place = columns_.find(path); !place.field.required) {
        requireConsentForNulls(fmt::format(
            "a primary key is required, and existing rows may have nulls in {}", path.toString()));
        std::string before = typeAndNullability(place.field);
        place.field.required = true;
        differences.push_back(redeclared(place, std::move(before)).front());
      }
    }
  }
  std::string before = formatColumnPaths(primaryKeyOf(columns_.schema()));
  setPrimaryKey(change.columns, columns_);
  keep(differences, differenceBetween(kPrimaryKeySubject, "", std::move(before),
                                      formatColumnPaths(primaryKeyOf(columns_.schema()))));
  return differences;
}

SchemaUpdate::Result SchemaUpdate::operator()(const RedefineColumn& change) {
  const SchemaEditor::Place place = member(change.column, "redefine");
  const ColumnPath path = place.path();
  const std::vector<FieldId> ids = idsIn({&place.field, 1});
  const bool isInKey = std::ranges::find_first_of(ids, columns_.schema().identifiers) != ids.end();
  Result differences;
  const auto apply = [&](const auto& part) {
    std::ranges::move((*this)(part), std::back_inserter(differences));
  };
  if (place.field.type.toString() != change.type.toString()) {
    apply(SetColumnType{path, change.type});
  }
  apply(SetColumnRequired{path, change.required || isInKey});
  apply(SetColumnComment{path, change.comment});
  apply(SetColumnDefault{path});
  return differences;
}

SchemaUpdate::Result SchemaUpdate::operator()(const DropFromPrimaryKey& change) {
  std::vector<ColumnPath> key = primaryKeyOf(columns_.schema());
  for (const ColumnPath& column : change.columns) {
    if (std::erase(key, columns_.find(column).path()) == 0) {
      fail(ErrorCode::notFound, "{} is not in the primary key", column.toString());
    }
  }
  return (*this)(SetPrimaryKey{std::move(key)});
}

std::pair<Field*, ColumnPath> SchemaUpdate::structAt(const ColumnPath& given) {
  if (given.parts.empty()) {
    return {};
  }
  const SchemaEditor::Place place = editable(given);
  ColumnPath path = place.path();
  Field* holder = &place.field;
  // The struct inside a list or map goes by the collection's name too.
  while (isCollection(holder->type.kind)) {
    holder = &holder->type.fields.back();
    path.parts.push_back(holder->name);
  }
  if (holder->type.kind != TypeKind::structure) {
    fail(ErrorCode::invalid, "cannot add a field to {}, which is a {} and not a struct",
         path.toString(), holder->type.toString());
  }
  return {holder, std::move(path)};
}

SchemaEditor::Place SchemaUpdate::editable(const ColumnPath& path) {
  SchemaEditor::Place place = columns_.find(path);
  requireEditable(place, path);
  return place;
}

SchemaEditor::Place SchemaUpdate::member(const ColumnPath& path, std::string_view verb) {
  SchemaEditor::Place place = columns_.find(path);
  requireMember(place, path, verb);
  return place;
}

void SchemaUpdate::requireFreeName(Field* parent, const ColumnPath& path, FieldId id) {
  if (const Field* holder = columns_.child(parent, path.parts.back());
      holder != nullptr && (id == 0 || holder->id != id)) {
    fail(ErrorCode::alreadyExists, "column {} already exists; choose another name",
         path.toString());
  }
  if (parent == nullptr) {
    requireNoPartitionNamed(table_, path.parts.back(), id);
  }
}

void SchemaUpdate::requireUnused(const SchemaEditor::Place& place, std::string_view verb) const {
  const std::vector<FieldId> ids = idsIn({&place.field, 1});
  const std::string name = place.path().toString();
  const auto refuseIf = [&](bool isUsed, std::string_view user, const char* change) {
    if (isUsed) {
      throw makeError(ErrorCode::invalid, "cannot {} {}, which the {} uses", verb, name, user)
          .advise("change that first, with {}", Means::change(change));
    }
  };
  refuseIf(std::ranges::find_first_of(ids, columns_.schema().identifiers) != ids.end(),
           kPrimaryKeySubject, "primary-key");
  refuseIf(readsAny(table_.specs.current(), ids), kPartitioningSubject, "partition-by");
  refuseIf(readsAny(table_.orders.current(), ids), kSortOrderSubject, "sort-by");
  if (voidsAny(table_.specs.current(), ids)) {
    throw makeError(ErrorCode::invalid,
                    "cannot {} {}, which a void field of the partitioning refers to", verb, name)
        .advise(table_.formatVersion == 1 ? "first leave v1, which keeps such fields, with {1}, "
                                            "and set the partitioning anew with {0}"
                                          : "first set the partitioning anew with {0}",
                Means::change("partition-by"), Means::change("set", "format-version=2"));
  }
  if (!table_.snapshots.empty() && std::ranges::any_of(table_.specs.items(), [&](const Json& spec) {
        return readsAny(spec, ids);
      })) {
    requireConsent(fmt::format("older data may be partitioned by {}", name));
  }
}

void SchemaUpdate::requireConsent(std::string_view reason) const {
  if (!columns_.allowances().incompatible) {
    throw makeError(ErrorCode::invalid, "{}, so this is an incompatible change", reason)
        .advise("add {} to make it anyway", Means::field("allow-incompatible"));
  }
  incompatibilities_.emplace_back(reason);
}

void SchemaUpdate::requireConsentForNulls(std::string_view reason) const {
  if (!columns_.allowances().required || !table_.snapshots.empty()) {
    requireConsent(reason);
  }
}

}  // namespace idemcat::model
