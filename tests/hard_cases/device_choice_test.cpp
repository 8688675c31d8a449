// EGL lists devices in an order of its own, and GLSL must still run on the card that CUDA uses.
#include "glsl/device_choice.hpp"

#include <gmock/gmock.h>

namespace plumebench::test {
namespace {

using testing::ElementsAre;

const DeviceInfo kSoftware = {.name = "llvmpipe", .software = true};
const DeviceInfo kCardA = {.name = "the same model", .uuid = Uuid{1, 2, 3}};
const DeviceInfo kCardB = {.name = "the same model", .uuid = Uuid{1, 2, 4}};

TEST(DeviceChoice, MatchesCudasCardByUuid) {
  const std::array listed = {kSoftware, kCardB, kCardA};
  EXPECT_THAT(glsl::devices_by_preference(listed, kCardA.uuid), ElementsAre(2, 1, 0));
  EXPECT_THAT(glsl::devices_by_preference(listed, kCardB.uuid), ElementsAre(1, 2, 0));
}

TEST(DeviceChoice, TakesAnyCardBeforeSoftware) {
  const std::array listed = {kSoftware, kCardB, DeviceInfo{.name = "a card without a UUID"}};
  EXPECT_THAT(glsl::devices_by_preference(listed, std::nullopt), ElementsAre(1, 2, 0));
  EXPECT_THAT(glsl::devices_by_preference(listed, kCardA.uuid), ElementsAre(1, 2, 0));
}

TEST(DeviceChoice, FallsBackOnSoftwareWhenEglDoesNotListTheCard) {
  EXPECT_THAT(glsl::devices_by_preference(std::array{kSoftware}, kCardA.uuid), ElementsAre(0));
}

}  // namespace
}  // namespace plumebench::test
