#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace idemcat::test {

/// A new directory that goes, with all that is in it, when this object does.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::string operator/(std::string_view name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

/// A file of the source tree, such as "test/data/is1/windows.jsonl".
std::string sourcePath(std::string_view relative);

std::string readFile(const std::filesystem::path& path);
void writeFile(const std::filesystem::path& path, std::string_view contents);

}  // namespace idemcat::test
