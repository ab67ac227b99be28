#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

namespace idemcat::window {

struct ExplainedToken {
  /// Counted in characters of the window's text, as the offset of damage is.
  std::size_t offset;
  /// Counted in bytes of the Smile document.
  std::size_t byteOffset;
  std::span<const std::uint8_t> bytes;
  std::string_view meaning;
};

/// Shows each Smile token of a window to `visit`. If there is damage, the last call names it, with
/// the bytes that start at the unreadable token.
void explainWindow(std::string_view text, const std::function<void(const ExplainedToken&)>& visit);

}  // namespace idemcat::window
