// Wrong kernels, made by wrapping right ones. The gate must name each, and pass the right ones on any seed.
#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "harness/check/mirror.hpp"
#include "harness/check/rounding.hpp"
#include "tests/gate/faulty_backend.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/geometries.hpp"

namespace plumebench::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

constexpr std::array<Int3, 2> kGrids = {{{26, 17, 0}, {12, 9, 7}}};

template <class Kind>
Fault with_changed(const std::function<void(Kind&)>& change) {
  return [change](Backend& backend, Pass pass) {
    change(std::get<Kind>(pass));
    run(backend, pass);
  };
}

template <class Relaxation>
void one_sweep_too_few(Backend& backend, const Pass& pass) {
  Relaxation fewer = std::get<Relaxation>(pass);
  if (--fewer.sweeps > 0) return run(backend, fewer);
  backend.upload(fewer.to,
                 fewer.from ? backend.download(fewer.from) : std::vector<double>(cell_count(fewer.to.extent)));
}

void sample_half_a_cell_off(Backend& backend, const Pass& pass) {
  const Field density = std::get<Advect>(pass).scalars[0].from;
  const std::vector<double> original = backend.download(density);
  backend.upload(density, tabulate(density.extent, [&](const Int3& cell) {
                   const std::size_t i = flat_index(density.extent, cell);
                   return (original[i] + original[cell[0] > 0 ? i - 1 : i]) / 2;
                 }));
  run(backend, pass);
  backend.upload(density, original);
}

void leave_last_row_unwritten(Backend& backend, const Pass& pass) {
  const Field output = access_of(pass).writes.front();
  const std::vector<double> before = backend.download(output);
  run(backend, pass);
  edit(backend, output, [&](std::vector<double>& values) {
    std::copy(before.end() - output.extent[0], before.end(), values.end() - output.extent[0]);
  });
}

/// On an even number of columns, the mirror image of a red cell is black.
void swap_colours_of_smooth(Backend& backend, const Pass& pass) {
  const auto& smooth = std::get<Smooth>(pass);
  const auto mirror_all = [&] {
    for (const Field& field : {smooth.system.rhs, smooth.from, smooth.to}) {
      edit(backend, field, [&](std::vector<double>& values) {
        for (auto row = values.begin(); row != values.end(); row += field.extent[0]) {
          std::reverse(row, row + field.extent[0]);
        }
      });
    }
  };
  mirror_all();
  run(backend, pass);
  mirror_all();
}

void write_one_nan(Backend& backend, const Pass& pass) {
  run(backend, pass);
  edit(backend, access_of(pass).writes.front(), [](std::vector<double>& values) { values.back() = std::nan(""); });
}

void truncate_halves(Backend& backend, const Pass& pass) {
  harness::Mirror exact(backend);
  for (const Field& field : access_of(pass).reads) exact.fetch(field);
  exact.run(pass);
  for (const Field& field : access_of(pass).writes) {
    for (double& value : exact[field].values) {
      if (field.format == Format::fp16) value -= std::fmod(value, harness::ulp(field.format, value));
    }
    exact.upload(field);
  }
}

Scenario target_scenario(const Int3& cells, Precision precision, const SolverChoice& solver) {
  Scenario scenario = busy_box(cells);
  scenario.precision = precision;
  scenario.solver = solver;
  return scenario;
}

class PlantedFault : public BackendTest {
 protected:
  static harness::GateResult check(const Scenario& scenario, std::string_view pass, const Fault& fault,
                                   const harness::GateOptions& options = {}) {
    Faulty backend(make_storing_backend(), pass, fault);
    Simulation simulation(backend, scenario);
    simulation.step();
    backend.armed = true;
    return harness::check_program(backend, simulation.take_step(), options);
  }

  static void expect_caught(const Scenario& scenario, std::string_view pass, const Fault& fault,
                            const std::string& field = "[a-z ]+") {
    // A sum has no cells.
    const std::string cell = pass == "measure" || pass == "dot" || pass == "redirect" || pass == "descend"
                                 ? ".*"
                                 : R"( .*, cell \([0-9, ]+\))";
    EXPECT_THAT(check(scenario, pass, fault).failure,
                ContainsRegex("^pass '" + std::string(pass) + "' on .*, field '" + field + "'" + cell +
                              ": got .*, expected .*, allowance "))
        << describe(scenario);
  }

  /// In 2D and 3D, fp32 and fp16.
  static void expect_always_caught(const SolverChoice& solver, std::string_view pass, const Fault& fault,
                                   const std::string& field) {
    for (const Int3& cells : kGrids) {
      for (const Precision precision : kFormats) {
        expect_caught(target_scenario(cells, precision, solver), pass, fault, field);
      }
    }
  }

  /// In the separate pass, or in the fused one where the back end takes that. There one force changes the others.
  static void expect_force_caught(std::string_view pass, const Fault& fault,
                                  const std::function<void(Forces&)>& fused_fault, const std::string& field) {
    for (const Int3& cells : kGrids) {
      for (const Precision precision : kFormats) {
        const Scenario scenario = target_scenario(cells, precision, fixed(Method::jacobi, 2));
        if (passes_of(scenario).contains("forces")) {
          expect_caught(scenario, "forces", with_changed<Forces>(fused_fault), "[uv]");
        } else {
          expect_caught(scenario, pass, fault, field);
        }
      }
    }
  }

  /// The kinds of pass that this back end takes for a step.
  static std::set<std::string_view> passes_of(const Scenario& scenario) {
    const StepPlan plan(*make_storing_backend(), scenario);
    std::set<std::string_view> names;
    for (const Program* program : {&plan.transport(0), &plan.projection(0)}) {
      for (const auto& entry : *program) {
        const Passes passes =
            std::holds_alternative<Loop>(entry) ? std::get<Loop>(entry).body : Passes{std::get<Pass>(entry)};
        for (const Pass& pass : passes) names.insert(name_of(pass));
      }
    }
    return names;
  }

  /// Plants the fault in each kind of pass in turn.
  static void expect_caught_in_every_pass(const Fault& fault) {
    for (const Precision precision : kFormats) {
      Scenario scenario = target_scenario(kGrids[0], precision, until(Method::multigrid, 1e-2));
      add_diffusion(scenario, fixed(Method::jacobi, 3));
      const std::set<std::string_view> usual = passes_of(scenario);
      for (const std::string_view pass : usual) expect_caught(scenario, pass, fault);
      if (!on_every_combination()) continue;

      scenario = target_scenario({40, 24, 0}, precision, fixed(Method::mgpcg, 2));
      scenario.advection = Advection::maccormack;
      scenario.integrator = Integrator::reflection;
      add_clutter(scenario);
      for (const std::string_view pass : passes_of(scenario)) {
        if (!usual.contains(pass) || pass == "advect") expect_caught(scenario, pass, fault);
      }
    }
  }
};

INSTANTIATE_TEST_SUITE_P(, PlantedFault, testing::ValuesIn(kAllVariants), testing::PrintToStringParamName());

constexpr SolverChoice kJacobi = fixed(Method::jacobi, 20);
constexpr SolverChoice kGaussSeidel = fixed(Method::gauss_seidel, 4);

TEST_P(PlantedFault, PassThatDoesNothing) { expect_caught_in_every_pass(do_nothing); }

TEST_P(PlantedFault, OneNan) { expect_caught_in_every_pass(write_one_nan); }

TEST_P(PlantedFault, ValuesTooLargeByAFewEpsilons) {
  expect_caught_in_every_pass([](Backend& backend, const Pass& pass) {
    run(backend, pass);
    const Field output = access_of(pass).writes.front();
    edit(backend, output, [&](std::vector<double>& values) {
      for (double& value : values) value *= 1 + (output.format == Format::fp16 ? 2 : 256) * epsilon(output.format);
    });
  });
}

TEST_P(PlantedFault, OneSweepTooFew) {
  expect_always_caught(kJacobi, "jacobi", one_sweep_too_few<Jacobi>, "(correction|pressure)");
  for (const Int3& cells : kGrids) {
    for (const Precision precision : kFormats) {
      const Scenario scenario = target_scenario(cells, precision, kGaussSeidel);
      if (passes_of(scenario).contains("smooth") && takes_next_case())
        expect_caught(scenario, "smooth", one_sweep_too_few<Smooth>);
    }
  }
}

TEST_P(PlantedFault, HalfCellOffset) {
  for (const Int3& cells : kGrids) {
    for (const Precision precision : kFormats) {
      for (const Sampling sampling : {Sampling::exact, Sampling::hardware}) {
        Scenario scenario = target_scenario(cells, precision, kJacobi);
        scenario.sampling = sampling;
        expect_caught(scenario, "advect", sample_half_a_cell_off, "density");
      }
    }
  }
}

TEST_P(PlantedFault, FlippedBuoyancy) {
  const auto flip = [](Buoyancy& p) { p.weight = -p.weight; };
  expect_force_caught("buoyancy", with_changed<Buoyancy>(flip), [&](Forces& p) { flip(p.buoyancy); }, "v");
}

TEST_P(PlantedFault, FlippedConfinement) {
  const auto flip = [](auto& p) { p.gain = -p.gain; };
  expect_force_caught("confine", with_changed<Confine>(flip), flip, "u");
}

TEST_P(PlantedFault, LastRowUnwritten) {
  for (const char* pass : {"advect", "gradient"}) expect_always_caught(kJacobi, pass, leave_last_row_unwritten, "u");
  expect_always_caught(kJacobi, "jacobi", leave_last_row_unwritten, "(correction|pressure)");
}

TEST_P(PlantedFault, WallTreatedAsZero) {
  const auto zero_on_the_right = [](Jacobi& p) { p.system.level.op.ghosts[high_side(0)] = Ghost::zero_beyond(); };
  expect_always_caught(kJacobi, "jacobi", with_changed<Jacobi>(zero_on_the_right), "(correction|pressure)");
}

TEST_P(PlantedFault, RedAndBlackSwapped) {
  for (const Int3& cells : kGrids) {
    for (const Precision precision : kFormats) {
      const Scenario scenario = target_scenario(cells, precision, kGaussSeidel);
      if (passes_of(scenario).contains("smooth")) {
        expect_caught(scenario, "smooth", swap_colours_of_smooth);
      } else {
        expect_caught(scenario, "half-sweep", with_changed<HalfSweep>([](HalfSweep& p) { p.colour = 1 - p.colour; }));
      }
    }
  }
}

TEST_P(PlantedFault, TruncatedHalves) {
  for (const Int3& cells : kGrids) {
    const Scenario scenario = target_scenario(cells, Precision::fp16, kJacobi);
    for (const std::string_view pass : passes_of(scenario)) expect_caught(scenario, pass, truncate_halves);
    EXPECT_THAT(check(scenario, "advect", truncate_halves).failure, HasSubstr("toward zero"));

    const harness::GateResult exempt = check(scenario, "advect", truncate_halves, {.native_rounding = true});
    EXPECT_EQ(exempt.failure, "");
    EXPECT_NEAR(exempt.rounding_bias, 0.5, 0.15);
  }
}

TEST_P(PlantedFault, NoneInTheRightKernelsOnTwentySeeds) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    for (const Precision precision : kFormats) {
      const SolverChoice solver = std::array{kJacobi, kGaussSeidel, until(Method::multigrid, 1e-2)}[seed % 3];
      const harness::GateResult result =
          check(target_scenario(kGrids[seed % 2], precision, solver), "", do_nothing, {.seed = seed});
      EXPECT_EQ(result.failure, "");
      EXPECT_EQ(result.rounding_bias, 0);
      EXPECT_GT(result.kernel_error, 0);
      EXPECT_LT(result.kernel_error, precision == Precision::fp32 ? 1e-5 : 1e-3);
    }
  }
}

}  // namespace
}  // namespace plumebench::test
