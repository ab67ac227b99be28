#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "store/postgres/connection.hpp"

namespace idemcat::store::postgres {

/// The connections to one database. Safe to share between threads.
class Pool {
 public:
  /// Throws `invalid` for a URL whose password cannot be kept out of messages.
  explicit Pool(std::string url);

  /// The URL without its password.
  [[nodiscard]] const std::string& describe() const { return description_; }

  /// An idle connection that still seems alive; null if there is none.
  std::unique_ptr<Connection> takeIdle();
  /// Throws ConnectionLost where a later attempt may succeed, and else `storage`.
  std::unique_ptr<Connection> connect(Duration patience);
  /// The connection must be outside a transaction.
  void giveBack(std::unique_ptr<Connection> connection);

  /// Closes the idle connections, and says whether there is another host to try first from now on.
  bool leaveHost();

 private:
  [[noreturn]] void failToConnect(const Failure& failure, bool severalHosts) const;

  std::string url_;
  std::string description_;
  std::atomic<bool> hasConnected_ = false;
  std::atomic<std::size_t> firstHost_ = 0;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Connection>> idle_;
};

}  // namespace idemcat::store::postgres
