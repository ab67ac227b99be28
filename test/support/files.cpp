#include "support/files.hpp"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

namespace idemcat::test {

TempDir::TempDir() {
  std::string pattern = std::filesystem::temp_directory_path() / "idemcat-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), pattern);
  }
  path_ = std::filesystem::canonical(pattern);
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string sourcePath(std::string_view relative) {
  return std::filesystem::path(IDEMCAT_SOURCE_DIR) / relative;
}

std::string readFile(const std::filesystem::path& path) {
  const std::ifstream in(path, std::ios::binary);
  if (!in) {
    throw std::system_error(errno, std::generic_category(), path);
  }
  std::ostringstream contents;
  contents << in.rdbuf();
  return contents.str();
}

void writeFile(const std::filesystem::path& path, std::string_view contents) {
  std::ofstream out(path, std::ios::binary);
  if (!(out << contents << std::flush)) {
    throw std::system_error(errno, std::generic_category(), path);
  }
}

}  // namespace idemcat::test
