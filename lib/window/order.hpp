#pragma once

#include "idemcat/window.hpp"

namespace idemcat::window {

/// The order of a stored window: by expiry, then by key.
struct StoredOrder {
  bool operator()(const WindowEntry& a, const WindowEntry& b) const {
    return a.expiry != b.expiry ? a.expiry < b.expiry : a.key < b.key;
  }
};

}  // namespace idemcat::window
