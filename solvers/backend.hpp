// The contract between the algorithms and the three implementations of their passes.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "solvers/program.hpp"

namespace plumebench {

enum class Kernels { plain, tuned };

/// The case does not fit the memory or a limit of the driver. Nothing has been allocated.
struct TooLarge : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The back end cannot do this combination at any size.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The back end has no device, or its driver reported an error.
struct DeviceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Enqueues prepared work. It must not outlive the back end that made it.
using Launch = std::function<void()>;

Launch in_order(std::vector<Launch> launches);

/// Owns the fields of one case. Launches run in order, and transfers are ordered with them.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// Makes all of the fields, filled with zeros, or throws TooLarge before making any.
  virtual void allocate(std::span<const Field> fields) = 0;
  /// Rounds to the field's format, to nearest even.
  virtual void upload(const Field& field, std::span<const double> values) = 0;
  virtual std::vector<double> download(const Field& field) = 0;

  /// Whether this fused pass should be used in place of the plain ones that it stands for.
  [[nodiscard]] virtual bool fuses(const Pass& /*pass*/) const { return false; }
  /// Whether it can run Spectral.
  [[nodiscard]] virtual bool has_fourier_transforms() const { return false; }
  virtual Launch prepare(const Pass& pass) = 0;
  /// By default pass by pass, with the host deciding when loops end.
  virtual Launch prepare_program(const Program& program);
  /// Of the loop with this `residual_squares`, once the work enqueued so far is done.
  virtual Progress progress(const Field& residual_squares) { return progress_[residual_squares.id]; }

  /// Downloads what the loop's rule looks at.
  SquaredNorms norms_of(const Loop& loop);
  /// Enqueues `work` in such a way that the next downloads of sums need not wait for it, or returns false.
  virtual bool enqueue_behind_sums(const Launch& /*work*/) { return false; }
  /// The spacing at 1 of the values that it keeps for a field of this format.
  [[nodiscard]] virtual double stored_epsilon(Format format) const { return epsilon(format); }
  /// What the passes prepared so far hold for transforms, beside the fields.
  [[nodiscard]] virtual std::size_t work_bytes() const { return 0; }

  /// Runs `work` to completion, and gives its duration in milliseconds by the device's timer.
  virtual double time_ms(const Launch& work) = 0;

  /// Allocates a plan's fields and uploads its tables.
  void load(const FieldSet& plan);

 private:
  Launch prepare_all(std::span<const Pass> passes);
  Launch prepare_loop(const Loop& loop);

  std::map<int, Progress> progress_;
};

}  // namespace plumebench
