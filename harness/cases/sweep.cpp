#include "harness/cases/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/cases/groups.hpp"
#include "harness/files/npy.hpp"
#include "harness/scenario/geometry.hpp"
#include "harness/scenario/hash.hpp"
#include "harness/scenario/input.hpp"
#include "harness/scenario/regrid.hpp"

namespace plumebench::harness {
namespace {

using glsl::Rounding;
using glsl::Storage;

void require_few(std::size_t cases) {
  if (cases > kMaxCases) throw InputError(fmt::format("the sweep has more than {} combinations, the limit", kMaxCases));
}

/// Replaces each item by one copy for each value, on which `set(item, value)` is called.
template <class Item, class Value, class Set>
void multiply(std::vector<Item>& items, const std::vector<Value>& values, const Set& set) {
  if (values.empty()) return;
  require_few(items.size() * values.size());
  std::vector<Item> product;
  for (const Item& item : items) {
    for (const Value& value : values) set(product.emplace_back(item), value);
  }
  items = std::move(product);
}

std::vector<Overrides> override_sets(const std::vector<std::string>& settings) {
  std::vector<Overrides> sets(1);
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) throw InputError(fmt::format("--set: '{}' is not KEY=VALUE", setting));
    const std::string key = normalised(setting.substr(0, equals));
    if (sets.front().contains(key)) {
      throw InputError(fmt::format("--set: '{}' is set twice; to sweep it, write {}=A,B", key, key));
    }
    multiply(sets, listed_values(setting.substr(equals + 1)),
             [&](Overrides& set, const std::string& value) { set[key] = value; });
  }
  return sets;
}

void collapse_unused_axes(Case& c) {
  if (c.target.api == Api::cpu) {
    c.target = {.api = Api::cpu, .kernels = Kernels::plain};
    c.scenario.precision = Precision::fp32;
    c.scenario.sampling = Sampling::exact;
  }
  const Format narrowest = c.is_step() ? flow_format(c.scenario.precision) : solver_format(c.scenario.precision);
  if (narrowest == Format::fp32) c.target.rounding = Rounding::nearest;
}

std::vector<Case> on_every_target(std::vector<Case> cases, const Axes& axes) {
  const bool native = std::ranges::contains(axes.roundings, Rounding::native);
  multiply(cases, axes.solvers, [](Case& c, const SolverChoice& solver) { c.scenario.solver = solver; });
  multiply(cases, axes.backends, [&](Case& c, Api api) {
    c.target.api = api;
    if (api == Api::glsl && wants_textures(axes)) c.target.kernels = Kernels::plain;
    if (api == Api::glsl && native) c.target.storage = Storage::image;
  });
  multiply(cases, axes.kernels, [](Case& c, Kernels kernels) { c.target.kernels = kernels; });
  multiply(cases, axes.precisions, [](Case& c, Precision precision) { c.scenario.precision = precision; });
  multiply(cases, axes.samplings, [](Case& c, Sampling sampling) { c.scenario.sampling = sampling; });
  multiply(cases, axes.storages, [](Case& c, Storage storage) { c.target.storage = storage; });
  multiply(cases, axes.roundings, [](Case& c, Rounding rounding) { c.target.rounding = rounding; });

  std::vector<Case> distinct;
  std::set<std::string> ids;
  for (Case& c : cases) {
    collapse_unused_axes(c);
    if (ids.insert(id_of(c)).second) distinct.push_back(std::move(c));
  }
  return distinct;
}

bool suits(const GridChoice& grid, int dimensions) { return grid.size() == 1 || std::ssize(grid) == dimensions; }

/// 2D and 3D scenarios may share a sweep, each taking the grids that suit it.
std::vector<Case> on_every_grid(const std::vector<Case>& cases, const std::vector<GridChoice>& grids) {
  if (grids.empty()) return cases;
  for (const GridChoice& grid : grids) {
    if (std::ranges::none_of(cases, [&](const Case& c) { return suits(grid, c.scenario.dimensions); })) {
      throw InputError(fmt::format("--grid: {} has {} axes, and '{}' has {}", fmt::join(grid, "x"), grid.size(),
                                   cases.front().scenario.name, cases.front().scenario.dimensions));
    }
  }
  require_few(cases.size() * grids.size());
  std::vector<Case> result;
  for (const Case& c : cases) {
    const std::size_t before = result.size();
    for (const GridChoice& grid : grids) {
      if (suits(grid, c.scenario.dimensions)) result.emplace_back(c).scenario = on_grid(c.scenario, grid);
    }
    if (result.size() == before) {
      throw InputError(fmt::format("--grid: none has the {} axes of '{}'", c.scenario.dimensions, c.scenario.name));
    }
  }
  return result;
}

void require_solvable(const std::vector<Case>& cases) {
  for (const Case& c : cases) {
    if (const std::string fault = geometry_fault(c.scenario); !fault.empty()) {
      throw InputError(fmt::format("{}: {}", c.scenario.name, fault));
    }
  }
}

/// With no grid or problem yet. A file's grid replaces `grids`, which may not name another.
Case solve_from(const SolveFiles& files, std::vector<GridChoice>& grids) {
  if (files.rhs.empty() && files.solid.empty()) return {.hash = "noise"};
  const std::string& first_name = files.rhs.empty() ? files.solid : files.rhs;
  const NpyFile first(first_name);
  const GridChoice own(first.extent().begin(), first.extent().begin() + first.dimensions());
  if (std::ranges::count(grids, own) < std::ssize(grids)) {
    throw InputError(fmt::format("--grid: '{}' is on {}, so leave --grid out", first_name, fmt::join(own, "x")));
  }
  grids = {own};

  Case c;
  std::shared_ptr<const Solids> mask;
  if (!files.solid.empty()) {
    mask = mask_from(NpyFile(files.solid).read_as(first.extent(), first.dimensions()), first.dimensions(), files.solid);
    c.scenario.obstacles = {{.shape = Shape::mask, .mask = mask}};
  }
  HostField rhs = files.rhs.empty() ? HostField{} : first.read();
  if (mask) clear_solid_cells(*mask, rhs.values);  // what is ignored must not change the id
  c.hash = hash_of(rhs.values, mask.get());
  if (!files.rhs.empty()) c.rhs = std::make_shared<const HostField>(std::move(rhs));
  return c;
}

void pose(Problem problem, Scenario& scenario) {
  constexpr double kSphereRadius = 0.15;  // of the shortest axis
  const std::span<const int> cells = std::span(scenario.cells).first(scenario.dimensions);
  scenario.name = spelling(problem);
  if (problem == Problem::periodic) std::fill_n(scenario.sides.begin(), 2 * cells.size(), Side{SideKind::periodic});
  if (problem == Problem::sphere) {
    Obstacle& ball = scenario.obstacles.emplace_back(Obstacle{.radius = kSphereRadius * std::ranges::min(cells)});
    std::ranges::transform(cells, ball.center.begin(), [](int count) { return count / 2.0; });
  }
  scenario.solver = converging_solver(scenario);
}

}  // namespace

bool varies_the_work(const Axes& axes) {
  const auto any = [](const auto&... lists) { return (!lists.empty() || ...); };
  return any(axes.kernels, axes.solvers, axes.precisions, axes.grids, axes.layouts, axes.advections, axes.integrators,
             axes.samplings, axes.storages, axes.roundings, axes.settings);
}

bool wants_textures(const Axes& axes) {
  return std::ranges::contains(axes.roundings, Rounding::native) ||
         std::ranges::count(axes.storages, Storage::buffer) < std::ssize(axes.storages);
}

std::vector<Case> step_cases(const std::vector<std::string>& scenarios, const Axes& axes) {
  const std::vector<Overrides> sets = override_sets(axes.settings);
  require_few(scenarios.size() * sets.size());
  std::vector<Case> cases;
  for (const std::string& source : scenarios) {
    for (const Overrides& overrides : sets) {
      const auto file = std::make_shared<const ScenarioFile>(load_scenario(source, overrides));
      if (std::ranges::any_of(cases, [&](const Case& c) {
            return c.scenario.name == file->scenario.name && c.file->overrides == overrides && c.hash != file->hash;
          })) {
        throw InputError(fmt::format("{}: name: another scenario is called '{}' too", source, file->scenario.name));
      }
      cases.push_back({.scenario = file->scenario, .file = file, .hash = file->hash});
    }
  }
  cases = on_every_grid(cases, axes.grids);
  require_solvable(cases);
  multiply(cases, axes.layouts, [](Case& c, Layout layout) { c.scenario.layout = layout; });
  multiply(cases, axes.advections, [](Case& c, Advection advection) { c.scenario.advection = advection; });
  multiply(cases, axes.integrators, [](Case& c, Integrator integrator) { c.scenario.integrator = integrator; });
  return on_every_target(std::move(cases), axes);
}

std::vector<Case> solve_cases(const std::vector<Problem>& problems, const SolveFiles& files, const Axes& axes) {
  if (!files.solid.empty() && std::ranges::contains(problems, Problem::sphere)) {
    throw InputError("--solid gives the obstacles, so it goes with --problem box or periodic, and not with sphere");
  }
  std::vector<GridChoice> grids = axes.grids;
  std::vector<Case> cases = {solve_from(files, grids)};
  multiply(cases, grids, [](Case& c, const GridChoice& grid) {
    if (grid.size() == 1) {
      throw InputError(fmt::format("--grid: solve needs every axis, such as {0}x{0} or {0}x{0}x{0}", grid[0]));
    }
    c.scenario.dimensions = static_cast<int>(grid.size());
    std::ranges::copy(grid, c.scenario.cells.begin());
  });
  multiply(cases, problems.empty() ? std::vector{Problem::box} : problems,
           [](Case& c, Problem problem) { pose(problem, c.scenario); });
  require_solvable(cases);
  return on_every_target(std::move(cases), axes);
}

void warn_of_thin_obstacles(std::span<const Case> cases) {
  for (const std::span<const Case> group : groups_of(cases)) {
    const Scenario& scenario = group.front().scenario;
    if (const std::string note = thickening_note(scenario); !note.empty()) {
      fmt::print(stderr, "plumebench: warning: {}: {}\n", scenario.name, note);
    }
  }
}

}  // namespace plumebench::harness
