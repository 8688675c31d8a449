// Which passes the gate checks, and what it says about them.
#include <gmock/gmock.h>

#include "harness/check/gate.hpp"
#include "reference/backend.hpp"
#include "tests/gate/faulty_backend.hpp"
#include "tests/support/running.hpp"

namespace plumebench::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

harness::GateResult check_solve(const SolverChoice& choice, const std::vector<double>& rhs, std::string_view pass = "",
                                const Fault& fault = do_nothing, const harness::GateOptions& options = {}) {
  Faulty backend(reference::make_backend(), pass, fault);
  PressureProblem problem(backend, pressure_operator({8, 6, 0}, "oooo"), choice, Precision::fp32);
  problem.set_rhs(rhs);
  backend.armed = true;
  return harness::check_program(backend, problem.program(), options);
}

const std::vector<double> kStill(48);

TEST(GateWalk, RepeatsAndTwinsCountOnce) {
  EXPECT_EQ(check_solve(fixed(Method::jacobi, 50), kStill).passes_checked, 2);        // from zero, and from an iterate
  EXPECT_EQ(check_solve(fixed(Method::gauss_seidel, 50), kStill).passes_checked, 3);  // and then one for each colour
}

TEST(GateWalk, ChecksALoopBodyThatThisFlowNeverRuns) {
  EXPECT_THAT(check_solve(until(Method::multigrid, 1e-3), kStill, "prolong").failure, StartsWith("pass 'prolong'"));
}

TEST(GateWalk, CatchesAFaultThatOnlyTheFlowBringsOut) {
  const Fault wrong_on_zeros = [](Backend& backend, const Pass& pass) {
    run(backend, pass);
    edit(backend, access_of(pass).writes[0], [](std::vector<double>& values) {
      if (values[19] == 0) values[19] = 0.5;
    });
  };
  EXPECT_THAT(check_solve(fixed(Method::jacobi, 2), kStill, "jacobi", wrong_on_zeros).failure,
              StartsWith("pass 'jacobi' on the flow, field 'pressure' (8x6, fp32), cell (3, 2): got 0.5, expected 0,"));
}

TEST(GateWalk, SeedDecidesTheRoughState) {
  const auto rough_rhs = [](std::uint64_t seed) {
    std::vector<double> seen;
    const Fault look = [&](Backend& backend, const Pass& pass) { seen = backend.download(access_of(pass).reads[0]); };
    check_solve(fixed(Method::jacobi, 1), kStill, "jacobi", look, {.seed = seed});
    return seen;
  };
  EXPECT_EQ(rough_rhs(1), rough_rhs(1));
  EXPECT_NE(rough_rhs(1), rough_rhs(2));
}

// A kernel that only hands on its input would pass on smooth flow in fp16.
TEST(GateWalk, RoughStateChangesByAHundredEpsilonsUnderWeakForces) {
  for (const char* name : {"emit", "buoyancy", "confine", "add-change", "gradient"}) {
    Scenario scenario = busy_box({20, 14, 0});
    scenario.precision = Precision::fp16;
    scenario.dt *= 1e-3;
    scenario.emitters[0].drive = Drive::add;
    scenario.emitters[0].radial = 10;
    add_diffusion(scenario, fixed(Method::jacobi, 2));
    double change = -1;
    Faulty backend(make_rounding_reference(), name, [&](Backend& inner, const Pass& pass) {
      const Field field = access_of(pass).writes[0];
      const std::vector<double> before = inner.download(field);
      run(inner, pass);
      if (change < 0) change = largest_difference(inner.download(field), before) / largest(before);
    });
    Simulation simulation(backend, scenario);
    backend.armed = true;
    EXPECT_EQ(harness::check_program(backend, simulation.take_step(), {}).failure, "");
    EXPECT_GT(change, 100 * 0x1p-10) << name;
  }
}

TEST(GateWalk, RefusesAPassThatTheHostCannotHold) {
  FieldSet fields;
  const Int3 huge = {16384, 16384, 16384};
  const Program program = {Copy{fields.add("from", huge, Format::fp16), fields.add("to", huge, Format::fp16)}};
  EXPECT_THAT([&] { harness::check_program(*reference::make_backend(), program, {}); },
              testing::ThrowsMessage<TooLarge>(HasSubstr("host memory")));
}

}  // namespace
}  // namespace plumebench::test
