#pragma once

#include <filesystem>
#include <memory>

#include "store/store.hpp"

namespace idemcat::store {

std::unique_ptr<Store> openSqlite(const std::filesystem::path& file);

}  // namespace idemcat::store
