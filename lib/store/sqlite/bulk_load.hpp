#pragma once

#include <string>

#include "store/sqlite/connection.hpp"

namespace idemcat::store::sqlite {

/// Fills empty tables in nearly linear time and bounded memory. Keys are random, so once an index
/// of them outgrows the page cache, each insert reads and writes a page. Here the indexes are made
/// at the end instead, by a sort that spills to the temporary folder.
class BulkLoad {
 public:
  /// In a write transaction, after which the connection must be closed.
  explicit BulkLoad(Connection& connection);

  /// Comes before the commit.
  void finish();

 private:
  Connection& connection_;
  std::string createIndexes_;
};

}  // namespace idemcat::store::sqlite
