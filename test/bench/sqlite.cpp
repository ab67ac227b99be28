#include <array>
#include <string>
#include <vector>

#include <SQLiteCpp/SQLiteCpp.h>

#include "bench/measure.hpp"
#include "bench/table.hpp"
#include "support/files.hpp"

namespace idemcat::bench {
namespace {

SQLite::Database openWithOneRow(const std::string& file) {
  SQLite::Database database(file,
                            SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE | SQLite::OPEN_NOMUTEX);
  database.exec(R"(
    PRAGMA synchronous = EXTRA;
    CREATE TABLE t (id INTEGER PRIMARY KEY, text TEXT);
    INSERT INTO t VALUES (1, ''))");
  return database;
}

/// One row that is written and never read, with the journal and the syncs of a store.
class RawRow {
 public:
  RawRow(const std::string& file, std::size_t bytes)
      : database_(openWithOneRow(file)),
        update_(database_, "UPDATE t SET text = ? WHERE id = 1"),
        texts_{std::string(bytes, 'a'), std::string(bytes, 'b')} {}

  void rewrite() {
    // SQLite skips the pages that would not change. In a window that loses its oldest key, all do.
    texts_[0].swap(texts_[1]);
    update_.bindNoCopy(1, texts_[0]);
    verify(update_.exec() == 1, "the row was rewritten");
    update_.reset();
  }

 private:
  SQLite::Database database_;
  SQLite::Statement update_;
  std::array<std::string, 2> texts_;
};

}  // namespace

nlohmann::json measureSqlite(std::size_t samples, std::size_t keys) {
  const test::TempDir dir;
  Timestamp now = systemNow();
  Catalog catalog(dir / "idemcat.db", {.create = true, .clock = [&] { return now; }});
  Table table(catalog, "orders");

  // One key expires with each millisecond, and each alter is a millisecond later than the last.
  std::vector<Step> steps;
  for (std::size_t i = 1; i <= keys; ++i) {
    steps.push_back({table.nextAlter(), Key::random(), Duration(i)});
  }
  catalog.apply(steps);
  const auto alter = [&] {
    now += Duration{1};
    table.alter({.key = Key::random(), .ttl = Duration(keys)});
  };
  const auto window = [&] { return catalog.window(table.name(), {.withOrigins = false}); };

  const std::size_t bytes = window().text.size();
  RawRow row(dir / "raw.db", bytes);
  const auto [ours, raw] = medianMicros(samples, alter, [&] { row.rewrite(); });
  verify(window().keys.size() == keys, "the window kept its size");
  return {{"bytes", bytes}, {"alter_us", ours}, {"rewrite_us", raw}};
}

}  // namespace idemcat::bench
