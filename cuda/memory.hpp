// A case's buffers on the card.
#pragma once

#include "cuda/runtime.hpp"

namespace plumebench::cuda {

/// Where the blocks of one launch add up its sums. The launch leaves it zero.
struct Tally {
  std::array<double, 2> sums;
  unsigned finished_blocks;
};

struct LoopState {
  /// Conditions of launches.
  bool running = false;
  bool swaps_back = false;
  Progress progress;
};

class Memory {
 public:
  explicit Memory(cudaStream_t stream);
  ~Memory();

  void allocate(std::span<const Field> fields);
  void upload(const Field& field, std::span<const double> values) const;
  [[nodiscard]] std::vector<double> download(const Field& field) const;

  /// Null for an absent field.
  template <class Value>
  [[nodiscard]] Value* data(const Field& field) const {
    return field ? static_cast<Value*>(address(field)) : nullptr;
  }

  Tally* tally();
  /// Of the loop with this `residual_squares`, made on first use.
  LoopState* loop(const Field& residual_squares);
  [[nodiscard]] bool has_loop(const Field& residual_squares) const;

 private:
  struct Buffers;  // keeps Thrust, which is slow to compile, in one file

  [[nodiscard]] void* address(const Field& field) const;

  cudaStream_t stream_;
  std::unique_ptr<Buffers> buffers_;
};

}  // namespace plumebench::cuda
