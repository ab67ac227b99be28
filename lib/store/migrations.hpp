#pragma once

#include <span>
#include <string_view>

namespace idemcat::store {

// The files of schema/, embedded at build time. Element N takes a store from format N to N + 1.
std::span<const std::string_view> sqliteMigrations();
std::span<const std::string_view> postgresMigrations();

}  // namespace idemcat::store
