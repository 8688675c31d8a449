#include "harness/statistics/clock.hpp"

#include <algorithm>

namespace plumebench::harness {

ClockState judge_clock(std::span<const ClockReading> trace) {
  double highest = 0;
  for (const auto& [mhz, idle] : trace) {
    if (!idle && mhz < 0.95 * highest) return ClockState::throttled;
    highest = std::max(highest, mhz);
  }
  return highest > 0 ? ClockState::steady : ClockState::unknown;
}

}  // namespace plumebench::harness
