#include "harness/pictures/painter.hpp"

#include <cmath>

#include "harness/measure/flow_analysis.hpp"
#include "harness/pictures/plane.hpp"
#include "harness/scenario/geometry.hpp"
#include "solvers/host_values.hpp"
#include "solvers/obstacles.hpp"

namespace plumebench::harness {
namespace {

HostField speed_across(const Scenario& scenario, const FlowState& flow, int axis) {
  HostField speed;
  for (const HostField& component : centred_velocity(scenario, flow)) {
    const HostField plane = middle_slice(component, axis);
    speed.extent = plane.extent;
    speed.values.resize(plane.values.size());
    std::ranges::transform(speed.values, plane.values, speed.values.begin(),
                           [](double squares, double value) { return squares + value * value; });
  }
  for (double& value : speed.values) value = std::sqrt(value);
  return speed;
}

HostField warmth_across(const Scenario& scenario, const FlowState& flow, int axis) {
  const bool carried = flow.contains("temperature");
  HostField warmth = middle_slice(flow.at(carried ? "temperature" : "density"), axis);
  for (double& value : warmth.values) value = carried ? value - scenario.fluid.ambient : 0;
  return warmth;
}

std::vector<const HostField*> dyes_of(const FlowState& flow) {
  if (!flow.contains("red")) return {};
  return {&flow.at("red"), &flow.at("green"), &flow.at("blue")};
}

int axis_across(const Scenario& scenario, const Look& look) {
  return scenario.dimensions == 3 ? look.slice.value_or(2) : 2;
}

std::vector<HostField> planes_of(const Scenario& scenario, const FlowState& flow, const Look& look) {
  const int axis = axis_across(scenario, look);
  const auto cut = [&](const HostField& field) { return middle_slice(field, axis); };
  switch (look.quantity) {
    case Quantity::velocity:
      return {speed_across(scenario, flow, axis)};
    case Quantity::pressure:
      return {cut(flow.at("pressure"))};
    case Quantity::divergence:
      return {cut(divergence_of(scenario, flow))};
    case Quantity::vorticity:
      return {cut(vorticity_of(scenario, flow))};
    case Quantity::temperature:
      return {warmth_across(scenario, flow, axis)};
    case Quantity::smoke:
      break;
  }
  const std::vector<const HostField*> dyes = dyes_of(flow);
  if (dyes.empty()) return {cut(flow.at("density"))};
  return {cut(*dyes[0]), cut(*dyes[1]), cut(*dyes[2])};
}

Image paint_planes(const Scenario& scenario, std::span<const HostField> planes, double scale, const Look& look) {
  const bool is_magnitude =
      look.quantity == Quantity::velocity || (look.quantity == Quantity::vorticity && scenario.dimensions == 3);
  Image image = look.quantity == Quantity::smoke
                    ? paint_smoke(planes, scale, look.pixels)
                    : (is_magnitude ? paint_magnitude : paint_signed)(planes[0], scale, look.pixels);
  if (const auto solids = solids_of(scenario)) {
    paint_solids(image, middle_slice(field_of(*solids), axis_across(scenario, look)));
  }
  return image;
}

double largest_finite(std::span<const double> values) {
  double largest = 0;
#pragma omp parallel for reduction(max : largest) if (values.size() >= kParallelValues)
  for (const double value : values) {
    if (std::abs(value) > largest && std::isfinite(value)) [[unlikely]]
      largest = std::abs(value);
  }
  return largest;
}

}  // namespace

double Painter::scale_for(std::span<const HostField> fields, const Look& look) {
  for (const HostField& field : fields)
    scale_ = look.scale ? *look.scale : std::max(scale_, largest_finite(field.values));
  return scale_ > 0 ? scale_ : 1;
}

Sketch Painter::sketch(const Scenario& scenario, const std::shared_ptr<const FlowState>& flow, const Look& look) {
  if (look.is_volume(scenario)) {
    return [&scenario, flow, look, scale = scale_for({&flow->at("density"), 1}, look)] {
      return paint_volume(flow->at("density"), dyes_of(*flow), solids_of(scenario).get(), scale, look.camera,
                          look.pixels);
    };
  }
  std::vector<HostField> planes = planes_of(scenario, *flow, look);
  const double scale = scale_for(planes, look);
  return [&scenario, planes = std::move(planes), look, scale] { return paint_planes(scenario, planes, scale, look); };
}

Image Painter::paint(const Scenario& scenario, const FlowState& flow, const Look& look) {
  const std::shared_ptr<const FlowState> borrowed(&flow, [](const FlowState*) {});
  return sketch(scenario, borrowed, look)();
}

}  // namespace plumebench::harness
