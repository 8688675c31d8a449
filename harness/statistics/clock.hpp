// Whether a card's clock held while it was being timed.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace plumebench::harness {

struct ClockReading {
  double mhz = 0;
  /// The driver lowered the clock for want of work, not to protect the card.
  bool idle = false;
};

/// From best to worst.
enum class ClockState { steady, unknown, throttled };
inline std::vector<std::string_view> spellings(ClockState /*tag*/) { return {"steady", "unknown", "throttled"}; }

/// Throttled if the clock fell by over 5% while there was work. A low clock that holds gives repeatable times.
ClockState judge_clock(std::span<const ClockReading> trace);

}  // namespace plumebench::harness
