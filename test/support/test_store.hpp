#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace idemcat::test {

enum class Backend { sqlite, postgres };

/// PostgreSQL when IDEMCAT_TEST_STORE is `postgres`, else SQLite.
Backend backendUnderTest();

/// A place for a store that holds none yet: a path in a new directory, or a new database on the
/// server that IDEMCAT_TEST_POSTGRES names (a URL without a database).
class TestStore {
 public:
  explicit TestStore(Backend backend = backendUnderTest());
  TestStore(const TestStore&) = delete;
  TestStore& operator=(const TestStore&) = delete;
  ~TestStore();

  [[nodiscard]] const std::string& location() const { return location_; }
  /// A scratch directory, on either backend.
  [[nodiscard]] const TempDir& dir() const { return dir_; }

  /// Runs one statement behind the catalog's back, and gives the first column of its rows.
  std::vector<std::string> sql(const std::string& statement) const;

 private:
  TempDir dir_;
  std::string database_;
  std::string location_;
};

}  // namespace idemcat::test
