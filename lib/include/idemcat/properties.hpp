#pragma once

#include <functional>
#include <map>
#include <string>

namespace idemcat {

using Properties = std::map<std::string, std::string, std::less<>>;

}  // namespace idemcat
