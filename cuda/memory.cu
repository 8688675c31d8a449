#include <thrust/device_allocator.h>
#include <thrust/device_vector.h>

#include "cuda/memory.hpp"
#include "solvers/host_values.hpp"
#include "solvers/memory.hpp"

namespace plumebench::cuda {
namespace {

/// After a kernel has faulted, freeing fails too, and Thrust would throw from a destructor.
template <class Value>
struct Allocator : thrust::device_allocator<Value> {
  template <class Other>
  struct rebind {
    using other = Allocator<Other>;
  };
  void deallocate(thrust::device_ptr<Value> pointer, std::size_t /*count*/) noexcept { cudaFree(pointer.get()); }
};

template <class Value>
using Buffer = thrust::device_vector<Value, Allocator<Value>>;

/// Thrust fills on the default stream, which the back end's stream waits for.
template <class Value>
Buffer<Value> make_buffer(std::size_t count) {
  try {
    return Buffer<Value>(count, Value{});
  } catch (const std::bad_alloc&) {
    static_cast<void>(cudaGetLastError());
    throw TooLarge("the GPU has no room left for " + describe_bytes(count * sizeof(Value)));
  } catch (const thrust::system_error& error) {
    throw DeviceError(std::string("CUDA failed while allocating: ") + error.what());
  }
}

std::size_t stored_bytes(const Field& field) { return padded_count(field) * bytes_per_value(field.format); }

}  // namespace

struct Memory::Buffers {
  std::map<int, Buffer<unsigned>> fields;
  std::map<int, Buffer<LoopState>> loops;
  Buffer<Tally> tally = make_buffer<Tally>(1);
};

Memory::Memory(cudaStream_t stream) : stream_(stream), buffers_(std::make_unique<Buffers>()) {}
Memory::~Memory() = default;

void Memory::allocate(std::span<const Field> fields) {
  require_memory(buffer_bytes(fields), free_memory(), "GPU memory");
  for (const Field& field : fields) {
    buffers_->fields[field.id] = make_buffer<unsigned>(stored_bytes(field) / sizeof(unsigned));
  }
}

// A copy from pageable memory has taken its source by the time that it returns.
void Memory::upload(const Field& field, std::span<const double> values) const {
  const std::vector<std::byte> bytes = to_buffer(field, values);
  check(cudaMemcpyAsync(address(field), bytes.data(), bytes.size(), cudaMemcpyHostToDevice, stream_), "uploading");
}

std::vector<double> Memory::download(const Field& field) const {
  std::vector<std::byte> bytes = unset_values<std::byte>(stored_bytes(field));
  check(cudaMemcpy(bytes.data(), address(field), bytes.size(), cudaMemcpyDeviceToHost), "reading a field back");
  return from_buffer(field, bytes);
}

void* Memory::address(const Field& field) const { return buffers_->fields.at(field.id).data().get(); }

Tally* Memory::tally() { return buffers_->tally.data().get(); }

LoopState* Memory::loop(const Field& residual_squares) {
  if (!has_loop(residual_squares)) buffers_->loops[residual_squares.id] = make_buffer<LoopState>(1);
  return buffers_->loops.at(residual_squares.id).data().get();
}

bool Memory::has_loop(const Field& residual_squares) const { return buffers_->loops.contains(residual_squares.id); }

}  // namespace plumebench::cuda
