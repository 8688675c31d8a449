#include "tests/harness/workspace.hpp"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace plumebench::test {

namespace fs = std::filesystem;

void Workspace::SetUp() {
  std::string pattern = fs::temp_directory_path() / "plumebench-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  previous_ = fs::current_path();
  folder_ = pattern;
  fs::current_path(folder_);
}

void Workspace::TearDown() {
  if (folder_.empty()) return;
  fs::current_path(previous_);
  fs::remove_all(folder_);
}

void Workspace::write(const std::string& name, const std::string& bytes) {
  std::ofstream(name, std::ios::binary) << bytes;
}

std::string Workspace::read(const std::string& name) {
  std::ostringstream bytes;
  bytes << std::ifstream(name, std::ios::binary).rdbuf();
  return bytes.str();
}

void Workspace::write_raw_npy(const std::string& name, const std::string& description, const std::string& data) {
  std::string header = "{'descr': " + description + ", }";
  header.resize(181, ' ');
  write(name, std::string("\x93NUMPY\1\0\xb6\0", 10) + header + "\n" + data);
}

Workspace::Result Workspace::plumebench(const std::string& arguments, const std::string& environment) {
  const fs::path program = fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "plumebench";
  // NOLINTNEXTLINE(bugprone-command-processor): the tests write their commands as a user would
  const int status = std::system((environment + " '" + program.string() + "' " + arguments + " >.out 2>.err").c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read(".out"), read(".err")};
}

}  // namespace plumebench::test
