#include "postgres/shop.hpp"

#include <future>

#include <fmt/core.h>

namespace idemcat::test {

Request tableCreation(const std::string& name) {
  return {
      Create{.name = Name::parse(name), .layout = {{parseColumns("id long")}}, .parents = true}};
}

Request propertyChange(const std::string& name, const std::string& key) {
  return {Alter{Name::parse(name), {SetProperty{key, "set"}}}};
}

void stockShop(const std::string& location) {
  Catalog(location, {.create = true}).write(tableCreation(kOrders));
}

void Shop::setDefault(const std::string& setting) const {
  sql(fmt::format(R"(ALTER DATABASE "{}" SET {})", sql("SELECT current_database()").front(),
                  setting));
}

std::int64_t versionAt(const std::string& location, const std::string& name) {
  return toInt(Catalog(location).show(Name::parse(name)).version);
}

std::vector<std::string> faultsAt(const std::string& location) {
  std::vector<std::string> faults;
  Catalog(location).check({}, [&](const Fault& fault) { faults.push_back(fault.message); });
  return faults;
}

Finished runTool(const std::string& location, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {toolPath(), "--db", location});
  return run({std::move(arguments)});
}

void onThreads(int count, const std::function<void(int)>& work) {
  std::vector<std::future<void>> running;
  running.reserve(count);
  for (int index = 0; index < count; ++index) {
    running.push_back(std::async(std::launch::async, work, index));
  }
  for (std::future<void>& each : running) {
    each.get();
  }
}

}  // namespace idemcat::test
