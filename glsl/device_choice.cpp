#include "glsl/device_choice.hpp"

#include <algorithm>
#include <numeric>

namespace plumebench::glsl {

std::vector<std::size_t> devices_by_preference(std::span<const DeviceInfo> devices,
                                               const std::optional<Uuid>& preferred) {
  const auto rank = [&](std::size_t index) {
    if (preferred && devices[index].uuid == preferred) return 0;
    return devices[index].software ? 2 : 1;
  };
  std::vector<std::size_t> order(devices.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return rank(a) < rank(b); });
  return order;
}

}  // namespace plumebench::glsl
