#pragma once

// Two writers on one database, let through one statement at a time in an order of our choosing.

#include <array>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <optional>
#include <string>

#include "postgres/servers.hpp"
#include "support/staged_store.hpp"

namespace idemcat::test {

class Duel {
 public:
  /// For each writer, why it failed; nothing if it did not.
  using Failures = std::array<std::optional<ErrorCode>, 2>;

  /// Without `holdParents`, the writers' HoldParent operations never reach the store.
  Duel(const std::string& url, bool holdParents);

  /// Runs both requests to their ends, in the current order.
  Failures run(const std::array<Request, 2>& requests);
  /// Moves on to an order that has not been run. False if there is none.
  bool nextOrder();
  /// Who went at each point of the last run at which either could have, such as "0110".
  [[nodiscard]] const std::string& order() const { return order_; }

 private:
  enum class State {
    running,
    /// Before a statement of its first attempt.
    paused,
    /// Before a later attempt, which runs once the other's first is over.
    retrying,
    done,
  };

  struct Writer {
    Stage stage{};
    std::optional<Catalog> catalog{};
    State state = State::done;
    int attempts = 0;
    /// Whether its read is followed by a scan, which is a statement of its own.
    bool scans = false;
  };

  void setStage(Writer& writer, bool holdParents);
  std::optional<ErrorCode> write(Writer& writer, const Request& request);
  void setState(Writer& writer, State state);
  void stopAs(Writer& writer, State state);
  void pause(Writer& writer);
  /// Waits until each writer has stopped, or is blocked by the other, which has.
  std::array<State, 2> awaitStandstill();
  std::size_t chooseWriter();

  SqlClient observer_;
  std::array<Writer, 2> writers_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::string order_;
  std::size_t choicesMade_ = 0;
};

}  // namespace idemcat::test
