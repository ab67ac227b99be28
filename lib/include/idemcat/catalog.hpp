#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "idemcat/error.hpp"
#include "idemcat/export.hpp"
#include "idemcat/reports.hpp"
#include "idemcat/request.hpp"
#include "idemcat/snapshot.hpp"

namespace idemcat {

inline constexpr std::string_view kDefaultMetalake = "default";
inline constexpr std::size_t kMaxReasonBytes = 1024;

/// What a write does after it loses a race.
struct RetryPolicy {
  /// The wait before the first retry. It doubles with each one, and is jittered.
  Duration firstWait{10};
  /// From this retry on, lock first and then read, until the timeout.
  int lastRetry = 3;
  /// If false, that retry does not lock and is the last: OptimisticLockConflict follows.
  bool lock = true;
  /// Replaces the real wait.
  std::function<void(Duration)> sleep{};
};

struct CatalogOptions {
  std::string metalake{kDefaultMetalake};
  /// Lets a write that succeeds make the store if it is missing.
  bool create = false;
  /// The longest wait for locks and connections, per transaction, and for each answer of S3.
  Duration timeout = std::chrono::seconds{30};
  RetryPolicy retry{};
  /// Replaces the store's clock: this machine's for SQLite, the server's for PostgreSQL.
  Clock clock{};
  /// Told where a store was made, as an absolute path or a URL without its password.
  std::function<void(const std::string&)> onStoreCreated{};
  /// Likewise told where a write has brought a store to the current format.
  std::function<void(const std::string&)> onStoreUpgraded{};
  /// Writes no file outside a catalog's warehouse, wherever a table or a schema says that it is.
  bool confineToWarehouse = false;
};

struct WriteOptions {
  std::optional<Key> key{};
  Duration ttl = std::chrono::hours{24};
  std::string actor{};
  /// Works out the results and commits nothing.
  bool dryRun = false;
  /// Fills TableInfo::metadata in the results.
  bool withMetadata = false;
  /// Told how many steps are done. The count starts again with each attempt.
  std::function<void(std::size_t)> onProgress{};
  /// Why, for the history: at most kMaxReasonBytes. Like the actor, it is no part of the request.
  std::string reason{};
  /// The result of a Create that is applied has no request, entity or differences. They mostly
  /// repeat the step, and take most of a long plan's memory.
  bool briefCreates = false;
};

struct ShowOptions {
  /// Fills TableInfo::metadata.
  bool withMetadata = false;
  /// Whether Entity::damage tells of a damaged key window too.
  bool checkWindow = true;
  /// Takes the entity that was dropped last under the name, instead of the live one.
  bool dropped = false;
  /// Takes this one of the entities that bear the name, live or dropped.
  std::optional<EntityId> id{};
  /// Of those in TableInfo::metadata.
  SnapshotScope snapshots = SnapshotScope::all;
};

/// An entity must meet every condition; one that is too damaged to tell is listed. In a pattern,
/// `*` is any run of characters, `?` is one, and `\` makes the next one plain.
struct ListFilter {
  /// Two patterns.
  struct Property {
    std::string key;
    std::string value = "*";
  };

  std::optional<Kind> kind{};
  /// A pattern for its own name or, if the pattern has a dot, for that or its full name.
  std::string name{};
  std::vector<Property> properties{};
  /// Each has patterns for the last parts of the path of a field at any depth, in any letter case.
  std::vector<ColumnPath> columns{};
};

struct ListOptions {
  /// Depth first, each entity before its children.
  bool recursive = false;
  /// Lists the dropped entities instead of the live ones.
  bool dropped = false;
  /// Starts after the child of this name, for paging.
  std::string after{};
  /// A recursive listing also looks below what it leaves out.
  ListFilter filter{};
};

struct HistoryOptions {
  /// Also all that is below the name today, dropped or not.
  bool recursive = false;
  /// Which of the entities that bear the name. Without it, a recursive search takes them all.
  std::optional<EntityId> id{};
  /// Both ends are included.
  std::optional<Timestamp> since{};
  std::optional<Timestamp> until{};
  std::optional<std::string> actor{};
  /// Keeps only the newest so many of the entries that match.
  std::optional<std::size_t> limit{};
};

struct InspectOptions {
  /// Judges keys as of this moment instead of now.
  std::optional<Timestamp> at{};
  /// Fills KeyReport::origin, which costs a look-up per key.
  bool withOrigins = true;
};

struct PurgeOptions {
  /// Also removes the entities dropped, and the journal records written, longer ago than this.
  std::optional<Duration> droppedAge{};
  std::optional<Duration> historyAge{};
  bool dryRun = false;
  /// Also deletes the files of those tables and views that it removes whose Drop asked for it.
  bool files = false;
};

struct CheckOptions {
  bool repair = false;
  bool dryRun = false;
  std::string actor{};
  std::string reason{};
  /// Also compares the metadata file of each live table and view with the store.
  bool files = false;
  /// With `files`, told of each metadata file that no table or view names. That is no fault.
  std::function<void(const UnusedFile&)> onUnusedFile{};
};

/// A table or view that may have files at a location.
struct LocationHolder {
  EntityRef entity;
  /// Whether all of the location is the entity's, rather than a folder within it.
  bool holdsAll = false;
};

/// Called once per item, with no lock held, so it may block or use the Catalog.
/// Returning false ends the walk.
template <typename Item>
using Visitor = std::function<bool(const Item&)>;
/// Like a Visitor, for work that runs to its end.
template <typename Item>
using Listener = std::function<void(const Item&)>;

namespace catalog {
class Engine;
}

// In idemcat/migration_log.hpp.
struct MigrateOptions;
struct MigrationLog;
struct StepStatus;

// In idemcat/sync.hpp.
struct Diff;
struct Source;
struct SyncOptions;
struct SyncResult;

/// One metalake of one store. Safe to share between threads, but not across `fork`.
/// Every call reports failure by throwing Error.
class Catalog {
 public:
  /// `location` is the path of a SQLite file or a `postgresql://` URL. Opens nothing yet.
  explicit Catalog(const std::string& location, CatalogOptions options = {});
  /// For the library's own tests, which wrap a store.
  explicit Catalog(std::unique_ptr<catalog::Engine> engine);
  Catalog(Catalog&& other) noexcept;
  Catalog& operator=(Catalog&& other) noexcept;
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;
  ~Catalog();

  /// Carries out one request, at most once while `options.key` is live.
  WriteResult write(const Request& request, const WriteOptions& options = {});

  /// Carries out all the steps or none; later steps see earlier ones. `options.key` covers the
  /// whole list as one request. There is a result for each step.
  std::vector<WriteResult> apply(std::span<const Step> steps, const WriteOptions& options = {});

  /// As Register::fromFile(), but it reaches S3 as the catalog of `name` says.
  [[nodiscard]] Register registrationOf(const Name& name, std::string_view metadataFile) const;

  /// Like apply() of `log.steps`, with a warning for each step that is out of order. Throws
  /// `keyReused` for an edited step, and `invalid` for a pending statement that changes rows.
  std::vector<WriteResult> migrate(const MigrationLog& log, const MigrateOptions& how,
                                   const WriteOptions& options = {});
  /// The steps of `log` that have ids, then those that it is missing, from one snapshot. A store
  /// that CatalogOptions::create would make counts as empty.
  [[nodiscard]] std::vector<StepStatus> status(const MigrationLog& log) const;

  /// What sync() would do, were all of it allowed. Throws `invalid`, with every reason, if nothing
  /// can make the catalog match, and for a source that has no table.
  [[nodiscard]] Diff diff(const Source& source, const SyncOptions& how) const;
  /// Makes the catalog match `source`, in one transaction within which it works out the difference.
  /// With nothing to do and no key, it writes nothing. Throws as diff() does, and also for the
  /// changes that `how` does not allow.
  SyncResult sync(const Source& source, const SyncOptions& how, const WriteOptions& options = {});

  /// Takes back all that one write did, as a new write of ordinary requests, with a result for
  /// each. Field ids, and later changes to other things, are kept. Throws `versionConflict` if a
  /// later write is in the way, `invalid` for what cannot be taken back, and `notFound` unless the
  /// journal has the whole write.
  std::vector<WriteResult> undo(WriteNumber write, const WriteOptions& options = {});
  /// The same for the write that used this key last, whether or not it is still live.
  std::vector<WriteResult> undo(const Key& ofKey, const WriteOptions& options = {});

  /// Throws `notFound` unless the name is live, or `options` picks a dropped entity.
  [[nodiscard]] Entity show(const Name& name, const ShowOptions& options = {}) const;
  /// Like show(), but gives nothing where that throws `notFound`.
  [[nodiscard]] std::optional<Entity> find(const Name& name, const ShowOptions& options = {}) const;

  /// A table's snapshots, oldest first. Throws `notFound` unless the name is a live table's.
  [[nodiscard]] std::vector<Snapshot> snapshots(const Name& name) const;

  /// Visits the children of `name` in byte order. It reads page by page, not from one snapshot.
  void list(const Name& name, const ListOptions& options, const Visitor<Entity>& visit) const;
  /// Ignores `options.recursive`.
  void listMetalakes(const ListOptions& options, const Visitor<Entity>& visit) const;

  /// Visits the tables and views of every metalake, dropped ones too, whose location is above, at
  /// or below this one, or whose UUID names one of its folders. One may come twice.
  void findByLocation(std::string_view location, const Visitor<LocationHolder>& visit) const;

  /// All that is at and below `name` in one snapshot, in the order of a recursive list().
  [[nodiscard]] SqlExport exportSql(const Name& name) const;

  // The past, with the names of then. Each throws `notFound` where the journal cannot say.

  /// The entity that bore the name at that time or, failing that, the one that bears it today. With
  /// an `id`, it is that one of today's namesakes, live or dropped.
  [[nodiscard]] Entity showAt(const Name& name, Timestamp time,
                              std::optional<EntityId> id = {}) const;
  /// A version of the entity that history() would take.
  [[nodiscard]] Entity showVersion(const Name& name, Version version,
                                   std::optional<EntityId> id = {}) const;
  /// Visits all that was live below the entity that showAt() gives, as a recursive list() would
  /// have.
  void listAt(const Name& name, Timestamp time, const Visitor<Entity>& visit) const;

  /// Visits the versions of an entity, oldest first. Of those that bear the name, it takes the
  /// one with this `id`, else the live one, else the one dropped last.
  void history(const Name& name, std::optional<EntityId> id,
               const Visitor<HistoryEntry>& visit) const;
  /// Likewise for the versions that match, in the order in which they were made. It reads page by
  /// page, not from one snapshot.
  void searchHistory(const Name& name, const HistoryOptions& options,
                     const Visitor<HistoryEntry>& visit) const;

  /// Visits the windows at and below `name`, those of dropped entities too.
  void inspectKeys(const Name& name, const InspectOptions& options,
                   const Visitor<WindowReport>& visit) const;
  /// The window of the entity that history() would take. Its text is empty if it has none.
  [[nodiscard]] WindowReport window(const Name& name, const InspectOptions& options = {}) const;
  /// Finds a key in any metalake. The report lists that key alone, and leaves out the text.
  /// Nothing is no proof that the request never ran: a purge may have removed its record.
  [[nodiscard]] std::optional<WindowReport> findKey(const Key& key,
                                                    const InspectOptions& options = {}) const;

  /// Removes expired keys, and whatever else `options` asks for, at and below `name`, in short
  /// transactions. It never removes a live key or what backs one. It upgrades an older store even
  /// if it finds nothing to remove.
  PurgeReport purge(const Name& name, const PurgeOptions& options = {},
                    const Listener<PurgeEvent>& listen = {});

  /// Verifies one snapshot of the whole store. Faults are reported, not thrown.
  CheckReport check(const CheckOptions& options = {}, const Listener<Fault>& listen = {});

  /// Writes one snapshot of the whole store to a new one, which appears whole or not at all.
  /// Throws `alreadyExists` if `destination` holds a catalog.
  CopyReport copyTo(const std::string& destination) const;

  /// By CatalogOptions::clock, or else by the store's.
  [[nodiscard]] Timestamp now() const;
  [[nodiscard]] Statistics statistics() const;

 private:
  std::unique_ptr<catalog::Engine> engine_;
};

}  // namespace idemcat
