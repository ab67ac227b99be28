#include "faults/explain.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include <fmt/core.h>

#include "model/properties.hpp"

namespace idemcat::test {
namespace {

class Search {
 public:
  Search(const Reference& before, const std::vector<Event>& events, const Reference::Things& found)
      : events_(events), found_(found), states_{before} {}

  std::optional<Reference> run() {
    if (placed_.size() == events_.size()) {
      return states_.back().things() == found_ ? std::optional(states_.back()) : std::nullopt;
    }
    for (const Event& event : events_) {
      if (!isPlaced(event) && !waitsForAnother(event)) {
        if (std::optional<Reference> end = runWithNext(event)) {
          return end;
        }
      }
    }
    return std::nullopt;
  }

 private:
  /// The event may have read its names in any state that stood after it began.
  std::optional<Reference> runWithNext(const Event& event) {
    for (std::size_t seen = placed_.size();; --seen) {
      if (auto next = states_.back().after(event.call, event.answer, states_[seen])) {
        states_.push_back(std::move(*next));
        placed_.push_back(&event);
        if (std::optional<Reference> end = run()) {
          return end;
        }
        states_.pop_back();
        placed_.pop_back();
      }
      if (seen == 0 || placed_[seen - 1]->ended < event.began) {
        return std::nullopt;
      }
    }
  }

  [[nodiscard]] bool isPlaced(const Event& event) const {
    return std::ranges::find(placed_, &event) != placed_.end();
  }

  [[nodiscard]] bool waitsForAnother(const Event& event) const {
    return std::ranges::any_of(
        events_, [&](const Event& other) { return other.ended < event.began && !isPlaced(other); });
  }

  const std::vector<Event>& events_;
  const Reference::Things& found_;
  std::vector<const Event*> placed_;
  /// Before the first of `placed_`, and after each.
  std::deque<Reference> states_;
};

}  // namespace

std::optional<Reference> explain(const Reference& before, const std::vector<Event>& events,
                                 const Reference::Things& found) {
  return Search(before, events, found).run();
}

std::string describe(const std::vector<Event>& events) {
  std::string text;
  for (const Event& event : events) {
    text += fmt::format("from {} to {}, {}\n  -> {}\n", event.began, event.ended,
                        event.call.describe(), event.answer.describe());
  }
  return text;
}

std::string describe(const Reference::Things& things) {
  std::string text;
  for (const auto& [id, thing] : things) {
    text += fmt::format("{}: {}{} {} in {}, version {}, {}, {} keys\n", toInt(id),
                        thing.droppedAt ? "dropped " : "", toString(thing.kind), thing.name,
                        toInt(thing.parent), toInt(thing.version),
                        model::encodeProperties(thing.properties), thing.keys.size());
  }
  return text;
}

}  // namespace idemcat::test
