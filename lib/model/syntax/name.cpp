#include "idemcat/name.hpp"

#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "model/syntax/tokenizer.hpp"

namespace idemcat {
namespace {

void checkNamePart(std::string_view part) {
  if (part.empty()) {
    fail(ErrorCode::invalid, "a name may not have an empty part");
  }
  requireUtf8(part, "the name");
  if (part.size() > kMaxNamePartBytes) {
    fail(ErrorCode::invalid, "the name '{}' is too long: it has {} bytes, and the limit is {}",
         abbreviate(part, 40), part.size(), kMaxNamePartBytes);
  }
  model::requireTypable(part, "the name");
}

}  // namespace

Name::Name(std::vector<std::string> parts) : parts_(std::move(parts)) {
  if (parts_.size() > kMaxNameParts) {
    fail(ErrorCode::invalid, "the name has {} parts, and the limit is {}; nest schemas less deeply",
         parts_.size(), kMaxNameParts);
  }
  for (const std::string& part : parts_) {
    checkNamePart(part);
  }
}

Name Name::parse(std::string_view text) {
  if (text == ".") {
    return {};
  }
  if (text.empty()) {
    fail(ErrorCode::invalid, "the name is empty; give one such as shop.sales.orders");
  }
  model::Tokenizer tokens(text, "the name", model::NameSyntax::entity);
  std::vector<std::string> parts = tokens.path();
  tokens.expectEnd("a dot (a part with a space or a quote goes in double quotes)");
  parts.shrink_to_fit();  // A plan holds one for each step.
  return Name(std::move(parts));
}

std::string Name::toString() const {
  return isMetalake() ? "." : model::formatPath(parts_, model::NameSyntax::entity);
}

Name Name::parent() const {
  Name above;
  above.parts_.assign(parts_.begin(), isMetalake() ? parts_.end() : parts_.end() - 1);
  return above;
}

Name Name::catalog() const {
  return isMetalake() ? Name() : Name({parts_.front()});
}

Name Name::child(std::string part) const {
  std::vector<std::string> below;
  below.reserve(parts_.size() + 1);
  below.assign(parts_.begin(), parts_.end());
  below.push_back(std::move(part));
  return Name(std::move(below));
}

}  // namespace idemcat
