#pragma once

#include "support/test_store.hpp"

namespace idemcat::test {

/// Fills an empty store, of either kind, with test/data/format-N, and leaves it in that format.
void loadFormat(const TestStore& store, int format);

/// As the store itself records it.
int formatOf(const TestStore& store);

}  // namespace idemcat::test
