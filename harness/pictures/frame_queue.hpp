// Finishes and writes pictures on other threads, while the caller goes on.
#pragma once

#include <deque>
#include <future>

#include "harness/pictures/painter.hpp"

namespace plumebench::harness {

/// It takes up to two thirds of the cores. A call waits while it is full, and throws what an earlier picture threw. The
/// destructor waits too, so a run that fails keeps its pictures.
class FrameQueue {
 public:
  /// `frame_bytes` is what a picture needs until it is written, and limits how many are under way.
  explicit FrameQueue(std::size_t frame_bytes);
  FrameQueue(const FrameQueue&) = delete;
  FrameQueue& operator=(const FrameQueue&) = delete;

  void write(std::filesystem::path path, Image image);
  /// Until `finish`, the caller's parallel loops have only the rest of the cores, so that none waits for a
  /// thread that shares its core with a picture.
  void paint_and_write(std::filesystem::path path, Sketch sketch);
  /// Returns once all are on the disk.
  void finish();

 private:
  void start(std::filesystem::path path, Sketch sketch);
  void wait_until(std::size_t left);

  int cores_;
  int own_cores_;
  int capacity_;
  std::deque<std::future<void>> under_way_;
};

}  // namespace plumebench::harness
