#include "fuzz.hpp"
#include "idemcat/name.hpp"
#include "idemcat/schema.hpp"

void idemcat::fuzz::fuzzOne(std::string_view input) {
  if (const auto name = unlessInvalid([&] { return Name::parse(input); })) {
    expect(Name::parse(name->toString()) == *name, "a printed name reads back");
  }
  if (const auto name = unlessInvalid([&] { return Name({std::string(input)}); })) {
    expect(Name::parse(name->toString()) == *name, "any part can be quoted");
  }
  if (const auto paths = unlessInvalid([&] { return ColumnPath::parseList(input); })) {
    for (const ColumnPath& path : *paths) {
      expect(ColumnPath::parse(path.toString()) == path, "a printed column path reads back");
    }
  }
}
