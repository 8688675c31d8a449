#include "harness/pictures/frame_queue.hpp"

#include <gtest/gtest.h>
#include <omp.h>

#include <fstream>
#include <iterator>

#include "tests/harness/workspace.hpp"

namespace plumebench::harness {
namespace {

using Frames = test::Workspace;

Image grey(int level) { return {1, 1, std::vector<std::uint8_t>(3, level)}; }

TEST_F(Frames, AllArePaintedAndWrittenWhetherOrNotMemoryIsShort) {
  const int threads = omp_get_max_threads();
  for (const std::size_t frame_bytes : {std::size_t{1}, std::size_t{1} << 60}) {
    const auto path = [&](int level) { return std::to_string(frame_bytes) + "-" + std::to_string(level); };
    FrameQueue queue(frame_bytes);
    for (int level = 0; level < 20; ++level) queue.paint_and_write(path(level), [level] { return grey(level); });
    queue.finish();
    EXPECT_EQ(omp_get_max_threads(), threads);
    for (int level = 0; level < 20; ++level) {
      std::ifstream file(path(level), std::ios::binary);
      EXPECT_EQ(std::string(std::istreambuf_iterator<char>(file), {}), encode_png(grey(level)));
    }
  }
}

TEST_F(Frames, AFailureWhilePaintingReachesTheCaller) {
  FrameQueue queue(1);
  queue.paint_and_write("frame.png", []() -> Image { throw std::length_error("too large"); });
  EXPECT_THROW(queue.finish(), std::length_error);
  EXPECT_FALSE(std::filesystem::exists("frame.png"));
}

}  // namespace
}  // namespace plumebench::harness
