// Sizes at the limits of memory and drivers, and timers.
#include <gmock/gmock.h>

#include <chrono>

#include "tests/support/backends.hpp"
#include "tests/support/running.hpp"

#ifdef PLUMEBENCH_HAS_GLSL
#include "glsl/shader.hpp"
#endif

namespace plumebench::test {
namespace {

using testing::ContainsRegex;
using testing::Property;
using testing::Throws;

double wall_ms(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double sum_of_ones(Backend& backend, const Int3& cells, Format format) {
  FieldSet fields;
  const Operator op = pressure_operator(cells);
  const Measure measure{
      .system = {make_level(fields, op, 0, WallDivisor::diagonal), fields.add("ones", op.grid.cells, format)},
      .squares = fields.add_sum("sum")};
  backend.load(fields);
  backend.upload(measure.system.rhs, std::vector<double>(cell_count(op.grid.cells), 1));
  backend.time_ms(backend.prepare(measure));
  return backend.download(measure.squares)[0];
}

/// A refusal must name the limit.
constexpr const char* kNumber = "[0-9]";

PLUMEBENCH_TEST_ON(kAllVariants, HardPlatform);

#ifdef PLUMEBENCH_HAS_GLSL
PLUMEBENCH_TEST_ON(std::vector{Variant::glsl_tuned}, Shaders);

// Otherwise a dispatch would run whichever program was current before.
TEST_P(Shaders, ARefusedShaderFailsEveryTimeItIsUsed) {
  glsl::Shader shader("#version 450 core\n#error planted\n", "copy.comp");
  shader.finish_compiling();
  for (int use = 0; use < 2; ++use) {
    EXPECT_THAT([&] { shader.use(); }, testing::ThrowsMessage<DeviceError>(ContainsRegex("copy.comp.*planted")));
  }
}
#endif

// One fp32 accumulator stops at 2^24.
TEST_P(HardPlatform, SumOfTwoToThe25Ones) {
  EXPECT_EQ(sum_of_ones(*make_backend(), {8192, 4096, 0}, Format::fp16), 33554432);
}

TEST_P(HardPlatform, HugeGridsAreRefusedAtOnceAndTheNextCaseRuns) {
  // 1291^3 is the first cube past 32-bit indices. A large host could hold that, but not 16384^3.
  for (const int side : on_cpu() ? std::vector{16384} : std::vector{1291, 2048, 16384}) {
    const double waited = wall_ms([&] {
      EXPECT_THAT([&] { state_after(make_backend(), still_box({side, side, side}), 0); },
                  Throws<TooLarge>(Property(&TooLarge::what, ContainsRegex(kNumber))));
    });
    EXPECT_LT(waited, 5000) << side;
  }
  expect_step_passes_gate(busy_box({9, 7, 0}));
}

TEST_P(HardPlatform, AxesAround65535WorkGroupsRunOrAreRefused) {
  for (const Int3& cells : std::vector<Int3>{
           {1'000'000, 1, 0}, {1, 65'534, 0}, {1, 1, 65'534}, {2'200'000, 1, 0}, {1, 540'000, 0}, {1, 1, 270'000}}) {
    try {
      expect_solve_passes_gate(pressure_operator(cells), fixed(Method::jacobi, 2), Precision::fp32);
      if (!on_card()) continue;
      Scenario scenario = busy_box(cells);
      scenario.solver = fixed(Method::gauss_seidel, 1);
      expect_step_passes_gate(scenario, 0);
    } catch (const TooLarge& refusal) {
      EXPECT_THAT(refusal.what(), ContainsRegex(kNumber));
    }
  }
}

TEST_P(HardPlatform, TwiceTheLaunchesTakeTwiceTheTimeByBothClocks) {
  const int side = on_card() ? 2048 : 128;
  const auto backend = make_backend();
  const PressureProblem problem(*backend, pressure_operator({side, side, 0}), fixed(Method::jacobi, 8),
                                Precision::fp32);
  const auto timed = [&](int solves) {
    return backend->time_ms([&] {
      for (int i = 0; i < solves; ++i) problem.solve();
    });
  };
  timed(1);

  // Other processes can spoil any one attempt, but cannot make a wrong timer right.
  std::string attempts;
  for (int attempt = 0; attempt < 20; ++attempt) {
    const double once = timed(10);
    double twice = 0;
    const double wall = wall_ms([&] { twice = timed(20); });
    if (twice > 1.6 * once && twice < 2.5 * once && twice > 0.7 * wall && twice < 1.02 * wall) return;
    attempts += testing::PrintToString(std::array{once, twice, wall});
  }
  FAIL() << "milliseconds for N, for 2N, and for 2N by the wall clock: " << attempts;
}

const std::vector kGlslVariants = {Variant::glsl_plain, Variant::glsl_tuned, Variant::glsl_image, Variant::glsl_packed};
PLUMEBENCH_TEST_ON(kGlslVariants, DriverLimits);

// Over 2 GiB and over 32768 texels wide.
TEST_P(DriverLimits, FieldOverTheBufferOrTextureLimitRunsOrIsRefused) {
  try {
    EXPECT_EQ(sum_of_ones(*make_backend(), {33024, 16384, 0}, Format::fp32), 33024.0 * 16384);
  } catch (const TooLarge& refusal) {
    EXPECT_THAT(refusal.what(), ContainsRegex(kNumber));
  }
}

}  // namespace
}  // namespace plumebench::test
