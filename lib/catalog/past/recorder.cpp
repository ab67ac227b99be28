#include "catalog/past/recorder.hpp"

#include <utility>

namespace idemcat::catalog {
namespace {

// Copying a table at each of a long plan's steps would take time in the square of their number. So
// once one entity has cost this much, its remaining steps are recorded together.
constexpr std::size_t kMostItemsCopied = 20'000;
constexpr std::size_t kItemsPerCopy = 20;

}  // namespace

Content contentOf(Workspace& workspace, Node& node) {
  if (node.kind() == Kind::view) {
    return {workspace.properties(node), workspace.view(node).contents()};
  }
  if (node.kind() != Kind::table) {
    return Content(workspace.properties(node));
  }
  const model::Table& table = workspace.table(node);
  return {workspace.properties(node), table.contents(), table.currentSchema()};
}

Recorder::Track& Recorder::trackOf(const Node& node) {
  Track& track = tracks_[&node];
  if (track.places.empty()) {
    const Node::AsRead* read = node.asRead.get();
    track.places.push_back(read != nullptr
                               ? Place{workspace_.byId(read->parent), read->name, read->deletedAt}
                               : Place());
  }
  return track;
}

void Recorder::beforeEdit(Node& node) {
  Track& track = trackOf(node);
  track.isFolding = track.beforeOpenEdit && track.itemsCopied > kMostItemsCopied;
  if (!track.isFolding) {
    track.beforeStep = contentOf(workspace_, node);
    track.itemsCopied += kItemsPerCopy + track.beforeStep->size();
  }
}

void Recorder::noteVersion(Node& node) {
  Track& track = trackOf(node);
  if (std::optional<Content> content = std::exchange(track.beforeStep, {})) {
    if (track.beforeOpenEdit) {
      track.patches[track.openEdit] = content->patchTo(*track.beforeOpenEdit);
    }
    track.openEdit = track.places.size() - 1;
    track.beforeOpenEdit = std::move(content);
  } else if (track.isFolding) {
    track.lastFolded = track.places.size() - 1;
  }
  track.places.push_back({node.parent, node.row.name, node.row.deletedAt});
}

std::string Recorder::replacedBy(Node& node, Version version) const {
  if (version == Version{1}) {
    static const std::string kCreation = Json{{member::kCreated, true}}.dump();
    return kCreation;
  }
  const Track& track = tracks_.at(&node);
  const std::size_t versions = track.places.size() - 1;
  const auto index =
      versions - 1 - static_cast<std::size_t>(toInt(node.row.version) - toInt(version));

  Json patch = Json::object();
  if (track.beforeOpenEdit && index == track.openEdit) {
    patch = contentOf(workspace_, node).patchTo(*track.beforeOpenEdit);
  } else if (const auto closed = track.patches.find(index); closed != track.patches.end()) {
    patch = closed->second;
  } else if (index > track.openEdit && index <= track.lastFolded) {
    patch[member::kFolded] = true;
  }

  const Place& before = track.places[index];
  const Place& after = track.places[index + 1];
  if (before.name != after.name) {
    patch[member::kName] = before.name;
  }
  if (before.parent != nullptr && before.parent != after.parent) {
    patch[member::kParent] = toInt(before.parent->row.id);
  }
  if (before.droppedAt != after.droppedAt) {
    patch[member::kDropped] = before.droppedAt ? Json(toEpochMs(*before.droppedAt)) : Json();
  }
  return patch.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace idemcat::catalog
