#pragma once

// What each name of a type means: to idemcat itself, and to each dialect of SQL.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "idemcat/schema.hpp"
#include "idemcat/sql.hpp"

namespace idemcat::model {

/// What may follow the name of a type.
enum class TypeForm : std::uint8_t {
  plain,
  integer,   ///< `(11) unsigned`
  serial,    ///< Nothing, and it is never null.
  floating,  ///< `precision`, `(24)`, `(7,4)`
  decimal,   ///< `(10,2)`
  temporal,  ///< `(3) with time zone`
  limited,   ///< `varying(20)`: a limit, which is not kept.
  longText,  ///< `varchar`, or `varbinary`, which makes it bytes.
  fixed,     ///< `(16)` or `[16]`, which makes it a fixed.
  bits,      ///< `(1)` for a boolean; more for bytes.
  spatial,   ///< `('EPSG:4326', vincenty)`
  interval,  ///< `day(2) to second`
  opaque,    ///< Arguments that have no part in the result: `('a', 'b')`.
  vector,    ///< `(3)` or `(float, 3)`
  nested,    ///< The types that it holds.
  multiset,  ///< `<T>`, for a map from T to its count.
};

enum class Fit : std::uint8_t {
  exact,
  widened,  ///< Iceberg has no type so narrow.
  lossy,    ///< Iceberg has nothing like it.
};

struct TypeMeaning {
  TypeKind kind = TypeKind::string;
  TypeForm form = TypeForm::plain;
  Fit fit = Fit::exact;
  /// The precision of a decimal, or the length of a fixed, where none is typed.
  int size = 0;
  int scale = 0;
};

struct TypeLookup {
  /// Null for a name that is unknown, or that only engines know and they disagree on.
  const TypeMeaning* meaning = nullptr;
  /// Whether, with no dialect, some engine would read another type.
  bool isAmbiguous = false;
};

/// `word` is in lower case. A dialect reads its own names, and those that all share. With none,
/// a name that only some engines have means what it does to them.
TypeLookup lookUpType(std::string_view word, std::optional<Dialect> dialect);

/// All that lookUpType() knows in this dialect, or in all.
std::vector<std::string> typeWords(std::optional<Dialect> dialect);

}  // namespace idemcat::model
