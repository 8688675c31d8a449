// What NVIDIA's management library tells about a card. It comes with the driver and is loaded at run time; without it
// every answer is empty. Nothing here needs root or changes a setting.
#pragma once

#include <functional>

#include "harness/statistics/clock.hpp"
#include "solvers/device_info.hpp"

namespace plumebench::harness::nvml {

std::string driver_version();

/// Of the card with this number in `nvidia-smi`.
std::optional<Uuid> uuid_of(int index);

/// Reads the clock of the card's processors.
std::function<std::optional<ClockReading>()> clock_of(const Uuid& card);

}  // namespace plumebench::harness::nvml
