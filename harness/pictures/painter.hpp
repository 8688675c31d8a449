// Pictures of a flow: what to show of it, and on what scale.
#pragma once

#include <functional>
#include <memory>

#include "harness/pictures/volume.hpp"
#include "harness/scenario/names.hpp"

namespace plumebench::harness {

enum class Quantity { smoke, velocity, pressure, divergence, vorticity, temperature };
inline Words spellings(Quantity /*tag*/) {
  return {"smoke", "velocity", "pressure", "divergence", "vorticity", "temperature"};
}

constexpr int kMaxPixels = 8192;

struct Look {
  Quantity quantity = Quantity::smoke;
  /// In 3D, the axis across which to take the middle slice. Without one smoke is ray-marched, and the rest cut across
  /// z.
  std::optional<int> slice;
  Camera camera;
  /// Along the longer side.
  int pixels = 512;
  /// The value of the strongest colour. Without one it is the largest so far.
  std::optional<double> scale;

  [[nodiscard]] bool is_volume(const Scenario& scenario) const {
    return scenario.dimensions == 3 && quantity == Quantity::smoke && !slice;
  }
};

/// The rest of the work on a picture, for any thread. It needs nothing from its painter.
using Sketch = std::function<Image()>;

/// Remembers the largest value that it has painted, so that frames do not flicker and fading smoke does fade.
class Painter {
 public:
  Image paint(const Scenario& scenario, const FlowState& flow, const Look& look);
  /// Settles the scale, which later pictures depend on, and leaves the rest. The scenario must outlive the sketch.
  Sketch sketch(const Scenario& scenario, const std::shared_ptr<const FlowState>& flow, const Look& look);

  /// Forgets a little of the largest value, but goes no lower than `floor` by that.
  void fade(double floor) { scale_ = std::max(0.95 * scale_, std::min(scale_, floor)); }

  /// Of the latest picture.
  [[nodiscard]] double scale() const { return scale_; }

 private:
  double scale_for(std::span<const HostField> fields, const Look& look);

  double scale_ = 0;
};

}  // namespace plumebench::harness
