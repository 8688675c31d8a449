// `check` from start to end: a process that checks and times, more that only time, and their record.
#pragma once

#include "harness/cli/request.hpp"
#include "harness/user_kernel/job.hpp"

namespace plumebench::harness::user {

struct CheckRequest {
  /// For the device and the dump.
  Request common;
  SourceOptions source;
  Description description;
  /// Of a CUDA kernel.
  std::string entry;
  std::optional<Int3> block;
  /// To check and time on. With none, one that suits the device.
  std::vector<GridChoice> grids;
  bool fixed_size = false;
  int timeout_s = 10;
  std::optional<int> workers;
  std::string output;
  std::vector<std::string> arguments;
};

Exit run_check(const CheckRequest& request);

}  // namespace plumebench::harness::user
