#pragma once

#include <cstddef>
#include <functional>

namespace idemcat::warehouse {

/// Calls `work` with each index below `count`, on up to `threads` threads, of which the caller's is
/// one. Once a call has thrown no other starts, and the exception comes when all have ended.
void sideBySide(std::size_t count, std::size_t threads,
                const std::function<void(std::size_t)>& work);

}  // namespace idemcat::warehouse
