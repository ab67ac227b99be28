#include "catalog/write/node.hpp"

#include <algorithm>
#include <iterator>

#include "base/fail.hpp"
#include "catalog/keys/stored_window.hpp"
#include "catalog/names.hpp"
#include "catalog/read/row_to_entity.hpp"
#include "model/properties.hpp"

namespace idemcat::catalog {

store::Path Node::path() const {
  store::Path names;
  const Node* at = this;
  for (; at->parent != nullptr && std::ssize(names) <= store::kMaxDepth; at = at->parent) {
    names.push_back(at->row.name);
  }
  if (at->asRead) {  // Not the root.
    names.push_back(at->row.name);
    names.insert(names.end(), 2, std::string(kLostAncestors));
  }
  std::ranges::reverse(names);
  return names;
}

EntityRef Node::ref() const {
  return refAt(row, path());
}

Kind Node::kind() const {
  if (const std::optional<Kind> known = kindFromString(row.kind)) {
    return *known;
  }
  throw makeError(ErrorCode::damaged, "{} is of no known kind", displayName(path()))
      .advise("run {}", Means::command("idemcat check"));
}

Entity Node::entity(bool withMetadata) const {
  if (!hasNewContent()) {
    return entityOf(row, ref(), withMetadata ? std::optional(SnapshotScope::all) : std::nullopt);
  }
  Entity entity = bareEntity(row, ref());
  entity.properties = *properties_;
  const auto infoOf = [&](const auto& definition) {
    auto info = definition.info();
    if (withMetadata) {
      info.metadata = definition.metadata(entity.properties);
    }
    return info;
  };
  if (table_) {
    entity.table = infoOf(*table_);
  } else if (view_) {
    entity.view = infoOf(*view_);
  }
  return entity;
}

void Node::setTable(model::Table table, Origin origin) {
  table_ = std::move(table);
  origin_ = origin;
}

void Node::adoptTable(model::Table::Adopted adopted) {
  setTable(std::move(adopted.table), Origin::registered);
  content_ = adopted.isFileReadable ? Content::adopted : Content::edited;
}

void Node::adoptView(model::View view) {
  setView(std::move(view));
  origin_ = Origin::registered;
  content_ = Content::adopted;
}

void Node::shelve() {
  warnings_ = takeWarnings();
  // A new table has no segments. These are copies, so as to have no capacity to spare.
  const model::StoredTable stored = table_->store();
  row.definition = stored.definition;
  row.extension = stored.extension;
  row.properties = model::encodeProperties(*properties_);
  shelvedAt_ = std::make_unique<Whereabouts>(Whereabouts::of(table_->contents()));
  table_.reset();
  properties_.reset();
  content_ = Content::inRow;
}

std::vector<std::string> Node::takeWarnings() {
  std::vector<std::string> warnings = table_ ? table_->takeWarnings() : std::vector<std::string>();
  for (std::string& warning : warnings) {
    warning.insert(0, label(ref()) + ": ");
  }
  std::ranges::move(std::exchange(warnings_, {}), std::back_inserter(warnings));
  return warnings;
}

void Node::replaceWindow(std::vector<WindowEntry> entries) {
  window_ = std::make_unique<DecodedWindow>(DecodedWindow{std::move(entries)});
  hasReplacedWindow_ = true;
}

std::string Node::encodeWindow() {
  return withWindow(*row.internalProperties, std::exchange(window_, {})->entries);
}

Node::Children& Node::children() {
  if (!children_) {
    children_ = std::make_unique<Children>();
  }
  return *children_;
}

}  // namespace idemcat::catalog
