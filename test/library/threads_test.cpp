#include <thread>

#include <fmt/core.h>

#include "catalog/tree_lock.hpp"
#include "library/fixture.hpp"

namespace idemcat::test {
namespace {

using catalog::TreeLock;

constexpr int kThreads = 16;
constexpr int kWritesEach = 10;

/// Alters c.s.t from many threads, reading it in between. Gives the number of failures.
int alterFromThreads(Catalog& shared, const std::string& prefix) {
  std::atomic<int> failures = 0;
  std::vector<std::jthread> threads;
  threads.reserve(kThreads);
  for (int thread = 0; thread < kThreads; ++thread) {
    threads.emplace_back([&, thread] {
      for (int i = 0; i < kWritesEach; ++i) {
        const std::string name = fmt::format("{}.{}.{}", prefix, thread, i);
        try {
          shared.write(setting("c.s.t", name), keyed(name));
          failures += shared.show(Name::parse("c.s.t")).properties.contains(name) ? 0 : 1;
        } catch (const Error&) {
          ++failures;
        }
      }
    });
  }
  threads.clear();
  return failures;
}

bool isFree(TreeLock& lock, const store::Path& path) {
  try {
    const TreeLock::Hold hold(lock, path, store::deadlineAfter(0ms));
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

TEST_CASE_METHOD(Fixture, "threads that share a catalog never meet in the store", "[threads]") {
  CHECK(alterFromThreads(catalog, "a") == 0);
  CHECK(catalog.statistics().conflicts == 0);
  CHECK(versionOf("c.s.t") == 1 + kThreads * kWritesEach);
}

TEST_CASE_METHOD(Fixture, "two catalogs full of threads do meet, and lose nothing", "[threads]") {
  Catalog other(store.location(), options());
  int otherFailures = 0;
  std::jthread rival([&] { otherFailures = alterFromThreads(other, "b"); });
  const int failures = alterFromThreads(catalog, "a");
  rival.join();

  CHECK(failures + otherFailures == 0);
  CHECK(catalog.statistics().conflicts + other.statistics().conflicts > 0);
  CHECK(show("c.s.t").properties.size() == 2 * kThreads * kWritesEach);
  CHECK(versionOf("c.s.t") == 1 + 2 * kThreads * kWritesEach);
  CHECK(faults().empty());
}

TEST_CASE("the tree lock excludes a path's ancestors and descendants only", "[threads][sqlite]") {
  TreeLock lock;
  {
    const TreeLock::Hold hold(lock, {"m", "c", "s"}, store::deadlineAfter(0ms));
    CHECK_FALSE(isFree(lock, {"m", "c", "s"}));
    CHECK_FALSE(isFree(lock, {"m", "c"}));
    CHECK_FALSE(isFree(lock, {"m", "c", "s", "t"}));
    CHECK(isFree(lock, {"m", "c", "other"}));
  }
  CHECK(lock.queued() == 0);
}

TEST_CASE("no one overtakes a thread that waits for the tree lock", "[threads][sqlite]") {
  TreeLock lock;
  std::optional<TreeLock::Hold> table(std::in_place, lock, store::Path{"m", "s", "t"},
                                      store::deadlineAfter(0ms));
  std::jthread parent([&] {
    const TreeLock::Hold hold(lock, {"m", "s"}, store::deadlineAfter(1min));
  });
  while (lock.queued() < 2) {
    std::this_thread::yield();
  }
  CHECK_FALSE(isFree(lock, {"m", "s", "sibling"}));
  table.reset();
  parent.join();
  CHECK(isFree(lock, {"m", "s", "sibling"}));
}

}  // namespace idemcat::test
