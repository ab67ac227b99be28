// One contract, for each kind of storage.

#include "warehouse/files.hpp"

#include <array>
#include <chrono>
#include <map>
#include <optional>

#include <fmt/core.h>

#include "support/bucket.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace idemcat::test {
namespace {

using namespace std::chrono_literals;
using warehouse::ListedFile;
using warehouse::NewFile;
using SizesByName = std::map<std::string, std::uint64_t>;

struct OnDisk {
  TempDir dir;
  std::string root = "file://" + (dir / "lake");
};

struct OnS3 {
  Bucket bucket;
  std::string root = bucket / "lake";
};

template <typename Place>
struct Storage : Place {
  [[nodiscard]] std::string at(const std::string& name) const { return this->root + "/" + name; }
  void put(const std::string& name, std::string_view contents) const {
    files->create(std::array{NewFile{at(name), contents}});
  }
  [[nodiscard]] std::optional<std::string> read(const std::string& name,
                                                std::size_t limit = 100) const {
    return files->read(at(name), limit);
  }
  [[nodiscard]] SizesByName list(const std::string& folder) const {
    SizesByName found;
    files->list(at(folder), [&](const ListedFile& file) {
      found[file.location.substr(at("").size())] += file.bytes;
    });
    return found;
  }

  std::unique_ptr<warehouse::Files> files =
      warehouse::filesAt(this->root, {{"warehouse", this->root}}, 30s);
};

template <typename Place>
void checkContractOfFiles() {
  const Storage<Place> storage;

  SECTION("a file is read as it was written") {
    const std::string bytes("a\0\xff\r\n", 5);
    storage.put("t/metadata/a", bytes);
    storage.put("t/metadata/empty", "");
    CHECK(storage.read("t/metadata/a") == bytes);
    CHECK(storage.read("t/metadata/empty") == "");
    CHECK_FALSE(storage.read("t/metadata/b"));
    CHECK_FALSE(storage.read("nowhere/b"));
    storage.files->list(storage.at("t"), [](const ListedFile& file) {
      CHECK(std::chrono::abs(systemNow() - file.modified) < 1h);
    });
  }
  SECTION("no file is overwritten") {
    storage.put("t/a", "first");
    for (const std::string& other :
         {std::string("other"), std::string(), std::string(3U << 20U, 'x')}) {
      CHECK_FAILS(storage.put("t/a", other), storage, "t/a");
    }
    CHECK(storage.read("t/a") == "first");
  }
  SECTION("a read stops at its limit") {
    for (const std::size_t size : {10U, 2U << 20U}) {
      const std::string name = fmt::format("t/{}", size);
      storage.put(name, std::string(size, 'x'));
      CHECK(storage.read(name, size).value().size() == size);
      CHECK_FAILS(storage.read(name, size - 1), invalid, name);
    }
  }
  SECTION("names are taken literally") {
    const std::string folder = "a b+c%20=&é";
    SizesByName expected;
    for (const char* odd : {"a b", "a+b", "a%2Bb", "%", "k=v&l=w", "日本語", "<'\">", "~!(),;:@"}) {
      const std::string name = fmt::format("{}/{}", folder, odd);
      storage.put(name, name);
      CHECK(storage.read(name) == name);
      expected[name] = name.size();
    }
    CHECK(storage.list(folder) == expected);
    storage.files->list(storage.at(folder), [&](const ListedFile& file) {
      storage.files->remove(std::array{file.location});
    });
    CHECK(storage.list(folder).empty());
  }
  SECTION("a list leaves out a neighbour whose name begins the same") {
    for (const char* name : {"t/a", "t/deep/er/b", "t2/c", "t.d"}) {
      storage.put(name, "x");
    }
    CHECK(storage.list("t") == SizesByName{{"t/a", 1}, {"t/deep/er/b", 1}});
    CHECK(storage.list("t/") == storage.list("t"));
    CHECK(storage.list("u").empty());
  }
  SECTION("a list goes on beyond 1,000 files") {
    std::vector<NewFile> many;
    SizesByName expected;
    for (int number = 0; number < 1010; ++number) {
      const std::string name = fmt::format("t/a+ {}", number);
      many.push_back({storage.at(name), "x"});
      expected[name] = 1;
    }
    storage.files->create(many);
    CHECK((storage.list("t") == expected));
  }
  SECTION("a removal takes the files named, and passes over those that are gone") {
    storage.put("t/a", "x");
    storage.put("t/ab", "x");
    storage.files->remove(std::array{storage.at("t/a"), storage.at("t/gone"), storage.at("u/a")});
    CHECK(storage.list("t") == SizesByName{{"t/ab", 1}});
  }
}

TEST_CASE("local files keep the contract") {
  checkContractOfFiles<OnDisk>();
}

TEST_CASE("files on S3 keep the contract", "[s3]") {
  checkContractOfFiles<OnS3>();
}

}  // namespace
}  // namespace idemcat::test
