#include "catalog/write/batch.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "catalog/rules/rules.hpp"
#include "model/request/request_writer.hpp"

namespace idemcat::catalog {
namespace {

constexpr std::size_t kMaxActorBytes = 1024;

void requirePositive(Duration ttl) {
  if (ttl <= Duration::zero()) {
    fail(ErrorCode::invalid, "a key that lives for no time protects nothing; give a longer TTL");
  }
}

void requireShortText(const std::string& text, std::string_view what, std::size_t maxBytes) {
  requireUtf8(text, what);
  if (text.size() > maxBytes || text.find('\0') != std::string::npos) {
    fail(ErrorCode::invalid, "{} must be at most {} bytes, none of them NUL", what, maxBytes);
  }
}

/// Whether the request may add a name to its parent or take one away.
bool changesSiblings(const Request& request) {
  return !std::holds_alternative<Alter>(request.operation) &&
         !std::holds_alternative<Commit>(request.operation) &&
         !std::holds_alternative<Rollback>(request.operation);
}

/// Makes `scope` the deepest ancestor that it shares with `path`.
void widen(std::optional<store::Path>& scope, const store::Path& path, bool toParent) {
  const auto end = path.end() - (toParent ? 1 : 0);
  if (!scope) {
    scope.emplace(path.begin(), end);
  }
  scope->erase(std::mismatch(scope->begin(), scope->end(), path.begin(), end).first, scope->end());
}

/// A plan is too long to keep twice, so the journal knows it by a digest of its steps and keys.
std::string describePlan(const CheckedSteps& plan, const LogRules* log) {
  std::string all = log != nullptr ? log->meaning : "";
  for (std::size_t i = 0; i < plan.steps.size(); ++i) {
    const std::optional<Key>& key = plan.steps[i].key;
    all.append(plan.requests[i]).append(key ? key->toString() : "").push_back('\n');
  }
  return fmt::format(R"({{"op":"apply","steps":{},"digest":"{}"}})", plan.steps.size(),
                     Uuid::fromText(all).toString());
}

}  // namespace

CheckedSteps::CheckedSteps(std::span<const Step> list, const std::string& metalake,
                           std::span<const std::string> packedColumns)
    : steps(list), metalake_(metalake), packedColumns_(packedColumns) {
  if (steps.size() > kMaxPlanSteps) {
    fail(ErrorCode::invalid, "the plan has {} steps, and at most {} are allowed; split it",
         steps.size(), kMaxPlanSteps);
  }
  requests.reserve(steps.size());
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const Step& step = steps[index];
    try {
      if (step.ttl) {
        requirePositive(*step.ttl);
      }
      requireUtf8(step.id, "the step's id");
      requireValidReason(step.reason);
      if (const auto* alter = std::get_if<Alter>(&step.request.operation)) {
        requireWellFormed(*alter);
      }
      requests.emplace_back(model::canonicalJson(step.request, packedColumnsOf(index)))
          .shrink_to_fit();
      static_cast<void>(pathOf(index));
      static_cast<void>(destinationOf(step.request, metalake));
    } catch (Error& error) {
      error.addContext(step.origin);
      throw;
    }
  }
}

store::Path CheckedSteps::pathOf(std::size_t index) const {
  return pathNamedBy(steps[index].request, metalake_);
}

std::string_view CheckedSteps::packedColumnsOf(std::size_t index) const {
  return index < packedColumns_.size() ? packedColumns_[index] : std::string_view();
}

std::optional<Request> CheckedSteps::unpack(std::size_t index) const {
  const std::string_view columns = packedColumnsOf(index);
  if (columns.empty()) {
    return std::nullopt;
  }
  Request request = steps[index].request;
  std::get<Create>(request.operation).layout.schema.columns = parseColumns(columns);
  return request;
}

Batch::Batch(Form batchForm, std::span<const Step> steps, const WriteOptions& writeOptions,
             const std::string& metalakeName, const Derivation* stepsToCome,
             const LogRules* logRules)
    : form(batchForm),
      given(steps, metalakeName,
            logRules != nullptr ? logRules->packedColumns : std::span<const std::string>()),
      derivation(stepsToCome),
      log(logRules),
      options(writeOptions),
      metalake(metalakeName) {
  requireValidActor(options.actor);
  requireValidReason(options.reason);
  requirePositive(options.ttl);

  std::optional<store::Path> shared;
  for (const Step& step : steps) {
    widen(shared, pathNamedBy(step.request, metalake), changesSiblings(step.request));
    if (const std::optional<store::Path> destination = destinationOf(step.request, metalake)) {
      widen(shared, *destination, true);
    }
    if (step.key) {
      keys.push_back(*step.key);
    }
  }
  scope = shared.value_or(store::Path{metalake});
  if (log != nullptr) {
    keys.insert(keys.end(), log->keys.begin(), log->keys.end());
  }

  if (form == Form::plan && options.key) {
    if (std::ranges::find(keys, *options.key) != keys.end()) {
      fail(ErrorCode::invalid, "key {} is both the plan's and a step's; give each its own",
           options.key->toString());
    }
    planKey = options.key;
    planRequest = derivation != nullptr ? derivation->request : describePlan(given, log);
    keys.push_back(*planKey);
  }
}

store::ReadSet Batch::reads() const {
  // Most steps of a plan may be replays, which need none of a table's snapshots.
  store::ReadSet set{
      .keys = keys, .detail = form == Form::command ? store::Detail::whole : store::Detail::window};
  for (const Step& step : given.steps) {
    set.paths.push_back(pathNamedBy(step.request, metalake));
    if (std::optional<store::Path> destination = destinationOf(step.request, metalake)) {
      set.paths.push_back(std::move(*destination));
    }
  }
  if (takesTurns()) {
    set.paths.push_back({metalake});
  }
  return set;
}

bool Batch::takesTurns() const {
  return derivation != nullptr || (log != nullptr && log->takesTurns);
}

bool Batch::locksFromStart() const {
  return takesTurns() || given.steps.size() > 1 ||
         std::ranges::any_of(given.steps, [](const Step& step) {
           const auto* drop = std::get_if<Drop>(&step.request.operation);
           return drop != nullptr ? drop->cascade
                                  : std::holds_alternative<Undrop>(step.request.operation);
         });
}

bool Batch::isKeyed() const {
  return planKey ||
         (derivation == nullptr &&
          std::ranges::all_of(given.steps, [](const Step& step) { return step.key.has_value(); }));
}

void requireValidActor(const std::string& actor) {
  requireShortText(actor, "the actor", kMaxActorBytes);
}

void requireValidReason(const std::string& reason) {
  requireShortText(reason, "the reason", kMaxReasonBytes);
}

}  // namespace idemcat::catalog
