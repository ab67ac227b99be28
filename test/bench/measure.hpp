#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <utility>

#include <nlohmann/json.hpp>

namespace idemcat::bench {

using Work = std::function<void()>;

/// The median microseconds of each, after a warm-up. They take turns, also at going first, so
/// that drift hits both.
std::pair<double, double> medianMicros(std::size_t samples, const Work& first, const Work& second);

/// Throws unless the claim holds: the time of work that was not done means nothing.
void verify(bool holds, std::string_view claim);

// The measurements. Each gives its figures as one object.

/// hasLiveKey and recordKey of a new key that brings a window to `keys`, as JacksonWindow.java
/// measures them.
nlohmann::json measureWindow(std::size_t samples, std::size_t keys);
/// A keyed alter of a table whose window stays at `keys`, and raw SQLite rewriting as many bytes.
nlohmann::json measureSqlite(std::size_t samples, std::size_t keys);
/// An alter, and the same under a lock-table row, on the server at IDEMCAT_TEST_POSTGRES.
nlohmann::json measurePostgres(std::size_t samples);

}  // namespace idemcat::bench
