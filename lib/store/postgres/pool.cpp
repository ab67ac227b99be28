#include "store/postgres/pool.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "store/postgres/target.hpp"
#include "store/postgres/url.hpp"

namespace idemcat::store::postgres {
namespace {

constexpr std::size_t kMaxIdleConnections = 16;
/// Even `--timeout 0` needs a moment to connect.
constexpr Duration kShortestConnect = std::chrono::seconds{1};
constexpr Duration kLongestConnectAmongSeveral = std::chrono::seconds{5};

Duration patiencePerHost(const Target& target, Duration patience) {
  const auto hosts = static_cast<Duration::rep>(target.hostCount());
  const Duration usual = hosts == 1 ? patience : kLongestConnectAmongSeveral;
  return std::max(std::min(patience / hosts, target.connectTimeout().value_or(usual)),
                  kShortestConnect);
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

// libpq moves on from a host that refuses, but would wait for ever on one that says nothing.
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
    if (failure->cause != Failure::Cause::silent || ++tried == target.hostCount()) {
      failToConnect(*failure, target.hostCount() > 1);
    }
  }
}

void Pool::failToConnect(const Failure& failure, bool severalHosts) const {
  const std::string& state = failure.sqlState;
  const bool startingStoppingOrFull = state.starts_with("57P") || state == "53300";
  // Every host of a cluster knows the same roles and databases.
  const bool wrongRoleOrDatabase = state.starts_with("28") || state == "3D000";
  const std::string cause = fmt::format("cannot connect to {}: {}", description_, failure.message);
  if (hasConnected_ || startingStoppingOrFull || (severalHosts && !wrongRoleOrDatabase)) {
    throw ConnectionLost(cause + "; try again once the server takes connections");
  }
  fail(ErrorCode::storage, "{}; check the URL, and that the server is running", cause);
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
