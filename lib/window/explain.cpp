#include "window/explain.hpp"

#include <algorithm>
#include <vector>

#include "window/format.hpp"
#include "window/kernels.hpp"
#include "window/reader.hpp"

namespace idemcat::window {

void explainWindow(std::string_view text, const std::function<void(const ExplainedToken&)>& visit) {
  constexpr std::size_t kShownAfterDamage = 48;
  const std::string_view body = text.substr(std::min(text.size(), kMarker.size()), kMaxChars);
  std::vector<std::uint8_t> bytes(bytesInBase64(body.size()));
  bytes.resize(bytesInBase64(kernels().decodeBase64(body, bytes.data())));

  std::size_t start = 0;
  const TokenObserver show = [&](std::size_t end, std::string_view meaning) {
    visit({textOffsetOf(start), start, std::span(bytes).subspan(start, end - start), meaning});
    start = end;
  };
  if (const std::optional<WindowDamage> damage = readWindow(text, show).damage) {
    show(std::min(start + kShownAfterDamage, bytes.size()), "damage: " + damage->describe());
  }
}

}  // namespace idemcat::window
