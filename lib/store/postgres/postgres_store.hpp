#pragma once

#include <memory>
#include <string>

#include "store/store.hpp"

namespace idemcat::store {

/// The store in the schema `idemcat` of the database at a libpq URL. Connects to nothing, and
/// does not load libpq, until it is used.
std::unique_ptr<Store> openPostgres(const std::string& url);

}  // namespace idemcat::store
