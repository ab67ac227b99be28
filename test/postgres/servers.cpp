#include "postgres/servers.hpp"

#include <csignal>
#include <sstream>
#include <stdexcept>
#include <thread>

#include <fmt/core.h>
#include <libpq-fe.h>
#include <unistd.h>

#include "support/postgres_proxy.hpp"

namespace idemcat::test {
namespace {

constexpr uid_t kNobody = 65534;
constexpr Duration kLongEnough = std::chrono::seconds{30};

/// Neither PostgreSQL nor PgBouncer runs as root.
Command unprivileged(std::vector<std::string> argv, const TempDir& dir) {
  if (geteuid() == 0) {
    if (chown(dir.path().c_str(), kNobody, kNobody) != 0) {
      throw std::runtime_error("cannot give away " + dir.path().string());
    }
    argv.insert(argv.begin(), {"setpriv", fmt::format("--reuid={}", kNobody),
                               fmt::format("--regid={}", kNobody), "--clear-groups"});
  }
  return {.argv = std::move(argv), .directory = dir.path()};
}

void awaitServer(const std::string& url) {
  waitUntil([&] { return PQping(url.c_str()) == PQPING_OK; }, "a server at " + url);
}

}  // namespace

int freePort() {
  return LoopbackListener().port();
}

void waitUntil(const std::function<bool()>& holds, const std::string& what) {
  const store::Deadline deadline = store::deadlineAfter(kLongEnough);
  while (!holds()) {
    if (store::Deadline::clock::now() > deadline) {
      throw std::runtime_error("gave up waiting for " + what);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
  }
}

SqlClient::SqlClient(const std::string& url)
    : pool_(url), session_(pool_, store::deadlineAfter(kLongEnough)) {}

std::string SqlClient::run(const std::string& statement) {
  const store::postgres::Result result = session_.run(store::postgres::Statement{statement});
  return result.size() == 0 ? "" : result.row(0).next<std::string>();
}

int SqlClient::blockedSessions() {
  run("SELECT pg_stat_clear_snapshot()");
  return std::stoi(
      run("SELECT count(*) FROM pg_stat_get_activity(NULL) WHERE wait_event_type = 'Lock'"
          " AND datid = (SELECT oid FROM pg_database WHERE datname = current_database())"
          " AND pg_blocking_pids(pid) <> '{}'"));
}

void SqlClient::awaitBlockedSessions(int count) {
  waitUntil([&] { return blockedSessions() == count; }, "sessions to wait for a lock");
}

PostgresServer::PostgresServer()
    : PostgresServer(
          {"initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C"}) {}

PostgresServer::PostgresServer(std::vector<std::string> initialize) : port_(freePort()) {
  initialize.insert(initialize.end(), {"--pgdata=data", "--no-sync"});
  if (const Finished made = run(unprivileged(std::move(initialize), dir_)); made.status != 0) {
    throw std::runtime_error(made.err);
  }
  start();
}

std::unique_ptr<PostgresServer> PostgresServer::synchronousStandbyOf(
    const PostgresServer& primary) {
  std::unique_ptr<PostgresServer> standby(
      new PostgresServer({"pg_basebackup", "--dbname=" + primary.url(), "--checkpoint=fast",
                          "--write-recovery-conf"}));
  primary.setStandbyNames("*");
  waitUntil([&] { return primary.sql("SELECT sync_state FROM pg_stat_replication") == "sync"; },
            "the standby");
  return standby;
}

PostgresServer::~PostgresServer() {
  stop();
}

std::string PostgresServer::address() const {
  return fmt::format("127.0.0.1:{}", port_);
}

std::string PostgresServer::url() const {
  return fmt::format("postgresql://postgres@{}/postgres", address());
}

std::string PostgresServer::sql(const std::string& statement) const {
  return SqlClient(url()).run(statement);
}

void PostgresServer::start() {
  process_ = std::make_unique<Process>(unprivileged(
      {"postgres", "-D", "data", "-p", std::to_string(port_), "--listen_addresses=127.0.0.1",
       "--unix_socket_directories=", "--fsync=off", "--restart_after_crash=off"},
      dir_));
  awaitServer(url());
}

void PostgresServer::stop() {
  if (process_) {
    process_->signal(SIGQUIT);
    process_->wait();
    process_.reset();
  }
}

void PostgresServer::refuseNewSessions() const {
  process_->signal(SIGTERM);
  waitUntil([&] { return PQping(url().c_str()) != PQPING_OK; }, "the shutdown to begin");
}

// The postmaster is spared, so that it frees its shared memory before it exits.
void PostgresServer::kill() {
  SqlClient client(url());
  client.run("SELECT");
  // Stopped, it reaps no child, so none of these ids can pass to another process.
  process_->signal(SIGSTOP);
  std::istringstream pids(client.run("SELECT string_agg(pid::text, ' ') FROM pg_stat_activity"));
  for (pid_t pid = 0; pids >> pid;) {
    ::kill(pid, SIGKILL);
  }
  process_->signal(SIGCONT);
  process_->wait();
  process_.reset();
}

void PostgresServer::setStandbyNames(const std::string& names) const {
  SqlClient client(url());
  client.run(fmt::format("ALTER SYSTEM SET synchronous_standby_names = '{}'", names));
  client.run("SELECT pg_reload_conf()");
  waitUntil([&] { return client.run("SHOW synchronous_standby_names") == names; }, "the reload");
  // It is the checkpointer that puts this setting into force.
  client.run("CHECKPOINT");
}

void PostgresServer::requirePasswordOf(const std::string& role) {
  stop();
  const std::string rules = dir_ / "data/pg_hba.conf";
  writeFile(rules, fmt::format("host all {} all scram-sha-256\n{}", role, readFile(rules)));
  start();
}

PgBouncer::PgBouncer(const std::string& url, const std::string& settings) {
  const std::size_t port = url.rfind(':') + 1;
  const int ownPort = freePort();
  url_ = fmt::format("{}{}{}", url.substr(0, port), ownPort, url.substr(url.find('/', port)));
  // Each transaction gets the server connection that was idle longest, wiped clean.
  writeFile(dir_ / "pgbouncer.ini", fmt::format(R"([databases]
* = host=127.0.0.1 port={} user=postgres
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
server_reset_query_always = 1
{}
)",
                                                std::stoi(url.substr(port)), ownPort, settings));
  process_ = std::make_unique<Process>(unprivileged({"pgbouncer", "pgbouncer.ini"}, dir_));
  awaitServer(url_);
}

}  // namespace idemcat::test
