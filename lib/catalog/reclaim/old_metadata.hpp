#pragma once

#include <string>
#include <vector>

#include "catalog/write/workspace.hpp"

namespace idemcat::catalog {

/// The metadata files that an attempt's tables take out of their logs, where a table asks for those
/// to be deleted. What it spares or fails on becomes a warning of that table.
class OldMetadata {
 public:
  /// Once the tables are sealed, and before the commit: it may read the store.
  explicit OldMetadata(Workspace& workspace);

  /// After the commit.
  void remove() const;

 private:
  struct Due {
    Node* table;
    std::vector<std::string> files{};
  };

  void add(Node& table);

  Workspace& workspace_;
  std::vector<Due> due_;
};

}  // namespace idemcat::catalog
