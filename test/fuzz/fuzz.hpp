#pragma once

// What the libFuzzer targets share. Each is one file that defines fuzzOne(); scripts/fuzz runs
// them.

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <type_traits>

#include "idemcat/error.hpp"

namespace idemcat::fuzz {

void fuzzOne(std::string_view input);

inline void expect(bool holds, const char* claim) {
  if (!holds) {
    std::fprintf(stderr, "does not hold: %s\n", claim);
    std::abort();
  }
}

/// What `parse` gives, or nothing if it refuses the input. Any other exception is a finding.
template <typename Parse>
std::optional<std::invoke_result_t<Parse>> unlessInvalid(Parse parse) {
  try {
    return parse();
  } catch (const Error& error) {
    expect(error.code() == ErrorCode::invalid, "a parser throws only `invalid`");
    return std::nullopt;
  }
}

}  // namespace idemcat::fuzz

extern "C" [[gnu::used]] inline int LLVMFuzzerTestOneInput(const std::uint8_t* data,
                                                           std::size_t size) {
  idemcat::fuzz::fuzzOne({reinterpret_cast<const char*>(data), size});
  return 0;
}
