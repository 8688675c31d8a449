#include "harness/user_kernel/verdict.hpp"

#include <fmt/format.h>

#include <cmath>

#include "harness/check/rounding.hpp"
#include "harness/files/npy.hpp"
#include "harness/pictures/image.hpp"
#include "harness/scenario/input.hpp"
#include "harness/user_kernel/expected.hpp"

namespace plumebench::harness::user {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// The worst share in each block of cells of a plane.
Array shrunk(const Array& shares, int block) {
  Array plane({ceil_div(shares.extent[0], block), ceil_div(shares.extent[1], block), 1});
  std::ranges::fill(plane.values, -1);
  for (std::size_t index = 0; index < shares.values.size(); ++index) {
    const Int3 cell = cell_at(shares.extent, index);
    double& worst = plane[{cell[0] / block, cell[1] / block, 0}];
    worst = std::max(worst, shares.values[index]);
  }
  return plane;
}

Array slice(const Array& shares, int z) {
  Array plane({shares.extent[0], shares.extent[1], 1});
  reference::fill(plane, [&](const Int3& cell) { return shares[{cell[0], cell[1], z}]; });
  return plane;
}

/// The middle one if it has errors, since a wrong boundary fills all of the front and back.
int slice_to_show(const Array& shares) {
  const auto errors = [&](int z) {
    return std::ranges::count_if(slice(shares, z).values, [](double s) { return s > 1; });
  };
  int best = shares.extent[2] / 2;
  for (int z = 0; z < shares.extent[2] && errors(best) == 0; ++z) best = z;
  return best;
}

std::string text_picture(const Task& task, const Array& shares) {
  const int z = slice_to_show(shares);
  const int block = std::max(ceil_div(shares.extent[0], 100), ceil_div(shares.extent[1], 48));
  const Array plane = shrunk(slice(shares, z), block);
  std::string text = fmt::format("\n{}, y up (# wrong, . right, ~ left out):\n",
                                 task.dimensions == 3 ? fmt::format("The slice z = {}", z) : "The grid");
  for (int y = plane.extent[1] - 1; y >= 0; --y) {
    text += "  ";
    for (int x = 0; x < plane.extent[0]; ++x) text += plane[{x, y, 0}] > 1 ? '#' : plane[{x, y, 0}] < 0 ? '~' : '.';
    text += '\n';
  }
  return text;
}

/// The flag, if any, under which these same results are right.
std::string other_convention(const Task& task, const Inputs& inputs, const Outcome& outcome, bool inside) {
  const auto fits = [&](const auto& change) {
    Task other = task;
    change(other);
    return judge(other, inputs, outcome).wrong == 0;
  };
  if (fits([](Task& other) { other.rounding = glsl::Rounding::native; })) return "--rounding native";
  for (const Advection advection : {Advection::euler, Advection::rk2}) {
    if (task.stage != Stage::advect || advection == task.advection) continue;
    if (fits([&](Task& other) { other.advection = advection; })) return "--advection " + spelling(advection);
  }
  for (int index = 0; !inside && index < static_cast<int>(Edges::skip); ++index) {
    const auto edges = static_cast<Edges>(index);
    if (fits([&](Task& other) { other.edges = edges; })) return "--edges " + spelling(edges);
  }
  return {};
}

/// Of the wrong cells, those whose right value does not depend on what lies beyond the grid.
std::size_t wrong_inside(Task task, const Inputs& inputs, const Outcome& outcome, const Verdict& verdict) {
  task.edges = Edges::skip;
  const Arrays inner = expected_results(task, inputs);
  std::size_t count = 0;
  for (std::size_t index = 0; index < verdict.shares.values.size(); ++index) {
    const auto at_edge = [&](const Result& result) {
      const auto found = inner.find(result.quantity);
      return found != inner.end() && std::isnan(found->second[cell_at(inputs.cells, index)]);
    };
    if (verdict.shares.values[index] > 1 && std::ranges::none_of(outcome.results, at_edge)) ++count;
  }
  return count;
}

void judge_result(const Task& task, const Inputs& inputs, const Result& result, const Array& expected,
                  Verdict& verdict) {
  const double arithmetic = allowance(task, inputs, result.quantity);
  const double ulps = task.rounding == glsl::Rounding::native ? 1 : 0.5;
  double worst_share = std::ranges::max(verdict.shares.values);
  double largest = std::numeric_limits<double>::min();
  double error = 0;
  for (std::size_t index = 0; index < expected.values.size(); ++index) {
    const double got = result.values.values[index];
    const double right = expected.values[index];
    if (std::isnan(right)) continue;
    const double allowed = arithmetic + ulps * ulp(result.format, std::abs(right) + arithmetic);
    const double share = std::isnan(got) ? kInfinity : std::abs(got - right) / allowed;
    const Int3 sample = cell_at(expected.extent, index);
    double& of_cell = verdict.shares[reference::wrap_or_clamp({}, inputs.cells, sample)];
    of_cell = std::max(of_cell, share);
    verdict.unwritten += share > 1 && got == kPoison ? 1 : 0;
    largest = std::max(largest, std::abs(right));
    error = std::max(error, std::abs(got - right));
    if (share > worst_share) verdict.worst = {result.quantity, sample, got, right, allowed};
    worst_share = std::max(worst_share, share);
  }
  // A channel that should be zero throughout has no magnitude to be relative to.
  if (largest > std::numeric_limits<double>::min()) verdict.error = std::max(verdict.error, error / largest);
}

const Array& expected_for(Arrays& expected, const Result& result) {
  return expected.try_emplace(result.quantity, result.values.extent).first->second;
}

}  // namespace

Verdict judge(const Task& task, const Inputs& inputs, const Outcome& outcome) {
  Verdict verdict{.shares = Array(inputs.cells), .trespass = outcome.trespass};
  std::ranges::fill(verdict.shares.values, -1);
  Arrays expected = expected_results(task, inputs);
  for (const Result& result : outcome.results)
    judge_result(task, inputs, result, expected_for(expected, result), verdict);
  verdict.wrong = std::ranges::count_if(verdict.shares.values, [](double share) { return share > 1; });
  verdict.left_out = std::ranges::count(verdict.shares.values, -1);
  if (verdict.left_out == verdict.shares.values.size()) {
    throw InputError(fmt::format("every cell of {} is left out", spelling(inputs.cells, task.dimensions)));
  }
  return verdict;
}

std::string describe(const Verdict::Sample& sample, int dimensions) {
  return fmt::format("{} at ({}): got {:.7g}, expected {:.7g}, allowed {:.1e}", spelling(sample.quantity),
                     fmt::join(std::span(sample.index).first(dimensions), ", "), sample.got, sample.expected,
                     sample.allowed);
}

Failure explain(const Task& task, const Inputs& inputs, const Outcome& outcome, const Verdict& verdict) {
  const std::string grid = spelling(inputs.cells, task.dimensions);
  if (verdict.wrong == 0) return {fmt::format("on {} {}", grid, verdict.trespass)};
  const std::size_t inside = wrong_inside(task, inputs, outcome, verdict);
  const std::string where = inside == 0 ? "all at the boundary"
                            : inside == verdict.wrong
                                ? "all inside"
                                : fmt::format("{} inside and {} at the boundary", inside, verdict.wrong - inside);
  Failure failure{fmt::format("on {}, {} of {} cells are wrong, {}; the worst is {}", grid, verdict.wrong,
                              cell_count(inputs.cells), where, describe(verdict.worst, task.dimensions))};
  if (!verdict.trespass.empty()) failure.details += fmt::format("Also, {}.\n", verdict.trespass);
  if (verdict.unwritten > 0) failure.details += fmt::format("{} values were never written.\n", verdict.unwritten);
  if (verdict.left_out > 0) failure.details += fmt::format("{} cells were left out.\n", verdict.left_out);
  if (const std::string flag = other_convention(task, inputs, outcome, inside > 0); !flag.empty()) {
    failure.details += fmt::format("These results are right for {}, if that is what the kernel means.\n", flag);
  } else if (inside == 0 && task.edges != Edges::skip) {
    failure.details += "If another pass sets the boundary, --edges skip leaves it out.\n";
  }
  failure.details += text_picture(task, verdict.shares);
  return failure;
}

void dump_results(const std::filesystem::path& folder, const Task& task, const Inputs& inputs, const Outcome& outcome,
                  const Verdict& verdict) {
  const auto write = [&](const char* prefix, Quantity quantity, const Array& array) {
    write_npy(folder / (prefix + spelling(quantity) + ".npy"), {array.extent, array.values}, task.dimensions);
  };
  for (const auto& [quantity, array] : inputs.arrays) write("input_", quantity, array);
  Arrays expected = expected_results(task, inputs);
  for (const Result& result : outcome.results) {
    write("got_", result.quantity, result.values);
    write("expected_", result.quantity, expected_for(expected, result));
  }
  const Array plane = slice(verdict.shares, slice_to_show(verdict.shares));
  const int zoom = ceil_div(512, std::ranges::max(plane.extent));
  const auto colour_at = [&](int x, int y) {
    const auto share = static_cast<float>(plane[{x / zoom, y / zoom, 0}]);
    if (share < 0) return Colour{0.6F, 0.6F, 0.6F};
    return share > 1 ? Colour{0.84F, 0.37F, 0} : mixed({1, 1, 1}, {0.34F, 0.71F, 0.91F}, share);
  };
  write_png(folder / "errors.png", paint_pixels(plane.extent[0] * zoom, plane.extent[1] * zoom, colour_at));
}

}  // namespace plumebench::harness::user
