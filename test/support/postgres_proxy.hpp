#pragma once

#include <atomic>
#include <cstddef>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace idemcat::test {

/// A TCP socket on 127.0.0.1 that listens on a port of the kernel's choice.
class LoopbackListener {
 public:
  LoopbackListener();
  LoopbackListener(const LoopbackListener&) = delete;
  LoopbackListener& operator=(const LoopbackListener&) = delete;
  ~LoopbackListener();

  [[nodiscard]] int socket() const { return socket_; }
  [[nodiscard]] int port() const { return port_; }

 private:
  int socket_;
  int port_ = 0;
};

/// Where a proxy breaks a connection.
enum class Cut {
  never,
  /// The server gets a transaction's statements, but not its COMMIT.
  beforeCommit,
  /// The server gets COMMIT, and the client is cut off without waiting for it to run.
  duringCommit,
  /// The server has committed, and its answer is dropped.
  afterCommit,
};

/// Stands between clients and a PostgreSQL server on loopback that asks for no password.
class PostgresProxy {
 public:
  /// `url` is of the form postgresql://user@127.0.0.1:port/database.
  explicit PostgresProxy(const std::string& url);
  PostgresProxy(const PostgresProxy&) = delete;
  PostgresProxy& operator=(const PostgresProxy&) = delete;
  ~PostgresProxy();

  /// The same database, through the proxy.
  [[nodiscard]] const std::string& url() const { return url_; }
  /// How often a client has spoken after the server did, apart from connecting and leaving.
  [[nodiscard]] std::size_t roundTrips() const { return roundTrips_; }
  [[nodiscard]] std::size_t cuts() const { return cuts_; }

  /// Breaks the next connection that commits.
  void cutNextCommit(Cut where) { nextCut_ = where; }
  /// Hangs up on new clients, as a server that is down would.
  void refuseNewClients() { refusing_ = true; }

 private:
  void acceptClients();
  void relay(int client, int server);
  /// Passes on what a client said. False if the connection is to be broken.
  bool forward(std::string_view data, int client, int server);
  [[nodiscard]] int connectToServer() const;

  LoopbackListener listener_;
  int serverPort_ = 0;
  std::string url_;
  std::atomic<std::size_t> roundTrips_ = 0;
  std::atomic<std::size_t> cuts_ = 0;
  std::atomic<Cut> nextCut_ = Cut::never;
  std::atomic<bool> refusing_ = false;
  std::vector<int> sockets_;
  std::vector<std::thread> relays_;
  std::thread acceptor_;
};

}  // namespace idemcat::test
