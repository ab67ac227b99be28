#include "catalog/migrate/log_review.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>
#include <utility>

#include "base/fail.hpp"
#include "catalog/keys/same_request.hpp"
#include "catalog/migrate/part_key.hpp"

namespace idemcat::catalog {

std::vector<Key> LogReview::furtherKeys(const MigrationLog& log, const std::string& metalake) {
  std::vector<Key> keys;
  for (const MigrationLog::Entry& entry : log.entries) {
    if (entry.form != MigrationLog::Entry::Form::planStep) {
      keys.push_back(keyOfPart(metalake, entry.id, entry.stepCount));
    }
  }
  return keys;
}

LogReview::LogReview(const MigrationLog& log, const Batch& batch, Workspace& workspace,
                     std::size_t baselined)
    : log_(log), batch_(batch), workspace_(workspace), keyFinder_(workspace) {
  verdicts_.reserve(log.entries.size());
  for (const MigrationLog::Entry& entry : log.entries) {
    try {
      verdicts_.push_back(judge(entry));
    } catch (Error& error) {
      error.addContext(entry.origin);
      throw;
    }
  }
  markOutOfOrder(baselined);
}

LogReview::Verdict LogReview::judge(const MigrationLog::Entry& entry) {
  const auto recordOf = [](const LiveKey& live) {
    return live.record != nullptr ? &*live.record->request : nullptr;
  };
  const store::RequestRow* first = nullptr;
  std::size_t partsRun = 0;
  for (std::size_t step = entry.firstStep; step < entry.firstStep + entry.stepCount; ++step) {
    const std::optional<LiveKey> live =
        keyFinder_.find(*log_.steps[step].key, workspace_.find(batch_.given.pathOf(step)));
    if (!live) {
      break;
    }
    const store::RequestRow* record = recordOf(*live);
    if (record != nullptr && !isSameRequest(record->request, batch_.given.requests[step])) {
      return {StepState::edited, record};
    }
    first = partsRun++ == 0 ? record : first;
  }
  if (partsRun < entry.stepCount) {
    return {partsRun == 0 ? StepState::pending : StepState::edited, first};
  }
  if (entry.form == MigrationLog::Entry::Form::planStep) {
    return {StepState::applied};
  }
  const std::optional<LiveKey> further =
      keyFinder_.find(keyOfPart(batch_.metalake, entry.id, entry.stepCount), nullptr);
  if (!further) {
    return {partsRun > 0 ? StepState::applied : StepState::pending};
  }
  const store::RequestRow* record = recordOf(*further);
  if (entry.form == MigrationLog::Entry::Form::rowChange &&
      (record == nullptr || record->request == kRowChangeRequest)) {
    return {StepState::applied};
  }
  return {StepState::edited, record};
}

void LogReview::markOutOfOrder(std::size_t baselined) {
  bool hasLaterRun = false;
  for (std::size_t index = verdicts_.size(); index-- > baselined;) {
    if (StepState& state = verdicts_[index].state; state != StepState::pending) {
      hasLaterRun = true;
    } else if (hasLaterRun && !isSkipped(log_.entries[index])) {
      state = StepState::outOfOrder;
    }
  }
}

std::vector<StepStatus> LogReview::statuses() const {
  std::vector<StepStatus> all;
  for (auto verdict = verdicts_.begin(); const MigrationLog::Entry& entry : log_.entries) {
    if (const StepState state = verdict++->state;
        state != StepState::pending || !isSkipped(entry)) {
      all.push_back({entry.id, state});
    }
  }
  for (std::string& id : missingIds()) {
    all.push_back({std::move(id), StepState::missing});
  }
  return all;
}

std::vector<std::string> LogReview::missingIds() const {
  // By key, since the journal cannot spell every id as it was given.
  const std::unordered_set<Key> ownKeys(batch_.keys.begin(), batch_.keys.end());
  std::map<store::RequestId, std::string> missing;
  std::string lastId;
  Cursor rows(workspace_.txn(), store::StepScan{batch_.metalake, log_.prefix});
  while (const std::optional<store::RequestRow> row = rows.next()) {
    // Of the rows of one id, the first has the id's own key.
    const bool runsOnce = row->key && row->expiry >= kEndOfTime;
    if (runsOnce && std::exchange(lastId, row->step) != row->step && !ownKeys.contains(*row->key)) {
      missing.emplace(row->id, row->step);
    }
  }
  std::vector<std::string> ids;
  ids.reserve(missing.size());
  for (auto& [request, id] : missing) {
    ids.push_back(std::move(id));
  }
  return ids;
}

bool isSkipped(const MigrationLog::Entry& entry) {
  return entry.form == MigrationLog::Entry::Form::statement && entry.stepCount == 0;
}

Error refusalOfRowChange(std::string_view origin) {
  return makeError(ErrorCode::invalid,
                   "{}: this statement may change rows, which a catalog cannot do, and later steps "
                   "may count on it; run it in an engine, and take it out",
                   origin);
}

}  // namespace idemcat::catalog
