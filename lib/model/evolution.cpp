#include "model/evolution.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "model/arrangement.hpp"
#include "model/change.hpp"
#include "model/difference.hpp"
#include "model/primary_key.hpp"
#include "model/types.hpp"

namespace idemcat::model {
namespace {

/// Whether `to` has the shape of `from` and differs at most by promotions and by optional fields.
bool widens(const Type& from, const Type& to) {
  if (!isNested(from.kind)) {
    return from == to || isPromotion(from, to);
  }
  if (from.kind == TypeKind::map && to.kind == TypeKind::map &&
      from.fields.front().type.toString() != to.fields.front().type.toString()) {
    return false;
  }
  return from.kind == to.kind &&
         std::ranges::equal(from.fields, to.fields, [](const Field& old, const Field& wanted) {
           return old.name == wanted.name && (old.required || !wanted.required) &&
                  widens(old.type, wanted.type);
         });
}

/// Takes on a type that widens() this one, keeping the ids and comments of its fields.
void widen(Type& type, const Type& wider) {
  type.kind = wider.kind;
  type.precision = wider.precision;
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    Field& field = type.fields[i];
    const Field& wanted = wider.fields[i];
    field.required = wanted.required;
    if (!wanted.comment.empty()) {
      field.comment = wanted.comment;
    }
    widen(field.type, wanted.type);
  }
}

std::string typeAndNullability(const Field& field) {
  return formatDeclaration({.type = field.type, .required = field.required});
}

Evolution::Result redeclared(const Columns::Place& place, std::string before) {
  return differenceBetween(kColumnSubject, place.path().toString(), std::move(before),
                           typeAndNullability(place.field));
}

}  // namespace

Evolution::Result Evolution::operator()(const AddColumn& change) {
  Field* parent = nullptr;
  ColumnPath path;
  if (!change.parent.parts.empty()) {
    const Columns::Place place = editable(change.parent);
    path = place.path();
    // The struct inside a list or map goes by the collection's name too.
    for (parent = &place.field; isCollection(parent->type.kind);) {
      parent = &parent->type.fields.back();
      path.parts.push_back(parent->name);
    }
    if (parent->type.kind != TypeKind::structure) {
      fail(ErrorCode::invalid, "cannot add a field to {}, which is a {} and not a struct",
           path.toString(), parent->type.toString());
    }
  }
  checkField(change.field, path.parts.size());
  path.parts.push_back(change.field.name);
  requireFreeName(parent, path, 0);
  if (change.field.required) {
    requireConsent(
        fmt::format("existing rows have no value for the required column {}", path.toString()));
  }
  columns_.add(parent, {change.field});
  return Difference{kColumnSubject, path.toString(), std::nullopt, formatDeclaration(change.field)};
}

Evolution::Result Evolution::operator()(const DropColumn& change) {
  const Columns::Place place = member(change.column, "drop");
  requireUnused(place, "drop");
  if (columns_.fieldsOf(place.parent()).size() == 1) {
    fail(ErrorCode::invalid, "cannot drop {}, the last column of its {}; add another first",
         change.column.toString(), place.parent() != nullptr ? "struct" : "table");
  }
  Difference dropped{kColumnSubject, place.path().toString(), formatDeclaration(place.field)};
  columns_.remove(place);
  return dropped;
}

Evolution::Result Evolution::operator()(const RenameColumn& change) {
  const Columns::Place place = member(change.column, "rename");
  if (place.field.name == change.newName) {
    return std::nullopt;
  }
  checkColumnName(change.newName);
  const ColumnPath before = place.path();
  ColumnPath after = before;
  after.parts.back() = change.newName;
  requireFreeName(place.parent(), after, place.field.id);
  columns_.rename(place, change.newName);
  return Difference{kColumnSubject, "", before.toString(), after.toString()};
}

Evolution::Result Evolution::operator()(const SetColumnType& change) {
  const Columns::Place place = editable(change.column);
  checkType(change.type, place.outer.size());
  std::string before = typeAndNullability(place.field);
  if (widens(place.field.type, change.type)) {
    widen(place.field.type, change.type);
    checkPrimaryKey(columns_);
  } else {
    requireUnused(place, "retype");
    requireConsent(fmt::format("values of {} written as {} cannot be read as {}",
                               change.column.toString(), place.field.type.toString(),
                               change.type.toString()));
    columns_.retype(place, change.type);
  }
  return redeclared(place, std::move(before));
}

Evolution::Result Evolution::operator()(const SetColumnRequired& change) {
  const Columns::Place place = editable(change.column);
  if (change.required && !place.field.required) {
    requireConsent(fmt::format("existing rows may have nulls in {}", change.column.toString()));
  }
  std::string before = typeAndNullability(place.field);
  place.field.required = change.required;
  checkPrimaryKey(columns_);
  return redeclared(place, std::move(before));
}

Evolution::Result Evolution::operator()(const SetColumnComment& change) {
  const Columns::Place place = member(change.column, "comment on");
  checkColumnComment(change.comment);
  return differenceBetween("column comment", place.path().toString(),
                           std::exchange(place.field.comment, change.comment), change.comment);
}

Evolution::Result Evolution::operator()(const MoveColumn& change) {
  const Columns::Place place = member(change.column, "move");
  const Field* after = nullptr;
  if (change.after) {
    const Columns::Place other = columns_.find(*change.after);
    after = &other.field;
    if (other.parent() != place.parent() || after == &place.field) {
      fail(ErrorCode::invalid, "cannot move {} after {}; name another column of the same struct",
           change.column.toString(), change.after->toString());
    }
  }
  const auto positionOf = [&](const Field& field) {
    return std::to_string(&field - columns_.fieldsOf(place.parent()).data() + 1);
  };
  const ColumnPath path = place.path();
  std::string before = positionOf(place.field);
  columns_.move(place, after);
  return differenceBetween("column position", path.toString(), std::move(before),
                           positionOf(columns_.find(path).field));
}

Evolution::Result Evolution::operator()(const SetPrimaryKey& change) {
  for (Field* field : fieldsBehind(change.columns, columns_)) {
    if (!field->required) {
      requireConsent(
          fmt::format("a primary key is required, and existing rows may have nulls in {}",
                      ColumnPath{{field->name}}.toString()));
      field->required = true;
    }
  }
  std::string before = formatColumnPaths(primaryKeyOf(columns_.schema()));
  setPrimaryKey(change.columns, columns_);
  return differenceBetween(kPrimaryKeySubject, "", std::move(before),
                           formatColumnPaths(primaryKeyOf(columns_.schema())));
}

Columns::Place Evolution::editable(const ColumnPath& path) {
  Columns::Place place = columns_.find(path);
  if (place.isInMapKey()) {
    fail(ErrorCode::invalid, "{} is part of a map's key, which Iceberg never changes",
         path.toString());
  }
  return place;
}

Columns::Place Evolution::member(const ColumnPath& path, std::string_view verb) {
  Columns::Place place = editable(path);
  if (place.belongsToCollection()) {
    fail(ErrorCode::invalid, "cannot {} {}, which is the {} of a {}; name the column itself", verb,
         path.toString(), place.field.name, icebergName(place.parent()->type.kind));
  }
  return place;
}

void Evolution::requireFreeName(Field* parent, const ColumnPath& path, FieldId id) {
  if (columns_.has(parent, path.parts.back())) {
    fail(ErrorCode::alreadyExists, "column {} already exists; choose another name",
         path.toString());
  }
  if (parent == nullptr) {
    requireNoPartitionNamed(table_, path.parts.back(), id);
  }
}

void Evolution::requireUnused(const Columns::Place& place, std::string_view verb) const {
  const std::vector<FieldId> ids = idsIn({&place.field, 1});
  const std::string name = place.path().toString();
  const auto refuseIf = [&](bool isUsed, std::string_view user, std::string_view option) {
    if (isUsed) {
      fail(ErrorCode::invalid, "cannot {} {}, which the {} uses; change that first, with {}", verb,
           name, user, option);
    }
  };
  refuseIf(std::ranges::find_first_of(ids, columns_.schema().identifiers) != ids.end(),
           kPrimaryKeySubject, "--primary-key");
  refuseIf(readsAny(table_.specs.current(), ids), kPartitioningSubject, "--partition-by");
  refuseIf(readsAny(table_.orders.current(), ids), kSortOrderSubject, "--sort-by");
  if (table_.hasSnapshots() && std::ranges::any_of(table_.specs.items(), [&](const Json& spec) {
        return readsAny(spec, ids);
      })) {
    requireConsent(fmt::format("older data may be partitioned by {}", name));
  }
}

void Evolution::requireConsent(std::string_view reason) const {
  if (!allowIncompatible_) {
    fail(ErrorCode::invalid,
         "{}, so this is an incompatible change; add --allow-incompatible to make it anyway",
         reason);
  }
}

}  // namespace idemcat::model
