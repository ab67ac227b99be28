#pragma once

// Servers of a test's own, for what would disturb the shared one. They listen on loopback.

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "store/postgres/session.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace idemcat::test {

/// Throws if `holds` has not become true within half a minute.
void waitUntil(const std::function<bool()>& holds, const std::string& what);

/// A connection that stays open between statements.
class SqlClient {
 public:
  explicit SqlClient(const std::string& url);

  /// The first column of the first row; empty if there is none.
  std::string run(const std::string& statement);
  /// How many sessions of this database wait for a lock that another holds.
  int blockedSessions();
  void awaitBlockedSessions(int count);

 private:
  store::postgres::Pool pool_;
  store::postgres::Session session_;
};

class PostgresServer {
 public:
  PostgresServer();
  /// A standby of `primary`, whose commits wait for it from now on.
  static std::unique_ptr<PostgresServer> synchronousStandbyOf(const PostgresServer& primary);
  PostgresServer(const PostgresServer&) = delete;
  PostgresServer& operator=(const PostgresServer&) = delete;
  ~PostgresServer();

  [[nodiscard]] int port() const { return port_; }
  [[nodiscard]] std::string address() const;
  [[nodiscard]] std::string url() const;
  std::string sql(const std::string& statement) const;

  void start();
  void stop();
  /// Begins a shutdown that waits for the open sessions.
  void refuseNewSessions() const;
  /// SIGKILL for every process that serves a client or a standby.
  void kill();
  /// With "*", every commit waits for a standby, whether or not there is one; with "", none does.
  void setStandbyNames(const std::string& names) const;
  void requirePasswordOf(const std::string& role);

 private:
  explicit PostgresServer(std::vector<std::string> initialize);

  TempDir dir_;
  int port_;
  std::unique_ptr<Process> process_;
};

/// PgBouncer in transaction mode, with fewer server connections than a test has clients.
class PgBouncer {
 public:
  /// `settings` are more lines for its [pgbouncer] section.
  explicit PgBouncer(const std::string& url, const std::string& settings = "");

  [[nodiscard]] const std::string& url() const { return url_; }

 private:
  TempDir dir_;
  std::string url_;
  std::unique_ptr<Process> process_;
};

/// A port on loopback on which nothing listened a moment ago.
int freePort();

}  // namespace idemcat::test
