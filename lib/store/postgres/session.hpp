#pragma once

#include <memory>
#include <span>
#include <string>
#include <utility>

#include "store/postgres/pool.hpp"

namespace idemcat::store::postgres {

/// A schema, table, column or function is not there, or the catalog is in another format.
class UnexpectedLayout : public Error {
 public:
  explicit UnexpectedLayout(std::string message) : Error(ErrorCode::damaged, std::move(message)) {}
};

/// Borrows a connection when it first needs one, and turns what goes wrong there into Errors.
///
/// The deadline ends waits for locks, but must not end work that is getting on, such as a large
/// copy. So the server has, for each answer, the time that the deadline left at the start.
class Session {
 public:
  Session(Pool& pool, Deadline deadline);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { release(); }

  [[nodiscard]] const std::string& describe() const { return pool_.describe(); }
  [[nodiscard]] bool inTransaction() const { return connection_ && connection_->inTransaction(); }
  /// Borrows or opens one if need be.
  Connection& connection();
  /// Like connection(), but tries until the deadline: for work that its caller cannot start again.
  void awaitConnection();
  /// What to make of the server's `lock_timeout`, in milliseconds.
  [[nodiscard]] std::int64_t lockTimeout() const;
  /// Sets that until the end of the transaction or, outside one, of the round trip.
  [[nodiscard]] Statement limitLockWaits() const;

  /// One round trip. Gives the rows of the last statement that has any.
  Result run(std::span<const Statement> statements) { return roundTrip(statements, false); }
  Result run(const Statement& statement) { return run({&statement, 1}); }
  /// Like run(), for statements that end in COMMIT: without an answer, it is `outcomeUnknown`.
  Result runToCommit(std::span<const Statement> statements) { return roundTrip(statements, true); }

  /// Rolls back whatever is open, and returns the connection to the pool.
  void release() noexcept;

 private:
  Connection& borrow(Duration patience);
  Result roundTrip(std::span<const Statement> statements, bool commits);
  [[noreturn]] void failOnRefusal(const Failure& failure);
  [[noreturn]] void failOnInterruption(const Failure& failure, bool commits) const;
  [[noreturn]] void failAsBusy(const Failure& failure) const;

  Pool& pool_;
  Deadline deadline_;
  Duration patience_;
  std::unique_ptr<Connection> connection_;
  /// Whether an earlier session used the connection.
  bool inherited_ = false;
};

}  // namespace idemcat::store::postgres
