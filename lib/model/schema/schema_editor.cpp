#include "model/schema/schema_editor.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "model/schema/types.hpp"
#include "model/syntax/tokenizer.hpp"

namespace idemcat::model {
namespace {

/// No field has the id that stands for the table itself.
FieldId holderId(const Field* parent) {
  return parent != nullptr ? parent->id : -1;
}

void collectIds(std::span<const Field> fields, std::vector<FieldId>& ids) {
  for (const Field& field : fields) {
    ids.push_back(field.id);
    collectIds(field.type.fields, ids);
  }
}

[[noreturn]] void failOnMissingColumn(const ColumnPath& path, const std::string& name,
                                      const std::vector<Field>& siblings) {
  std::vector<std::string> names;
  names.reserve(siblings.size());
  for (const Field& sibling : siblings) {
    names.push_back(sibling.name);
  }
  if (const std::string guess = didYouMean(name, names); !guess.empty()) {
    fail(ErrorCode::notFound, "there is no column {}{}", path.toString(), guess);
  }
  throw makeError(ErrorCode::notFound, "there is no column {}", path.toString())
      .advise("{} lists the columns", Means::command("show"));
}

}  // namespace

std::vector<FieldId> idsIn(std::span<const Field> fields) {
  std::vector<FieldId> ids;
  collectIds(fields, ids);
  return ids;
}

ColumnPath SchemaEditor::Place::path() const {
  ColumnPath path;
  for (const Field* holder : outer) {
    path.parts.push_back(holder->name);
  }
  path.parts.push_back(field.name);
  return path;
}

bool SchemaEditor::Place::belongsToCollection() const {
  return parent() != nullptr && parent()->type.kind != TypeKind::structure;
}

bool SchemaEditor::Place::isInCollection() const {
  return std::ranges::any_of(
      outer, [](const Field* holder) { return holder->type.kind != TypeKind::structure; });
}

bool SchemaEditor::Place::isInMapKey() const {
  for (std::size_t i = 0; i < outer.size(); ++i) {
    const Field* inner = i + 1 < outer.size() ? outer[i + 1] : &field;
    if (outer[i]->type.kind == TypeKind::map && inner->name == "key") {
      return true;
    }
  }
  return false;
}

SchemaEditor::SchemaEditor(BoundSchema schema, FieldId lastId)
    : schema_(std::move(schema)), lastId_(lastId), count_(idsIn(schema_.columns).size()) {}

const BoundSchema& SchemaEditor::schema() {
  finishMoves();
  return schema_;
}

bool SchemaEditor::standsFor(const std::string& given, const std::string& name) const {
  return given == name ||
         (given.size() == name.size() && allowances_.anyCase != nullptr &&
          allowances_.anyCase->contains(given) && lowerCase(given) == lowerCase(name));
}

void SchemaEditor::checkNewName(const std::string& name, std::string_view what) const {
  if (!allowances_.unusual) {
    requireTypable(name, what);
  }
}

void SchemaEditor::requireFieldsIn(const Field& field) const {
  if (field.type.kind == TypeKind::structure && field.type.fields.empty() && !allowances_.unusual) {
    fail(ErrorCode::invalid,
         "{} is a struct without fields, which Parquet cannot hold; give it one",
         formatName(field.name));
  }
}

SchemaEditor::Place SchemaEditor::find(const ColumnPath& path) {
  finishMoves();
  return *follow(path, true);
}

std::optional<SchemaEditor::Place> SchemaEditor::tryFind(const ColumnPath& path) {
  finishMoves();
  return follow(path, false);
}

std::optional<SchemaEditor::Place> SchemaEditor::follow(const ColumnPath& path, bool mustExist) {
  if (path.parts.empty()) {
    fail(ErrorCode::invalid, "a column's name may not be empty");
  }
  std::vector<Field*> line;
  for (const std::string& name : path.parts) {
    Field* parent = line.empty() ? nullptr : line.back();
    Field* found = storedChild(parent, name);
    while (found == nullptr && parent != nullptr && isCollection(parent->type.kind)) {
      parent = line.emplace_back(&parent->type.fields.back());
      found = storedChild(parent, name);
    }
    if (found == nullptr) {
      if (mustExist) {
        failOnMissingColumn(path, name, storedIn(parent));
      }
      return std::nullopt;
    }
    line.push_back(found);
  }
  Field& field = *line.back();
  line.pop_back();
  return Place{field, std::move(line)};
}

bool SchemaEditor::has(Field* parent, const std::string& name) {
  return positionsIn(parent).contains(name);
}

void SchemaEditor::add(Field* parent, std::vector<Field> fields) {
  assignIds(fields);
  std::vector<Field>& siblings = fieldsOf(parent);
  const auto known = positions_.find(holderId(parent));
  for (Field& field : fields) {
    if (known != positions_.end()) {
      known->second.emplace(field.name, siblings.size());
    }
    siblings.push_back(std::move(field));
  }
}

void SchemaEditor::reinsert(Field* parent, Field field, std::size_t position) {
  const std::vector<FieldId> ids = idsIn({&field, 1});
  checkFieldCount(count_ += ids.size());
  for (const FieldId id : ids) {
    positions_.erase(id);
  }
  std::vector<Field>& siblings = fieldsOf(parent);
  positions_.erase(holderId(parent));
  siblings.insert(siblings.begin() + static_cast<std::ptrdiff_t>(position), std::move(field));
}

void SchemaEditor::remove(const Place& place) {
  count_ -= idsIn({&place.field, 1}).size();
  std::vector<Field>& siblings = fieldsOf(place.parent());
  Positions& positions = positionsIn(place.parent());
  const std::size_t gone = positions.extract(place.field.name).mapped();
  for (auto& [name, position] : positions) {
    position -= position > gone ? 1 : 0;
  }
  siblings.erase(siblings.begin() + static_cast<std::ptrdiff_t>(gone));
}

void SchemaEditor::rename(const Place& place, const std::string& name) {
  checkNewName(name, "the column name");
  Positions& positions = positionsIn(place.parent());
  positions.emplace(name, positions.extract(place.field.name).mapped());
  place.field.name = name;
}

void SchemaEditor::retype(Field& field, const Type& type) {
  if (isNested(type.kind) && type.kind == field.type.kind) {
    for (std::size_t i = 0; Field & inner : field.type.fields) {
      const Field& wanted = type.fields.at(i++);
      inner.required = wanted.required;
      if (!wanted.comment.empty()) {
        inner.comment = wanted.comment;
      }
      retype(inner, wanted.type);
    }
    return;
  }
  count_ -= idsIn(field.type.fields).size();
  field.type = type;
  requireFieldsIn(field);
  assignIds(field.type.fields);
  positions_.erase(field.id);
}

SchemaEditor::Place SchemaEditor::findToMove(const ColumnPath& path) {
  Place place = *follow(path, true);
  return moves_ && moves_->parent != place.parent() ? find(path) : place;
}

SchemaEditor::Move SchemaEditor::move(const Place& place, const Field* after) {
  const std::vector<Field>& siblings = storedIn(place.parent());
  if (!moves_) {
    moves_ = std::make_unique<PendingMoves>(
        PendingMoves{place.parent(), std::vector<std::uint32_t>(siblings.size())});
    std::iota(moves_->order.begin(), moves_->order.end(), 0);
  }
  std::vector<std::uint32_t>& order = moves_->order;
  const auto indexOf = [&](const Field* field) {
    return static_cast<std::uint32_t>(field - siblings.data());
  };
  const auto old = std::ranges::find(order, indexOf(&place.field));
  const auto from = old - order.begin();
  order.erase(old);
  const auto gap = after != nullptr ? std::ranges::find(order, indexOf(after)) + 1 : order.begin();
  const auto to = gap - order.begin();
  order.insert(gap, indexOf(&place.field));
  return {static_cast<std::size_t>(from), static_cast<std::size_t>(to)};
}

void SchemaEditor::finishMoves() {
  const std::unique_ptr<PendingMoves> moves = std::move(moves_);
  if (!moves) {
    return;
  }
  std::vector<Field>& fields = storedIn(moves->parent);
  Positions& positions = positionsIn(moves->parent);
  std::vector<Field> ordered;
  ordered.reserve(fields.size());
  for (const std::uint32_t index : moves->order) {
    if (index != ordered.size()) {
      positions[fields[index].name] = ordered.size();
    }
    ordered.push_back(std::move(fields[index]));
  }
  fields = std::move(ordered);
}

std::vector<Field>& SchemaEditor::fieldsOf(Field* parent) {
  finishMoves();
  return storedIn(parent);
}

Field* SchemaEditor::child(Field* parent, const std::string& name) {
  finishMoves();
  return storedChild(parent, name);
}

std::vector<Field>& SchemaEditor::storedIn(Field* parent) {
  return parent != nullptr ? parent->type.fields : schema_.columns;
}

Field* SchemaEditor::storedChild(Field* parent, const std::string& name) {
  const Positions& positions = positionsIn(parent);
  if (const auto exact = positions.find(name); exact != positions.end()) {
    return &storedIn(parent)[exact->second];
  }
  if (allowances_.anyCase == nullptr || !allowances_.anyCase->contains(name)) {
    return nullptr;
  }
  Field* found = nullptr;
  for (Field& field : storedIn(parent)) {
    if (!standsFor(name, field.name)) {
      continue;
    }
    if (found != nullptr) {
      fail(ErrorCode::invalid, "{} fits both {} and {}; spell it as one of them is",
           formatName(name), formatName(found->name), formatName(field.name));
    }
    found = &field;
  }
  return found;
}

SchemaEditor::Positions& SchemaEditor::positionsIn(Field* parent) {
  const auto [entry, isNew] = positions_.try_emplace(holderId(parent));
  if (isNew) {
    for (std::size_t position = 0; const Field& field : storedIn(parent)) {
      entry->second.emplace(field.name, position++);
    }
  }
  return entry->second;
}

// Siblings before what they hold, as Iceberg's own libraries number them.
void SchemaEditor::assignIds(std::vector<Field>& fields) {
  for (Field& field : fields) {
    checkFieldCount(++count_);
    checkNewName(field.name, "the column name");
    requireFieldsIn(field);
    if (lastId_ >= kLastFieldId) {
      fail(ErrorCode::invalid, "the table has used up its field ids");
    }
    field.id = ++lastId_;
  }
  for (Field& field : fields) {
    assignIds(field.type.fields);
  }
}

}  // namespace idemcat::model
