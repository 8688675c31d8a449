#pragma once

#include <chrono>

namespace plumebench::harness {

/// By the host's clock, for work that a device's timer does not see.
class Stopwatch {
 public:
  [[nodiscard]] double ms() const { return std::chrono::duration<double, std::milli>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace plumebench::harness
