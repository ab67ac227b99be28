#pragma once

#include <chrono>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "idemcat/advice.hpp"

namespace idemcat {

/// Why a call failed. Only `outcomeUnknown` leaves open whether anything changed.
enum class ErrorCode {
  storage,          ///< The store is missing, or it or a warehouse cannot be used.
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
  differs,          ///< A check found that the catalog does not match its source.
};

/// The stable spelling that JSON output uses, such as "not_found".
std::string_view toString(ErrorCode code);

/// What the library throws. The message names the object and the cause, and a next step that needs
/// a flag or a command is its advice. Both may quote users' text, so escape them for a terminal.
class Error : public std::exception {
 public:
  Error(ErrorCode code, std::string message,
        std::optional<std::chrono::seconds> retryAfter = std::nullopt);

  /// The message and the advice, worded for the command line.
  [[nodiscard]] const char* what() const noexcept override { return what_.c_str(); }
  /// The same, worded for another front end.
  [[nodiscard]] std::string describe(Wording wording) const;
  /// Without the advice.
  [[nodiscard]] const std::string& message() const { return message_; }
  [[nodiscard]] const std::vector<Advice>& advice() const { return advice_; }
  /// All the advice in words; empty if there is none.
  [[nodiscard]] std::string adviceIn(Wording wording) const;

  [[nodiscard]] ErrorCode code() const { return code_; }
  [[nodiscard]] std::optional<std::chrono::seconds> retryAfter() const { return retryAfter_; }

  /// Makes the message "`context`: message". An empty context changes nothing.
  void addContext(std::string_view context);
  void addAdvice(Advice advice);
  /// This error with one more piece of Advice, to throw.
  template <typename... Each>
  [[nodiscard]] Error advise(std::string text, Each... means) && {
    addAdvice({std::move(text), {std::move(means)...}});
    return std::move(*this);
  }
  /// The same, where the message itself ends in a next step that needs no flag or command.
  template <typename... Each>
  [[nodiscard]] Error adviseInstead(std::string text, Each... means) && {
    addAdvice({std::move(text), {std::move(means)...}, true});
    return std::move(*this);
  }

 private:
  ErrorCode code_;
  std::string message_;
  std::vector<Advice> advice_;
  std::string what_;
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
