// Combinations of the options that select a kernel, as opposed to those that a kernel reads at run time.
#pragma once

#include <random>

#include "tests/support/scenarios.hpp"

namespace plumebench::test {

struct KernelSetup {
  int dimensions = 2;
  Layout layout = Layout::staggered;
  Precision precision = Precision::fp32;
  std::string sides = "wwwwww";
  Advection advection = Advection::rk2;
  Sampling sampling = Sampling::exact;
  Start start = Start::warm;
  bool heat = true;
  bool dyes = false;

  /// A busy box of the first size in 2D, or of the second in 3D.
  [[nodiscard]] Scenario box(const Int3& flat = {37, 22, 0}, const Int3& solid = {13, 10, 7}) const;
};

/// A few that have each option in both 2D and 3D. GLSL compiles shaders for each, which takes most of the tests' time,
/// so other tests keep to these where they can.
const std::vector<KernelSetup>& few_setups();

/// Those, and every combination of dimensions, layout, precision, advection and sampling.
const std::vector<KernelSetup>& many_setups();

/// Sides of the same classes, which select the same kernels: a wall for a wall, and open or inflow for either.
std::string shuffled_sides(std::string sides, std::mt19937& random);

}  // namespace plumebench::test
