#pragma once

#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "support/process.hpp"
#include "support/test_store.hpp"

namespace idemcat::test {

using Words = std::vector<std::string>;

/// The real binary, run in the scratch directory of a store of its own, with IDEMCAT_DB naming
/// that store and the actor `tester`.
class Tool {
 public:
  explicit Tool(Backend backend = backendUnderTest()) : store_(backend) {}

  [[nodiscard]] const TestStore& store() const { return store_; }

  /// For a Process, or to change before running.
  [[nodiscard]] Command command(const Words& words, std::string input = {}) const;
  /// Likewise for a bash script, with `idemcat` on PATH.
  [[nodiscard]] Command script(const std::string& text) const;

  Finished run(const Words& words, std::string input = {}) const;
  /// Its stdout. The test fails unless it exits with `status`.
  std::string ok(const Words& words, int status = 0) const;
  /// Likewise with `--json`, parsed.
  nlohmann::json json(Words words, int status = 0) const;
  /// Checks that it exits with `status` and that stderr contains `message`.
  void fails(const Words& words, int status, const std::string& message) const;

 private:
  TestStore store_;
};

}  // namespace idemcat::test
