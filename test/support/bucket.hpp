#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "support/http_client.hpp"

namespace idemcat::test {

using Variables = std::map<std::string, std::string>;

/// Sets variables of this process, and so of its children, until this object goes.
class ScopedVariables {
 public:
  explicit ScopedVariables(const Variables& variables);
  ScopedVariables(const ScopedVariables&) = delete;
  ScopedVariables& operator=(const ScopedVariables&) = delete;
  ~ScopedVariables();

 private:
  std::map<std::string, std::optional<std::string>> before_;
};

struct S3Keys {
  std::string id;
  std::string secret;
  std::string token{};
};

/// A new bucket on the MinIO of scripts/with-minio. While it lives, the AWS_ variables lead to that
/// server. Without one the program ends: as skipped (77) or, in CI, as failed.
///
/// It goes through the curl program, and so shares no mistake with idemcat's client.
class Bucket {
 public:
  Bucket();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& endpoint() const { return endpoint_; }
  /// They open everything.
  [[nodiscard]] const S3Keys& keys() const { return keys_; }
  /// The s3:// URL of a key.
  std::string operator/(const std::string& key) const;

  /// `location` needs no escaping, and may end in a query. The reply has no headers.
  HttpReply send(const S3Keys& keys, const std::string& method, const std::string& location,
                 const std::string& body = "") const;
  /// Likewise with keys(). Throws unless it succeeds.
  std::string ok(const std::string& method, const std::string& location,
                 const std::string& body = "") const;
  /// The locations of its files, of which there must be at most 1,000.
  [[nodiscard]] std::set<std::string> files() const;

 private:
  std::string endpoint_;
  S3Keys keys_;
  std::string name_;
  ScopedVariables variables_;
};

}  // namespace idemcat::test
