#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "store/operations.hpp"
#include "store/postgres/statement.hpp"

namespace idemcat::store::postgres {

/// Operations that have not been sent. Each run of one kind becomes one call of a function of
/// schema/postgres, with an array for each column.
class WriteQueue {
 public:
  void push(const Operation& operation);
  [[nodiscard]] bool empty() const { return batches_.empty(); }
  /// Whether it holds as much as one round trip should carry.
  [[nodiscard]] bool full() const;
  /// Empties the queue.
  void moveTo(std::vector<Statement>& statements);

 private:
  struct Batch {
    std::string_view function;
    std::vector<Array> columns;
  };

  template <typename... Values>
  void add(std::string_view function, const Values&... values);

  std::vector<Batch> batches_;
  std::size_t operations_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace idemcat::store::postgres
