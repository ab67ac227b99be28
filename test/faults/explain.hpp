#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "faults/reference.hpp"

namespace idemcat::test {

/// A call as it happened. Its times count the beginnings and ends of calls.
struct Event {
  Call call;
  Answer answer{};
  std::size_t began = 0;
  std::size_t ended = 0;
};

/// Looks for an order of the events in which the reference, starting from `before`, gives each its
/// answer and ends at `found`. An event never comes before one that had ended when it began.
std::optional<Reference> explain(const Reference& before, const std::vector<Event>& events,
                                 const Reference::Things& found);

std::string describe(const std::vector<Event>& events);
std::string describe(const Reference::Things& things);

}  // namespace idemcat::test
