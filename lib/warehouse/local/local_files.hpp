#pragma once

#include <memory>
#include <string>

#include "warehouse/files.hpp"

namespace idemcat::warehouse {

/// The files of this machine. `warehouse` is a comparable location, or empty for none.
std::unique_ptr<Files> openLocalFiles(std::string warehouse);

}  // namespace idemcat::warehouse
