#include "solvers/relax.hpp"

#include <algorithm>

namespace plumebench {
namespace {

constexpr int kMostFusedSweeps = 20;

/// The next `sweeps` of `work`, of which `remaining` are still to do: the first part prolongs, and the last restricts.
Smooth part_of(const Smooth& work, const Iterate& x, int remaining, int sweeps) {
  Smooth part = work;
  part.from = x.current();
  part.to = x.spare();
  part.sweeps = sweeps;
  if (remaining < work.sweeps) part.correction = {};
  if (sweeps < remaining) part.coarse_rhs = part.residual_squares = part.rhs_squares = {};
  return part;
}

void write_plain(Passes& passes, const Smooth& part, Iterate& x) {
  if (part.correction) passes.emplace_back(Prolong{part.system.level, part.correction, x.current()});
  for (int half = 0; half < 2 * part.sweeps; ++half) {
    passes.emplace_back(HalfSweep{part.system, x.current(), x.spare(), half % 2, part.weight});
    x.advance();
  }
  if (part.coarse_rhs) passes.emplace_back(Restrict{part.system, x.current(), part.coarse_rhs});
  if (part.residual_squares) passes.emplace_back(Measure{part.system, x.current(), part.residual_squares});
  if (part.rhs_squares) passes.emplace_back(Measure{part.system, {}, part.rhs_squares});
}

}  // namespace

void write_jacobi(const Backend& backend, Passes& passes, const System& system, Iterate& x, int sweeps) {
  while (sweeps > 0) {
    Jacobi part{system, x.current(), x.spare(), std::min(sweeps, kMostFusedSweeps)};
    while (part.sweeps > 1 && !backend.fuses(part)) --part.sweeps;
    passes.emplace_back(part);
    x.advance();
    sweeps -= part.sweeps;
  }
}

void write_smooth(const Backend& backend, Passes& passes, const Smooth& work, Iterate& x) {
  for (int remaining = work.sweeps; remaining > 0;) {
    int fused = std::min(remaining, kMostFusedSweeps);
    while (fused > 0 && !backend.fuses(part_of(work, x, remaining, fused))) --fused;
    const Smooth part = part_of(work, x, remaining, std::max(fused, 1));
    if (fused > 0) {
      passes.emplace_back(part);
      x.advance();
    } else {
      write_plain(passes, part, x);
    }
    remaining -= part.sweeps;
  }
}

}  // namespace plumebench
