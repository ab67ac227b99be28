#pragma once

#include <utility>

#include <fmt/core.h>

#include "idemcat/error.hpp"

namespace idemcat {

template <typename... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(code, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace idemcat
