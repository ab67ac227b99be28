#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace idemcat::warehouse {

/// By its first bytes, since writers name such files in several ways.
bool isGzip(std::string_view bytes);
/// Throws `invalid` if it is damaged, and as soon as it has given more than `limit` bytes.
std::string gunzip(std::string_view bytes, std::size_t limit);
std::string gzip(std::string_view text);

}  // namespace idemcat::warehouse
