#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "support/postgres_proxy.hpp"

namespace idemcat::test {

/// What becomes of a request.
enum class Fate {
  served,
  /// The server carries it out, and the client is cut off.
  replyDropped,
  /// It is never passed on, and never answered.
  stalled,
  /// It is answered with S3's 503.
  throttled,
  /// It is answered with a 403 that quotes the request, as some of AWS's do.
  denied,
};

/// Stands between clients and an S3 server on loopback, and takes one request at a time.
class S3Proxy {
 public:
  explicit S3Proxy(const std::string& endpoint);
  S3Proxy(const S3Proxy&) = delete;
  S3Proxy& operator=(const S3Proxy&) = delete;
  ~S3Proxy();

  [[nodiscard]] std::string url() const;

  /// Sets the fates of the next requests, and of all after them, and starts the count again.
  void plan(std::deque<Fate> next, Fate later = Fate::served);
  [[nodiscard]] std::size_t requests() const;
  /// Returns once so many have come, and all before the last are dealt with. Throws if they never
  /// do.
  void awaitRequests(std::size_t count) const;

 private:
  void acceptClients();
  Fate nextFate();
  void answer(int client, const std::string& request, Fate fate) const;

  LoopbackListener listener_;
  std::uint16_t serverPort_;
  mutable std::mutex mutex_;
  mutable std::condition_variable arrival_;
  std::deque<Fate> next_;
  Fate later_ = Fate::served;
  std::size_t requests_ = 0;
  std::vector<int> stalled_;
  std::thread acceptor_;
};

}  // namespace idemcat::test
