#include "idemcat/window.hpp"

#include <algorithm>
#include <string>

#include "fuzz.hpp"
#include "window/explain.hpp"
#include "window/format.hpp"
#include "window/kernels.hpp"
#include "window/order.hpp"
#include "window/reader.hpp"

namespace idemcat::fuzz {
namespace {

void checkWindow(std::string_view text) {
  DecodedWindow fast = decodeWindow(text);
  const DecodedWindow slow = window::readWindow(text, [](std::size_t, std::string_view) {});
  expect(fast.entries == slow.entries && fast.damage.value_or(WindowDamage{}).describe() ==
                                             slow.damage.value_or(WindowDamage{}).describe(),
         "the fast path agrees with the token reader");
  expect(!fast.damage || fast.damage->offset <= text.size(), "damage lies within the text");

  std::size_t explained = 0;
  window::explainWindow(text, [&explained](const window::ExplainedToken& token) {
    expect(token.byteOffset == explained, "each token starts where the last one ended");
    explained += token.bytes.size();
  });

  const DecodedWindow again = decodeWindow(encodeWindow(fast.entries));
  std::ranges::sort(fast.entries, window::StoredOrder{});
  expect(!again.damage && again.entries == fast.entries, "what is written reads back");
}

}  // namespace

/// The input is tried as a window's text and, so that mutations reach the tokens, as its bytes.
void fuzzOne(std::string_view input) {
  checkWindow(input);
  std::string body(window::base64CharsFor(input.size()), '\0');
  window::kernels().encodeBase64(
      {reinterpret_cast<const std::uint8_t*>(input.data()), input.size()}, body.data());
  checkWindow(std::string(window::kMarker) + body);
}

}  // namespace idemcat::fuzz
