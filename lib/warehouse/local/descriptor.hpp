#pragma once

#include <cerrno>
#include <system_error>

#include <sys/stat.h>
#include <unistd.h>

namespace idemcat::warehouse {

/// Throws the std::system_error that `errno` stands for, unless the call `succeeded`.
inline void requireSuccess(bool succeeded) {
  if (!succeeded) {
    throw std::system_error(errno, std::generic_category());
  }
}

/// An open file or directory.
class Descriptor {
 public:
  /// Takes the result of an open call, and throws if that failed.
  explicit Descriptor(int number) : number_(number) { requireSuccess(number >= 0); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] struct stat status() const {
    struct stat status {};
    requireSuccess(fstat(number_, &status) == 0);
    return status;
  }
  void sync() const { requireSuccess(fsync(number_) == 0); }

 private:
  int number_;
};

}  // namespace idemcat::warehouse
