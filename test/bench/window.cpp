#include "idemcat/window.hpp"

#include <string>
#include <vector>

#include "bench/measure.hpp"

namespace idemcat::bench {

nlohmann::json measureWindow(std::size_t samples, std::size_t keys) {
  const Timestamp now = systemNow();
  std::vector<WindowEntry> entries;
  for (std::size_t i = 1; i < keys; ++i) {
    entries.push_back({Key::random(), now + Duration(i)});
  }
  const Properties before{{std::string(kWindowProperty), encodeWindow(entries)}};
  const WindowEntry added{Key::random(), now + Duration(keys)};

  Properties after;
  const auto [has, record] = medianMicros(
      samples, [&] { verify(!hasLiveKey(before, added.key, now), "a new key is absent"); },
      [&] { after = recordKey(before, added.key, added.expiry, now); });

  entries.push_back(added);
  verify(hasLiveKey(after, added.key, now), "the recorded key is live");
  verify(decodeWindow(after.at(std::string(kWindowProperty))).entries == entries,
         "the window holds the old keys and the new one");
  return {{"keys", entries.size()}, {"has_live_key_us", has}, {"record_key_us", record}};
}

}  // namespace idemcat::bench
