#include "tests/support/backends.hpp"

#include <cstdlib>

#include "cuda/backend.hpp"
#include "glsl/backend.hpp"
#include "reference/backend.hpp"
#include "tests/support/quick_run.hpp"
#include "tests/support/scenarios.hpp"
#include "tests/support/wrappers.hpp"

namespace plumebench::test {
namespace {

#ifdef PLUMEBENCH_HAS_CUDA
constexpr bool kHasCuda = true;
#else
constexpr bool kHasCuda = false;
#endif
#ifdef PLUMEBENCH_HAS_GLSL
constexpr bool kHasGlsl = true;
#else
constexpr bool kHasGlsl = false;
#endif

bool is_cuda(Variant variant) { return variant == Variant::cuda_plain || variant == Variant::cuda_tuned; }

bool is_set(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && std::string_view(value) == "1";
}

bool wants_full_run() { return is_set("PLUMEBENCH_FULL_TESTS") || is_set("PLUMEBENCH_EVERY_SHADER"); }

struct Device {
  DeviceInfo info;
  std::string missing;  // why; empty if the device works
  std::shared_ptr<glsl::Context> context;
};

Device open_device(const std::function<void(Device&)>& open) {
  Device device;
  try {
    open(device);
  } catch (const DeviceError& error) {
    device.missing = error.what();
  }
  return device;
}

const Device& cuda_device() {
  static const Device device = open_device([](Device& opened) {
    opened.missing = kHasCuda ? "" : "CUDA is not built";
    if constexpr (kHasCuda) opened.info = cuda::device_info();
  });
  return device;
}

/// One context for the whole process, since it keeps the compiled shaders.
const Device& gl_device() {
  static const Device device = open_device([](Device& opened) {
    opened.missing = kHasGlsl ? "" : "GLSL is not built";
    if constexpr (kHasGlsl) {
      if (!wants_full_run()) make_llvmpipe_compile_quickly();
      opened.context = glsl::open_context(cuda_device().info.uuid);
      opened.info = glsl::device_info(*opened.context);
    }
  });
  return device;
}

const Device& device_of(Variant variant) { return is_cuda(variant) ? cuda_device() : gl_device(); }

void expect_passed(const harness::GateResult& result, const std::string& what) {
  EXPECT_EQ(result.failure, "") << what;
  EXPECT_GT(result.passes_checked, 0) << what;
}

}  // namespace

void BackendTest::SetUp() {
  if (on_cpu()) return;
  const Device& device = device_of(GetParam());
  const bool need_card = is_set("PLUMEBENCH_REQUIRE_GPU");
  const bool may_skip = !need_card && (is_cuda(GetParam()) || !kHasGlsl);
  if (!device.missing.empty() && may_skip) GTEST_SKIP() << device.missing;
  ASSERT_EQ(device.missing, "");
  ASSERT_FALSE(need_card && device.info.software) << "GL is software: " << device.info.name;
  if (on_quick_run() && !is_in_quick_run(*testing::UnitTest::GetInstance()->current_test_info(), GetParam())) {
    GTEST_SKIP() << "left to PLUMEBENCH_FULL_TESTS=1";
  }
}

bool BackendTest::on_quick_run() { return !on_cpu() && !on_card() && !wants_full_run(); }

bool BackendTest::takes_next_case() { return !on_quick_run() || cases_offered_++ % 3 == 0; }

bool BackendTest::on_every_combination() {
  return on_cpu() || is_cuda(GetParam()) || is_set("PLUMEBENCH_EVERY_SHADER");
}

bool BackendTest::takes_next_size() {
  const bool textures = GetParam() == Variant::glsl_image || GetParam() == Variant::glsl_packed;
  if (!textures) return takes_next_case();
  return on_card() || on_every_combination() || sizes_offered_++ % 7 == 0;
}

bool BackendTest::on_card() { return !on_cpu() && !device_of(GetParam()).info.software; }

std::unique_ptr<Backend> BackendTest::make_backend(bool native_rounding) {
  const Variant variant = GetParam();
  const glsl::Options options{.kernels = on_tuned_kernels() ? Kernels::tuned : Kernels::plain,
                              .storage = variant == Variant::glsl_image    ? glsl::Storage::image
                                         : variant == Variant::glsl_packed ? glsl::Storage::packed
                                                                           : glsl::Storage::buffer,
                              .rounding = native_rounding ? glsl::Rounding::native : glsl::Rounding::nearest};
  if constexpr (kHasCuda) {
    if (is_cuda(variant)) return cuda::make_backend(options.kernels);
  }
  if constexpr (kHasGlsl) {
    if (!on_cpu()) return glsl::make_backend(gl_device().context, options);
  }
  return reference::make_backend();
}

std::unique_ptr<Backend> BackendTest::make_storing_backend() {
  return on_cpu() ? make_rounding_reference() : make_backend();
}

void BackendTest::expect_step_passes_gate(const Scenario& scenario, int warm_up, std::uint64_t seed) {
  const auto backend = make_storing_backend();
  Simulation simulation(*backend, scenario);
  for (int step = 0; step < warm_up; ++step) simulation.step();
  expect_passed(harness::check_program(*backend, simulation.take_step(), {.seed = seed}), describe(scenario));
}

void BackendTest::expect_solve_passes_gate(const Operator& op, const SolverChoice& choice, Precision precision) {
  const auto backend = make_storing_backend();
  PressureProblem problem(*backend, op, choice, precision);
  problem.set_rhs(noise_rhs(op));
  expect_passed(harness::check_program(*backend, problem.program(), {}), describe(op, choice, precision));
}

std::ostream& operator<<(std::ostream& out, Variant variant) {
  constexpr std::array kNames = {"cpu",        "cuda_plain", "cuda_tuned", "glsl_plain",
                                 "glsl_tuned", "glsl_image", "glsl_packed"};
  return out << kNames[static_cast<std::size_t>(variant)];
}

}  // namespace plumebench::test
