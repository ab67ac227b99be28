#include <filesystem>
#include <set>

#include <catch2/catch.hpp>

#include "faults/faulty_vfs.hpp"
#include "idemcat/catalog.hpp"
#include "support/test_store.hpp"

namespace idemcat::test {
namespace {

TEST_CASE("a metadata file and every new folder above it are synced before the commit") {
  namespace fs = std::filesystem;
  const TestStore store;
  const fs::path top = fs::canonical(store.dir().path());
  Catalog catalog(store.location(), {.create = true});
  catalog.write({Create{.kind = Kind::catalog,
                        .name = Name::parse("shop"),
                        .properties = {{"warehouse", top / "lakes/shop"}}}});

  const Catalog reader(store.location());
  std::set<fs::path> syncedInTime;
  const FsyncWatch watch([&](const fs::path& path) {
    if (!reader.find(Name::parse("shop.sales.orders"))) {
      syncedInTime.insert(path);
    }
  });
  const WriteResult result = catalog.write(Request::fromJson(
      R"({"op":"create-table","name":"shop.sales.orders","columns":"id long","parents":true})"));

  fs::path path = result.entity->table->metadataLocation.substr(std::string_view("file://").size());
  std::set<fs::path> needed{top};
  for (; path != top && path.has_relative_path(); path = path.parent_path()) {
    needed.insert(path);
  }
  CHECK(syncedInTime == needed);
}

}  // namespace
}  // namespace idemcat::test
