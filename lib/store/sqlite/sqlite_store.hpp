#pragma once

#include <filesystem>
#include <memory>

#include "store/store.hpp"

namespace idemcat::store {

std::unique_ptr<Store> openSqlite(const std::filesystem::path& file);

/// Settings that hold for every user of SQLite in the process, and so are for a program to choose,
/// before it opens any database.
void tuneSqliteForOwnProcess();

}  // namespace idemcat::store
