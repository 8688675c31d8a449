#include "reference/backend.hpp"

#include <chrono>

#include "reference/passes.hpp"
#include "solvers/memory.hpp"

namespace plumebench::reference {
namespace {

class ReferenceBackend final : public Backend {
 public:
  explicit ReferenceBackend(std::shared_ptr<Memory> memory) : memory_(std::move(memory)) {}

  void allocate(std::span<const Field> fields) override {
    std::size_t values = 0;
    std::size_t largest = 0;
    for (const Field& field : fields) {
      values += cell_count(field.extent);
      largest = std::max(largest, cell_count(field.extent));
    }
    // A pass may take one temporary.
    require_memory((values + largest) * sizeof(double), available_host_memory(), "host memory");
    for (const Field& field : fields) memory_->allocate(field);
  }

  void upload(const Field& field, std::span<const double> values) override {
    (*memory_)[field].values = copy_of(values);
  }

  std::vector<double> download(const Field& field) override { return copy_of((*memory_)[field].values); }

  Launch prepare(const Pass& pass) override {
    return [this, pass] { std::visit([this](const auto& concrete) { run(*memory_, concrete); }, pass); };
  }

  [[nodiscard]] double stored_epsilon(Format /*format*/) const override { return 0x1p-52; }

  double time_ms(const Launch& work) override {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }

 private:
  std::shared_ptr<Memory> memory_;
};

}  // namespace

std::unique_ptr<Backend> make_backend() { return make_backend(std::make_shared<Memory>()); }

std::unique_ptr<Backend> make_backend(std::shared_ptr<Memory> memory) {
  return std::make_unique<ReferenceBackend>(std::move(memory));
}

}  // namespace plumebench::reference
