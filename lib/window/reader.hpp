#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "idemcat/window.hpp"

namespace idemcat::window {

/// Hears of each token in turn: where it ends among the Smile bytes, and what it means.
using TokenObserver = std::function<void(std::size_t end, std::string_view meaning)>;

/// decodeWindow(), with an observer that may be empty.
DecodedWindow readWindow(std::string_view text, const TokenObserver& observer);

/// The length of the version marker, such as "IS1" or "IS2", that `text` starts with, or 0.
std::size_t markerLength(std::string_view text);

}  // namespace idemcat::window
