// What is found out about one case.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/check/gate.hpp"
#include "harness/statistics/clock.hpp"
#include "harness/studies/differences.hpp"

namespace plumebench::harness {

/// A case gave a wrong or non-finite result.
struct CheckFailed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class Status { ok, failed, unsupported, skipped };
inline std::vector<std::string_view> spellings(Status /*tag*/) { return {"ok", "failed", "unsupported", "skipped"}; }

/// Milliseconds for one step, solve or pass.
struct Timing {
  double median = 0;
  std::vector<double> raw;          // one for each batch
  int batch = 0;                    // consecutive repeats in a batch
  std::vector<ClockReading> clock;  // one after each batch, if the card tells
  int retries = 0;                  // after throttling
};

/// The launches of one kind of pass on one multigrid level, in one step or solve.
struct Stage {
  std::string pass;
  int level = 0;
  std::size_t launches = 0;
  std::size_t bytes = 0;
  std::optional<double> ms;
};

/// Of a solve among obstacles.
struct Geometry {
  std::size_t solid_cells = 0;
  /// Parts of the fluid that no face connects.
  std::size_t regions = 0;
};

struct DriftPoint {
  int step = 0;
  IntegralDifferences integrals;
  FieldDifferences fields;
};

/// Of a step's case from its twin in fp32 with exact sampling.
struct Drift {
  std::vector<DriftPoint> series;
  /// Why there is no series.
  std::string reason;
};

struct Measurement {
  Status status = Status::ok;
  std::string reason;
  bool device_failed = false;

  // The rest holds only if the status is `ok`.
  GateResult gate;
  Outcome outcome = Outcome::fixed;
  double iterations = 0;
  double residual = 0;
  std::vector<double> residual_history;
  Timing timing;
  double setup_ms = 0;
  std::size_t memory_bytes = 0;
  std::vector<Stage> stages;

  // Of a step.
  double projection_error = 0;
  double divergence_left = 0;
  double largest_cfl = 0;
  /// If the grid is too large for the gate, the one on which the kernels passed it.
  std::optional<Int3> gate_grid;
  bool diffusion_stalled = false;
  std::optional<Drift> drift;

  // Of a solve.
  double rhs_mean_removed = 0;  // of the region where it was largest
  std::optional<Geometry> geometry;
};

}  // namespace plumebench::harness
