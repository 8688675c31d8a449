#include "harness/measure/bench.hpp"

#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <cmath>

#include "harness/measure/stages.hpp"
#include "harness/scenario/input.hpp"
#include "harness/studies/drift.hpp"
#include "reference/residual.hpp"
#include "solvers/memory.hpp"

namespace plumebench::harness {

Measurement Bench::measure(const Case& c, const BenchOptions& options) {
  return guarded(c, [&] {
    if (!c.is_step()) return measure_solve(c, options);
    Measurement result = measure_step(c, options);
    if (options.drift) result.drift = measure_drift(devices_, c, progress_);
    return result;
  });
}

Measurement Bench::sample(const Case& c) {
  return guarded(c, [&] { return c.is_step() ? sample_step(c) : sample_solve(c); });
}

Measurement Bench::guarded(const Case& c, const std::function<Measurement()>& work) const {
  const std::string& missing = devices_.all().at(c.target.api).missing;
  if (!missing.empty()) return {.status = Status::skipped, .reason = missing, .device_failed = true};
  try {
    return work();
  } catch (const CheckFailed& error) {
    return {.status = Status::failed, .reason = error.what()};
  } catch (const DeviceError& error) {
    return {.status = Status::failed, .reason = error.what(), .device_failed = true};
  } catch (const InputError& error) {  // from a dump: the other cases' figures are still worth having
    return {.status = Status::failed, .reason = error.what()};
  } catch (const Unsupported& error) {
    return {.status = Status::unsupported, .reason = error.what()};
  } catch (const TooLarge& error) {
    return {.status = Status::skipped, .reason = error.what()};
  } catch (const std::bad_alloc&) {
    return {.status = Status::skipped, .reason = "the host ran out of memory"};
  }
}

void require_host_room(const Devices& devices, const Case& c, std::size_t copies, std::size_t fields) {
  const std::size_t value_bytes = c.target.api == Api::cpu ? sizeof(double) : sizeof(float);
  const std::size_t on_host = devices.is_gpu(c.target.api) ? 0 : fields * value_bytes;
  const std::size_t needed = cell_count(c.scenario.cells) * (copies * sizeof(double) + on_host);
  // What earlier cases freed must count as available. While there is plenty, it is kept, and not paged in again.
  if (needed > available_host_memory() / 2) malloc_trim(0);
  require_memory(needed, available_host_memory(), "host memory");
}

GateResult pass_gate(Backend& backend, const Program& program, const Target& target) {
  GateResult result = check_program(backend, program, {.native_rounding = target.rounding == glsl::Rounding::native});
  if (!result.failure.empty()) throw CheckFailed(result.failure);
  return result;
}

void judge_solve(const SolverChoice& solver, const Progress& progress, SolvedSystem system, Measurement& measurement) {
  measurement.residual = reference::true_residual(std::move(system));
  if (progress.outcome == Outcome::diverged || !std::isfinite(measurement.residual)) {
    throw CheckFailed(fmt::format("the pressure solve diverged after {} iterations", progress.iterations));
  }
  if (solver.count == 0) {
    measurement.outcome = measurement.residual <= solver.tolerance ? Outcome::converged : Outcome::stalled;
  }
  measurement.iterations = progress.iterations;
  for (const float squared : std::span(progress.history).first(std::min(progress.checks, Progress::kHistory))) {
    measurement.residual_history.push_back(std::sqrt(static_cast<double>(squared)));
  }
}

std::size_t memory_of(const FieldSet& fields, Api api) {
  if (api != Api::cpu) return buffer_bytes(fields.fields());
  std::size_t bytes = 0;
  for (const Field& field : fields.fields()) bytes += stored_bytes(field, true);
  return bytes;
}

}  // namespace plumebench::harness
