#include "catalog/write/attempt.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "catalog/names.hpp"
#include "catalog/write/finished_tables.hpp"
#include "catalog/write/recorded_steps.hpp"
#include "catalog/write/replay_warner.hpp"

namespace idemcat::catalog {
namespace {

/// Whether the error is a verdict on the request, rather than trouble with the store.
bool isVerdict(const Error& error) {
  const ErrorCode code = error.code();
  return code == ErrorCode::invalid || code == ErrorCode::notFound ||
         code == ErrorCode::alreadyExists || code == ErrorCode::notEmpty ||
         code == ErrorCode::versionConflict;
}

/// A request that was run again too late fails for a reason that seems to make no sense.
void blameExpiry(Error& error, const Key& key) {
  if (isVerdict(error)) {
    error.addContext(fmt::format("key {} has expired, so this is no replay", key.toString()));
  }
}

}  // namespace

Attempt::Attempt(Engine& engine, store::Txn& txn, const Batch& batch, MetadataFiles& files)
    : batch_(batch),
      files_(files),
      workspace_(engine, txn, batch.reads()),
      keyFinder_(workspace_),
      journal_(workspace_),
      claims_(workspace_) {
  files_.beginAttempt(now());
}

void Attempt::prepare() {
  try {
    answerAll();
    claims_.examine();
  } catch (Error& error) {
    blameLastEdit(error, claims_.refused());
    // The verdict may rest on a later read, which saw the work of this very request's duplicate.
    if (isVerdict(error) && !batch_.keys.empty()) {
      workspace_.requireClaimsUnchanged(batch_.keys);
    }
    throw;
  }
  committer_.emplace(workspace_, journal_, files_, batch_.options.dryRun);
  encode();
}

WriteReport Attempt::commit() {
  EntityId confirmed = store::kRoot;
  for (const Parties& parties : parties_) {
    // Nothing is read once the commit is made.
    if (parties.target != nullptr && batch_.options.withMetadata) {
      workspace_.complete(*parties.target);
    }
    if (parties.carrier != nullptr) {
      confirmed = parties.carrier->row.id;
    }
  }
  committer_->commit(batch_.options.actor, confirmed, &claims_);
  completeResults();
  return {isPlanReplayed_, std::move(results_)};
}

void Attempt::encode() {
  try {
    committer_->encode();
  } catch (Error& error) {
    Node& node = *committer_->inHand();
    if (error.code() == ErrorCode::windowFull) {
      blameKey(error, node, workspace_.window(node).entries.size());
    } else if (error.code() == ErrorCode::damaged && !node.newKeys().empty()) {
      blameKey(error, node, kMaxLiveKeys);
    } else {
      blameLastEdit(error, &node);
    }
    throw;
  }
}

void Attempt::blameKey(Error& error, const Node& carrier, std::size_t slotsTaken) const {
  const std::size_t room = kMaxLiveKeys - std::min(slotsTaken, kMaxLiveKeys);
  const Key& key = carrier.newKeys()[std::min(room, carrier.newKeys().size() - 1)].key;
  if (const auto step = stepByKey_.find(key); step != stepByKey_.end()) {
    error.addContext(plan().steps[step->second].origin);
  }
}

void Attempt::blameLastEdit(Error& error, const Node* node) const {
  for (std::size_t index = results_.size(); node != nullptr && index-- > 0;) {
    if (parties_[index].target == node && results_[index].outcome == Outcome::applied) {
      error.addContext(plan().steps[index].origin);
      return;
    }
  }
}

void Attempt::adoptSteps(std::vector<Step> steps) {
  derivedSteps_ = std::move(steps);
  derived_.emplace(derivedSteps_, batch_.metalake);
}

void Attempt::deriveSteps() {
  try {
    Derivation::Result derived = batch_.derivation->derive(workspace_);
    adoptSteps(std::move(derived.steps));
    journal_.setUndoes(derived.undoes);
  } catch (Error& error) {
    if (batch_.planKey && keyFinder_.warnIfExpired(*batch_.planKey)) {
      blameExpiry(error, *batch_.planKey);
    }
    throw;
  }
}

void Attempt::completeTargets() {
  std::unordered_set<Node*> targets;
  for (std::size_t index = 0; index < plan().steps.size(); ++index) {
    const Step& step = plan().steps[index];
    if (std::holds_alternative<Create>(step.request.operation) || isBaselined(index) ||
        (step.key && workspace_.keyRecord(*step.key) != nullptr)) {
      continue;
    }
    if (Node* target = workspace_.find(plan().pathOf(index))) {
      targets.insert(target);
    }
  }
  workspace_.complete({targets.begin(), targets.end()});
}

void Attempt::reviewLog() {
  for (const LogRules::Mark& mark : batch_.log->review(batch_, workspace_)) {
    journal_.record({.metalake = batch_.metalake,
                     .request = mark.request,
                     .reason = batch_.options.reason,
                     .step = mark.id,
                     .key = newKey(mark.key, kForever)},
                    {.carrier = &workspace_.require({batch_.metalake})});
  }
}

void Attempt::answerAll() {
  isPlanReplayed_ = batch_.planKey && replayPlan();
  if (isPlanReplayed_) {
    return;
  }
  if (batch_.derivation != nullptr) {
    deriveSteps();
  }
  if (batch_.log != nullptr) {
    reviewLog();
  }
  completeTargets();
  const std::vector<bool> finishesTable = findFinishedTables(plan());
  results_.reserve(plan().steps.size());
  parties_.reserve(plan().steps.size());
  for (std::size_t index = 0; index < plan().steps.size(); ++index) {
    try {
      keep(answer(index));
    } catch (Error& error) {
      error.addContext(plan().steps[index].origin);
      if (batch_.planKey && keyFinder_.warnIfExpired(*batch_.planKey)) {
        blameExpiry(error, *batch_.planKey);
      }
      throw;
    }
    if (finishesTable[index] && results_[index].outcome == Outcome::applied) {
      finishTable(index);
    }
    if (batch_.options.onProgress) {
      batch_.options.onProgress(index + 1);
    }
  }
  if (batch_.planKey) {
    recordPlan();
  }
  requireKeysCanFit();
}

void Attempt::keep(Answer answer) {
  results_.push_back(std::move(answer.result));
  parties_.push_back(answer.parties);
  if (isBrief(results_.size() - 1)) {
    results_.back().differences = std::vector<Difference>();
  }
}

bool Attempt::isBrief(std::size_t index) const {
  return batch_.options.briefCreates && results_[index].outcome == Outcome::applied &&
         std::holds_alternative<Create>(plan().steps[index].request.operation);
}

void Attempt::finishTable(std::size_t index) {
  Node& table = *parties_[index].target;
  try {
    claims_.add(table);
    files_.publish(workspace_, table, batch_.options.dryRun);
  } catch (Error& error) {
    error.addContext(plan().steps[index].origin);
    throw;
  }
  table.shelve();
  journal_.finishWith(table);
}

Attempt::Answer Attempt::answer(std::size_t index) {
  const store::Path path = plan().pathOf(index);
  const std::optional<Key>& key = plan().steps[index].key;
  if (!key) {
    return execute(index, path);
  }
  if (std::optional<Answer> answer = replay(index, path, *key)) {
    return std::move(*answer);
  }
  std::optional<std::string> warning = keyFinder_.warnIfExpired(*key);
  try {
    Answer answer = execute(index, path);
    if (warning) {
      answer.result.warnings.push_back(std::move(*warning));
    }
    stepByKey_.emplace(*key, index);
    return answer;
  } catch (Error& error) {
    if (warning) {
      blameExpiry(error, *key);
    }
    throw;
  }
}

std::optional<Attempt::Answer> Attempt::replay(std::size_t index, const store::Path& path,
                                               const Key& key) {
  const std::string& request = plan().requests[index];
  if (const auto earlier = stepByKey_.find(key); earlier != stepByKey_.end()) {
    const store::RequestRow first{.time = now(),
                                  .metalake = plan().pathOf(earlier->second).front(),
                                  .request = plan().requests[earlier->second]};
    requireSameRequest(key, first, path.front(), request);
    const Parties& original = parties_[earlier->second];
    return Answer{{.outcome = Outcome::replayed, .version = results_[earlier->second].version},
                  {original.target, original.carrier}};
  }

  const std::optional<LiveKey> live = keyFinder_.find(key, workspace_.find(path));
  if (!live) {
    return std::nullopt;
  }
  if (live->record == nullptr) {
    const std::string warning = fmt::format(
        "key {} is live on {}, but the journal lacks its request, so this one is taken to be the "
        "same",
        key.toString(), label(live->carrier.ref()));
    return Answer{{.outcome = Outcome::replayed, .warnings = {warning}},
                  {&live->carrier, &live->carrier, true}};
  }
  const store::RequestRow& first = *live->record->request;
  requireSameRequest(key, first, path.front(), request);
  earliestExpiry_ = std::min(earliestExpiry_, first.expiry.value_or(earliestExpiry_));
  const StepTargets targets = decodeTargets(first.targets);
  Answer answer = replayed(*live, targets.empty() ? std::nullopt : targets.front());
  answer.result.differences = decodeDifferences(live->record->differences);
  return answer;
}

bool Attempt::replayPlan() {
  const std::optional<LiveKey> live = keyFinder_.find(*batch_.planKey, nullptr);
  if (!live) {
    return false;
  }
  RecordedSteps recorded;
  StepTargets& targets = recorded.targets;
  if (live->record != nullptr) {
    const store::RequestRow& first = *live->record->request;
    requireSameRequest(*batch_.planKey, first, batch_.metalake, batch_.planRequest);
    earliestExpiry_ = first.expiry.value_or(earliestExpiry_);
    if (batch_.derivation != nullptr) {
      recorded = readRecordedSteps(workspace_.txn(), first);
      adoptSteps(std::move(recorded.steps));
    } else {
      targets = decodeTargets(first.targets);
    }
  }
  recorded.differences.resize(plan().steps.size());
  targets.resize(plan().steps.size());
  std::vector<EntityId> ids;
  for (const std::optional<StepTarget>& target : targets) {
    if (target) {
      ids.push_back(target->entity);
    }
  }
  workspace_.fetch(std::move(ids));
  for (std::size_t index = 0; index < targets.size(); ++index) {
    keep(replayed(*live, targets[index]));
    results_.back().differences = std::move(recorded.differences[index]);
    // The record of the whole has only the reason that its steps shared.
    if (const std::string& own = plan().steps[index].reason; !own.empty()) {
      results_.back().reason = own;
    }
  }
  return true;
}

const std::string& Attempt::reasonOf(const Step& step) const {
  return step.reason.empty() ? batch_.options.reason : step.reason;
}

Attempt::Answer Attempt::replayed(const LiveKey& live, const std::optional<StepTarget>& target) {
  Answer answer{.result = {.outcome = Outcome::replayed},
                .parties = {.carrier = &live.carrier, .isPast = true}};
  if (live.record != nullptr) {
    answer.result.write = live.record->request->write;
    answer.result.reason = live.record->request->reason;
  }
  if (target) {
    answer.parties.target = workspace_.byId(target->entity);
    answer.result.version = target->version;
  }
  return answer;
}

bool Attempt::isBaselined(std::size_t index) const {
  return batch_.log != nullptr && index < batch_.log->baselined;
}

Attempt::Answer Attempt::execute(std::size_t index, const store::Path& path) {
  const Step& step = plan().steps[index];
  const std::optional<Request> unpacked = plan().unpack(index);
  const Request& request = unpacked ? *unpacked : step.request;
  const Context context{workspace_,
                        request,
                        path,
                        journal_.nextProvisionalId(),
                        [&] { return files_.uuidFor(index); },
                        files_.firstTried()};
  const auto carryOut = [&](const auto& operation) {
    journal_.beforeStep(request, path);
    return perform(context, operation);
  };
  Effect effect =
      isBaselined(index) ? context.nothingToActOn() : std::visit(carryOut, request.operation);

  PendingRequest entry{.metalake = path.front(),
                       .request = plan().requests[index],
                       .reason = reasonOf(step),
                       .step = step.id};
  if (step.key) {
    if (effect.carrier == nullptr) {
      throw workspace_.explainMissing({path.front()});
    }
    entry.key = newKey(*step.key, step.ttl.value_or(batch_.options.ttl));
  }
  if (entry.key || !effect.changed.empty()) {
    journal_.record(std::move(entry), effect);
  }

  const Outcome idle = isBaselined(index) ? Outcome::baselined : Outcome::unchanged;
  WriteResult result{.outcome = effect.changed.empty() ? idle : Outcome::applied,
                     .warnings = std::move(effect.warnings)};
  if (effect.target != nullptr) {
    result.version = effect.target->row.version;
  }
  for (ChangedEntity& entity : effect.changed) {
    std::ranges::move(
        entity.differences,
        std::back_inserter(entity.node == effect.target ? result.differences : result.sideEffects));
  }
  return {std::move(result), {effect.target, effect.carrier}};
}

void Attempt::recordPlan() {
  PendingRequest entry{.metalake = batch_.metalake,
                       .request = batch_.planRequest,
                       .reason = batch_.options.reason,
                       .key = newKey(*batch_.planKey, batch_.options.ttl)};
  for (std::size_t index = 0; index < results_.size(); ++index) {
    const std::optional<Version>& version = results_[index].version;
    entry.targets.push_back(
        {version ? parties_[index].target : nullptr, version.value_or(Version{})});
  }
  if (auto warning = keyFinder_.warnIfExpired(*batch_.planKey); warning && !results_.empty()) {
    results_.front().warnings.push_back(std::move(*warning));
  }
  if (!journal_.entries().empty()) {
    journal_.recordPlan(std::move(entry));
    return;
  }
  Node* first = parties_.empty() ? nullptr : parties_.front().carrier;
  journal_.record(std::move(entry),
                  {.carrier = first != nullptr ? first : &workspace_.require({batch_.metalake})});
}

void Attempt::requireKeysCanFit() {
  for (Node& node : workspace_.nodes()) {
    if (node.newKeys().empty() || (!node.asRead && node.newKeys().size() <= kMaxLiveKeys)) {
      continue;
    }
    const auto permanent = static_cast<std::size_t>(
        std::ranges::count_if(workspace_.window(node).entries,
                              [](const WindowEntry& old) { return old.expiry >= kEndOfTime; }));
    if (permanent + node.newKeys().size() > kMaxLiveKeys) {
      Error error = makeError(
          ErrorCode::invalid,
          "{} can never fit on {}, which has {} that never expire and room for {} in all",
          counted(node.newKeys().size(), "more key"), label(node.ref()), permanent, kMaxLiveKeys);
      blameKey(error, node, permanent);
      throw std::move(error).advise(permanent < kMaxLiveKeys
                                        ? "merge steps, or use one key for the whole plan"
                                        : "write to it without a key, guarded by {}",
                                    Means::field("if-version", "N"));
    }
  }
}

WindowEntry Attempt::newKey(const Key& key, Duration ttl) {
  const Timestamp expiry = expiryAfter(now(), ttl);
  earliestExpiry_ = std::min(earliestExpiry_, expiry);
  return {key, expiry};
}

void Attempt::completeResults() {
  std::unordered_map<const Node*, std::shared_ptr<const Entity>> entities;
  const auto entityOfNode = [&](const Node& node) {
    std::shared_ptr<const Entity>& entity = entities[&node];
    if (!entity) {
      entity = std::make_shared<Entity>(node.entity(batch_.options.withMetadata));
    }
    return entity;
  };
  std::unordered_set<const Node*> warnedAbout;
  for (std::size_t index = 0; index < results_.size(); ++index) {
    const auto [target, carrier, isPast] = parties_[index];
    const Step& step = plan().steps[index];
    WriteResult& result = results_[index];
    result.key = step.key ? step.key : batch_.planKey;
    result.step = step.id;
    if (!isPast) {
      result.write = committer_->write();
      result.reason = reasonOf(step);
    }
    if (!isBrief(index)) {
      result.request = plan().requests[index];
      result.entity = target != nullptr ? entityOfNode(*target) : nullptr;
    }
    if (target != nullptr) {
      std::ranges::move(target->takeWarnings(), std::back_inserter(result.warnings));
    }
    if (const std::string* warning = committer_->warningAbout(carrier);
        warning != nullptr && warnedAbout.insert(carrier).second) {
      result.warnings.push_back(*warning);
    }
  }
  if (std::ranges::count(results_, Outcome::replayed, &WriteResult::outcome) > 0) {
    warnOfReplays();
  }
}

void Attempt::warnOfReplays() {
  ReplayWarner warner(batch_.metalake);
  for (std::size_t index = results_.size(); index-- > 0;) {
    if (const Node* target = parties_[index].target) {
      warner.tell(results_[index], plan().steps[index].request, *target);
    }
  }
}

}  // namespace idemcat::catalog
