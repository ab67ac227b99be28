#include <catch2/catch.hpp>

#include "faults/every_point.hpp"
#include "support/stored_formats.hpp"

namespace idemcat::test {
namespace {

TEST_CASE("an upgrade survives a fault at every point", "[power][sqlite]") {
  const TestStore store(Backend::sqlite);
  loadFormat(store, 1);
  const auto write = [](const std::string& location, const CatalogOptions& options) {
    Catalog(location, options)
        .write(Request::fromJson(R"({"op":"undrop","name":"shop.old"})"),
               {.key = Key::fromText("the first write")});
  };
  // One transaction for the upgrade, and one for the write.
  breakAtEveryPoint({{{kStoreFile, readFile(store.location())}}, write, 2},
                    {.clock = [] { return fromEpochMs(1'800'000'000'000); }});
}

}  // namespace
}  // namespace idemcat::test
