// The fixture that runs one test on every back end. Test names end in the variant: `--gtest_filter='*/cuda_tuned'`.
#pragma once

#include <gtest/gtest.h>

#include <memory>

#include "harness/check/gate.hpp"
#include "solvers/simulation.hpp"
#include "tests/support/setups.hpp"

namespace plumebench::test {

enum class Variant { cpu, cuda_plain, cuda_tuned, glsl_plain, glsl_tuned, glsl_image, glsl_packed };

inline const std::vector kAllVariants = {Variant::cpu,        Variant::cuda_plain, Variant::cuda_tuned,
                                         Variant::glsl_plain, Variant::glsl_tuned, Variant::glsl_image,
                                         Variant::glsl_packed};
inline constexpr std::array kFormats = {Precision::fp32, Precision::fp16};

/// Skips a back end that is not built, and CUDA without a card. GLSL that is built must start, in software if need be.
/// With PLUMEBENCH_REQUIRE_GPU=1 anything but a real card fails.
class BackendTest : public testing::TestWithParam<Variant> {
 protected:
  void SetUp() override;

  /// A fresh one. Only textures can round natively.
  [[nodiscard]] static std::unique_ptr<Backend> make_backend(bool native_rounding = false);
  /// The same, but one that keeps to the fields' formats on the CPU too.
  [[nodiscard]] static std::unique_ptr<Backend> make_storing_backend();
  [[nodiscard]] static bool on_cpu() { return GetParam() == Variant::cpu; }
  [[nodiscard]] static bool on_tuned_kernels() {
    return GetParam() == Variant::cuda_tuned || GetParam() == Variant::glsl_tuned;
  }
  /// Whether a card does the work, so that large inputs are quick.
  [[nodiscard]] static bool on_card();

  /// Whether a new combination of options costs no compiling, or PLUMEBENCH_EVERY_SHADER=1 asks for them anyway.
  [[nodiscard]] static bool on_every_combination();
  [[nodiscard]] static const std::vector<KernelSetup>& setups() {
    return on_every_combination() ? many_setups() : few_setups();
  }

  /// Whether this is a software renderer, and nobody asked for the full run. See quick_run.hpp.
  [[nodiscard]] static bool on_quick_run();
  /// In a series of cases, of which the quick run takes every third.
  [[nodiscard]] bool takes_next_case();
  /// The same for sizes. llvmpipe compiles a shader anew for many sizes of texture, so there it is every seventh.
  [[nodiscard]] bool takes_next_size();

  /// Takes `warm_up` steps, and sends the next through the gate.
  static void expect_step_passes_gate(const Scenario& scenario, int warm_up = 1, std::uint64_t seed = 1);
  static void expect_solve_passes_gate(const Operator& op, const SolverChoice& choice, Precision precision);

 private:
  int cases_offered_ = 0;
  int sizes_offered_ = 0;
};

std::ostream& operator<<(std::ostream& out, Variant variant);

// NOLINTBEGIN(bugprone-macro-parentheses): `Suite` is a name
#define PLUMEBENCH_TEST_ON(variants, Suite) \
  using Suite = BackendTest;                \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(variants), testing::PrintToStringParamName())
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace plumebench::test
