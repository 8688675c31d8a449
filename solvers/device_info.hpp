// What a GPU back end tells about its device.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace plumebench {

using Uuid = std::array<std::uint8_t, 16>;

struct DeviceInfo {
  std::string name;
  std::string api_version;
  /// Only for finding the same card through another API. It identifies the machine, so records leave it out.
  std::optional<Uuid> uuid;
  /// A renderer that runs on the CPU, such as llvmpipe.
  bool software = false;
  std::size_t memory_bytes = 0;  // 0 if the driver does not say
  std::size_t cache_bytes = 0;   // of L2; likewise
};

}  // namespace plumebench
