#include "harness/cases/nvml.hpp"

#include <gmock/gmock.h>

extern "C" bool mock_nvml_started();

namespace plumebench::test {
namespace {

using namespace harness;
using testing::FieldsAre;
using testing::Optional;

TEST(Nvml, FindsACardByNumberAndReadsItsOwnClock) {
  EXPECT_EQ(nvml::driver_version(), "525.1");
  ASSERT_TRUE(mock_nvml_started());
  EXPECT_EQ(nvml::uuid_of(1), (Uuid{15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0}));
  EXPECT_THAT(nvml::clock_of(nvml::uuid_of(0).value())(), Optional(FieldsAre(1410, false)));
  EXPECT_THAT(nvml::clock_of(nvml::uuid_of(1).value())(), Optional(FieldsAre(345, true)));
  EXPECT_EQ(nvml::uuid_of(2), std::nullopt);
  EXPECT_EQ(nvml::clock_of(Uuid{}), nullptr);
}

}  // namespace
}  // namespace plumebench::test
