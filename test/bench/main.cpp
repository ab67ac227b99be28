// Times calls into the library for scripts/bench, and prints the figures as JSON.

#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/measure.hpp"

namespace idemcat::bench {
namespace {

nlohmann::json measure(const std::vector<std::string>& words) {
  if (words.size() == 3 && words[0] == "window") {
    return measureWindow(std::stoul(words[1]), std::stoul(words[2]));
  }
  if (words.size() == 3 && words[0] == "sqlite") {
    return measureSqlite(std::stoul(words[1]), std::stoul(words[2]));
  }
  if (words.size() == 2 && words[0] == "postgres") {
    return measurePostgres(std::stoul(words[1]));
  }
  throw std::invalid_argument(
      "expected `window SAMPLES KEYS`, `sqlite SAMPLES KEYS` or `postgres SAMPLES`");
}

}  // namespace
}  // namespace idemcat::bench

int main(int argc, char** argv) {
  try {
    std::cout << idemcat::bench::measure({argv + 1, argv + argc}) << '\n';
  } catch (const std::exception& error) {
    std::cerr << "bench_library: " << error.what() << '\n';
    return 1;
  }
}
