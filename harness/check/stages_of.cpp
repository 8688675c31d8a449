#include "harness/check/allowances.hpp"

namespace plumebench::harness {
namespace {

Passes stages(const Smooth& pass) {
  Smooth sweeps = pass;
  sweeps.coarse_rhs = sweeps.residual_squares = sweeps.rhs_squares = {};
  Passes result(1, sweeps);
  if (pass.coarse_rhs) result.emplace_back(Restrict{pass.system, pass.to, pass.coarse_rhs});
  if (pass.residual_squares) result.emplace_back(Measure{pass.system, pass.to, pass.residual_squares});
  if (pass.rhs_squares) result.emplace_back(Measure{pass.system, {}, pass.rhs_squares});
  return result;
}

Passes stages(const NetworkSmooth& pass) {
  NetworkSmooth sweeps = pass;
  sweeps.coarse_rhs = sweeps.product = sweeps.rhs_squares = {};
  Passes result(1, sweeps);
  if (pass.coarse_rhs) result.emplace_back(NetworkRestrict{pass.system, pass.to, pass.coarse, pass.coarse_rhs});
  if (pass.product) result.emplace_back(Dot{pass.system, pass.to, pass.product});
  if (pass.rhs_squares) result.emplace_back(Descend{.system = pass.system, .squares = pass.rhs_squares});
  return result;
}

Passes stages(const Redirect& pass) {
  if (!pass.to) return {pass};
  Redirect direction = pass;
  direction.slope = direction.curvature = {};
  return {direction,
          Redirect{.system = pass.system, .preconditioned = pass.to, .slope = pass.slope, .curvature = pass.curvature}};
}

Passes stages(const Descend& pass) {
  if (!pass.direction) return {pass};
  Descend step = pass;
  step.residual = step.squares = step.solution_squares = {};
  return {step, Descend{.system = pass.system,
                        .from = pass.to,
                        .residual = pass.residual,
                        .squares = pass.squares,
                        .solution_squares = pass.solution_squares}};
}

Passes stages(const auto& pass) { return {pass}; }

}  // namespace

Passes stages_of(const Pass& pass) {
  return std::visit([](const auto& concrete) { return stages(concrete); }, pass);
}

}  // namespace plumebench::harness
