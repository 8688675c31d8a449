// A kernel's results against the expected ones, and what to tell its author.
#pragma once

#include <filesystem>

#include "harness/user_kernel/packing.hpp"

namespace plumebench::harness::user {

struct Verdict {
  struct Sample {
    Quantity quantity = Quantity::u;
    Int3 index = {};
    double got = 0;
    double expected = 0;
    double allowed = 1;
  };

  /// For each cell, the largest share of its allowance that a value took: over 1 is wrong, and -1 left out.
  Array shares;
  std::size_t wrong = 0;
  std::size_t left_out = 0;
  /// Values that still hold the poison.
  std::size_t unwritten = 0;
  Sample worst;
  /// The largest error, relative to its field's largest magnitude.
  double error = 0;
  std::string trespass;

  [[nodiscard]] bool passed() const { return wrong == 0 && trespass.empty(); }
};

/// Throws InputError if every cell is left out.
Verdict judge(const Task& task, const Inputs& inputs, const Outcome& outcome);

/// Such as "v at (3, 0): got 0.5, expected 0.25, allowed 1e-06".
std::string describe(const Verdict::Sample& sample, int dimensions);

struct Failure {
  /// One line, for a record.
  std::string reason;
  /// Lines about where the errors lie and what may explain them, and their picture.
  std::string details;
};

Failure explain(const Task& task, const Inputs& inputs, const Outcome& outcome, const Verdict& verdict);

/// Writes each result and its expected values as .npy, and errors.png.
void dump_results(const std::filesystem::path& folder, const Task& task, const Inputs& inputs, const Outcome& outcome,
                  const Verdict& verdict);

}  // namespace plumebench::harness::user
