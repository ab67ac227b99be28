#pragma once

#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "catalog/journal.hpp"
#include "catalog/keys/key_finder.hpp"
#include "catalog/write/batch.hpp"
#include "catalog/write/committer.hpp"
#include "catalog/write/location_claims.hpp"

namespace idemcat::catalog {

/// One try at a batch, in one transaction: read, replay or perform each step, and commit.
class Attempt {
 public:
  /// Reads the batch's keys and targets from one snapshot. Read apart, a duplicate drop could miss
  /// its key and then find a new table under the old name.
  Attempt(Engine& engine, store::Txn& txn, const Batch& batch, MetadataFiles& files);

  [[nodiscard]] Timestamp now() const { return workspace_.now(); }
  /// When the first of the keys that this attempt records or replays will expire.
  [[nodiscard]] Timestamp earliestExpiry() const { return earliestExpiry_; }

  /// Works out what to commit, and gives each changed table its file, but writes nothing.
  void prepare();
  WriteReport commit();

 private:
  struct Parties {
    Node* target = nullptr;
    Node* carrier = nullptr;
    /// Whether an earlier write did it, rather than this one.
    bool isPast = false;
  };

  /// A step's result, but for what is known only after the commit.
  struct Answer {
    WriteResult result;
    Parties parties{};
  };

  /// The batch's own steps, or those that this attempt has worked out or read back.
  [[nodiscard]] const CheckedSteps& plan() const { return derived_ ? *derived_ : batch_.given; }
  void adoptSteps(std::vector<Step> steps);
  void deriveSteps();
  /// Reads in one go the rest of the entities that steps are likely to change.
  void completeTargets();
  void reviewLog();
  void answerAll();
  void keep(Answer answer);
  /// Whether the result of a step that has been answered is to say little.
  [[nodiscard]] bool isBrief(std::size_t index) const;
  /// Does now what would be done to a new table once all the steps have run, and lets go of it.
  void finishTable(std::size_t index);
  bool replayPlan();
  void recordPlan();
  void requireKeysCanFit();
  void encode();
  // An entity is judged once all the steps have run, so these find the step to name in the error.
  /// The one whose key is the first that `carrier` has no slot for.
  void blameKey(Error& error, const Node& carrier, std::size_t slotsTaken) const;
  /// The last that changed `node`, if there is one.
  void blameLastEdit(Error& error, const Node* node) const;
  Answer answer(std::size_t index);
  std::optional<Answer> replay(std::size_t index, const store::Path& path, const Key& key);
  [[nodiscard]] const std::string& reasonOf(const Step& step) const;
  Answer replayed(const LiveKey& live, const std::optional<StepTarget>& target);
  Answer execute(std::size_t index, const store::Path& path);
  [[nodiscard]] bool isBaselined(std::size_t index) const;
  WindowEntry newKey(const Key& key, Duration ttl);
  void completeResults();
  void warnOfReplays();

  const Batch& batch_;
  MetadataFiles& files_;
  std::vector<Step> derivedSteps_;
  std::optional<CheckedSteps> derived_;
  bool isPlanReplayed_ = false;
  Workspace workspace_;
  KeyFinder keyFinder_;
  PendingJournal journal_;
  LocationClaims claims_;
  /// Made once the steps have run.
  std::optional<Committer> committer_;
  /// The steps' answers, side by side.
  std::vector<WriteResult> results_;
  std::vector<Parties> parties_;
  /// The step of this batch that first used each key.
  std::unordered_map<Key, std::size_t> stepByKey_;
  Timestamp earliestExpiry_ = Timestamp::max();
};

}  // namespace idemcat::catalog
