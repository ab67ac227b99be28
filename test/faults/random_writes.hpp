#pragma once

#include <string>
#include <vector>

#include "faults/trials.hpp"

namespace idemcat::test {

/// Makes up writes of every kind to the catalog `c`, from what it holds. Many will be refused.
class RandomWrites {
 public:
  RandomWrites(Catalog& catalog, Dice& dice) : catalog_(catalog), dice_(dice) {}

  struct Write {
    std::vector<Step> steps;
    /// Whether it may expire a snapshot, which nothing takes back.
    bool mayBeFinal = false;
  };
  Write next();

 private:
  Request nextRequest(Write& write);
  Request nextCreate();
  Request nextUndrop(const Name& table);
  Request nextCommit(const Entity& table, Write& write);
  std::vector<Change> nextChanges(const Entity& table);
  std::string nextSchemaName();
  std::string nextColumnName();

  Catalog& catalog_;
  Dice& dice_;
  std::int64_t lastSnapshot_ = 0;
};

}  // namespace idemcat::test
