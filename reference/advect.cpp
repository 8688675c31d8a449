#include "reference/advect.hpp"

#include <span>

#include "reference/passes.hpp"

namespace plumebench::reference {
namespace {

double with_entering_fluid(const Advect& pass, const CarriedScalar& scalar, const Trace& back, double value) {
  for (int side = 0; side < kSides; ++side) {
    if (!pass.admits[side]) continue;
    const int axis = side / 2;
    const double origin = back.start[axis] + back.way[axis];
    const double beyond = side == low_side(axis) ? -origin : origin - (pass.velocity.grid.cells[axis] - 1);
    value += std::clamp(beyond, 0.0, 1.0) * (scalar.entering[side] - value);
  }
  return value;
}

}  // namespace

Carrier::Carrier(Memory& memory, const Advect& pass)
    : pass_(pass), velocity_(memory, pass.velocity), walls_(memory.optional(pass.velocity.walls)) {
  const Velocity& velocity = pass.velocity;
  for (int axis = 0; axis < velocity.grid.dimensions; ++axis) {
    const Quantity from{&memory[velocity.components[axis].field], velocity.staggered ? axis : kNotStaggered};
    fields_.push_back(
        {pass.velocity_to[axis], &memory[pass.velocity_to[axis]], from, {}, pass.velocity_decay, nullptr});
  }
  for (const CarriedScalar& scalar : pass.scalars) {
    fields_.push_back(
        {scalar.to, &memory[scalar.to], {&memory[scalar.from], kNotStaggered, true}, {}, scalar.decay, &scalar});
  }
}

Carrier::Carrier(Memory& memory, const Sharpen& pass) : Carrier(memory, pass.advect) {
  const std::size_t components = pass.advect.velocity.grid.dimensions;
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    fields_[i].predicted = fields_[i].from;
    fields_[i].predicted.values =
        &memory[i < components ? pass.velocity_predicted[i] : pass.scalars_predicted[i - components]];
  }
}

double Carrier::sample(const Quantity& quantity, const Trace& trace) const {
  const Grid& grid = pass_.velocity.grid;
  return walls_ != nullptr ? sampled(grid, walls_, quantity, trace).value : interpolated(grid, quantity, trace);
}

Carrier::Traces Carrier::traces_from(const Int3& sample, int staggered_axis, const Nudge& nudge) const {
  const Grid& grid = pass_.velocity.grid;
  const auto position = [&](int axis) { return sample[axis] - (axis == staggered_axis ? 0.5 : 0); };
  const Vec3 here = {position(0), position(1), position(2)};
  Vec3 speed = {};
  for_each_axis(grid, [&](int axis) {
    const auto centred = [&](const Int3& cell) { return velocity_.at_centre(axis, cell); };
    speed[axis] = axis == staggered_axis            ? velocity_[axis][sample]
                  : staggered_axis == kNotStaggered ? centred(sample)
                                                    : at_sample(pass_.velocity, staggered_axis, sample, centred);
  });
  const auto moving = [&](double time, const Vec3& v, const Vec3& aside) {
    return Trace{here, {time * v[0] + aside[0], time * v[1] + aside[1], time * v[2] + aside[2]}};
  };
  const auto trace = [&](double time, double part) {
    Vec3 v = speed;
    if (!pass_.midpoint) return moving(time, v, nudge.whole);
    for_each_axis(grid, [&](int axis) {
      v[axis] = this->sample(fields_[axis].from, moving(part * time, speed, nudge.partway));
      if (walls_ != nullptr) v[axis] += kOwnVelocityShare * (speed[axis] - v[axis]);
    });
    return moving(time, v, nudge.whole);
  };
  const bool sharpens = fields_[0].predicted.values != nullptr;
  return {trace(-pass_.cells_per_speed, pass_.lookback),
          sharpens ? trace(pass_.cells_per_speed, 1 - pass_.lookback) : Trace{}};
}

std::optional<double> Carrier::fixed_value(std::size_t index, const Int3& sample) const {
  if (is_blocked(pass_.velocity.grid, walls_, fields_[index].from.staggered_axis, sample)) return 0;
  return fields_[index].scalar != nullptr ? std::nullopt
                                          : pinned_value(pass_.velocity, static_cast<int>(index), sample);
}

double Carrier::carried_value(const Carried& field, const Int3& sample, const Traces& traces) const {
  if (field.predicted.values == nullptr) {
    const double value = this->sample(field.from, traces.back);
    return field.decay *
           (field.scalar != nullptr ? with_entering_fluid(pass_, *field.scalar, traces.back, value) : value);
  }
  const double predicted = (*field.predicted.values)[sample];
  const double corrected = predicted + ((*field.from.values)[sample] - this->sample(field.predicted, traces.ahead)) / 2;
  const Sample range = sampled(pass_.velocity.grid, walls_, field.from, traces.back);
  return field.decay * std::clamp(corrected, std::min(predicted, range.least), std::max(predicted, range.most));
}

double Carrier::value(const Field& output, const Int3& sample, const Nudge& nudge) const {
  return value(std::ranges::find(fields_, output, &Carried::output) - fields_.begin(), sample, nudge);
}

double Carrier::value(std::size_t index, const Int3& sample, const Nudge& nudge) const {
  const Carried& field = fields_[index];
  const std::optional<double> fixed = fixed_value(index, sample);
  return fixed ? *fixed : carried_value(field, sample, traces_from(sample, field.from.staggered_axis, nudge));
}

void Carrier::run() const {
  const Grid& grid = pass_.velocity.grid;
  const std::size_t first_centred = pass_.velocity.staggered ? grid.dimensions : 0;
  for (std::size_t index = 0; index < first_centred; ++index) {
    fill(*fields_[index].to, [&](const Int3& sample) { return value(index, sample, {}); });
  }
  for_each_cell(grid.cells, [&](const Int3& cell) {
    const Traces traces = traces_from(cell, kNotStaggered, {});
    for (const Carried& field : std::span(fields_).subspan(first_centred)) {
      (*field.to)[cell] = is_solid(walls_, cell) ? 0 : carried_value(field, cell, traces);
    }
  });
}

void run(Memory& memory, const Advect& pass) { Carrier(memory, pass).run(); }
void run(Memory& memory, const Sharpen& pass) { Carrier(memory, pass).run(); }

void run(Memory& memory, const Reflect& pass) {
  const Array& through = memory[pass.through];
  Array& target = memory[pass.target];
  fill(target, [&](const Int3& cell) { return 2 * through[cell] - target[cell]; });
}

}  // namespace plumebench::reference
