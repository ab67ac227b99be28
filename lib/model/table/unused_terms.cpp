#include "model/table/unused_terms.hpp"

#include <algorithm>

#include "model/schema/field_index.hpp"
#include "model/table/terms.hpp"

namespace idemcat::model {
namespace {

using TermTest = bool (*)(const JsonObject& term, FieldIndex& columns);

bool isOrphaned(const JsonObject& term, FieldIndex& columns) {
  return columns.find(term.int32("source-id")) == nullptr;
}

bool isUnfit(const JsonObject& term, FieldIndex& columns) {
  const FieldIndex::Entry* source = columns.find(term.int32("source-id"));
  const FieldIndex::Entry* namesake = term.has("name") ? columns.named(term.text("name")) : nullptr;
  return source == nullptr || (namesake != nullptr && namesake != source) ||
         whyUnfit(term.text("transform"), *source).has_value();
}

bool discardWhere(TableMetadata& table, TermTest isInTheWay) {
  if (!table.snapshots.empty() || table.specs.items().size() + table.orders.items().size() <= 2) {
    return false;
  }
  const BoundSchema schema = schemaFromJson(table.schemas.current());
  FieldIndex columns(schema.columns);
  bool any = false;
  for (NumberedList* list : {&table.specs, &table.orders}) {
    for (const Json& item : std::vector(list->items())) {
      const Json& terms = termFields(item);
      if (list->idOf(item) != list->currentId() &&
          std::any_of(terms.begin(), terms.end(), [&](const Json& term) {
            return isInTheWay({term, "a term"}, columns);
          })) {
        list->remove(list->idOf(item));
        any = true;
      }
    }
  }
  return any;
}

}  // namespace

bool discardOrphanedTerms(TableMetadata& table) {
  return discardWhere(table, isOrphaned);
}

void discardUnfitTerms(TableMetadata& table) {
  discardWhere(table, isUnfit);
}

}  // namespace idemcat::model
