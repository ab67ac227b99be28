#include "bench/measure.hpp"

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <vector>

#include <fmt/core.h>

namespace idemcat::bench {
namespace {

double microsOf(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  const auto end = std::chrono::steady_clock::now();
  return std::chrono::duration<double, std::micro>(end - start).count();
}

double medianOf(std::vector<double> figures) {
  std::ranges::sort(figures);
  return figures.at(figures.size() / 2);
}

}  // namespace

std::pair<double, double> medianMicros(std::size_t samples, const Work& first, const Work& second) {
  for (std::size_t i = 0; i <= samples / 10; ++i) {
    first();
    second();
  }
  std::vector<double> firsts(samples);
  std::vector<double> seconds(samples);
  for (std::size_t i = 0; i < samples; ++i) {
    if (i % 2 == 0) {
      firsts[i] = microsOf(first);
      seconds[i] = microsOf(second);
    } else {
      seconds[i] = microsOf(second);
      firsts[i] = microsOf(first);
    }
  }
  return {medianOf(std::move(firsts)), medianOf(std::move(seconds))};
}

void verify(bool holds, std::string_view claim) {
  if (!holds) {
    throw std::runtime_error(fmt::format("it is not true that {}", claim));
  }
}

}  // namespace idemcat::bench
