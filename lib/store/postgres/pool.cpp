#include "store/postgres/pool.hpp"

#include <algorithm>
#include <utility>

#include "base/connection_string.hpp"
#include "base/fail.hpp"
#include "store/postgres/target.hpp"

namespace idemcat::store::postgres {
namespace {

/// As many as `serve` works with. A new connection is a new process, which must compile the
/// functions.
constexpr std::size_t kMaxIdleConnections = 32;
/// Even `--timeout 0` needs a moment to connect.
constexpr Duration kShortestConnect = std::chrono::seconds{1};
constexpr Duration kLongestConnectAmongSeveral = std::chrono::seconds{5};

Duration patiencePerHost(const Target& target, Duration patience) {
  const auto hosts = static_cast<Duration::rep>(target.hostCount());
  const Duration usual = hosts == 1 ? patience : kLongestConnectAmongSeveral;
  return std::max(std::min(patience / hosts, target.connectTimeout().value_or(usual)),
                  kShortestConnect);
}

/// PgBouncer gives all its refusals this one code, and always in English.
bool poolerSays(const Failure& failure, std::string_view words) {
  return failure.sqlState == "08P01" && failure.message.find(words) != std::string::npos;
}

bool isStartingStoppingOrFull(const Failure& failure) {
  return failure.sqlState.starts_with("57P") || failure.sqlState == "53300" ||
         poolerSays(failure, "no more connections allowed");
}

/// What waiting does not mend, nor another host: all know the same roles and databases.
bool isWrongOnEveryHost(const Failure& failure) {
  const std::string& state = failure.sqlState;
  const bool wrongRoleOrDatabase = state.starts_with("28") || state == "3D000" ||
                                   state == "42501" || poolerSays(failure, "no such ") ||
                                   poolerSays(failure, "authentication failed");
  const bool wrongServerOption = state == "42704" || state == "22023";
  // libpq has no codes for its own complaints.
  const bool wrongParameter =
      failure.message.starts_with("invalid ") || failure.message.starts_with("could not match ");
  return failure.cause == Failure::Cause::noPassword || wrongRoleOrDatabase || wrongServerOption ||
         wrongParameter;
}

}  // namespace

Pool::Pool(std::string url) : url_(std::move(url)), description_(withoutSecrets(url_)) {}

std::unique_ptr<Connection> Pool::takeIdle() {
  const std::lock_guard lock(mutex_);
  while (!idle_.empty()) {
    std::unique_ptr<Connection> connection = std::move(idle_.back());
    idle_.pop_back();
    if (connection->isAlive()) {
      return connection;
    }
  }
  return nullptr;
}

// libpq moves on from a host that is down. It stops at one that is full, and would wait for ever on
// one that says nothing.
std::unique_ptr<Connection> Pool::connect(Duration patience) {
  const Target target(url_);
  const std::size_t first = firstHost_;
  for (std::size_t tried = 0;;) {
    auto connection = std::make_unique<Connection>();
    const std::optional<Failure> failure = connection->open(
        target.settings(first + tried), deadlineAfter(patiencePerHost(target, patience)));
    if (!failure) {
      hasConnected_ = true;
      firstHost_ = first + tried;
      return connection;
    }
    const bool passOver =
        failure->cause == Failure::Cause::silent || isStartingStoppingOrFull(*failure);
    if (!passOver || ++tried == target.hostCount()) {
      failToConnect(*failure, target.hostCount() > 1);
    }
  }
}

void Pool::failToConnect(const Failure& failure, bool severalHosts) const {
  const std::string cause = fmt::format("cannot connect to {}: {}", description_, failure.message);
  if (hasConnected_ || isStartingStoppingOrFull(failure) ||
      (severalHosts && !isWrongOnEveryHost(failure))) {
    throw ConnectionLost(cause + "; try again once the server takes connections");
  }
  fail(ErrorCode::storage, "{}; {}", cause,
       failure.cause == Failure::Cause::noPassword ? "put the password in ~/.pgpass or PGPASSWORD"
       : isWrongOnEveryHost(failure) ? "check the URL, the password and the role's rights"
                                     : "check the URL, and that the server is running");
}

void Pool::giveBack(std::unique_ptr<Connection> connection) {
  const std::lock_guard lock(mutex_);
  if (idle_.size() < kMaxIdleConnections) {
    idle_.push_back(std::move(connection));
  }
}

bool Pool::leaveHost() {
  ++firstHost_;
  const std::lock_guard lock(mutex_);
  idle_.clear();
  return Target(url_).hostCount() > 1;
}

}  // namespace idemcat::store::postgres
