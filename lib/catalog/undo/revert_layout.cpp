#include "catalog/undo/revert_layout.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "catalog/undo/revert_columns.hpp"
#include "model/schema/field_index.hpp"
#include "model/schema/schema_editor.hpp"
#include "model/schema/types.hpp"
#include "model/table/terms.hpp"
#include "model/table/transform.hpp"

namespace idemcat::catalog {
namespace {

using model::FieldIndex;

bool hasSnapshotsSince(const Json& earlier, const Json& later) {
  return std::ranges::any_of(later.at(member::kSnapshots).get_ref<const Json::object_t&>(),
                             [&](const auto& snapshot) {
                               return !earlier.at(member::kSnapshots).contains(snapshot.first);
                             });
}

bool isReadableAs(const Type& written, const Type& wanted) {
  return model::isNested(written.kind) ? written.kind == wanted.kind
                                       : written == wanted || model::isPromotion(written, wanted);
}

/// A v1 spec never shrinks: the fields that go turn void.
Json paddedLike(Json fields, const Json& longer) {
  for (std::size_t i = fields.size(); i < longer.size(); ++i) {
    Json field = longer[i];
    if (field.at("transform") != model::kVoidTransform) {
      field["name"] =
          fmt::format("{}_{}", field.at("name").get<std::string>(), field.at("field-id").dump());
      field["transform"] = model::kVoidTransform;
    }
    fields.push_back(std::move(field));
  }
  return fields;
}

class LayoutReverter {
 public:
  explicit LayoutReverter(const EntityChange& change)
      : change_(change),
        table_(change.write.workspace.table(change.node).contents()),
        wanted_({{member::kColumns, revertColumns(change)},
                 {member::kPrimaryKey, change.reverted(member::kPrimaryKey, "the primary key")},
                 {member::kSpec, change.reverted(member::kSpec, "the partitioning")},
                 {member::kSortOrder, change.reverted(member::kSortOrder, "the sort order")}}),
        oldColumns_(model::schemaFromJson(schemaOf(wanted_)).columns),
        columnsToday_(model::schemaFromJson(table_.schemas.current()).columns) {}

  LayoutReversal run() {
    if (reverts(member::kSpec) && table_.formatVersion == 1) {
      wanted_[member::kSpec] = paddedLike(wanted_[member::kSpec], change_.now.at(member::kSpec));
    }
    if (reverts(member::kColumns) || reverts(member::kPrimaryKey) || reverts(member::kSpec) ||
        reverts(member::kSortOrder)) {
      requireSources();
      std::ranges::for_each(model::idsIn(oldColumns_), [&](FieldId id) { fitToLaterRows(id); });
      addUpdates();
      removeColumns();
    }
    return std::move(reversal_);
  }

 private:
  [[nodiscard]] bool reverts(const char* member) const {
    return wanted_.at(member) != change_.now.at(member);
  }

  /// Either the undo takes away a column that has been put to use since, or it brings back a use of
  /// one that has changed since.
  [[noreturn]] void failOnLostSource(FieldId id, const char* user, std::string_view noun) const {
    if (reverts(user)) {
      failOnLaterColumnChange(change_, id);
    }
    change_.failOnChangeTo(noun, changes(user));
  }

  void requireSources() {
    for (const Json& id : wanted_.at(member::kPrimaryKey)) {
      if (const FieldIndex::Entry* column = old_.find(id.get<FieldId>());
          column == nullptr || !column->field->required) {
        failOnLostSource(id.get<FieldId>(), member::kPrimaryKey, "the primary key");
      }
    }
    for (const auto& [user, noun] : {std::pair(member::kSpec, "the partitioning"),
                                     std::pair(member::kSortOrder, "the sort order")}) {
      for (const Json& term : wanted_.at(user)) {
        const auto id = term.at("source-id").get<FieldId>();
        if (old_.find(id) != nullptr) {
          continue;
        }
        if (term.at("transform") != model::kVoidTransform) {
          failOnLostSource(id, user, noun);
        }
        if (today_.find(id) != nullptr) {
          fail(ErrorCode::invalid,
               "column {} must stay, since a void field of the partitioning refers to it",
               today_.pathOf(id).toString());
        }
      }
    }
  }

  void fitToLaterRows(FieldId id) {
    const FieldIndex::Entry& old = *old_.find(id);
    const FieldIndex::Entry* today = today_.find(id);
    if (today == nullptr) {
      if (old.parent == nullptr || today_.find(old.parent->field->id) != nullptr) {
        restoreColumn(old);
      }
      return;
    }
    if (!isReadableAs(today->field->type, old.field->type)) {
      if (hasLaterRows_) {
        fail(ErrorCode::invalid,
             "column {} cannot go back from {} to {}, since rows written since may use its type",
             today->path().toString(), abbreviate(today->field->type.toString()),
             abbreviate(old.field->type.toString()));
      }
      reversal_.narrows = true;
    }
    if (hasLaterRows_ && old.field->required && !today->field->required) {
      fail(ErrorCode::invalid,
           "column {} cannot be required again, since rows written since may have nulls in it",
           today->path().toString());
    }
  }

  void restoreColumn(const FieldIndex::Entry& column) {
    const FieldId id = column.field->id;
    const std::string name = column.path().toString();
    if (!formerIds().contains(id)) {
      fail(ErrorCode::invalid,
           "column {} cannot come back, since the table no longer keeps a schema that had it",
           name);
    }
    const auto flat = wanted_[member::kColumns].find(std::to_string(id));
    if (!hasLaterRows_ || !column.field->required || flat == wanted_[member::kColumns].end()) {
      return;
    }
    const std::vector<FieldId> ids = model::idsIn({column.field, 1});
    const auto key = wanted_.at(member::kPrimaryKey).get<std::vector<FieldId>>();
    if (std::ranges::find_first_of(ids, key) != ids.end()) {
      fail(ErrorCode::invalid,
           "column {} cannot return to the primary key, since rows written since lack it", name);
    }
    (*flat)["required"] = false;
    reversal_.warnings.push_back(fmt::format(
        "column {} comes back as optional, since rows written without it have no value there",
        name));
  }

  const std::set<FieldId>& formerIds() {
    if (formerIds_.empty()) {
      for (const Json& schema : table_.schemas.items()) {
        const std::vector<FieldId> ids = model::idsIn(model::schemaFromJson(schema).columns);
        formerIds_.insert(ids.begin(), ids.end());
      }
    }
    return formerIds_;
  }

  void addUpdates() {
    Json& updates = reversal_.updates;
    if (reverts(member::kColumns) || reverts(member::kPrimaryKey)) {
      Json& schema = reversal_.schema = table_.schemas.current();
      schema.erase("schema-id");
      schema.erase("identifier-field-ids");
      schema.update(schemaOf(wanted_));
      updates.push_back({{"action", "add-schema"}, {"schema", schema}});
      updates.push_back({{"action", "set-current-schema"}, {"schema-id", -1}});
    }
    if (reverts(member::kSpec)) {
      updates.push_back({{"action", "add-spec"}, {"spec", {{"fields", wanted_[member::kSpec]}}}});
      updates.push_back({{"action", "set-default-spec"}, {"spec-id", -1}});
    }
    if (reverts(member::kSortOrder)) {
      updates.push_back({{"action", "add-sort-order"},
                         {"sort-order", {{"fields", wanted_[member::kSortOrder]}}}});
      updates.push_back({{"action", "set-default-sort-order"}, {"sort-order-id", -1}});
    }
  }

  void removeColumns() {
    std::set<int> unusedSpecs;
    for (const FieldId id : model::idsIn(columnsToday_)) {
      if (old_.find(id) != nullptr) {
        continue;
      }
      const FieldIndex::Entry& column = *today_.find(id);
      if (hasLaterRows_ &&
          (column.parent == nullptr || old_.find(column.parent->field->id) != nullptr)) {
        reversal_.warnings.push_back(fmt::format(
            "rows written since stay, but their values in column {} go out of sight with it; "
            "undoing this undo brings them back",
            column.path().toString()));
      }
      for (const Json& spec : table_.specs.items()) {
        if (!model::readsAny(spec, {id})) {
          continue;
        }
        if (hasLaterRows_) {
          fail(ErrorCode::invalid,
               "column {} must stay, since rows written since may be partitioned by it",
               column.path().toString());
        }
        // Older engines fail on a spec whose source is gone, and no file can have used this one.
        if (id > change_.before.at(member::kLastColumnId) &&
            !hasSnapshotsSince(change_.before, change_.after)) {
          unusedSpecs.insert(table_.specs.idOf(spec));
        }
      }
    }
    if (!unusedSpecs.empty()) {
      reversal_.updates.push_back(
          {{"action", "remove-partition-specs"}, {"spec-ids", unusedSpecs}});
    }
  }

  const EntityChange& change_;
  const model::TableMetadata& table_;
  const bool hasLaterRows_ = hasSnapshotsSince(change_.after, change_.now);
  /// The members of the state that the undo leaves.
  Json wanted_;
  const std::vector<Field> oldColumns_;
  const std::vector<Field> columnsToday_;
  FieldIndex old_{oldColumns_};
  FieldIndex today_{columnsToday_};
  /// Of all the schemas that the table keeps; filled on first use.
  std::set<FieldId> formerIds_;
  LayoutReversal reversal_;
};

}  // namespace

LayoutReversal revertLayout(const EntityChange& change) {
  return LayoutReverter(change).run();
}

}  // namespace idemcat::catalog
