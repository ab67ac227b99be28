#include "support/process.hpp"

#include <cerrno>
#include <csignal>
#include <string_view>
#include <system_error>

#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/files.hpp"

namespace idemcat::test {
namespace {

std::string pathOfDescriptor(int descriptor) {
  return fmt::format("/proc/self/fd/{}", descriptor);
}

std::vector<std::string> environmentOf(const Command& command) {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    const std::string name = variable.substr(0, variable.find('='));
    if (!name.starts_with("IDEMCAT_") && !command.environment.contains(name)) {
      variables.push_back(variable);
    }
  }
  for (const auto& [name, value] : command.environment) {
    variables.push_back(fmt::format("{}={}", name, value));
  }
  return variables;
}

std::vector<char*> nullTerminated(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) {
    pointers.push_back(word.data());
  }
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

// The streams are files in memory: unlike pipes, they never block the child.
Process::Process(const Command& command)
    : out_(memfd_create("out", MFD_CLOEXEC)), err_(memfd_create("err", MFD_CLOEXEC)) {
  const int in = memfd_create("in", MFD_CLOEXEC);
  writeFile(pathOfDescriptor(in), command.input);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out_, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err_, STDERR_FILENO);
  if (!command.directory.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, command.directory.c_str());
  }
  std::vector<std::string> argv = command.argv;
  std::vector<std::string> environment = environmentOf(command);
  const int error = posix_spawnp(&pid_, argv.front().c_str(), &actions, nullptr,
                                 nullTerminated(argv).data(), nullTerminated(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  close(in);
  if (error != 0) {
    close(out_);
    close(err_);
    throw std::system_error(error, std::generic_category(), argv.front());
  }
}

Process::~Process() {
  if (pid_ != 0) {
    signal(SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  close(out_);
  close(err_);
}

void Process::signal(int number) const {
  if (pid_ != 0) {
    kill(pid_, number);
  }
}

std::string Process::out() const {
  return readFile(pathOfDescriptor(out_));
}

std::string Process::err() const {
  return readFile(pathOfDescriptor(err_));
}

Finished Process::wait() {
  int status = 0;
  if (pid_ == 0 || waitpid(pid_, &status, 0) != pid_) {
    throw std::system_error(ECHILD, std::generic_category(), "waitpid");
  }
  pid_ = 0;
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out(), err()};
}

Finished run(const Command& command) {
  return Process(command).wait();
}

std::string toolPath() {
  return IDEMCAT_TOOL;
}

}  // namespace idemcat::test
