// Runs a migration log through the one write path, or says what of it has run.

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "catalog/migrate/log_review.hpp"
#include "catalog/migrate/part_key.hpp"
#include "catalog/write/write.hpp"

namespace idemcat {
namespace catalog {
namespace {

using LogEntry = MigrationLog::Entry;

/// `FILE` of `FILE#N`.
std::string_view fileOfEntry(const LogEntry& entry) {
  return std::string_view(entry.id).substr(
      0, entry.form == LogEntry::Form::planStep ? std::string::npos : entry.id.rfind('#'));
}

/// How many entries the baseline covers.
std::size_t entriesThrough(const MigrationLog& log, const std::string& baseline) {
  for (const std::string& wanted : {baseline, log.prefix + baseline}) {
    for (std::size_t count = log.entries.size(); count > 0; --count) {
      if (const LogEntry& last = log.entries[count - 1];
          last.id == wanted || fileOfEntry(last) == wanted) {
        return count;
      }
    }
  }
  throw makeError(ErrorCode::invalid, "the baseline {} is no step or file of the log",
                  abbreviate(baseline))
      .advise("list the ids with {}", Means::option("status"));
}

/// How many steps come with the first `entries`, of which there is at least one.
std::size_t stepsThrough(const MigrationLog& log, std::size_t entries) {
  const std::size_t count = log.entries[entries - 1].firstStep + log.entries[entries - 1].stepCount;
  for (const Step& step : std::span(log.steps).first(count)) {
    if (step.id.empty()) {
      fail(ErrorCode::invalid, "{}: a baseline cannot record a step that has no id", step.origin);
    }
  }
  return count;
}

[[noreturn]] void refuseEdit(const LogEntry& entry, const store::RequestRow* original) {
  constexpr std::size_t kRequestBytesShown = 2000;
  fail(ErrorCode::keyReused,
       "{}: this statement has been edited or renumbered since it ran{}; put the file back, and "
       "make the change in a new one",
       entry.origin,
       original == nullptr ? ""
                           : fmt::format(" at {} as {}", formatTimestamp(original->time),
                                         abbreviate(original->request, kRequestBytesShown)));
}

/// One call of Catalog::migrate().
class Migration {
 public:
  Migration(const MigrationLog& log, const MigrateOptions& how)
      : log_(log),
        how_(how),
        baselined_(how.baseline.empty() ? 0 : entriesThrough(log, how.baseline)) {}

  std::vector<WriteResult> run(Engine& engine, const WriteOptions& options) {
    const LogRules rules{.keys = LogReview::furtherKeys(log_, engine.options().metalake),
                         .packedColumns = log_.packedColumns,
                         .baselined = baselined_ > 0 ? stepsThrough(log_, baselined_) : 0,
                         .takesTurns = how_.strict,
                         .meaning = meaning(),
                         .review = [this](const Batch& batch, Workspace& workspace) {
                           return review(batch, workspace);
                         }};
    std::vector<WriteResult> results = writeLog(engine, log_.steps, rules, options).results;
    for (const std::size_t step : outOfOrder_) {
      results[step].warnings.emplace_back("it is out of order: a later step has already run");
    }
    return results;
  }

 private:
  [[nodiscard]] std::string meaning() const {
    std::string text = baselined_ > 0 ? fmt::format("baseline {}\n", baselined_) : "";
    for (const LogEntry& entry : log_.entries) {
      if (entry.form == LogEntry::Form::rowChange) {
        text.append(entry.id).push_back('\n');
      }
    }
    return text;
  }

  std::vector<LogRules::Mark> review(const Batch& batch, Workspace& workspace) {
    const LogReview review(log_, batch, workspace, baselined_);
    std::vector<LogRules::Mark> marks;
    outOfOrder_.clear();
    for (std::size_t index = 0; index < log_.entries.size(); ++index) {
      const LogEntry& entry = log_.entries[index];
      const auto [state, original] = review.verdicts()[index];
      // The edited step of a plan fails in its turn, as any reused key does.
      if (state == StepState::edited && entry.form != LogEntry::Form::planStep) {
        refuseEdit(entry, original);
      }
      if (entry.form == LogEntry::Form::rowChange && state != StepState::applied) {
        if (index >= baselined_) {
          throw refusalOfRowChange(entry.origin)
              .advise("or, if it and all before it are done, say so with {}",
                      Means::option("baseline"));
        }
        marks.push_back({keyOfPart(batch.metalake, entry.id, 0), entry.id, kRowChangeRequest});
      } else if (state == StepState::outOfOrder) {
        outOfOrder_.push_back(entry.firstStep);
      }
    }
    if (how_.strict) {
      requireInOrder(review.statuses());
    }
    return marks;
  }

  const MigrationLog& log_;
  const MigrateOptions& how_;
  /// A count of entries.
  std::size_t baselined_;
  /// The steps that the last attempt found so.
  std::vector<std::size_t> outOfOrder_;
};

std::vector<StepStatus> statusOfUnusedLog(const MigrationLog& log) {
  std::vector<StepStatus> statuses;
  for (const LogEntry& entry : log.entries) {
    if (!isSkipped(entry)) {
      statuses.push_back({entry.id, StepState::pending});
    }
  }
  return statuses;
}

}  // namespace
}  // namespace catalog

std::vector<WriteResult> Catalog::migrate(const MigrationLog& log, const MigrateOptions& how,
                                          const WriteOptions& options) {
  return catalog::Migration(log, how).run(*engine_, options);
}

std::vector<StepStatus> Catalog::status(const MigrationLog& log) const {
  using catalog::Batch;
  const std::string& metalake = engine_->options().metalake;
  const WriteOptions none;
  const catalog::LogRules rules{.keys = catalog::LogReview::furtherKeys(log, metalake),
                                .packedColumns = log.packedColumns};
  const Batch batch(Batch::Form::plan, log.steps, none, metalake, nullptr, &rules);
  std::vector<StepStatus> statuses;
  try {
    engine_->transact(store::Mode::snapshot, engine_->deadline(), catalog::OnDoubt::giveUp,
                      [&](store::Txn& txn) {
                        catalog::Workspace workspace(*engine_, txn, batch.reads());
                        statuses = catalog::LogReview(log, batch, workspace).statuses();
                      });
  } catch (const StoreMissing&) {
    if (!engine_->options().create) {
      throw;
    }
    return catalog::statusOfUnusedLog(log);
  }
  return statuses;
}

}  // namespace idemcat
