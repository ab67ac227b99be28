#pragma once

// A store below every catalog rule, and rows in which no two fields hold the same value.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <catch2/catch.hpp>

#include "store/store.hpp"
#include "support/test_store.hpp"

namespace idemcat::store::contract {

using Numbers = std::vector<std::int64_t>;
using Texts = std::vector<std::string>;
using Operations = std::vector<Operation>;

/// Keys sort as their numbers do; 0 is the nil UUID.
Key keyOf(std::int64_t number);
/// Too long for an entry of a PostgreSQL index, even compressed.
std::string longText();
EntityRow entity(std::int64_t id, std::int64_t parent, std::string name);
EntityRow dropped(EntityRow row);
/// As a read of this detail gives it.
EntityRow inDetail(EntityRow row, Detail detail);
RequestRow request(std::int64_t id, std::int64_t carrier, std::optional<Key> key = std::nullopt);
VersionRow version(std::int64_t entity, std::int64_t number, std::int64_t request);
ClaimRow claim(std::int64_t key, std::int64_t entity, std::optional<std::int64_t> request = {});

// Every field, so that a failed check shows which one differs.
std::string shown(const EntityRow& row);
std::string shown(const RequestRow& row);
std::string shown(const VersionRow& row);
std::string shown(const ClaimRow& row);
std::string shown(const JournalRow& row);
std::string shown(const TimelineRow& row);
std::string shown(const LocationRow& row);
std::string shown(const PurgeMark& row);
std::string shown(const KeyRecord& row);

template <typename Row>
Texts shown(const std::vector<Row>& rows) {
  Texts texts;
  for (const Row& row : rows) {
    texts.push_back(shown(row));
  }
  return texts;
}

template <typename... Rows>
Texts rows(const Rows&... each) {
  return {shown(each)...};
}

/// An empty store of the kind under test.
struct Rig {
  Rig();

  [[nodiscard]] std::unique_ptr<Txn> begin(Mode mode = Mode::read) const;
  /// In one transaction.
  void write(const Operations& operations) const;
  /// With their segments.
  void insert(const std::vector<EntityRow>& entities) const;
  /// Checks that `operation` loses a race, and takes the rest of its transaction with it.
  void checkRefused(const Operation& operation) const;

  template <typename Scan>
  [[nodiscard]] Texts firstPage(const Scan& query) const {
    return shown(begin()->scan(query).rows);
  }

  /// Checks that the scan gives `expected`, in pages of these sizes.
  template <typename Scan>
  void checkPages(Scan query, const Texts& expected, const Numbers& sizes) const {
    const auto txn = begin();
    Texts found;
    Numbers foundSizes;
    for (bool more = true; more && found.size() <= expected.size();) {
      const auto page = txn->scan(query);
      more = page.more;
      if (page.rows.empty()) {
        REQUIRE_FALSE(more);
        break;
      }
      query.advance(page.rows.back());
      const Texts texts = shown(page.rows);
      found.insert(found.end(), texts.begin(), texts.end());
      foundSizes.push_back(std::ssize(texts));
    }
    CHECK(foundSizes == sizes);
    CHECK((found == expected));
  }

  test::TestStore place;
  std::unique_ptr<Store> store;
};

}  // namespace idemcat::store::contract
