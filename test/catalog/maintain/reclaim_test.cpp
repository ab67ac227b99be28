#include "catalog/housed.hpp"
#include "support/staged_store.hpp"

namespace idemcat::test {
namespace {

constexpr const char* kDeleteAfterCommit = "write.metadata.delete-after-commit.enabled";
constexpr const char* kPreviousVersions = "write.metadata.previous-versions-max";
constexpr PurgeOptions kWithFiles{.droppedAge = 0ms, .files = true};

Request droppingWithFiles(std::string_view name) {
  return {Drop{.name = Name::parse(name), .cascade = true, .purgeFiles = true}};
}

/// c.s.t has two metadata files and one of data.
struct Stocked : Housed {
  Stocked() {
    catalog.write(moving("c.s.t", place));
    catalog.write(setting("c.s.t", kPreviousVersions, "2"));
    fs::create_directories(place + "/data/day=1");
    writeFile(place + "/data/day=1/rows.parquet", "rows");
  }

  /// Why each file or folder was spared.
  std::string purge(const PurgeOptions& how = kWithFiles) {
    std::string reasons;
    report = catalog.purge(Name(), how, [&](const PurgeEvent& event) {
      for (const SparedFiles& spared : event.files.value_or(ReclaimedFiles()).spared) {
        reasons += spared.because;
      }
    });
    return reasons;
  }

  std::string place = root + "/t";
  PurgeReport report;
};

TEST_CASE_METHOD(Stocked, "old metadata files go after a commit, only if the table asks") {
  for (const char* value : {"1", "2", "3"}) {
    catalog.write(setting("c.s.t", "a", value));
  }
  CHECK(filesBelow(place + "/metadata") == 5);
  CHECK(catalog.check({.files = true}).unusedFiles == 2);

  catalog.write(setting("c.s.t", kDeleteAfterCommit, "TRUE"));
  catalog.write(setting("c.s.t", "a"), {.dryRun = true});
  CHECK(filesBelow(place + "/metadata") == 5);
  catalog.write(setting("c.s.t", kPreviousVersions, "1"));
  CHECK(filesBelow(place + "/metadata") == 4);
  CHECK(catalog.check({.files = true}).unusedFiles == 2);
  CHECK(faults({.files = true}).empty());
}

TEST_CASE_METHOD(Stocked, "an old metadata file stays if the commit fails, or may have") {
  catalog.write(setting("c.s.t", kDeleteAfterCommit, "true"));
  const Stage stage{
      .commit = [](store::Txn&) { throw Error(ErrorCode::outcomeUnknown, "staged"); }};
  CHECK_FAILS(stagedCatalog(store.location(), stage, options()).write(setting("c.s.t", "a")),
              outcomeUnknown, "staged");
  CHECK(filesBelow(place + "/metadata") == 4);
}

TEST_CASE_METHOD(Stocked, "an old metadata file that may be needed is spared, with a warning") {
  std::string reason;
  SECTION("by gc.enabled") {
    catalog.write(setting("c.s.t", "gc.enabled", "false"));
    reason = "gc.enabled is false";
  }
  SECTION("by a twin") {
    catalog.write({Register::fromFile(Name::parse("c.s.twin"), metadataPath("c.s.t"))});
    catalog.write(dropping("c.s.twin"));
    reason = "c.s.twin may have files there";
  }
  SECTION("by a warehouse that has moved") {
    catalog.write(setting("c", "warehouse", outside));
    reason = "not inside the warehouse";
  }
  catalog.write(setting("c.s.t", "a"));
  const std::size_t before = files();
  const WriteResult result = catalog.write(setting("c.s.t", kDeleteAfterCommit, "true"));
  CHECK_THAT(result.warnings.at(0), Catch::Contains(reason));
  CHECK(files() == before + 1);
}

TEST_CASE_METHOD(Stocked, "a purge deletes the files that a drop asked for, and only those") {
  catalog.write(create(Kind::table, "c.s.kept"));
  catalog.write(create(Kind::table, "c.s.neighbour"));
  catalog.write(moving("c.s.neighbour", place + "2"));
  catalog.write(dropping("c.s.kept"));
  catalog.write(droppingWithFiles("c.s.t"));
  CHECK(files() == 6);

  purge({.droppedAge = 1h, .files = true});
  purge({.historyAge = 0ms});
  purge({.droppedAge = 0ms, .dryRun = true, .files = true});
  CHECK(report.deletedFiles == 3);
  CHECK(files() == 6);

  const std::uint64_t bytes = report.deletedBytes;
  CHECK(purge().empty());
  CHECK(report.droppedEntities == 2);
  CHECK(report.deletedBytes == bytes);
  CHECK(files() == 3);
  CHECK_FALSE(fs::exists(place));
}

TEST_CASE_METHOD(Stocked, "files stay unless both the last drop and the purge ask for them") {
  catalog.write(droppingWithFiles("c.s"));
  SECTION("an undrop takes the request back") {
    catalog.write(undropping("c.s"));
    catalog.write(cascading("c.s"));
    purge();
  }
  SECTION("within one plan too") {
    catalog.write(undropping("c.s"));
    catalog.apply(
        std::vector<Step>{{droppingWithFiles("c.s.t")}, {undropping("c.s.t")}, {cascading("c.s")}});
    purge();
  }
  SECTION("a purge without files") {
    purge({.droppedAge = 0ms});
  }
  CHECK(report.droppedEntities == 2);
  CHECK(files() == 3);
}

TEST_CASE_METHOD(Stocked, "a purge spares a table's files where they may not be deleted") {
  std::string reason = "c.s.other";
  std::string folder = place;
  const auto drop = [&] { catalog.write(droppingWithFiles("c.s.t")); };
  catalog.write(create(Kind::table, "c.s.other"));
  SECTION("gc.enabled") {
    catalog.write(setting("c.s.t", "gc.enabled", "false"));
    drop();
    reason = "gc.enabled is false";
  }
  SECTION("outside the warehouse") {
    catalog.write(setting("c", "warehouse", outside));
    drop();
    reason = "not inside the warehouse";
  }
  SECTION("behind a link") {
    drop();
    folder = store.dir() / GENERATE("outside", "lake/moved");
    fs::rename(place, folder);
    fs::create_directory_symlink(folder, place);
    reason = "symbolic link";
  }
  SECTION("another table is at or in its place") {
    drop();
    catalog.write(moving("c.s.other", place + GENERATE("", "/data/inner")));
  }
  SECTION("a table that can be restored is there") {
    drop();
    catalog.write(moving("c.s.other", place));
    advance(1h);
    catalog.write(dropping("c.s.other"));
  }
  SECTION("another table has moved away from there") {
    drop();
    catalog.write(moving("c.s.other", place));
    catalog.write(moving("c.s.other", root + "/new"));
  }
  SECTION("the warehouse is a link, and another table has the same place by its real path") {
    drop();
    fs::rename(root, outside);
    fs::create_directory_symlink(outside, root);
    catalog.write(moving("c.s.other", outside + "/t"));
  }
  SECTION("another table writes its data there") {
    drop();
    catalog.write(setting("c.s.other", "write.data.path", place + "/data"));
  }
  SECTION("another table reaches it through a link") {
    drop();
    fs::create_directory_symlink(place, root + "/alias");
    confined().write(moving("c.s.other", root + "/alias/data"));
  }
  advance(1h);
  const std::size_t before = filesBelow(folder);
  CHECK_THAT(purge({.droppedAge = now.load() - kStart, .files = true}), Catch::Contains(reason));
  CHECK(report.droppedEntities == 1);
  CHECK(filesBelow(folder) == before);
}

TEST_CASE_METHOD(Stocked, "a folder that purged tables share goes only if all of them let it") {
  const std::string other = GENERATE("c.s.before", "c.s.when_t_is_done");
  catalog.write(droppingWithFiles("c.s.t"));
  catalog.write(create(Kind::table, other));
  catalog.write(moving(other, place));
  std::size_t left = 4;
  SECTION("one did not ask") {
    catalog.write(dropping(other));
  }
  SECTION("one has gc.enabled=false") {
    catalog.write(setting(other, "gc.enabled", "false"));
    catalog.write(droppingWithFiles(other));
    left = 5;
  }
  SECTION("both asked") {
    catalog.write(droppingWithFiles(other));
    left = 0;
  }
  purge({.droppedAge = 0ms, .dryRun = true, .files = true});
  const std::size_t foretold = report.deletedFiles;
  purge();
  CHECK(report.deletedFiles == foretold);
  CHECK(filesBelow(place) == left);
}

TEST_CASE_METHOD(Stocked,
                 "a purge spares what is newer than the drop, as a new table's files are") {
  catalog.write(droppingWithFiles("c.s.t"));
  const std::string staged = place + "/data/staged.parquet";
  writeFile(staged, "rows");
  fs::last_write_time(staged, fs::file_time_type::clock::now() + 1h);
  CHECK(purge() == "1 file there is newer than the drop");
  CHECK(files() == 1);
}

TEST_CASE_METHOD(Stocked, "a purge spares the folder of the store itself", "[sqlite]") {
  catalog.write(droppingWithFiles("c.s.t"));
  catalog.copyTo(place + "/store.db");
  catalog = Catalog(place + "/store.db", options());
  CHECK(purge() == "the store itself is there");
}

TEST_CASE_METHOD(Stocked, "a purge deletes nothing of a table that is restored under it") {
  catalog.write(droppingWithFiles("c.s.t"));
  const Stage stage{.onBegin = [&](store::Mode mode) {
    if (mode == store::Mode::optimistic && !exists("c.s.t")) {
      catalog.write(undropping("c.s.t"));
    }
  }};
  CHECK(
      stagedCatalog(store.location(), stage, options()).purge(Name(), kWithFiles).sparedEntities ==
      1);
  CHECK(files() == 3);
}

TEST_CASE_METHOD(Housed, "a purge that cannot reach the files leaves their table restorable") {
  confined().write(moving("c.s.t", "s3://bucket/lake/t"));
  catalog.write(setting("c", "warehouse", "s3://bucket/lake"));
  CHECK_THAT(catalog.write(setting("c", "s3.endpoint", "no URL")).warnings.at(0),
             Catch::Contains("s3.endpoint cannot be used"));
  catalog.write(droppingWithFiles("c.s.t"));
  CHECK_FAILS(catalog.purge(Name(), kWithFiles), storage, "cannot reach s3://bucket/lake/t");
  CHECK_THAT(catalog.check({.files = true}).warnings.at(0), Catch::Contains("was not searched"));
  CHECK(catalog.write(undropping("c.s.t")).outcome == Outcome::applied);
}

TEST_CASE_METHOD(Stocked, "a purge follows no link within a table's folder") {
  fs::create_directory(outside);
  writeFile(outside + "/precious", "x");
  fs::create_directory_symlink(outside, place + "/data/link");
  catalog.write(droppingWithFiles("c.s.t"));
  CHECK(purge() == "it is a symbolic link");
  CHECK(report.deletedFiles == 3);
  CHECK(fs::exists(outside + "/precious"));
}

TEST_CASE_METHOD(Stocked,
                 "in a folder that tables share, a purge takes one table's metadata alone") {
  catalog.write(create(Kind::table, "c.s.other"));
  for (const char* table : {"c.s.t", "c.s.other"}) {
    catalog.write(setting(table, "write.metadata.path", root + "/meta"));
  }
  catalog.write(setting("c.s.t", "write.data.path", root + "/data"));
  catalog.write(droppingWithFiles("c.s.t"));
  CHECK(purge() == "other tables may share its write.data.path");
  CHECK(filesBelow(root + "/meta") == 1);
  CHECK(faults({.files = true}).empty());
}

TEST_CASE_METHOD(Stocked,
                 "a purge that is cut short restores no table without files, and goes on") {
  catalog.write(droppingWithFiles("c.s"));
  const int cutAt = GENERATE(1, 2);
  int commits = 0;
  const Stage stage{.commit = [&](store::Txn& txn) {
    if (++commits == cutAt) {
      throw Error(ErrorCode::storage, "staged");
    }
    txn.commit();
  }};
  CHECK_FAILS(stagedCatalog(store.location(), stage, options()).purge(Name(), kWithFiles), storage,
              "staged");
  CHECK(files() == (cutAt == 1 ? 3 : 0));
  if (cutAt == 2) {
    CHECK_FAILS(catalog.write(undropping("c.s")), notFound, "past restoring");
    fs::create_directory(place);
    writeFile(place + "/left-over", "x");
  }
  purge();
  CHECK(report.droppedEntities == 2);
  CHECK(files() == 0);
  CHECK(faults().empty());
}

TEST_CASE_METHOD(Stocked, "check finds a lost metadata file, and a repair writes it again") {
  const std::string path = metadataPath("c.s.t");
  const std::string contents = readFile(path);
  fs::remove_all(root);
  CHECK(faults().empty());
  CHECK(faults({.repair = true, .dryRun = true, .files = true}) == Texts{"missing_file"});
  CHECK_FALSE(fs::exists(path));
  CHECK(catalog.check({.repair = true, .files = true}).repaired == 1);
  CHECK(readFile(path) == contents);
  CHECK(faults({.files = true}).empty());
}

TEST_CASE_METHOD(Stocked, "check finds a changed metadata file, and a repair leaves it") {
  const std::string path = metadataPath("c.s.t");
  std::string contents = readFile(path);
  writeFile(path, "\n " + contents);
  CHECK(faults({.files = true}).empty());

  contents.replace(contents.find("long"), 4, "date");
  contents = contents.substr(0, GENERATE(as<std::size_t>(), 0, 99, std::string::npos));
  writeFile(path, contents);
  CHECK(faults({.repair = true, .files = true}) == Texts{"changed_file"});
  CHECK(readFile(path) == contents);
}

TEST_CASE_METHOD(Housed,
                 "check accepts another catalog's spelling, and repairs a gzip file as gzip") {
  const std::string path = outside + "/v3.gz.metadata.json";
  fs::create_directory(outside);
  writeFile(path, R"({"format-version":1, "location":"/t/", "last-column-id":1, "last-updated-ms":1,
    "schema":{"type":"struct","fields":[{"id":1,"name":"a","type":"LONG","required":false}]},
    "partition-spec":[], "current-snapshot-id":-1})");
  catalog.write({Register::fromFile(Name::parse("c.s.x"), path)});
  REQUIRE(metadataPath("c.s.x") == path);
  CHECK(faults({.files = true}).empty());

  fs::remove(path);
  catalog.check({.repair = true, .files = true});
  CHECK(readFile(path).starts_with("\x1f\x8b"));
  CHECK(faults({.files = true}).empty());
}

TEST_CASE_METHOD(Stocked, "check lists the metadata files that no table, live or dropped, names") {
  fs::create_directories(root + "/killed/metadata");
  const std::string orphan = root + "/killed/metadata/00000-a.metadata.json";
  writeFile(orphan, "{}");
  writeFile(root + "/later.metadata.json", "{}");
  fs::last_write_time(root + "/later.metadata.json", fs::file_time_type::clock::now() + 1h);
  catalog.write(dropping("c.s.t"));
  Texts unused;
  const CheckReport found =
      catalog.check({.files = true, .onUnusedFile = [&](const UnusedFile& file) {
                       unused.push_back(file.location);
                     }});
  CHECK(unused == Texts{"file://" + orphan});
  CHECK(found.unusedBytes == 2);
  CHECK(found.faults == 0);
}

}  // namespace
}  // namespace idemcat::test
