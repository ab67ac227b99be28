#include "base/wildcards.hpp"

#include <optional>
#include <utility>

#include "base/text.hpp"

namespace idemcat {
namespace {

std::string_view afterFirstCharacter(std::string_view text) {
  do {
    text.remove_prefix(1);
  } while (!text.empty() && continuesCharacter(text.front()));
  return text;
}

}  // namespace

bool matchesPattern(std::string_view text, std::string_view pattern) {
  // What is left of both after the last star, which is the only one that may have to take more.
  std::optional<std::pair<std::string_view, std::string_view>> afterStar;
  while (!text.empty()) {
    const std::size_t escape = pattern.size() > 1 && pattern.front() == '\\' ? 1 : 0;
    if (pattern == "*") {
      return true;
    }
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      afterStar.emplace(text, pattern);
    } else if (pattern.starts_with('?')) {
      pattern.remove_prefix(1);
      text = afterFirstCharacter(text);
    } else if (!pattern.empty() && pattern[escape] == text.front()) {
      pattern.remove_prefix(escape + 1);
      text.remove_prefix(1);
    } else if (afterStar) {
      text = afterStar->first = afterFirstCharacter(afterStar->first);
      pattern = afterStar->second;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace idemcat
