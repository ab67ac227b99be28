#pragma once

// Which file is a store, and in which format.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "store/sqlite/connection.hpp"

namespace idemcat::store::sqlite {

/// The format of the database, or 0 if it is empty. Call it within a transaction.
/// Throws `storage` for another program's database and for a format newer than `newest`.
std::size_t readFormat(Connection& connection, const std::string& file, std::size_t newest);

/// Runs the migrations that follow `format` and stamps the result, within the caller's write
/// transaction.
void migrate(Connection& connection, std::size_t format,
             std::span<const std::string_view> migrations);

}  // namespace idemcat::store::sqlite
