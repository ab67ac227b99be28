#pragma once

#include <catch2/catch.hpp>

#include "idemcat/error.hpp"

namespace idemcat::test {

/// The Error that `action` throws. The test fails if there is none.
template <typename Action>
Error errorOf(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  }
  FAIL("expected an idemcat::Error");
  return {ErrorCode::invalid, "unreachable"};
}

}  // namespace idemcat::test

/// Checks that `expression` throws an Error with this code, whose message contains `text`.
#define CHECK_FAILS(expression, errorCode, text)                                                 \
  do {                                                                                           \
    const auto caught = idemcat::test::errorOf([&] { static_cast<void>(expression); });          \
    CHECK(idemcat::toString(caught.code()) == idemcat::toString(idemcat::ErrorCode::errorCode)); \
    CHECK_THAT(caught.what(), Catch::Contains(text));                                            \
  } while (false)
