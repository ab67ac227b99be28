#pragma once

// The IS1 window: the idempotency keys of one entity, encoded as Apache Polaris encodes them.

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "idemcat/properties.hpp"
#include "idemcat/time.hpp"
#include "idemcat/uuid.hpp"

namespace idemcat {

/// The internal property that holds the window.
inline constexpr std::string_view kWindowProperty = "polaris-idempotency-keys";
inline constexpr std::size_t kMaxLiveKeys = 10'000;

struct WindowEntry {
  Key key;
  Timestamp expiry;

  [[nodiscard]] bool isLive(Timestamp now) const { return now < expiry; }
  friend bool operator==(const WindowEntry&, const WindowEntry&) = default;
};

/// Where and why a window stops being readable.
struct WindowDamage {
  std::string reason;
  /// Counted in characters of the window's text, from 0.
  std::size_t offset = 0;

  /// The reason and the offset, as one phrase.
  [[nodiscard]] std::string describe() const;
};

struct DecodedWindow {
  /// In stored order. With damage, those that came before it.
  std::vector<WindowEntry> entries;
  std::optional<WindowDamage> damage;

  [[nodiscard]] bool isSorted() const;
  [[nodiscard]] bool repeatsKey() const;
};

/// Reads any valid Smile spelling of a window. Bad text gives `damage`, never an exception; so
/// does a window of more than 8 MiB or 100,000 entries.
DecodedWindow decodeWindow(std::string_view text);

/// The text that Polaris writes for these entries: sorted by expiry, then by key.
/// Throws `invalid` for more entries than decodeWindow() reads.
std::string encodeWindow(std::vector<WindowEntry> entries);

/// Drops the expired entries and earlier copies of the `added` keys, then adds those.
/// If that would pass kMaxLiveKeys, throws `windowFull` with the wait until they all fit, and
/// `entries` still holds every live key that it held. More than kMaxLiveKeys `added` never fit, and
/// get no wait. With nothing added it only purges, and never throws.
void recordKeys(std::vector<WindowEntry>& entries, std::span<const WindowEntry> added,
                Timestamp now);

/// Whether the window among `internalProperties` holds `key` with an expiry after `now`.
/// Throws `damaged` for an unreadable window, where Polaris would answer no.
bool hasLiveKey(const Properties& internalProperties, const Key& key, Timestamp now);

/// `internalProperties` with `key` recorded and the expired keys gone.
/// Throws `windowFull` rather than evict a live key, and `damaged` rather than overwrite one.
Properties recordKey(const Properties& internalProperties, const Key& key, Timestamp expiry,
                     Timestamp now);

}  // namespace idemcat
