#include "catalog/write/finished_tables.hpp"

#include <algorithm>
#include <functional>
#include <unordered_set>

namespace idemcat::catalog {
namespace {

/// One for each entity on the way down. Where two collide, a table only seems unfinished.
std::vector<std::size_t> hashesAlong(const store::Path& path) {
  std::vector<std::size_t> hashes;
  hashes.reserve(path.size());
  for (std::size_t hash = 0; const std::string& name : path) {
    hash = hash * 31 + std::hash<std::string>()(name);
    hashes.push_back(hash);
  }
  return hashes;
}

}  // namespace

// Whatever later steps rename, the first to touch a table or an ancestor knows it by today's path.
std::vector<bool> findFinishedTables(const CheckedSteps& plan) {
  std::vector<bool> finished(plan.steps.size());
  if (plan.steps.size() < 2) {
    return finished;  // Its table is about to be committed anyway.
  }
  std::unordered_set<std::size_t> reached;
  std::unordered_set<std::size_t> changed;
  for (std::size_t index = plan.steps.size(); index-- > 0;) {
    const std::vector<std::size_t> way = hashesAlong(plan.pathOf(index));
    if (const auto* create = std::get_if<Create>(&plan.steps[index].request.operation)) {
      finished[index] =
          create->kind == Kind::table && !reached.contains(way.back()) &&
          std::ranges::none_of(way, [&](std::size_t entity) { return changed.contains(entity); });
    } else {
      changed.insert(way.back());
    }
    reached.insert(way.begin(), way.end());
  }
  return finished;
}

}  // namespace idemcat::catalog
