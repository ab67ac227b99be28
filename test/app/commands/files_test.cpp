// purge --files and check --files, as they are typed and printed.

#include "support/files.hpp"

#include <filesystem>

#include "app/shop.hpp"

namespace idemcat::test {
namespace {

struct ShopWithFiles : Shop {
  ShopWithFiles() {
    ok({"alter", "shop", "--set", "warehouse=" + lake.path().string()});
    const Json table = json({"alter", kOrders, "--set", "a=1"}).at("entity");
    location = table.at("location");
    file = table.at("metadata_location").get<std::string>().substr(std::string("file://").size());
  }

  TempDir lake;
  std::string location;
  std::filesystem::path file;
};

TEST_CASE_METHOD(ShopWithFiles, "purge --files says what it deleted, and what it spared and why") {
  const Words purge{"purge", "--dropped", "0s", "--files"};
  const auto bytes = std::filesystem::file_size(file);
  std::filesystem::create_symlink(lake.path(), file.parent_path() / "link");
  ok({"create-table", "shop.sales.plain", "--column", "a int"});
  ok({"drop", "shop.sales.plain"});
  ok({"drop", kOrders, "--purge-files"});
  fails({"purge", "--files"}, 2, "--dropped");
  fails(purge, 2, "add --yes");
  CHECK_THAT(ok({"purge", "--dropped", "0s", "--dry-run"}), Catch::Contains("lacks --files"));

  const std::string preview = ok(purge + Words{"--dry-run"});
  CHECK_THAT(preview,
             Catch::Contains("would remove dropped table shop.sales.orders and 1 file (" +
                             std::to_string(bytes) + " bytes) at " + location + "\n  spared " +
                             location + "/metadata/link: it is a symbolic link\n"));
  CHECK_THAT(preview, Catch::Contains("since its drop did not ask for them"));

  const Json report = json(purge + Words{"--yes"});
  CHECK(report.at("deleted_bytes") == bytes);
  CHECK(each(report.at("entities"), "deleted_files") == Json{1, 0});
  CHECK(each(report["entities"][0].at("spared_files"), "reason") == Json{"it is a symbolic link"});
  CHECK_FALSE(std::filesystem::exists(file));
}

TEST_CASE_METHOD(ShopWithFiles, "DROP TABLE with PURGE asks for the files") {
  writeFile(lake / "drop.sql", "DROP TABLE shop.sales.orders PURGE;");
  CHECK(json({"apply", lake / "drop.sql"})[0].at("request").at("purge_files") == true);
}

TEST_CASE_METHOD(ShopWithFiles,
                 "check --files exits 7 for a lost file, but not for an unused one") {
  const std::string unused = file.parent_path() / "old.metadata.json";
  std::filesystem::rename(file, unused);
  ok({"check"});
  fails({"check", "--files"}, 7, "`idemcat check --files --repair` mends 1");

  const Json report = json({"check", "--files", "--repair"});
  CHECK(each(report.at("faults"), "kind") == Json{"missing_file"});
  CHECK(each(report.at("unused_files"), "location") == Json{"file://" + unused});
  CHECK(readFile(file) == readFile(unused));
  CHECK_THAT(ok({"check", "--files"}),
             Catch::Contains("checked 4 entities and 1 metadata file: no faults; 1 unused file"));
}

}  // namespace
}  // namespace idemcat::test
