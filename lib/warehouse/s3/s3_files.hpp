#pragma once

#include <memory>

#include "warehouse/files.hpp"

namespace idemcat::warehouse::s3 {

/// Throws `storage` for bad settings, and without credentials.
std::unique_ptr<Files> openFiles(const Properties& catalog, Duration patience);

}  // namespace idemcat::warehouse::s3
