#pragma once

#include <unordered_map>
#include <vector>

#include "idemcat/reports.hpp"
#include "store/queries.hpp"

namespace idemcat::catalog {

/// By the order of the drops or, for one that is past restoring and so has no place in it, by time.
bool droppedBefore(const store::EntityRow& a, const store::EntityRow& b);

/// The entities of a snapshot, by id.
class EntityTree {
 public:
  explicit EntityTree(std::vector<store::EntityRow> rows);

  /// Null if the snapshot lacks it.
  [[nodiscard]] const store::EntityRow* find(EntityId id) const;
  /// `row` first, then its ancestors, as far up as they are known.
  [[nodiscard]] std::vector<const store::EntityRow*> lineOf(const store::EntityRow& row) const;
  [[nodiscard]] store::Path pathOf(const store::EntityRow& row) const;
  [[nodiscard]] EntityRef refOf(const store::EntityRow& row) const;
  /// The live entities along `path`, from the top, as far as it leads.
  [[nodiscard]] std::vector<const store::EntityRow*> follow(const store::Path& path) const;

 private:
  std::unordered_map<EntityId, store::EntityRow> rows_;
};

/// One entity, if it exists, and its ancestors. `Source` is a transaction or the Engine.
template <typename Source>
EntityTree readWithAncestors(Source& source, EntityId id,
                             store::Detail detail = store::Detail::summary) {
  return EntityTree(source.read({.ids = {id}, .detail = detail}).entities);
}

/// The properties of the catalog above `row`; none if they cannot be read.
Properties catalogPropertiesOf(const EntityTree& tree, const store::EntityRow& row);

}  // namespace idemcat::catalog
