#include "model/commit/encryption_keys.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "model/schema/format_v3.hpp"
#include "model/table/canonical.hpp"

namespace idemcat::model {
namespace {

constexpr const char* kEncryptionKeys = "encryption-keys";
constexpr const char* kEncryptionKeySubject = "encryption key";

/// As Java's decoder has it: the padding may be left out, but not in part.
bool isBase64(std::string_view text) {
  const std::string_view digits = text.substr(0, text.find_last_not_of('=') + 1);
  const std::size_t padding = text.size() - digits.size();
  return digits.size() % 4 != 1 && (padding == 0 || (padding <= 2 && text.size() % 4 == 0)) &&
         digits.find_first_not_of(
             "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/") ==
             std::string_view::npos;
}

/// Gives its id.
const std::string& checkedKey(const Json& json) {
  const JsonObject key(json, "an encryption key");
  if (!isBase64(key.text("encrypted-key-metadata"))) {
    // Not failField(), which would repeat the value.
    fail(ErrorCode::invalid, "the encrypted-key-metadata of an encryption key must be base64");
  }
  if (key.has("encrypted-by-id")) {
    static_cast<void>(key.text("encrypted-by-id"));
  }
  static_cast<void>(key.optionalProperties("properties"));
  return key.text("key-id");
}

const Json& encryptionKeysOf(const TableMetadata& table) {
  return JsonObject(table.rest, "the table").optionalArray(kEncryptionKeys);
}

/// The first of `objects` whose `field` is `id`; null if none.
const Json* firstNaming(const Json& objects, const char* field, const std::string& id) {
  const auto found = std::find_if(objects.begin(), objects.end(), [&](const Json& object) {
    return object.contains(field) && object.at(field) == id;
  });
  return found != objects.end() ? &*found : nullptr;
}

}  // namespace

void checkEncryptionKeys(const TableMetadata& table) {
  std::set<std::string_view> ids;
  for (const Json& key : encryptionKeysOf(table)) {
    if (const std::string& id = checkedKey(key); !ids.insert(id).second) {
      fail(ErrorCode::invalid, "two encryption keys have the id '{}'", abbreviate(id));
    }
  }
}

std::optional<Difference> addEncryptionKey(TableMetadata& table, Json key) {
  if (table.formatVersion < kFormatV3) {
    fail(ErrorCode::invalid, "an encryption key needs Iceberg v3, and the table is v{}",
         table.formatVersion);
  }
  canonicalizeRecord(key);
  std::string id = checkedKey(key);
  if (const Json* known = firstNaming(encryptionKeysOf(table), "key-id", id)) {
    if (known->at("encrypted-key-metadata") != key.at("encrypted-key-metadata")) {
      fail(ErrorCode::invalid, "the table has another encryption key with the id '{}'",
           abbreviate(id));
    }
    return std::nullopt;
  }
  table.rest[kEncryptionKeys].push_back(std::move(key));
  return Difference{kEncryptionKeySubject, std::move(id), std::nullopt, ""};
}

std::optional<Difference> removeEncryptionKey(TableMetadata& table, const std::string& id) {
  const Json& keys = encryptionKeysOf(table);
  const Json* key = firstNaming(keys, "key-id", id);
  if (key == nullptr) {
    return std::nullopt;
  }
  table.rest[kEncryptionKeys].erase(static_cast<std::size_t>(key - &keys.front()));
  return Difference{kEncryptionKeySubject, id, ""};
}

void requireKeyUnneeded(const TableMetadata& table, const std::string& id) {
  const Json& keys = encryptionKeysOf(table);
  if (firstNaming(keys, "key-id", id) == nullptr &&
      (firstNaming(table.snapshots.parse(), "key-id", id) != nullptr ||
       firstNaming(keys, "encrypted-by-id", id) != nullptr)) {
    fail(ErrorCode::versionConflict,
         "the encryption key '{}' would be removed, but a snapshot or another key is encrypted "
         "with it; load the table again",
         abbreviate(id));
  }
}

}  // namespace idemcat::model
