#include <filesystem>

#include "catalog/housed.hpp"
#include "support/staged_store.hpp"

namespace idemcat::test {
namespace {

TEST_CASE_METHOD(Housed, "each commit writes one metadata file, and a replay or dry run none") {
  CHECK(show("c.s.t").table->location.empty());
  catalog.write(setting("c.s.t", "a"), {.dryRun = true});
  CHECK(files() == 0);

  catalog.write(setting("c.s.t", "a"), keyed("k"));
  catalog.write(setting("c.s.t", "a"), keyed("k"));
  CHECK(files() == 1);
  const TableInfo table = *show("c.s.t").table;
  CHECK(table.location == "file://" + root + "/" + table.uuid.toString());
  CHECK(readFile(metadataPath("c.s.t")) ==
        catalog.show(Name::parse("c.s.t"), {.withMetadata = true}).table->metadata);

  catalog.write(renaming("c.s.t", "c.s.u"));
  CHECK(show("c.s.u").table->metadataLocation == table.metadataLocation);
}

TEST_CASE_METHOD(Housed, "a file goes after a certain failure, and stays after a doubtful one") {
  const ErrorCode code = GENERATE(ErrorCode::storage, ErrorCode::outcomeUnknown);
  const Stage stage{.commit = [&](store::Txn&) {
    CHECK(files() == 1);
    throw Error(code, "staged");
  }};
  Catalog failing = stagedCatalog(store.location(), stage, options());
  CHECK(errorOf([&] { failing.write(setting("c.s.t", "a")); }).code() == code);
  CHECK(files() == (code == ErrorCode::storage ? 0 : 1));
}

TEST_CASE_METHOD(Housed, "no metadata file is written through a symbolic link") {
  const TempDir elsewhere;
  fs::create_directory(root);
  fs::create_directory_symlink(elsewhere.path(), root + "/" + show("c.s.t").table->uuid.toString());
  CHECK_FAILS(catalog.write(setting("c.s.t", "a")), storage, "check the catalog's warehouse");
  CHECK(fs::is_empty(elsewhere.path()));
  CHECK(versionOf("c.s.t") == 1);
}

TEST_CASE_METHOD(Housed, "a warehouse is a directory or an S3 prefix, stored absolute") {
  catalog.write(setting("c", "warehouse", "a/../lake/"));
  CHECK(show("c").properties.at("warehouse") == fs::current_path() / "lake");
  catalog.write(setting("c", "warehouse", "s3://b/p/"));
  CHECK(show("c").properties.at("warehouse") == "s3://b/p");
  for (const auto& bad : {std::pair("gs://b/p", "only object storage supported is S3"),
                          {"s3://", "names no bucket"},
                          {"s3://user:secret@b/p", "the warehouse has credentials"},
                          {"s3:/b/p", "mistyped"},
                          {"S3://b/p", "mistyped"},
                          {"s3://b/p/../q", "empty, . or .."},
                          {"s3://b//p", "empty, . or .."},
                          {"s3://b/p*", "access policy"}}) {
    CHECK_FAILS(catalog.write(setting("c", "warehouse", bad.first)), invalid, bad.second);
  }
}

TEST_CASE_METHOD(Housed, "register adopts a file as it is") {
  catalog.write(setting("c.s.t", "owner", "me"));
  const WriteResult result =
      catalog.write({Register::fromFile(Name::parse("c.s.twin"), metadataPath("c.s.t"))});
  CHECK_THAT(result.warnings.at(0), Catch::Contains("would share files with"));
  CHECK(files() == 1);
  CHECK(metadataPath("c.s.twin") == metadataPath("c.s.t"));
  CHECK(show("c.s.twin").properties == show("c.s.t").properties);

  writeFile(store.dir() / "empty.json", "{}");
  CHECK_FAILS(catalog.write({Register::fromFile(Name::parse("c.s.x"), store.dir() / "empty.json")}),
              invalid, "lacks the field 'format-version'");
  CHECK_FAILS(catalog.write({Register{Name::parse("c.s.x"), "/x.json", "{"}}), invalid, "/x.json");
}

TEST_CASE_METHOD(Housed, "a table's location is one that engines can use") {
  const auto registering = [](const std::string& location) {
    return Request{Register{Name::parse("c.s.x"), "/x.json",
                            R"({
        "format-version":1, "last-column-id":0, "schema":{"fields":[]}, "location":")" +
                                location + "\"}"}};
  };
  CHECK_FAILS(catalog.write(registering("gs://b/t")), invalid, "gs:// URL");
  CHECK_FAILS(catalog.write(registering("/a#b")), invalid, "engines misread");
  CHECK_FAILS(catalog.write(setting("c", "warehouse", "/a?b")), invalid, "engines misread");
  const Commit moving{Name::parse("c.s.t"), "[]",
                      R"([{"action":"set-location","location":"gs://b/t"}])"};
  CHECK_FAILS(catalog.write({moving}), invalid, "object storage");
  CHECK(catalog.write(registering("/elsewhere")).warnings.empty());
}

TEST_CASE_METHOD(Housed, "a write that only gives a table its first file says so") {
  const Request nothing{Commit{Name::parse("c.s.t")}};
  catalog.write(nothing);
  CHECK(history("c.s.t").back().differences.at(0).describe() == "+ metadata file");
  CHECK(catalog.write(nothing).differences.empty());
  CHECK(files() == 1);
}

}  // namespace
}  // namespace idemcat::test
