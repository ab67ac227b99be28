#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "idemcat/schema.hpp"
#include "model/syntax/tokens.hpp"
#include "model/syntax/type_names.hpp"

namespace idemcat::model {

/// How a type that was read differs from the one that was typed.
struct TypeRemark {
  enum class Kind {
    widened,
    finer,      ///< It had fewer digits than microseconds.
    unlimited,  ///< It had a limit on its length.
    lossy,
    ambiguous,  ///< No dialect was given, and it matters.
  };

  Kind kind;
  /// In lower case: `character varying(20)`.
  std::string_view typed;
  const Type& stored;
};

/// The one grammar of types. Column specs and SQL each add their way to declare a field. It checks
/// the limits as it goes, so that no text makes it recurse or allocate past them.
class TypeReader {
 public:
  virtual ~TypeReader() = default;

  /// Gives a field without a name, which is required if the type itself says so, as `serial` does.
  /// `depth` counts the lists, maps and structs around it.
  Field readType(std::size_t depth = 0);

 protected:
  TypeReader(Tokens& tokens, std::optional<Dialect> dialect) : tokens_(tokens), dialect_(dialect) {}

  /// Reads one field of a struct, from its name on.
  virtual Field readField(std::size_t depth) = 0;
  virtual void remark(const TypeRemark& remark) = 0;
  /// Takes the name of a type that the text itself has declared.
  virtual std::optional<Field> acceptDeclaredType() { return std::nullopt; }
  /// The error for a type that a dialect would make readable.
  [[nodiscard]] virtual Error errorWithoutDialect(std::string_view cause) const {
    return tokens_.errorBecause(cause);
  }

  void countFields(std::size_t more);
  /// Takes `not null` or `null`, if either is next, and gives whether it was the first.
  bool acceptNullability();

 private:
  Field readNamedType(std::size_t depth);
  const TypeMeaning& meaningOf(const std::string& word);
  bool acceptListSuffix();
  Type readNested(const TypeMeaning& meaning, const std::string& word, std::size_t depth);
  Field readMember(std::size_t depth);

  // In primitive_types.cpp. Each may add to `typed` the further words that it takes.
  Type readPrimitive(const TypeMeaning& meaning, std::string& typed);
  Type readInteger(const TypeMeaning& meaning, std::string& typed);
  Type readFloating(const TypeMeaning& meaning, const std::string& typed);
  Type readDecimal(const TypeMeaning& meaning, const std::string& typed);
  Type readTemporal(const TypeMeaning& meaning, const std::string& typed);
  Type readLimited(TypeKind kind, std::string& typed);
  Type readLongText(std::string& typed);
  Type readFixed(const TypeMeaning& meaning, std::string& typed);
  Type readSpatial(TypeKind kind, const std::string& typed);
  Type readVector();
  /// Remarks on `stored`, and gives it.
  Type remarked(TypeRemark::Kind kind, std::string_view typed, Type stored);

  Tokens& tokens_;
  std::optional<Dialect> dialect_;
  std::size_t fields_ = 0;
};

}  // namespace idemcat::model
