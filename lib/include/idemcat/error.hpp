#pragma once

#include <chrono>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace idemcat {

/// Why a call failed. Only `outcomeUnknown` leaves open whether anything changed.
enum class ErrorCode {
  storage,          ///< The store is missing, or cannot be opened or written.
  invalid,          ///< Bad input.
  notFound,         ///< No such entity, key or window.
  alreadyExists,    ///< The name is taken.
  notEmpty,         ///< A drop without `cascade` met a live child.
  versionConflict,  ///< A precondition of the request did not hold.
  keyReused,        ///< The key is live for a different request.
  damaged,          ///< An unreadable window, row or store.
  outcomeUnknown,   ///< The commit may have happened: run it again with the same key.
  busy,             ///< Time ran out while waiting; try again later.
  windowFull,       ///< The entity carries as many live keys as it may; try again later.
};

/// The stable spelling that JSON output uses, such as "not_found".
std::string_view toString(ErrorCode code);

/// What the library throws. The message names the object, the cause and the next step; it may
/// quote users' text, so escape it before it reaches a terminal.
class Error : public std::exception {
 public:
  Error(ErrorCode code, std::string message,
        std::optional<std::chrono::seconds> retryAfter = std::nullopt);

  [[nodiscard]] const char* what() const noexcept override { return message_.c_str(); }
  [[nodiscard]] ErrorCode code() const { return code_; }
  [[nodiscard]] std::optional<std::chrono::seconds> retryAfter() const { return retryAfter_; }

  /// Makes the message "`context`: message". An empty context changes nothing.
  void addContext(std::string_view context);

 private:
  ErrorCode code_;
  std::string message_;
  std::optional<std::chrono::seconds> retryAfter_;
};

/// The location holds no catalog yet. Its code is `storage`.
class StoreMissing : public Error {
 public:
  explicit StoreMissing(std::string message) : Error(ErrorCode::storage, std::move(message)) {}
};

/// Another writer changed what this one had read. Writes retry it themselves, so callers see it
/// only under a RetryPolicy that never locks. Its code is `busy`.
class OptimisticLockConflict : public Error {
 public:
  explicit OptimisticLockConflict(std::string message);
};

}  // namespace idemcat
