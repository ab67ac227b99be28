#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "idemcat/uuid.hpp"
#include "window/byte_reader.hpp"

namespace idemcat::window {

enum class Field : char { key = 'k', expiry = 'e' };

/// Reads the names and values that a window may hold, in any of Smile's spellings. Anything else
/// throws damage at once, so no length or nesting that the bytes claim is ever acted on.
class SmileReader {
 public:
  /// `bytes` must outlive the reader.
  explicit SmileReader(ByteReader& bytes) : bytes_(bytes) {}

  void readHeader();
  [[nodiscard]] bool sharesNames() const { return names_.enabled; }
  [[nodiscard]] bool sharesValues() const { return keys_.enabled; }
  /// Whether references 0 and 1 mean "k" and "e" and keys are not shared, as Polaris has it.
  [[nodiscard]] bool hasCanonicalTables() const;

  /// Nothing at the end of the object.
  std::optional<Field> readName();
  Key readKey();
  std::int64_t readInteger();

  /// Throws damage for the `token` just read, where a value of the `expected` kind was due.
  [[noreturn]] void rejectValue(std::uint8_t token, std::string_view expected) const;

 private:
  /// Names, or values, that later tokens may refer back to.
  template <typename Item>
  struct SharedTable {
    bool enabled = false;
    std::vector<Item> items;

    Item remember(Item item);
    /// `start` is the offset of the reference, for damage.
    [[nodiscard]] Item recall(std::size_t index, std::size_t start) const;
  };

  std::size_t readLongReference(std::uint8_t token);
  Field readSpeltName(std::uint8_t token);
  Key readKeyText();
  std::uint64_t readVInt(unsigned maxBits);
  std::int64_t readBigInteger();
  [[nodiscard]] std::size_t lastOffset() const;

  ByteReader& bytes_;
  SharedTable<Field> names_;
  SharedTable<Key> keys_;
};

}  // namespace idemcat::window
