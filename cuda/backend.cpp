#include "cuda/backend.hpp"

#include <nvtx3/nvToolsExt.h>

#include <cstring>

#include "cuda/passes.hpp"
#include "solvers/tiling.hpp"

namespace plumebench::cuda {
namespace {

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(Kernels kernels) : device_{kernels} {}
  CudaBackend(const CudaBackend&) = delete;
  CudaBackend& operator=(const CudaBackend&) = delete;
  ~CudaBackend() override { cudaStreamSynchronize(stream()); }

  void allocate(std::span<const Field> fields) override { device_.memory.allocate(fields); }
  void upload(const Field& field, std::span<const double> values) override { device_.memory.upload(field, values); }
  std::vector<double> download(const Field& field) override { return device_.memory.download(field); }

  [[nodiscard]] bool fuses(const Pass& pass) const override {
    const auto relaxation = [](const auto& p) {
      return grid_of(p).dimensions == 2 ? fits_patches(p) : has_pipeline(p);
    };
    const Overloaded has_kernel{[&](const Jacobi& p) { return relaxation(p); },
                                [&](const Smooth& p) { return relaxation(p); },
                                [](const NetworkSmooth& p) { return has_pipeline(p); },
                                [](const Forces& p) { return can_tile(p); }, [](const auto&) { return false; }};
    return device_.tuned() && std::visit(has_kernel, pass);
  }

  [[nodiscard]] bool has_fourier_transforms() const override { return true; }

  [[nodiscard]] std::size_t work_bytes() const override {
    std::size_t bytes = 0;
    for (const auto& [shape, fft] : device_.ffts) bytes += fft.bytes();
    return bytes;
  }

  Launch prepare(const Pass& pass) override {
    Launch launch = std::visit([this](const auto& concrete) { return cuda::prepare(device_, concrete); }, pass);
    // Without a profiler a range is one test of a pointer, and a graph's replay has none.
    return [launch = std::move(launch), name = std::string(name_of(pass))] {
      nvtxRangePushA(name.c_str());
      launch();
      nvtxRangePop();
    };
  }

  Launch prepare_program(const Program& program) override {
    return device_.tuned() ? prepare_graph(device_, *this, program) : Backend::prepare_program(program);
  }

  Progress progress(const Field& residual_squares) override {
    if (!device_.memory.has_loop(residual_squares)) return Backend::progress(residual_squares);
    Progress progress;
    check(cudaMemcpy(&progress, &device_.memory.loop(residual_squares)->progress, sizeof progress,
                     cudaMemcpyDeviceToHost),
          "reading a solve's progress");
    return progress;
  }

  double time_ms(const Launch& work) override {
    check(cudaEventRecord(start_.get(), stream()), "starting the timer");
    work();
    check(cudaEventRecord(stop_.get(), stream()), "stopping the timer");
    check(cudaEventSynchronize(stop_.get()), "running passes");
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "reading the timer");
    return milliseconds;
  }

 private:
  [[nodiscard]] cudaStream_t stream() const { return device_.stream.get(); }

  Device device_;
  Event start_ = create<Event>("making a timer", cudaEventCreate);
  Event stop_ = create<Event>("making a timer", cudaEventCreate);
};

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

}  // namespace

DeviceInfo device_info() {
  int driver = 0;
  check(cudaDriverGetVersion(&driver), "asking for the driver's version");
  if (driver == 0) throw DeviceError("no NVIDIA driver is installed");
  int device = 0;
  cudaDeviceProp properties{};
  check(cudaGetDevice(&device), "looking for a card");
  check(cudaGetDeviceProperties(&properties, device), "looking for a card");
  require_runnable_kernels();

  Uuid uuid;
  std::memcpy(uuid.data(), properties.uuid.bytes, uuid.size());
  return {.name = properties.name,
          .api_version = "CUDA " + version_text(CUDART_VERSION) + ", driver for " + version_text(driver),
          .uuid = uuid,
          .memory_bytes = properties.totalGlobalMem,
          .cache_bytes = static_cast<std::size_t>(properties.l2CacheSize)};
}

std::unique_ptr<Backend> make_backend(Kernels kernels) { return std::make_unique<CudaBackend>(kernels); }

}  // namespace plumebench::cuda
