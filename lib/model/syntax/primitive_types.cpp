// What follows the name of a type that holds no other.

#include <algorithm>
#include <array>
#include <cstdint>

#include <fmt/core.h>

#include "model/schema/spatial_types.hpp"
#include "model/schema/types.hpp"
#include "model/syntax/type_reader.hpp"

namespace idemcat::model {
namespace {

/// Iceberg keeps time in microseconds, and from v3 on a timestamp in nanoseconds too.
constexpr int kFractionDigits = 6;
constexpr int kFinestDigits = 9;
/// The most that `float(N)` may ask of a 32-bit float.
constexpr int kFloatBits = 24;
constexpr int kUnsignedLongDigits = 20;

std::optional<int> acceptSize(Tokens& tokens) {
  if (!tokens.accept('(')) {
    return std::nullopt;
  }
  const int size = tokens.number();
  tokens.expect(')');
  return size;
}

/// Takes MySQL's words for the sign of a number, and gives whether it has none.
bool acceptUnsigned(Tokens& tokens) {
  bool isUnsigned = false;
  tokens.acceptWords("signed");
  while (tokens.acceptWords("unsigned") || tokens.acceptWords("zerofill")) {
    isUnsigned = true;
  }
  return isUnsigned;
}

/// Takes MySQL's words for text that has no encoding, which makes it bytes.
bool acceptBinaryCharset(Tokens& tokens) {
  return tokens.acceptWords("character set binary") || tokens.acceptWords("charset binary") ||
         tokens.acceptWords("collate binary") || tokens.acceptWords("byte");
}

void skipIntervalFields(Tokens& tokens) {
  constexpr std::array kWords{"year", "month", "day", "hour", "minute", "second", "to"};
  while (acceptSize(tokens) ||
         std::ranges::any_of(kWords, [&](const char* word) { return tokens.acceptWords(word); })) {
  }
}

/// They may be types themselves, as those of Hive's `uniontype` are.
void skipTypeArguments(Tokens& tokens) {
  const auto opens = [&] { return tokens.accept('(') || tokens.accept('<'); };
  for (std::size_t depth = opens() ? 1 : 0; depth > 0;) {
    if (opens()) {
      ++depth;
    } else if (tokens.accept(')') || tokens.accept('>')) {
      --depth;
    } else if (!tokens.accept(',') && !tokens.accept(':') && !tokens.acceptText() &&
               !tokens.acceptNumber()) {
      tokens.name();
    }
  }
}

/// PostgreSQL lets the significant digits lie away from the point: `numeric(3,5)` holds 0.00999,
/// and `numeric(2,-3)` holds 99000. In Iceberg the zeros between count too.
std::int64_t digitsSpannedBy(const Type& decimal) {
  if (decimal.precision == 0) {
    return 0;
  }
  return std::int64_t{std::max(decimal.precision, decimal.scale)} - std::min(decimal.scale, 0);
}

Type typeOf(const TypeMeaning& meaning) {
  return {.kind = meaning.kind, .precision = meaning.size, .scale = meaning.scale};
}

}  // namespace

Type TypeReader::readPrimitive(const TypeMeaning& meaning, std::string& typed) {
  Type read = typeOf(meaning);
  switch (meaning.form) {
    case TypeForm::decimal:
      return readDecimal(meaning, typed);
    case TypeForm::floating:
      return readFloating(meaning, typed);
    case TypeForm::limited:
      return readLimited(meaning.kind, typed);
    case TypeForm::longText:
      return readLongText(typed);
    case TypeForm::fixed:
      return readFixed(meaning, typed);
    case TypeForm::spatial:
      return readSpatial(meaning.kind, typed);
    case TypeForm::vector:
      return readVector();
    case TypeForm::bits:
      return acceptSize(tokens_).value_or(1) == 1
                 ? read
                 : remarked(TypeRemark::Kind::lossy, typed, {.kind = TypeKind::binary});
    case TypeForm::integer:
      read = readInteger(meaning, typed);
      break;
    case TypeForm::temporal:
      read = readTemporal(meaning, typed);
      break;
    case TypeForm::interval:
      skipIntervalFields(tokens_);
      break;
    case TypeForm::opaque:
      tokens_.acceptWords("varying");
      skipTypeArguments(tokens_);
      break;
    default:
      break;
  }
  if (meaning.fit != Fit::exact) {
    remark({meaning.fit == Fit::lossy ? TypeRemark::Kind::lossy : TypeRemark::Kind::widened, typed,
            read});
  }
  return read;
}

Type TypeReader::readInteger(const TypeMeaning& meaning, std::string& typed) {
  acceptSize(tokens_);
  if (!acceptUnsigned(tokens_)) {
    return typeOf(meaning);
  }
  typed += " unsigned";
  if (meaning.fit != Fit::exact) {
    return typeOf(meaning);
  }
  return remarked(TypeRemark::Kind::widened, typed,
                  meaning.kind == TypeKind::int32
                      ? Type{.kind = TypeKind::int64}
                      : Type{.kind = TypeKind::decimal, .precision = kUnsignedLongDigits});
}

Type TypeReader::readFloating(const TypeMeaning& meaning, const std::string& typed) {
  Type read = typeOf(meaning);
  tokens_.acceptWords("precision");
  if (tokens_.accept('(')) {
    const int size = tokens_.number();
    if (tokens_.accept(',')) {
      tokens_.number();
    } else if (typed == "float" && dialect_ != Dialect::snowflake) {
      read.kind = size <= kFloatBits ? TypeKind::float32 : TypeKind::float64;
    }
    tokens_.expect(')');
  }
  acceptUnsigned(tokens_);
  return read;
}

Type TypeReader::readDecimal(const TypeMeaning& meaning, const std::string& typed) {
  Type read = typeOf(meaning);
  if (tokens_.accept('(')) {
    read.precision = tokens_.number();
    read.scale = 0;
    if (tokens_.accept(',')) {
      const bool isNegative = dialect_ == Dialect::postgresql && tokens_.accept('-');
      read.scale = isNegative ? -tokens_.number() : tokens_.number();
    }
    tokens_.expect(')');
  } else if (meaning.size == 0) {
    throw errorWithoutDialect("a decimal needs its precision and scale, as in decimal(10,2)");
  } else if (meaning.fit == Fit::lossy) {
    remarked(TypeRemark::Kind::lossy, typed, read);
  }
  acceptUnsigned(tokens_);
  const bool engineHoldsMore = dialect_ == Dialect::postgresql || dialect_ == Dialect::mysql ||
                               meaning.size > kMaxDecimalPrecision;
  const std::int64_t digits =
      dialect_ == Dialect::postgresql ? digitsSpannedBy(read) : read.precision;
  if (digits > kMaxDecimalPrecision && engineHoldsMore) {
    return remarked(TypeRemark::Kind::lossy,
                    fmt::format("{}({},{})", typed, read.precision, read.scale),
                    {.kind = TypeKind::string});
  }
  return {.kind = TypeKind::decimal,
          .precision = static_cast<int>(digits),
          .scale = std::max(read.scale, 0)};
}

Type TypeReader::readTemporal(const TypeMeaning& meaning, const std::string& typed) {
  Type read = typeOf(meaning);
  const int digits = acceptSize(tokens_).value_or(kFractionDigits);
  std::string_view zone;
  if (tokens_.acceptWords("with time zone")) {
    zone = " with time zone";
  } else if (tokens_.acceptWords("with local time zone")) {
    zone = " with local time zone";
  }
  if (!zone.empty() && read.kind == TypeKind::time) {
    if (!dialect_) {
      throw errorWithoutDialect("Iceberg has no time with time zone; use time or timestamptz");
    }
    return remarked(TypeRemark::Kind::lossy, "time with time zone", {.kind = TypeKind::string});
  }
  if (!zone.empty()) {
    read.kind = TypeKind::timestampTz;
  } else if ((read.kind != TypeKind::timestampTz || typed == "timestamp") &&
             tokens_.acceptWords("without time zone")) {
    zone = " without time zone";
    read.kind = read.kind == TypeKind::time ? TypeKind::time : TypeKind::timestamp;
  }
  const bool isNanos = digits > kFractionDigits && read.kind != TypeKind::time;
  if (isNanos) {
    read.kind = read.kind == TypeKind::timestamp ? TypeKind::timestampNs : TypeKind::timestampTzNs;
  }
  const int kept = isNanos ? kFinestDigits : kFractionDigits;
  if (digits == kept || (isNanos && digits < kept)) {
    return read;
  }
  const std::string whole = fmt::format("{}({}){}", typed, digits, zone);
  if (digits > kept && !dialect_) {
    throw errorWithoutDialect(fmt::format("{} is finer than the {} of Iceberg; use {}", whole,
                                          isNanos ? "nanoseconds" : "microseconds",
                                          read.toString()));
  }
  return remarked(digits < kept ? TypeRemark::Kind::finer : TypeRemark::Kind::lossy, whole, read);
}

/// Iceberg's parameters are a CRS, as text or as `authority:code`, and an algorithm. Spark has
/// only an SRID, and PostGIS a shape and then an SRID.
Type TypeReader::readSpatial(TypeKind kind, const std::string& typed) {
  constexpr int kLongitudeAndLatitude = 4326;
  if (!tokens_.accept('(')) {
    return {.kind = kind};
  }
  const auto ofSrid = [](int srid) {
    return srid == kLongitudeAndLatitude ? "OGC:CRS84" : fmt::format("srid:{}", srid);
  };
  std::optional<std::string> crs = tokens_.acceptText();
  if (const std::optional<int> srid = crs ? std::nullopt : tokens_.acceptNumber()) {
    crs = ofSrid(*srid);
  } else if (const std::string word = crs ? "" : tokens_.name(); !crs && tokens_.accept(':')) {
    const std::optional<int> code = tokens_.acceptNumber();
    crs = word + ':' + (code ? std::to_string(*code) : tokens_.name());
  }
  const bool hasSecond = tokens_.accept(',');
  const std::optional<int> sridOfShape = hasSecond ? tokens_.acceptNumber() : std::nullopt;
  const std::string edges = hasSecond && !sridOfShape ? tokens_.name() : "";
  tokens_.expect(')');
  if (crs && !sridOfShape) {
    return spatialType(kind, *crs, edges);
  }
  if (!dialect_) {
    throw errorWithoutDialect(fmt::format("a {0} takes a CRS, as in {0}(EPSG:4326)", typed));
  }
  return remarked(TypeRemark::Kind::lossy, typed + "(SHAPE)",
                  spatialType(kind, ofSrid(sridOfShape.value_or(kLongitudeAndLatitude)), ""));
}

Type TypeReader::readLimited(TypeKind kind, std::string& typed) {
  if (tokens_.acceptWords("varying")) {
    typed += " varying";
  }
  std::optional<int> limit;
  if (tokens_.accept('(')) {
    if (!tokens_.acceptWords("max")) {
      limit = tokens_.number();
    }
    tokens_.expect(')');
  }
  if (dialect_ == Dialect::mysql && acceptBinaryCharset(tokens_)) {
    if (typed == "char" || typed == "character") {
      return {.kind = TypeKind::fixed, .length = limit.value_or(1)};
    }
    kind = TypeKind::binary;
  }
  if (limit) {
    remarked(TypeRemark::Kind::unlimited, fmt::format("{}({})", typed, *limit), {.kind = kind});
  }
  return {.kind = kind};
}

Type TypeReader::readLongText(std::string& typed) {
  if (tokens_.acceptWords("varbinary")) {
    return {.kind = TypeKind::binary};
  }
  if (!tokens_.acceptWords("varchar") && !tokens_.acceptWords("char varying")) {
    tokens_.acceptWords("character varying");
  }
  return readLimited(TypeKind::string, typed);
}

Type TypeReader::readFixed(const TypeMeaning& meaning, std::string& typed) {
  if (typed == "binary" && tokens_.acceptWords("varying")) {
    return readLimited(TypeKind::binary, typed += " varying");
  }
  std::optional<int> length = acceptSize(tokens_);
  if (!length && meaning.kind == TypeKind::binary) {
    return {.kind = TypeKind::binary};
  }
  if (!length && meaning.size == 0) {
    if (!tokens_.accept('[')) {
      tokens_.failBecause("a fixed needs its length, as in fixed[16]");
    }
    length = tokens_.number();
    tokens_.expect(']');
  }
  return {.kind = TypeKind::fixed, .length = length.value_or(meaning.size)};
}

Type TypeReader::readVector() {
  Type element{.kind = TypeKind::float32};
  if (tokens_.accept('(')) {
    if (tokens_.acceptWords("int")) {
      element.kind = TypeKind::int32;
    }
    tokens_.acceptWords("float");
    tokens_.accept(',');
    tokens_.number();
    tokens_.expect(')');
  }
  countFields(1);
  return remarked(TypeRemark::Kind::lossy, "vector", listOf({.type = element, .required = true}));
}

}  // namespace idemcat::model
