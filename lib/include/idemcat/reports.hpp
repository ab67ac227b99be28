#pragma once

// What a Catalog answers with. Requests appear in their canonical JSON.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "idemcat/entity.hpp"
#include "idemcat/window.hpp"

namespace idemcat {

enum class Outcome {
  applied,
  replayed,   ///< The key was live for this same request, so nothing changed now.
  unchanged,  ///< An `ifExists` or `ifNotExists` had nothing to do.
  baselined,  ///< A step of a migration log was recorded as done, and not carried out.
};

std::string_view toString(Outcome outcome);

struct WriteResult {
  Outcome outcome = Outcome::applied;
  /// The version that this request produced or, if it produced none, found. Nothing where there
  /// is no target, as for a drop `ifExists` of nothing.
  std::optional<Version> version{};
  std::optional<Key> key{};
  std::string request{};
  /// The target as it stands after the whole write; null where there is none.
  std::shared_ptr<const Entity> entity{};
  /// What the request changed in its target, now or, for a replay, when it first ran.
  std::vector<Difference> differences{};
  /// The other entities that it created, dropped or restored just now.
  std::vector<Difference> sideEffects{};
  std::vector<std::string> warnings{};
  /// For a replay, the write that it repeats. Nothing in a dry run, where nothing was written, and
  /// for what release 1 wrote.
  std::optional<WriteNumber> write{};
  /// For a replay, the reason that was recorded.
  std::string reason{};
  /// Step::id.
  std::string step{};
};

/// An entity, by the name that it has today.
struct EntityRef {
  EntityId id{};
  Kind kind = Kind::metalake;
  std::string metalake;
  Name name;
  bool dropped = false;
};

/// The request behind one version of an entity.
struct HistoryEntry {
  Version version{};
  Timestamp time;
  std::string actor;
  /// The request's key or, failing that, the key of its whole plan where this entity carries it.
  std::optional<Key> key{};
  std::string request;
  std::vector<Difference> differences{};
  /// Release 1 recorded none of these three.
  std::optional<WriteNumber> write{};
  std::string reason{};
  std::string step{};
  /// For an undo, the write that it took back.
  std::optional<WriteNumber> undoes{};
  /// Left empty in a KeyReport, whose WindowReport names it.
  EntityRef entity{};
};

struct KeyReport {
  WindowEntry entry;
  /// By the window alone: false for a key that only the journal still knows.
  bool live = false;
  /// Nothing once the journal has forgotten the request.
  std::optional<HistoryEntry> origin{};
};

/// The window of one entity.
struct WindowReport {
  EntityRef entity;
  /// The moment as of which keys were judged live.
  Timestamp at;
  /// As stored.
  std::string text{};
  std::vector<KeyReport> keys{};
  /// If set, `keys` holds only what could be read.
  std::optional<std::string> damage{};
};

struct PurgeReport {
  std::size_t expiredKeys = 0;
  std::size_t droppedEntities = 0;
  std::size_t journalRecords = 0;
  std::size_t sparedEntities = 0;
  /// Old enough, but they back live keys.
  std::size_t sparedJournalRecords = 0;
  std::size_t deletedFiles = 0;
  std::uint64_t deletedBytes = 0;
};

/// A file or a folder that was asked for, and not deleted.
struct SparedFiles {
  std::string location;
  std::string because;
};

/// What became of the files of one table or view.
struct ReclaimedFiles {
  std::size_t deleted = 0;
  std::uint64_t bytes = 0;
  std::vector<SparedFiles> spared{};
};

/// An entity that a purge removed or left alone.
struct PurgeEvent {
  EntityRef entity;
  /// Why it was left alone; empty if it was removed.
  std::string sparedBecause{};
  /// Of a removed table or view.
  std::string location{};
  /// Whether its drop did.
  bool askedForFiles = false;
  /// Nothing if its files stay because its drop, or the purge, did not ask for them.
  std::optional<ReclaimedFiles> files{};
};

struct Fault {
  /// A stable word: `integrity`, `orphan`, `bad_row`, `bad_table`, `shared_location`,
  /// `bad_window`, `unsorted_window`, `version_gap`, `missing_claim`, `stray_claim`, `missing_file`
  /// or `changed_file`.
  std::string kind;
  std::optional<EntityRef> entity{};
  std::string message;
  /// Whether a repair mends it.
  bool repairable = false;
  /// What the repair changed or, in a dry run, would change; empty if it is not mended.
  std::vector<Difference> repair{};
};

struct UnusedFile {
  std::string location;
  std::uint64_t bytes = 0;
};

struct CheckReport {
  std::size_t entities = 0;
  std::size_t faults = 0;
  /// How many of the faults were mended or, in a dry run, would be.
  std::size_t repaired = 0;
  /// Risks that are not faults.
  std::vector<std::string> warnings{};
  /// The metadata files that it looked for, and the others that it found.
  std::size_t files = 0;
  std::size_t unusedFiles = 0;
  std::uint64_t unusedBytes = 0;
};

struct CopyReport {
  std::size_t entities = 0;
  std::size_t journalRecords = 0;
  std::size_t claims = 0;
};

/// Counts since the Catalog was made.
struct Statistics {
  /// Attempts that lost a race.
  std::uint64_t conflicts = 0;
  /// Attempts after the first, for any reason.
  std::uint64_t retries = 0;
  std::uint64_t replays = 0;
};

}  // namespace idemcat
