#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <pugixml.hpp>

#include "idemcat/time.hpp"
#include "warehouse/s3/settings.hpp"

namespace idemcat::warehouse::s3 {

/// libcurl signs the URL as it is given: it must be escaped(), and its parameters sorted.
struct Call {
  const char* method;
  std::string url;
  std::vector<std::string> headers{};
  std::string_view body{};
  /// Of the answer.
  std::size_t limit = std::size_t{16} << 20U;
};

struct Reply {
  /// 0 if no whole answer came.
  long status = 0;
  std::string body{};
  /// Whether the body was cut short at Call::limit.
  bool isTooLong = false;
  /// The name that the service gives an error, such as `NoSuchKey`.
  std::string code{};
  /// What went wrong, for a message. It quotes no credential.
  std::string trouble{};

  [[nodiscard]] bool isSuccess() const { return status / 100 == 2; }
};

/// Sends signed requests to S3 or STS, with idemcat's own credentials. Safe to share between
/// threads. Connections are kept for the whole process.
class Client {
 public:
  /// Throws `storage` without credentials.
  Client(const char* service, const Settings& settings, Duration patience);

  /// Sends it again, after growing waits, while the service's docs say that this may help and
  /// there is patience left. So a call may take effect more than once.
  [[nodiscard]] Reply send(const Call& call) const;

 private:
  std::string signature_;
  Credentials credentials_;
  Duration patience_;
};

/// With all but letters, digits and `-._~` percent-encoded.
std::string escaped(std::string_view text);
std::string unescaped(std::string_view text);

/// Throws `storage` unless the body is XML with this root.
pugi::xml_node rootOf(const Reply& reply, const char* name, pugi::xml_document& document);

}  // namespace idemcat::warehouse::s3
