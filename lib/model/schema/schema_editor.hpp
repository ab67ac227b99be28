#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "model/schema/allowances.hpp"
#include "model/schema/schema_json.hpp"

namespace idemcat::model {

/// Iceberg keeps the ids above this for its metadata columns.
inline constexpr FieldId kLastFieldId = 2'147'483'447;

/// A table's current schema, open to edits. It keeps ids and names in order; which edits Iceberg
/// allows is for its callers to say. Unless allowed the unusual, it makes no empty struct and no
/// name that cannot be typed.
class SchemaEditor {
 public:
  /// A field, and the fields that it is nested in, outermost first. Valid until the next edit.
  struct Place {
    Field& field;
    std::vector<Field*> outer;

    [[nodiscard]] ColumnPath path() const;
    /// Whether it is an element, key or value rather than the member of a struct.
    [[nodiscard]] bool belongsToCollection() const;
    /// Whether any of the outer fields is a list or a map.
    [[nodiscard]] bool isInCollection() const;
    [[nodiscard]] bool isInMapKey() const;
    [[nodiscard]] Field* parent() const { return outer.empty() ? nullptr : outer.back(); }
  };

  /// A field's positions in its struct, from 0.
  struct Move {
    std::size_t from;
    std::size_t to;
  };

  SchemaEditor() = default;
  SchemaEditor(BoundSchema schema, FieldId lastId);

  const BoundSchema& schema();
  [[nodiscard]] FieldId lastId() const { return lastId_; }
  /// Whether an id up to lastId() may belong to no field.
  [[nodiscard]] bool hasLostAnId() const { return std::cmp_not_equal(count_, lastId_); }

  /// They hold until the next call.
  void allow(const Allowances& allowances) { allowances_ = allowances; }
  [[nodiscard]] const Allowances& allowances() const { return allowances_; }
  /// Whether a name in a change may mean `name`.
  [[nodiscard]] bool standsFor(const std::string& given, const std::string& name) const;
  /// Throws `invalid`, calling it `what`, for a new name that is not allowed.
  void checkNewName(const std::string& name, std::string_view what) const;

  /// Each `element` or `value` on the way into a struct may be left out. Throws `notFound`.
  Place find(const ColumnPath& path);
  /// The same, but a missing column gives nothing.
  std::optional<Place> tryFind(const ColumnPath& path);
  /// Whether `parent`, or the table for null, has a field of exactly this name.
  bool has(Field* parent, const std::string& name);
  /// Its field that a name in a change stands for; null if none. Throws `invalid` for two.
  Field* child(Field* parent, const std::string& name);

  /// Appends fields, whose names must be free, to the struct `parent` or, for null, the table.
  /// They and all that they hold get new ids.
  void add(Field* parent, std::vector<Field> fields);
  /// Puts back a field, whose name must be free, with the ids that it had.
  void reinsert(Field* parent, Field field, std::size_t position);
  void remove(const Place& place);
  void rename(const Place& place, const std::string& name);
  /// A list, map or struct that stays one must keep its fields, which keep their ids and, unless
  /// given others, their comments. Any other field that `type` holds gets a new id.
  void retype(Field& field, const Type& type);
  /// As find(), for the arguments of move() and nothing else. It lets a run of moves go on.
  Place findToMove(const ColumnPath& path);
  /// Puts it after a sibling, or first for null.
  Move move(const Place& place, const Field* after);
  void setIdentifiers(std::vector<FieldId> ids) { schema_.identifiers = std::move(ids); }

  std::vector<Field>& fieldsOf(Field* parent);

 private:
  using Positions = std::unordered_map<std::string, std::size_t>;

  /// Moves within one struct that have not been carried out. Fields are large, so a run of moves
  /// shifts their indexes, and the fields follow once, when anything else looks at them.
  struct PendingMoves {
    Field* parent;
    std::vector<std::uint32_t> order;
  };

  void finishMoves();
  // These three see the fields where they lie, whatever moves are pending.
  std::vector<Field>& storedIn(Field* parent);
  Field* storedChild(Field* parent, const std::string& name);
  std::optional<Place> follow(const ColumnPath& path, bool mustExist);
  void requireFieldsIn(const Field& field) const;
  Positions& positionsIn(Field* parent);
  void assignIds(std::vector<Field>& fields);

  BoundSchema schema_;
  FieldId lastId_ = 0;
  std::size_t count_ = 0;
  Allowances allowances_;
  /// By the id of each struct that has been searched, so that a plan of many edits stays linear.
  std::unordered_map<FieldId, Positions> positions_;
  std::unique_ptr<PendingMoves> moves_;
};

/// The ids of `fields` and of all that they hold.
std::vector<FieldId> idsIn(std::span<const Field> fields);

}  // namespace idemcat::model
