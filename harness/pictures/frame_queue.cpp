#include "harness/pictures/frame_queue.hpp"

#include <omp.h>

#include <utility>

#include "solvers/memory.hpp"

namespace plumebench::harness {

FrameQueue::FrameQueue(std::size_t frame_bytes)
    : cores_(omp_get_max_threads()),
      own_cores_(std::max(2 * cores_ / 3, 1)),
      // One more than the cores, since some wait for the disk.
      capacity_(
          static_cast<int>(std::clamp<std::size_t>(available_host_memory() / 4 / frame_bytes, 1, own_cores_ + 1))) {}

void FrameQueue::write(std::filesystem::path path, Image image) {
  start(std::move(path), [image = std::move(image)]() mutable { return std::move(image); });
}

void FrameQueue::paint_and_write(std::filesystem::path path, Sketch sketch) {
  omp_set_num_threads(std::max(cores_ - own_cores_, 1));
  start(std::move(path), std::move(sketch));
}

void FrameQueue::finish() {
  omp_set_num_threads(cores_);
  wait_until(0);
}

void FrameQueue::start(std::filesystem::path path, Sketch sketch) {
  wait_until(capacity_ - 1);
  const int threads = std::max(own_cores_ / capacity_, 1);
  under_way_.push_back(
      std::async(std::launch::async, [threads, path = std::move(path), sketch = std::move(sketch)]() mutable {
        omp_set_num_threads(threads);
        // The sketch's fields are freed now, and not with the future.
        const Image image = std::exchange(sketch, {})();
        write_png(path, image);
      }));
}

void FrameQueue::wait_until(std::size_t left) {
  while (under_way_.size() > left) {
    std::future<void> oldest = std::move(under_way_.front());
    under_way_.pop_front();
    oldest.get();
  }
}

}  // namespace plumebench::harness
