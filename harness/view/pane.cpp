#include "harness/view/pane.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "harness/measure/flow_analysis.hpp"
#include "harness/statistics/samples.hpp"

namespace plumebench::harness {
namespace {

/// Emitters that are laid along a stroke, so that a fast one leaves no gaps.
constexpr int kBrushes = 8;
/// Of the longest axis.
constexpr double kBrushRadius = 0.025;
constexpr double kDensityPerStep = 0.5;
constexpr std::size_t kTimedSteps = 31;

Vec3 size_of(const Scenario& scenario) {
  return {scenario.cells[0] * scenario.cell_size, scenario.cells[1] * scenario.cell_size,
          scenario.cells[2] * scenario.cell_size};
}

/// Brushes start switched off, on a path from corner to corner, so that the emitting pass covers the whole domain.
Scenario with_brushes(Scenario scenario) {
  const Emitter brush{.drive = Drive::set, .stop = 0, .path = {{0, {}}, {1, size_of(scenario)}}};
  scenario.emitters.insert(scenario.emitters.end(), kBrushes, brush);
  return scenario;
}

Vec3 point_under(const Scenario& scenario, const Look& look, const std::array<double, 2>& place) {
  const Vec3 size = size_of(scenario);
  if (!look.is_volume(scenario)) return {place[0] * size[0], place[1] * size[1], size[2] / 2};
  Vec3 point = point_in_volume(scenario.cells, look.camera, place[0], place[1]);
  for (double& coordinate : point) coordinate *= scenario.cell_size;
  return point;
}

Vec3 rainbow(int step) {
  const auto channel = [&](int third) {
    return 0.5 + 0.5 * std::cos(2 * std::numbers::pi * (step / 240.0 + third / 3.0));
  };
  return {channel(0), channel(1), channel(2)};
}

double norm_of(const HostField& field) {
  return std::sqrt(std::inner_product(field.values.begin(), field.values.end(), field.values.begin(), 0.0));
}

}  // namespace

Pane::Pane(const std::shared_ptr<glsl::Context>& context, Case c, const FlowState& flow, int step)
    : case_(std::move(c)),
      backend_(glsl::make_backend(context, {case_.target.kernels, case_.target.storage, case_.target.rounding})),
      simulation_(std::make_unique<Simulation>(*backend_, with_brushes(case_.scenario))) {
  simulation_->set_state(flow, step);
}

void Pane::aim_brushes(const std::optional<Stroke>& stroke, const Look& look) {
  const Scenario& scenario = case_.scenario;
  std::array<Emitter, kBrushes> brushes;
  brushes.fill({.stop = 0});
  if (stroke) {
    const Vec3 from = point_under(scenario, look, stroke->from);
    const Vec3 to = point_under(scenario, look, stroke->to);
    const double length = std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]);
    const double radius = std::max(kBrushRadius * std::ranges::max(size_of(scenario)), 1.5 * scenario.cell_size);
    const int count = static_cast<int>(std::min<double>(length / radius + 1, kBrushes));
    // The fluid keeps up with the pointer, to half a radius a step.
    const double pace = std::min(1.0, 0.5 * radius / length) / scenario.dt;
    for (int i = 0; i < count; ++i) {
      Emitter& brush = brushes[i];
      brush = {.radius = radius, .density = kDensityPerStep / scenario.dt, .drive = Drive::set};
      brush.color = rainbow(simulation_->step_index());
      for (int axis = 0; axis < 3; ++axis) {
        brush.center[axis] = std::lerp(from[axis], to[axis], (i + 1.0) / count);
        brush.velocity[axis] = pace * (to[axis] - from[axis]);
      }
    }
  }
  for (int i = 0; i < kBrushes; ++i) simulation_->replace_emitter(scenario.emitters.size() + i, brushes[i]);
}

void Pane::measured_step() {
  simulation_->transport();
  const double before = norm_of(divergence_of(case_.scenario, simulation_->transported_velocity()));
  simulation_->project();
  const double after = norm_of(divergence_of(case_.scenario, simulation_->state()));
  divergence_left_ = before == 0 ? after : after / before;
}

void Pane::step(const std::optional<Stroke>& stroke, const Look& look, bool measure) {
  aim_brushes(stroke, look);
  if (measure) return measured_step();
  if (recent_ms_.size() == kTimedSteps) recent_ms_.erase(recent_ms_.begin());
  recent_ms_.push_back(backend_->time_ms([&] { simulation_->step(); }));
}

Image Pane::paint(Painter& painter, Look look) const {
  // The window stretches the picture, so it needs no more pixels than there is detail, and rays are costly.
  const int longest = std::ranges::max(case_.scenario.cells);
  look.pixels = look.is_volume(case_.scenario) ? std::clamp(3 * longest, 256, 512) : std::min(longest, 2048);
  return painter.paint(case_.scenario, look.quantity == Quantity::smoke ? simulation_->smoke() : simulation_->state(),
                       look);
}

std::string Pane::status() const {
  const Scenario& scenario = case_.scenario;
  std::string settings = fmt::format("{} {} confinement {:g}", spelling(scenario.solver), spelling(scenario.precision),
                                     scenario.fluid.confinement);
  if (recent_ms_.empty() || !divergence_left_) return settings;
  if (!std::isfinite(*divergence_left_)) return settings + ": blew up (R restarts)";
  return fmt::format("{}: {:.3g} ms, div left {:.1e}", settings, median_of(recent_ms_), *divergence_left_);
}

}  // namespace plumebench::harness
