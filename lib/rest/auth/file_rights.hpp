#pragma once

#include <set>
#include <string>

#include "idemcat/catalog.hpp"
#include "rest/auth/caller.hpp"
#include "rest/chosen_places.hpp"
#include "warehouse/warehouse.hpp"

namespace idemcat::rest {

/// Keeps a caller out of the files of the tables and views, live or dropped, that it may not write.
class FileRights {
 public:
  /// `catalog` has a warehouse. The first two must outlive it.
  FileRights(const Catalog& store, const Caller& caller, const Entity& catalog);

  /// Throws a 403, which names no table, unless the caller may choose these places for `target`.
  void require(const Name& target, const ChosenPlaces& chosen) const;

 private:
  /// Whether the caller's own holds all of the place. Throws if another's overlaps it.
  [[nodiscard]] bool isOwn(const ChosenPlace& place) const;
  void requireNoOtherSchema(const Name& target, const ChosenPlace& place) const;
  [[nodiscard]] std::set<std::string> spellingsOf(const ChosenPlace& place) const;

  const Catalog& store_;
  const Caller& caller_;
  std::string metalake_;
  warehouse::Warehouse warehouse_;
};

}  // namespace idemcat::rest
