// What the reference's passes say about a flow, in fp64.
#pragma once

#include "solvers/scenario.hpp"

namespace plumebench::harness {

inline constexpr std::array kComponents = {"u", "v", "w"};

/// Both are ratios of 2-norms, and 0 for a still fluid.
struct ProjectionError {
  /// The distance from the fully converged projection, relative to the velocity that was projected.
  double velocity = 0;
  /// The divergence after the projection, relative to that before.
  double divergence = 0;
};

/// `before` holds the velocity that the projection received, and `after` the velocity that it gave and the pressure
/// whose gradient it took away. That is only a first guess, which makes a small error quick to find. It works
/// in the two flows' own memory, so move them in.
ProjectionError projection_error(const Scenario& scenario, FlowState before, FlowState after);

/// At cell centres, per unit time: signed in 2D, and the magnitude in 3D.
HostField vorticity_of(const Scenario& scenario, const FlowState& flow);

/// Per unit time, as the projection sees it.
HostField divergence_of(const Scenario& scenario, const FlowState& flow);

/// One component for each dimension, at cell centres.
std::vector<HostField> centred_velocity(const Scenario& scenario, const FlowState& flow);

}  // namespace plumebench::harness
