#pragma once

#include <cstdint>
#include <sstream>
#include <string>
#include <vector>

#include "support/files.hpp"
#include "window/kernels.hpp"

namespace idemcat::test {

inline std::string readSample(const std::string& name) {
  return readFile(sourcePath("test/data/is1/" + name));
}

inline std::string fullWindow() {
  std::string text;
  std::istringstream(readSample("full-10000.is1")) >> text;
  return text;
}

/// The window whose Smile bytes are spelt here: words that are a hex byte, or ' and then text.
inline std::string windowOf(const std::string& spelling) {
  std::vector<std::uint8_t> bytes;
  std::istringstream words(spelling);
  for (std::string word; words >> word;) {
    if (word.starts_with('\'')) {
      bytes.insert(bytes.end(), word.begin() + 1, word.end());
    } else {
      bytes.push_back(static_cast<std::uint8_t>(std::stoi(word, nullptr, 16)));
    }
  }
  std::string text(window::base64CharsFor(bytes.size()), '\0');
  window::portableKernels().encodeBase64(bytes, text.data());
  return "IS1" + text;
}

}  // namespace idemcat::test
