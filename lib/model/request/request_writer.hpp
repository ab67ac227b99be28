#pragma once

#include <string>
#include <string_view>

#include "idemcat/request.hpp"

namespace idemcat::model {

/// Request::toJson(). Unless it is empty, `packedColumns` is the formatColumns() of the columns
/// that have been taken out of a Create.
std::string canonicalJson(const Request& request, std::string_view packedColumns);

}  // namespace idemcat::model
