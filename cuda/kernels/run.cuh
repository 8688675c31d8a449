// Values of consecutive cells in x. A formula is written once over runs: a plain kernel's are one cell long, and a
// tuned kernel's fill a 16-byte access.
#pragma once

#include <cuda_pipeline_primitives.h>

#include "cuda/kernels/launch.cuh"

namespace plumebench::cuda {

template <int N>
struct Run {
  float lanes[N];

  Run() = default;
  DEVICE Run(float value) {  // implicit, so that formulas mix runs and constants
#pragma unroll
    for (float& lane : lanes) lane = value;
  }

  /// The run of `value(lane)`.
  template <class Value>
  static DEVICE Run of(const Value& value) {
    Run run;
#pragma unroll
    for (int i = 0; i < N; ++i) run.lanes[i] = value(i);
    return run;
  }

  DEVICE float& operator[](int i) { return lanes[i]; }
  DEVICE float operator[](int i) const { return lanes[i]; }

  friend DEVICE Run operator+(const Run& a, const Run& b) {
    return of([&](int i) { return a[i] + b[i]; });
  }
  friend DEVICE Run operator-(const Run& a, const Run& b) {
    return of([&](int i) { return a[i] - b[i]; });
  }
  friend DEVICE Run operator*(const Run& a, const Run& b) {
    return of([&](int i) { return a[i] * b[i]; });
  }
  DEVICE Run& operator+=(const Run& other) { return *this = *this + other; }
  DEVICE Run& operator-=(const Run& other) { return *this = *this - other; }
};

/// Where a run lies: its first cell, whose x is a multiple of N.
template <int N>
struct At {
  Int3 cell;

  DEVICE int operator[](int axis) const { return cell[axis]; }
  DEVICE int index(int axis, int lane) const { return cell[axis] + (axis == 0 ? lane : 0); }
  DEVICE At with(int axis, int index) const {
    return {{axis == 0 ? index : cell[0], axis == 1 ? index : cell[1], axis == 2 ? index : cell[2]}};
  }
  /// One cell of the same row.
  DEVICE At<1> column(int x) const { return {{x, cell[1], cell[2]}}; }
  DEVICE bool within(const Int3& extent) const {
    return cell[0] < extent[0] && cell[1] < extent[1] && cell[2] < extent[2];
  }
};

/// A run as it is stored, for a single access.
template <class T, int N>
struct alignas(sizeof(T) * N < 16 ? sizeof(T) * N : 16) Stored {
  T values[N];

  DEVICE Run<N> unpacked() const {
    return Run<N>::of([&](int i) { return static_cast<float>(values[i]); });
  }

  /// Rounds to nearest even.
  static DEVICE Stored packed(const Run<N>& run) {
    Stored stored;
    if constexpr (std::is_same_v<T, __half> && N > 1) {
#pragma unroll
      for (int i = 0; i < N; i += 2)
        *reinterpret_cast<__half2*>(&stored.values[i]) = __floats2half2_rn(run[i], run[i + 1]);
    } else {
#pragma unroll
      for (int i = 0; i < N; ++i) stored.values[i] = static_cast<T>(run[i]);
    }
    return stored;
  }
};

template <class T>
using Bits = std::conditional_t<sizeof(T) == 2, unsigned short, unsigned>;

/// Copies through a built-in vector type, since the compiler splits the copy of a struct of halves into its members.
template <class Value>
DEVICE void copy_whole(Value& to, const Value& from) {
  using Word = std::conditional_t<sizeof(Value) >= 16, uint4, std::conditional_t<sizeof(Value) == 8, uint2, Value>>;
#pragma unroll
  for (int i = 0; i < static_cast<int>(sizeof(Value) / sizeof(Word)); ++i) {
    reinterpret_cast<Word*>(&to)[i] = reinterpret_cast<const Word*>(&from)[i];
  }
}

template <int N, class T>
DEVICE Run<N> load_run(const T* address) {
  Stored<T, N> stored;
  copy_whole(stored, *reinterpret_cast<const Stored<T, N>*>(address));
  return stored.unpacked();
}

template <int N, class T>
DEVICE void store_run(T* address, const Run<N>& run) {
  copy_whole(*reinterpret_cast<Stored<T, N>*>(address), Stored<T, N>::packed(run));
}

/// Like `__pipeline_memcpy_async`, whose own filling with zeros branches unless it is known at compile time.
template <class Value>
DEVICE void copy_or_zero_async(Value& to, const void* from, bool present) {
#if __CUDA_ARCH__ >= 800
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(&to));
  const int bytes = present ? sizeof(Value) : 0;
  if constexpr (sizeof(Value) == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address), "l"(from), "r"(bytes) : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], 8, %2;" ::"r"(address), "l"(from), "r"(bytes) : "memory");
  }
#else
  to = present ? *static_cast<const Value*>(from) : Value{};
#endif
}

DEVICE void prefetch_to_l2(const void* address) { asm volatile("prefetch.global.L2 [%0];" ::"l"(address)); }

/// To 1 ulp, in one instruction. Zero for infinity.
DEVICE float reciprocal(float value) {
  float result;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
}

/// To 1 ulp, in one instruction.
DEVICE float root(float value) {
  float result;
  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
}

/// A field, as a kernel sees it. Called with a place, it loads the run there.
template <class T>
struct View {
  T* data = nullptr;
  Int3 extent = {};
  int pitch = 0;

  View() = default;
  View(const Device& device, const Field& field)
      : data(device.memory.data<T>(field)), extent(field.extent), pitch(row_pitch(field.extent[0])) {}

  __host__ DEVICE explicit operator bool() const { return data != nullptr; }
  DEVICE int index(const Int3& cell) const { return (cell[2] * extent[1] + cell[1]) * pitch + cell[0]; }

  template <int N>
  DEVICE Run<N> operator()(const At<N>& at) const {
    return load_run<N>(data + index(at.cell));
  }

  /// Zero where the field is absent or does not reach.
  template <int N>
  DEVICE Run<N> or_zero(const At<N>& at) const {
    return at.within(extent) ? (*this)(at) : Run<N>(0);
  }

  /// Does nothing where the field is absent or does not reach, and keeps the row's padding zero.
  template <int N>
  DEVICE void store(const At<N>& at, const Run<N>& run) const {
    if (!at.within(extent)) return;
    store_run(data + index(at.cell), Run<N>::of([&](int i) { return i == 0 || at[0] + i < extent[0] ? run[i] : 0; }));
  }
};

}  // namespace plumebench::cuda
