// Drop and undrop.

#include <algorithm>

#include "base/fail.hpp"
#include "catalog/kinds.hpp"
#include "catalog/names.hpp"
#include "catalog/read/entity_tree.hpp"
#include "catalog/rules/rules.hpp"

namespace idemcat::catalog {
namespace {

/// `root` and, level by level, all that `childrenOf` leads to.
template <typename ChildrenOf>
std::vector<Node*> subtree(Node& root, ChildrenOf childrenOf) {
  std::vector<Node*> nodes{&root};
  for (std::size_t next = 0; next < nodes.size(); ++next) {
    if (mayHaveChildren(nodes[next]->row)) {
      const std::vector<Node*> children = childrenOf(*nodes[next]);
      nodes.insert(nodes.end(), children.begin(), children.end());
    }
  }
  return nodes;
}

Node& parentForUndrop(const Context& context) {
  const store::Path path(context.path.begin(), context.path.end() - 1);
  if (Node* parent = context.workspace.find(path)) {
    return *parent;
  }
  Error missing = context.workspace.explainMissing(path);
  missing.addContext(
      fmt::format("cannot restore {} without its parent", displayName(context.path)));
  throw Error(missing);
}

Node& droppedNamesake(const Context& context, Node& parent, std::optional<EntityId> id) {
  std::vector<Node*> namesakes = context.workspace.droppedChildren(parent, context.path.back());
  std::erase_if(namesakes, [&](const Node* node) { return id && node->row.id != *id; });
  if (namesakes.empty()) {
    const std::string name = displayName(context.path);
    if (!id && context.workspace.liveChild(parent, context.path.back()) != nullptr) {
      fail(ErrorCode::notFound, "there is no dropped {} to restore; it is live", name);
    }
    throw makeError(ErrorCode::notFound, "there is no dropped {}{} to restore", name,
                    id ? fmt::format(" with id {}", toInt(*id)) : "")
        .advise("see what there is with {}, and if it lies below a dropped parent, restore that",
                Means::command("list --dropped -r"));
  }
  return *std::ranges::max(namesakes, droppedBefore, &Node::row);
}

}  // namespace

Effect perform(const Context& context, const Drop& drop) {
  Workspace& workspace = context.workspace;
  if (drop.ifExists && !context.hasTarget()) {
    return context.nothingToActOn();
  }
  Node& root = context.requireTarget();
  const auto childrenOf = [&](Node& parent) {
    if (drop.cascade) {
      return workspace.liveChildren(parent);
    }
    if (const Node* child = workspace.anyLiveChild(parent)) {
      throw makeError(ErrorCode::notEmpty, "{} still holds {}; drop what it holds first",
                      label(parent.ref()), label(child->ref()))
          .adviseInstead("use {}", Means::field("cascade"));
    }
    return std::vector<Node*>();
  };
  const std::vector<Node*> nodes = subtree(root, childrenOf);
  if (drop.purgeFiles) {
    workspace.complete(nodes, store::Detail::window);
  }
  Effect effect{.target = &root};
  for (Node* node : nodes) {
    workspace.drop(*node, context.id);
    effect.changed.push_back({node, {disappeared(*node)}});
    if (drop.purgeFiles && hasDefinition(node->row)) {
      node->askForFiles();
      effect.changed.back().differences.push_back(
          {.subject = "request to purge files", .name = displayName(node->path()), .to = ""});
    }
  }
  return effect;
}

Effect perform(const Context& context, const Undrop& undrop) {
  Workspace& workspace = context.workspace;
  Node& parent = parentForUndrop(context);
  Node& root = droppedNamesake(context, parent, undrop.id);
  context.checkPreconditions(root);
  const std::optional<store::RequestId> drop = root.row.droppedBy;
  if (!drop) {
    fail(ErrorCode::notFound, "{} is past restoring: a purge has removed part of it",
         label(root.ref()));
  }
  const store::Path destination =
      destinationOf(context.request, context.path.front()).value_or(context.path);
  if (destination != context.path) {
    Workspace::move(root, parentForMove(context, root, destination), destination.back());
  } else if (const Node* holder = workspace.liveChild(parent, root.row.name)) {
    throw makeError(ErrorCode::alreadyExists,
                    "{} already exists; rename or drop it before you restore its namesake",
                    label(holder->ref()))
        .adviseInstead("use {}", Means::field("as", "NEW"));
  }
  const auto childrenOf = [&](Node& node) {
    std::vector<Node*> children = workspace.droppedChildren(node);
    std::erase_if(children, [&](const Node* child) { return child->row.droppedBy != drop; });
    return children;
  };
  Effect effect{.target = &root};
  for (Node* node : subtree(root, childrenOf)) {
    Workspace::restore(*node);
    effect.changed.push_back({node, {appeared(*node)}});
  }
  if (destination != context.path) {
    effect.changed.front().differences.push_back(renamed(context.path, destination));
  }
  return effect;
}

}  // namespace idemcat::catalog
