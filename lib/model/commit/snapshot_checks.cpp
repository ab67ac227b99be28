#include "model/commit/snapshot_checks.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "model/commit/counters.hpp"
#include "model/table/logs.hpp"
#include "model/table/snapshots.hpp"

namespace idemcat::model {
namespace {

constexpr auto kSnapshotOperations =
    std::to_array<std::string_view>({"append", "replace", "overwrite", "delete"});

void requireTexts(const JsonObject& object) {
  for (const auto& [key, value] : object.json().get_ref<const Json::object_t&>()) {
    static_cast<void>(object.text(key));
  }
}

void checkOperation(const JsonObject& summary) {
  if (std::ranges::find(kSnapshotOperations, summary.text("operation")) ==
      kSnapshotOperations.end()) {
    summary.failField("operation", "append, replace, overwrite or delete");
  }
}

void checkBlob(const JsonObject& blob) {
  static_cast<void>(blob.text("type"));
  static_cast<void>(blob.int64("snapshot-id"));
  static_cast<void>(blob.int64("sequence-number"));
  for (const Json& id : blob.array("fields")) {
    int32From(id, "a blob's field id");
  }
  requireTexts({blob.optionalObject("properties"), "a blob's properties"});
}

}  // namespace

void checkSnapshot(const JsonObject& snapshot) {
  if (snapshot.int64("snapshot-id") == -1) {
    snapshot.failField("snapshot-id", "other than -1, which stands for none");
  }
  static_cast<void>(snapshot.int64("timestamp-ms"));
  static_cast<void>(snapshot.optionalInt64("parent-snapshot-id"));
  static_cast<void>(snapshot.int32Or("schema-id", 0));
  for (const char* count : {"sequence-number", "first-row-id", "added-rows"}) {
    if (snapshot.optionalInt64(count).value_or(0) < 0) {
      snapshot.failField(count, "0 or more");
    }
  }
  if (snapshot.has("first-row-id")) {
    static_cast<void>(snapshot.int64("added-rows"));
  }
  if (snapshot.has("key-id")) {
    static_cast<void>(snapshot.text("key-id"));
  }
  if (snapshot.has("manifest-list") || !snapshot.has("manifests")) {
    static_cast<void>(snapshot.text("manifest-list"));
  } else if (!std::ranges::all_of(snapshot.array("manifests").get_ref<const Json::array_t&>(),
                                  &Json::is_string)) {
    snapshot.failField("manifests", "an array of strings");
  }
  requireTexts({snapshot.optionalObject("summary"), "a snapshot's summary"});
}

void checkNewSnapshot(const JsonObject& snapshot, const TableMetadata& table, Timestamp now) {
  checkSnapshot(snapshot);
  const bool isV1 = table.formatVersion == 1;
  if (!isV1) {
    static_cast<void>(snapshot.text("manifest-list"));
  } else if (snapshot.optionalInt64("sequence-number").value_or(0) != 0) {
    snapshot.failField("sequence-number", "0 in a v1 table");
  }
  const std::int64_t last =
      JsonObject(table.rest, "the table").optionalInt64("last-sequence-number").value_or(0);
  if (!isV1 && snapshot.optionalInt64("sequence-number") > last + longestStepFrom(last)) {
    snapshot.failField("sequence-number", "low enough to leave numbers for later snapshots");
  }
  if (const std::int64_t ms = snapshot.int64("timestamp-ms");
      ms < 0 || ms > toEpochMs(now + kLongestClockSkew)) {
    snapshot.failField("timestamp-ms", "milliseconds since 1970, and at most a day ahead");
  }
  if (!isV1 || snapshot.has("summary")) {
    checkOperation({snapshot.at("summary"), "a snapshot's summary"});
  }
  if (snapshot.has("schema-id") && table.schemas.find(snapshot.int32("schema-id")) == nullptr) {
    snapshot.failField("schema-id", "the id of one of the table's schemas");
  }
}

Json checkedRef(std::string_view name, const JsonObject& ref) {
  const std::string type = lowerCase(ref.text("type"));
  if (type != "branch" && (type != "tag" || name == kMainBranch)) {
    ref.failField("type", name == kMainBranch ? "branch" : "branch or tag");
  }
  Json stored = {{"snapshot-id", ref.int64("snapshot-id")}, {"type", type}};
  for (const std::string_view limit :
       {"max-ref-age-ms", "max-snapshot-age-ms", "min-snapshots-to-keep"}) {
    if (!ref.has(limit)) {
      continue;
    }
    if (limit != "max-ref-age-ms" && type == "tag") {
      fail(ErrorCode::invalid, "'{}' is for branches; leave it out of a tag", limit);
    }
    const std::int64_t value = limit.ends_with("-ms") ? ref.int64(limit) : ref.int32(limit);
    if (value < 1) {
      ref.failField(limit, "above 0");
    }
    stored[std::string(limit)] = value;
  }
  return stored;
}

void checkPartitionStatistics(const JsonObject& file) {
  static_cast<void>(file.text("statistics-path"));
  static_cast<void>(file.int64("file-size-in-bytes"));
}

void checkTableStatistics(const JsonObject& file) {
  checkPartitionStatistics(file);
  static_cast<void>(file.int64("file-footer-size-in-bytes"));
  if (file.has("key-metadata")) {
    static_cast<void>(file.text("key-metadata"));
  }
  for (const Json& blob : file.array("blob-metadata")) {
    checkBlob({blob, "a blob's metadata"});
  }
}

}  // namespace idemcat::model
