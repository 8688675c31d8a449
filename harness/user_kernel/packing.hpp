// Fields and numbers as the bytes of a kernel's stores, and back.
#pragma once

#include "harness/user_kernel/inputs.hpp"
#include "harness/user_kernel/job.hpp"

namespace plumebench::harness::user {

/// What an output holds before the kernel runs. Every format stores it exactly.
constexpr double kPoison = -31744;

/// One channel of an output variable.
struct Result {
  Quantity quantity;
  Format format;
  Array values;
};

struct Outcome {
  std::vector<Result> results;
  /// What the kernel wrote that it had no business writing. Empty if nothing.
  std::string trespass;
};

/// Outputs are poisoned, and buffers lie between guards of large noise. Throws InputError.
std::vector<Contents> pack(const Job& job, const Inputs& inputs);

/// Reads back what the kernel made of the contents that it was loaded with.
Outcome unpack(const Job& job, const Int3& cells, const std::vector<Contents>& loaded, Kernel& kernel);

/// Each field that the kernel reads or writes, once.
std::size_t bytes_moved(const Job& job, const Int3& cells);

}  // namespace plumebench::harness::user
