#pragma once

#include <map>
#include <string>
#include <vector>

#include <sys/types.h>

namespace idemcat::test {

struct Command {
  /// The program, which is looked up on PATH, and its arguments.
  std::vector<std::string> argv;
  std::string input{};
  /// Added to the test's own environment, from which every IDEMCAT_ variable is taken out.
  std::map<std::string, std::string> environment{};
  std::string directory{};
};

struct Finished {
  /// The exit code, or 128 plus the signal.
  int status = 0;
  std::string out;
  std::string err;
};

/// A running program, killed when this object goes.
class Process {
 public:
  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t pid() const { return pid_; }
  void signal(int number) const;
  /// What it has written so far.
  [[nodiscard]] std::string out() const;
  [[nodiscard]] std::string err() const;
  Finished wait();

 private:
  pid_t pid_ = 0;
  int out_;
  int err_;
};

Finished run(const Command& command);

/// The idemcat binary under test.
std::string toolPath();

}  // namespace idemcat::test
