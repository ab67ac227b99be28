#pragma once

#include <cstdint>
#include <string>

#include "bench/measure.hpp"
#include "idemcat/catalog.hpp"

namespace idemcat::bench {

/// A new table, and alters of it that must each take the next version.
class Table {
 public:
  Table(Catalog& catalog, const std::string& name)
      : catalog_(catalog), name_({"shop", "sales", name}) {
    const Schema schema{parseColumns("id long not null, email string, total decimal(10,2)")};
    catalog_.write({Create{.name = name_, .layout = {schema}, .parents = true}});
  }

  [[nodiscard]] const Name& name() const { return name_; }

  /// The caller must carry it out before the next alter().
  Request nextAlter() { return {Alter{name_, {SetProperty{"run", std::to_string(++version_)}}}}; }

  void alter(const WriteOptions& options = {}) {
    const WriteResult result = catalog_.write(nextAlter(), options);
    verify(result.outcome == Outcome::applied && result.version == Version{version_},
           "the alter took the next version");
  }

 private:
  Catalog& catalog_;
  Name name_;
  std::int64_t version_ = 1;
};

}  // namespace idemcat::bench
