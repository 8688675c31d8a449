// What a device can do at best, and where it departs from exact arithmetic, measured through its own API.
#pragma once

#include "harness/cases/devices.hpp"
#include "harness/measure/timing.hpp"

namespace plumebench::harness {

struct Ceilings {
  /// Bytes read and written.
  double copy_gb_per_s = 0;
  double launch_us = 0;
};

/// GL alone lets the card's clock fall during host work, so it warms up for longer.
TimingPlan timing_plan_for(const Devices& devices, Api api);

Ceilings measure_ceilings(const Devices& devices, Api api);

/// The device's timer over the host's clock, across work that is waited for. Throws DeviceError if they disagree.
double checked_timer_ratio(const Devices& devices, Api api);

/// Whether storing 1 + 0.75 / 1024 as a half rounds up, as it should.
bool rounds_halves_to_nearest(const Devices& devices, const Target& target);

/// What the texture unit makes of this interpolation weight.
double filtered_weight(const Devices& devices, const Target& target, double weight);

}  // namespace plumebench::harness
