#include "idemcat/error.hpp"

#include <utility>

namespace idemcat {

std::string_view toString(ErrorCode code) {
  switch (code) {
    case ErrorCode::storage:
      return "storage";
    case ErrorCode::invalid:
      return "invalid";
    case ErrorCode::notFound:
      return "not_found";
    case ErrorCode::alreadyExists:
      return "already_exists";
    case ErrorCode::notEmpty:
      return "not_empty";
    case ErrorCode::versionConflict:
      return "version_conflict";
    case ErrorCode::keyReused:
      return "key_reused";
    case ErrorCode::damaged:
      return "damaged";
    case ErrorCode::outcomeUnknown:
      return "outcome_unknown";
    case ErrorCode::busy:
      return "busy";
    case ErrorCode::windowFull:
      return "window_full";
  }
  return "unknown";
}

Error::Error(ErrorCode code, std::string message, std::optional<std::chrono::seconds> retryAfter)
    : code_(code), message_(std::move(message)), retryAfter_(retryAfter) {}

void Error::addContext(std::string_view context) {
  if (!context.empty()) {
    message_.insert(0, std::string(context) + ": ");
  }
}

OptimisticLockConflict::OptimisticLockConflict(std::string message)
    : Error(ErrorCode::busy, std::move(message), std::chrono::seconds{1}) {}

}  // namespace idemcat
