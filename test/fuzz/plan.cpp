#include "fuzz.hpp"
#include "idemcat/request.hpp"

void idemcat::fuzz::fuzzOne(std::string_view input) {
  Notes notes;
  const auto steps = unlessInvalid([&] { return parsePlan(input, "default", &notes); });
  for (const Step& step : steps.value_or(std::vector<Step>{})) {
    if (const auto json = unlessInvalid([&] { return step.request.toJson(); })) {
      expect(Request::fromJson(*json).toJson() == *json, "the canonical form reads back");
    }
  }
}
