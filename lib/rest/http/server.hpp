#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "rest/http/address.hpp"
#include "rest/http/message.hpp"
#include "rest/http/tls.hpp"

namespace idemcat::rest {

struct Limits {
  std::size_t bodyBytes = std::size_t{16} << 20U;
  /// The request line and the headers. It has room for the longest name, percent-encoded.
  std::size_t headBytes = std::size_t{128} << 10U;
  unsigned connections = 256;
  /// More writes than this wait their turn, which bounds memory and connections to the store.
  unsigned writing = 32;
  /// How long a connection may be silent, and how long a stop waits for clients.
  std::chrono::seconds idle{60};
  /// Likewise for reads, which so go on while every write waits for a warehouse. Each holds several
  /// times the size of its table, and reads, unlike writes to one table, do not queue in the
  /// catalog.
  unsigned reading = 4;
  /// The memory for bodies that are still arriving and answers that are still unread, in all.
  std::size_t waitingBytes = std::size_t{64} << 20U;
};

/// Sees all the headers of a request and none of its body. It throws a Refusal to turn it away.
using Screen = std::function<void(const HttpRequest&)>;

/// A request that a Screen let through: there is no other way to make one.
class ScreenedRequest : public HttpRequest {
 public:
  ScreenedRequest(HttpRequest head, const Screen& screen) : HttpRequest(std::move(head)) {
    screen(*this);
  }
};

/// Called at most once for a request, and never for one that has had another answer.
using Responder = std::function<HttpResponse(const ScreenedRequest&)>;

/// A request that has had its answer.
struct Exchange {
  /// HttpResponse::route.
  std::string_view route;
  unsigned status;
  std::chrono::duration<double> took;
};

/// Each is called from many threads at once. The first two may throw a Refusal.
struct HttpHandlers {
  Screen screen;
  Responder respond;
  /// Puts a Refusal, theirs or the server's own, in the form that clients expect.
  std::function<HttpResponse(const Refusal&)> explain;
  /// Gets one line per request, without a newline, and safe for a terminal.
  std::function<void(const std::string&)> log;
  /// Called before the line is logged.
  std::function<void(const Exchange&)> count = [](const Exchange&) {};
};

/// HTTP/1.1, plain or over TLS, with a thread for each connection. It knows nothing of the routes.
class HttpServer {
 public:
  /// Takes the port; clients that come before start() wait. Throws `storage`.
  explicit HttpServer(const Address& address, const Limits& limits = {},
                      std::optional<TlsIdentity> tls = std::nullopt);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  /// Such as `http://127.0.0.1:8181`, with the port that it got if it asked for 0.
  [[nodiscard]] std::string uri() const;

  void start(HttpHandlers handlers);
  /// Refuses new requests, and returns once those in flight have their answers.
  void stop();

 private:
  class Daemon;

  Limits limits_;
  std::optional<TlsIdentity> tls_;
  int listener_;
  std::unique_ptr<Daemon> daemon_;
};

}  // namespace idemcat::rest
