#include "store/postgres/session.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <thread>

#include "base/fail.hpp"
#include "base/jitter.hpp"

namespace idemcat::store::postgres {
namespace {

/// Lets the server's own lock timeout, which leaves no doubt, be heard before we stop listening.
constexpr Duration kGrace = std::chrono::seconds{1};

// SQLSTATEs, by what we make of them.
constexpr std::array kLostRace{"40001", "40P01", "23505"};
constexpr std::array kOtherLayout{"3F000", "42P01", "42703", "42883", "IC001"};
constexpr std::array kCorrupt{"XX001", "XX002"};
constexpr std::string_view kLockTimedOut = "55P03";
constexpr std::string_view kCancelled = "57014";
constexpr std::string_view kReadOnly = "25006";
constexpr std::string_view kNotPermitted = "42501";

/// No race can break these keys, since a sequence hands out each id once.
constexpr std::array kKeysOfDrawnIds{"entities_pkey", "requests_pkey", "versions_pkey"};

Duration timeLeftUntil(Deadline deadline) {
  return std::max(std::chrono::ceil<Duration>(deadline - Deadline::clock::now()), Duration::zero());
}

/// The read of a million-step plan is a single statement, which takes its time.
Duration allowanceFor(std::span<const Statement> statements) {
  constexpr std::size_t kBytesPerMillisecond = 500;
  std::size_t bytes = 0;
  for (const Statement& statement : statements) {
    for (const Parameter& parameter : statement.parameters) {
      bytes += parameter.bytes.size();
    }
  }
  return kGrace + Duration(bytes / kBytesPerMillisecond);
}

}  // namespace

Session::Session(Pool& pool, Deadline deadline)
    : pool_(pool), deadline_(deadline), patience_(timeLeftUntil(deadline)) {}

Connection& Session::connection() {
  return borrow(patience_);
}

Connection& Session::borrow(Duration patience) {
  if (!connection_) {
    connection_ = pool_.takeIdle();
    inherited_ = connection_ != nullptr;
  }
  if (!connection_) {
    connection_ = pool_.connect(patience);
  }
  return *connection_;
}

void Session::awaitConnection() {
  constexpr Duration kPause{100};
  while (true) {
    try {
      borrow(timeLeftUntil(deadline_));
      return;
    } catch (const ConnectionLost&) {
      if (timeLeftUntil(deadline_) == Duration::zero()) {
        throw;
      }
    }
    std::this_thread::sleep_until(std::min(Deadline::clock::now() + jittered(kPause), deadline_));
  }
}

std::int64_t Session::lockTimeout() const {
  // Work that has outlasted the deadline should not be lost to a lock that is held for a moment.
  const Duration wait = std::max(timeLeftUntil(deadline_), std::min(patience_, kGrace));
  // To the server, 0 means no limit.
  return std::clamp<std::int64_t>(wait.count(), 1, std::numeric_limits<std::int32_t>::max());
}

Statement Session::limitLockWaits() const {
  return {"SELECT set_config('lock_timeout', $1::text, true)", parameters(lockTimeout()), true};
}

Result Session::roundTrip(std::span<const Statement> statements, bool commits) {
  // Found out now, a break leaves no doubt.
  if (commits && !connection().isAlive()) {
    connection_->close();
    failOnInterruption({Failure::Cause::broken, "the server closed it"}, false);
  }
  Reply reply =
      connection().exchange(statements, deadlineAfter(patience_ + allowanceFor(statements)));
  if (!reply.failure) {
    return std::move(reply.result);
  }
  if (reply.failure->cause == Failure::Cause::refused) {
    failOnRefusal(*reply.failure);
  }
  failOnInterruption(*reply.failure, commits);
}

void Session::failOnRefusal(const Failure& failure) {
  const auto among = [&](const auto& states) {
    return std::ranges::count(states, failure.sqlState) != 0;
  };
  const std::string cause = fmt::format("{}: {}", describe(), failure.message);
  if (std::ranges::count(kKeysOfDrawnIds, failure.constraint) != 0) {
    throw makeError(ErrorCode::damaged, "{} drew an id that is in use ({})", describe(),
                    failure.message)
        .advise("{} names the sequence that is behind, and how to move it on",
                Means::command("idemcat check"));
  }
  if (among(kLostRace)) {
    throw OptimisticLockConflict(fmt::format("another writer came first: {}", failure.message));
  }
  if (failure.sqlState == kCancelled) {
    throw makeError(ErrorCode::busy,
                    "{}; try again, or raise the role's statement_timeout on the server", cause)
        .advise("{} does not override that", Means::option("timeout"));
  }
  if (failure.sqlState == kLockTimedOut) {
    failAsBusy(failure);
  }
  if (among(kOtherLayout)) {
    throw UnexpectedLayout(cause + "; restore the catalog from a backup");
  }
  if (among(kCorrupt)) {
    fail(ErrorCode::damaged, "{}; restore the catalog from a backup", cause);
  }
  if (failure.sqlState == kReadOnly) {
    // After a failover, a new connection may lead to the new primary.
    connection_->close();
    const bool severalHosts = pool_.leaveHost();
    const std::string message = fmt::format(
        "{} is read-only; write to the primary{}", describe(),
        severalHosts ? ", which target_session_attrs=read-write picks from the hosts" : "");
    if (severalHosts || inherited_) {
      throw ConnectionLost(message);
    }
    throw Error(ErrorCode::storage, message);
  }
  if (failure.sqlState == kNotPermitted) {
    fail(ErrorCode::storage, "{}; grant the role that right, or connect as another", cause);
  }
  fail(ErrorCode::storage, "{} (SQLSTATE {}); the server's log may say more", cause,
       failure.sqlState);
}

void Session::failOnInterruption(const Failure& failure, bool commits) const {
  if (commits) {
    fail(ErrorCode::outcomeUnknown, "{} did not confirm the commit: {}", describe(),
         failure.message);
  }
  if (failure.cause == Failure::Cause::silent) {
    failAsBusy(failure);
  }
  throw ConnectionLost(
      fmt::format("lost the connection to {}: {}; try again", describe(), failure.message));
}

void Session::failAsBusy(const Failure& failure) const {
  fail(ErrorCode::busy, "{} is busy: {}; try again, or allow a longer timeout", describe(),
       failure.message);
}

void Session::release() noexcept {
  if (inTransaction()) {
    const Statement rollback{"ROLLBACK"};
    static_cast<void>(connection_->exchange({&rollback, 1}, deadlineAfter(kGrace)));
  }
  // Closing a connection rolls back just as well.
  if (connection_ && connection_->isOpen() && !inTransaction()) {
    pool_.giveBack(std::move(connection_));
  }
  connection_.reset();
}

}  // namespace idemcat::store::postgres
