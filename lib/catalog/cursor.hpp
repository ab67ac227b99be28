#pragma once

#include <cstddef>
#include <optional>
#include <utility>

#include "store/queries.hpp"

namespace idemcat::catalog {

/// The rows of a scan, one by one. `Source` is a transaction, or the Engine for one per page.
template <typename Source, typename Query>
class Cursor {
 public:
  using Row = typename Query::Row;

  Cursor(Source& source, Query query) : source_(source), query_(std::move(query)) {}

  /// The row that next() would give; null at the end.
  const Row* peek() {
    if (position_ == page_.rows.size() && page_.more) {
      page_ = source_.scan(query_);
      position_ = 0;
      if (page_.more) {
        query_.advance(page_.rows.back());
      }
    }
    return position_ < page_.rows.size() ? &page_.rows[position_] : nullptr;
  }

  std::optional<Row> next() {
    return peek() != nullptr ? std::optional(std::move(page_.rows[position_++])) : std::nullopt;
  }

 private:
  Source& source_;
  Query query_;
  store::Page<Row> page_{.more = true};
  std::size_t position_ = 0;
};

/// The live child of that name, or all the dropped ones.
template <typename Source>
std::vector<store::EntityRow> childrenNamed(Source& source, EntityId parent,
                                            const std::string& name, bool dropped) {
  constexpr std::size_t kNamesakesPerPage = 16;
  Cursor rows(source, store::ChildScan{.parent = parent,
                                       .dropped = dropped,
                                       .afterName = name,
                                       .limit = dropped ? kNamesakesPerPage : 1});
  std::vector<store::EntityRow> found;
  while ((dropped || found.empty()) && rows.peek() != nullptr && rows.peek()->name == name) {
    found.push_back(*rows.next());
  }
  return found;
}

}  // namespace idemcat::catalog
