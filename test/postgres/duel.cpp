#include "postgres/duel.hpp"

#include <algorithm>
#include <future>

namespace idemcat::test {

Duel::Duel(const std::string& url, bool holdParents) : observer_(url) {
  for (Writer& writer : writers_) {
    setStage(writer, holdParents);
    writer.catalog = stagedCatalog(url, writer.stage, {.retry = {.sleep = [](Duration) {}}});
  }
}

void Duel::setStage(Writer& writer, bool holdParents) {
  writer.stage.onBegin = [this, &writer](store::Mode) {
    stopAs(writer, ++writer.attempts == 1 ? State::paused : State::retrying);
  };
  writer.stage.afterRead = [this, &writer] {
    if (writer.scans) {
      pause(writer);
    }
  };
  writer.stage.queue = [this, &writer, holdParents](store::Txn& txn, store::Operation operation) {
    if (!holdParents && std::holds_alternative<store::HoldParent>(operation)) {
      return;
    }
    // The other writer neither reads nor locks these rows, so their place makes no new order.
    const bool journal = std::holds_alternative<store::RecordRequest>(operation) ||
                         std::holds_alternative<store::RecordVersion>(operation);
    txn.queue(std::move(operation));
    if (!journal) {
      pause(writer);
      txn.flush();
    }
  };
  writer.stage.commit = [this, &writer](store::Txn& txn) {
    pause(writer);
    txn.commit();
  };
}

Duel::Failures Duel::run(const std::array<Request, 2>& requests) {
  choicesMade_ = 0;
  std::array<std::future<std::optional<ErrorCode>>, 2> writes;
  for (std::size_t index = 0; index < writes.size(); ++index) {
    setState(writers_[index], State::running);
    writes[index] = std::async(std::launch::async,
                               [&, index] { return write(writers_[index], requests[index]); });
  }
  for (auto states = awaitStandstill(); std::ranges::count(states, State::done) < 2;
       states = awaitStandstill()) {
    const auto paused = std::ranges::count(states, State::paused);
    const auto* only = std::ranges::find(states, paused == 1 ? State::paused : State::retrying);
    setState(writers_.at(paused == 2 ? chooseWriter() : only - states.begin()), State::running);
  }
  order_.resize(choicesMade_);
  return {writes[0].get(), writes[1].get()};
}

std::size_t Duel::chooseWriter() {
  if (choicesMade_ == order_.size()) {
    order_ += '0';
  }
  return order_[choicesMade_++] - '0';
}

// Depth first: the last choice that went to writer 0 goes to writer 1.
bool Duel::nextOrder() {
  const std::size_t last = order_.rfind('0');
  if (last == std::string::npos) {
    return false;
  }
  order_.resize(last);
  order_ += '1';
  return true;
}

std::optional<ErrorCode> Duel::write(Writer& writer, const Request& request) {
  writer.attempts = 0;
  writer.scans = std::holds_alternative<Drop>(request.operation) ||
                 std::holds_alternative<Undrop>(request.operation);
  std::optional<ErrorCode> failure;
  try {
    writer.catalog->write(request);
  } catch (const Error& error) {
    failure = error.code();
  }
  setState(writer, State::done);
  return failure;
}

void Duel::setState(Writer& writer, State state) {
  const std::lock_guard lock(mutex_);
  writer.state = state;
  changed_.notify_all();
}

void Duel::stopAs(Writer& writer, State state) {
  setState(writer, state);
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return writer.state == State::running; });
}

void Duel::pause(Writer& writer) {
  if (writer.attempts == 1) {
    stopAs(writer, State::paused);
  }
}

std::array<Duel::State, 2> Duel::awaitStandstill() {
  const auto states = [this] { return std::array{writers_[0].state, writers_[1].state}; };
  const auto count = [&](State state) { return std::ranges::count(states(), state); };
  std::unique_lock lock(mutex_);
  while (!changed_.wait_for(lock, std::chrono::milliseconds{1},
                            [&] { return count(State::running) == 0; })) {
    if (count(State::paused) == 1 && observer_.blockedSessions() == 1) {
      break;
    }
  }
  return states();
}

}  // namespace idemcat::test
