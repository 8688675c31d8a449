// A fixture that works in an empty folder, and runs the program there as a user would.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "harness/scenario/input.hpp"

namespace plumebench::test {

/// The required keys, on lines 1 to 4: 8 x 4 cells of size 0.25.
inline const std::string kSmallScenario = "size = [2.0, 1.0]\ngrid = [8, 4]\ndt = 0.1\nsteps = 4\n";

inline auto refuses_with(const std::string& part) {
  return testing::ThrowsMessage<harness::InputError>(testing::HasSubstr(part));
}

class Workspace : public testing::Test {
 protected:
  struct Result {
    int status;
    std::string out;
    std::string err;
  };

  void SetUp() override;
  void TearDown() override;

  static void write(const std::string& name, const std::string& bytes);
  static std::string read(const std::string& name);
  /// Writes `data` under a header such as `'<f4', 'fortran_order': False, 'shape': (2, 3)`.
  static void write_raw_npy(const std::string& name, const std::string& description, const std::string& data);
  /// `arguments` go through the shell.
  static Result plumebench(const std::string& arguments, const std::string& environment = "");

 private:
  std::filesystem::path previous_;
  std::filesystem::path folder_;
};

}  // namespace plumebench::test
