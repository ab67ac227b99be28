// The one write path: every request of every front end comes through writeBatch().

#include "catalog/write/write.hpp"

#include <utility>

#include "base/fail.hpp"
#include "catalog/write/attempt.hpp"

namespace idemcat {
namespace catalog {
namespace {

using store::Mode;

WriteReport attemptUntilSettled(Engine& engine, const Batch& batch, store::Deadline deadline) {
  const Mode mode = batch.options.dryRun     ? Mode::read
                    : batch.locksFromStart() ? Mode::locking
                                             : Mode::optimistic;
  MetadataFiles files(engine.options().timeout);
  // Only once, and before any commit: a write that kept giving up its lock could starve.
  bool mayLetGo = mode == Mode::locking;
  std::optional<WriteReport> report;
  // Past this moment a commit in doubt has left no live key to be known by.
  Timestamp doubtExpiry = Timestamp::max();
  const auto attemptOnce = [&](store::Txn& txn) {
    Attempt attempt(engine, txn, batch, files);
    if (attempt.now() >= doubtExpiry) {
      fail(ErrorCode::storage, "its key expired");
    }
    attempt.prepare();
    if (std::exchange(mayLetGo, false) && files.hasUnwritten()) {
      return;
    }
    try {
      report = attempt.commit();
    } catch (const Error& error) {
      if (error.code() == ErrorCode::outcomeUnknown) {
        doubtExpiry = std::min(doubtExpiry, attempt.earliestExpiry());
      }
      throw;
    }
  };
  const auto takeTurn = [&](store::Deadline until) {
    const TreeLock::Hold hold(engine.treeLock(), batch.scope, until);
    engine.transact(mode, until, batch.isKeyed() ? OnDoubt::runAgain : OnDoubt::giveUp,
                    attemptOnce);
  };
  takeTurn(deadline);
  if (!report) {  // It let go of its locks, so that nobody waits for its files.
    files.write();
    takeTurn(engine.deadline());
  }
  return std::move(*report);
}

/// Makes the store, with its default metalake, unless another process has. Says whether it did.
bool makeStore(Engine& engine, const std::string& actor, store::Deadline deadline) {
  const std::unique_ptr<store::Txn> txn = engine.store().create(deadline);
  if (!txn) {
    return false;
  }
  const std::string metalake(kDefaultMetalake);
  const Step step{.request = {Create{.kind = Kind::metalake, .name = Name({metalake})}}};
  const WriteOptions options{.actor = actor};
  try {
    const Batch batch(Batch::Form::command, {&step, 1}, options, metalake);
    MetadataFiles noFiles({});
    Attempt attempt(engine, *txn, batch, noFiles);
    attempt.prepare();
    attempt.commit();
  } catch (const Error& error) {
    if (error.code() == ErrorCode::outcomeUnknown) {  // Of the store, not of the caller's request.
      fail(ErrorCode::storage, "cannot make the store: {}; try again", error.message());
    }
    throw;
  }
  return true;
}

/// What the batch would do to a new store.
WriteReport rehearse(const Engine& engine, const Batch& batch) {
  Engine scratch(store::openScratchStore(),
                 {.metalake = batch.metalake,
                  .clock = engine.options().clock,
                  .confineToWarehouse = engine.options().confineToWarehouse});
  makeStore(scratch, batch.options.actor, scratch.deadline());
  WriteOptions dryRun = batch.options;
  dryRun.dryRun = true;
  return attemptUntilSettled(
      scratch,
      Batch(batch.form, batch.given.steps, dryRun, batch.metalake, batch.derivation, batch.log),
      scratch.deadline());
}

WriteReport writeOrMakeStore(Engine& engine, const Batch& batch) {
  try {
    return attemptUntilSettled(engine, batch, engine.deadline());
  } catch (const StoreMissing&) {
    if (!engine.options().create) {
      throw;
    }
  }
  // A request that would fail must not leave a store behind.
  if (WriteReport rehearsed = rehearse(engine, batch); batch.options.dryRun) {
    return rehearsed;
  }
  const store::Deadline afresh = engine.deadline();
  if (makeStore(engine, batch.options.actor, afresh) && engine.options().onStoreCreated) {
    engine.options().onStoreCreated(engine.store().describe());
  }
  return attemptUntilSettled(engine, batch, afresh);
}

WriteReport writeBatch(Engine& engine, Batch::Form form, std::span<const Step> steps,
                       const WriteOptions& options, const Derivation* derivation = nullptr,
                       const LogRules* log = nullptr) {
  WriteReport report = writeOrMakeStore(
      engine, Batch(form, steps, options, engine.options().metalake, derivation, log));
  for (const WriteResult& result : report.results) {
    if (result.outcome == Outcome::replayed) {
      engine.countReplay();
    }
  }
  return report;
}

}  // namespace

WriteReport writeDerived(Engine& engine, const Derivation& derivation,
                         const WriteOptions& options) {
  return writeBatch(engine, Batch::Form::plan, {}, options, &derivation);
}

WriteReport writeLog(Engine& engine, std::span<const Step> steps, const LogRules& rules,
                     const WriteOptions& options) {
  return writeBatch(engine, Batch::Form::plan, steps, options, nullptr, &rules);
}

}  // namespace catalog

WriteResult Catalog::write(const Request& request, const WriteOptions& options) {
  const Step step{request, options.key};
  return std::move(catalog::writeBatch(*engine_, catalog::Batch::Form::command, {&step, 1}, options)
                       .results.front());
}

std::vector<WriteResult> Catalog::apply(std::span<const Step> steps, const WriteOptions& options) {
  return catalog::writeBatch(*engine_, catalog::Batch::Form::plan, steps, options).results;
}

}  // namespace idemcat
