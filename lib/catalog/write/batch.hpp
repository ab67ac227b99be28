#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "idemcat/catalog.hpp"
#include "store/queries.hpp"

namespace idemcat::catalog {

class Workspace;
struct Batch;

/// A write whose steps depend on what the store holds.
struct Derivation {
  struct Result {
    /// They have no keys.
    std::vector<Step> steps;
    /// The write that they take back.
    std::optional<WriteNumber> undoes{};
  };

  /// The canonical JSON of the whole, which its key stands for.
  std::string request;
  /// Called inside the transaction, afresh on each attempt. It only reads, and may throw to refuse.
  std::function<Result(Workspace&)> derive;
};

/// What makes a plan a migration log.
struct LogRules {
  /// A step that was done elsewhere and has no request, to be recorded for good on the metalake.
  struct Mark {
    Key key;
    std::string_view id;
    /// What stands for it in the journal.
    std::string_view request;
  };

  /// Read together with the steps' own.
  std::vector<Key> keys{};
  /// As in MigrationLog.
  std::span<const std::string> packedColumns{};
  /// So many steps from the first are recorded, and not carried out.
  std::size_t baselined = 0;
  /// Whether it must not run beside another such write to its metalake.
  bool takesTurns = false;
  /// What the key of the whole stands for besides the steps.
  std::string meaning{};
  /// Called inside the transaction, before the steps of each attempt. It only reads, and may throw
  /// to refuse.
  std::function<std::vector<Mark>(const Batch&, Workspace&)> review{};
};

struct WriteReport {
  /// Whether the key of the whole was live.
  bool replayed = false;
  /// One for each step.
  std::vector<WriteResult> results;
};

/// Steps that are well formed, with the canonical JSON of each.
class CheckedSteps {
 public:
  /// Throws `invalid`. It refers to its arguments.
  CheckedSteps(std::span<const Step> list, const std::string& metalake,
               std::span<const std::string> packedColumns = {});

  /// They lack the columns that are packed.
  std::span<const Step> steps;
  std::vector<std::string> requests;

  /// The path that a step names.
  [[nodiscard]] store::Path pathOf(std::size_t index) const;
  /// The whole request of a step whose columns are packed; nothing for another.
  [[nodiscard]] std::optional<Request> unpack(std::size_t index) const;

 private:
  [[nodiscard]] std::string_view packedColumnsOf(std::size_t index) const;

  const std::string& metalake_;
  std::span<const std::string> packedColumns_;
};

/// One write, and all that can be worked out from it before the store is read.
struct Batch {
  enum class Form {
    /// One step, which holds the key.
    command,
    /// Any number of steps; `options.key` covers them all.
    plan,
  };

  /// Throws `invalid`. It refers to its arguments. A plan may have a derivation in place of steps.
  Batch(Form batchForm, std::span<const Step> steps, const WriteOptions& writeOptions,
        const std::string& metalakeName, const Derivation* stepsToCome = nullptr,
        const LogRules* logRules = nullptr);

  Form form;
  CheckedSteps given;
  const Derivation* derivation;
  const LogRules* log;
  const WriteOptions& options;
  const std::string& metalake;

  /// All that it may have to recognise.
  std::vector<Key> keys;
  /// The key of the whole plan, and the request that stands for the plan in the journal.
  std::optional<Key> planKey;
  std::string planRequest;
  /// What the tree lock must hold.
  store::Path scope;

  /// What each attempt starts by reading.
  [[nodiscard]] store::ReadSet reads() const;
  /// Whether it locks its metalake, so that the like of it in other processes wait.
  [[nodiscard]] bool takesTurns() const;
  /// Work on many rows would lose too many races, so it locks from the start.
  [[nodiscard]] bool locksFromStart() const;
  /// Whether its keys make it safe to run again.
  [[nodiscard]] bool isKeyed() const;
};

// Each throws `invalid` for text that the journal cannot hold.
void requireValidActor(const std::string& actor);
void requireValidReason(const std::string& reason);

}  // namespace idemcat::catalog
