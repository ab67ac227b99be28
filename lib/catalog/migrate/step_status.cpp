#include <vector>

#include <fmt/format.h>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "idemcat/migration_log.hpp"

namespace idemcat {

std::string_view toString(StepState state) {
  switch (state) {
    case StepState::applied:
      return "applied";
    case StepState::pending:
      return "pending";
    case StepState::edited:
      return "edited";
    case StepState::outOfOrder:
      return "out_of_order";
    case StepState::missing:
      return "missing";
  }
  return "unknown";
}

void requireInOrder(std::span<const StepStatus> statuses) {
  constexpr std::size_t kFaultsNamed = 5;
  std::vector<std::string> faults;
  for (const auto& [id, state] : statuses) {
    if (state == StepState::outOfOrder || state == StepState::missing) {
      faults.push_back(fmt::format("step {} is {}", abbreviate(id, 300),
                                   state == StepState::missing
                                       ? "missing: it has run, and is no longer in the source"
                                       : "out of order: it comes before one that has run"));
    }
  }
  if (!faults.empty()) {
    throw makeError(ErrorCode::invalid, "{}", firstFewOf(faults, kFaultsNamed, "; "))
        .advise("mend the log, or accept it as it is by leaving out {}", Means::option("strict"));
  }
}

}  // namespace idemcat
