// Advect and Sharpen one sample at a time, so that the gate can ask what a trace would give if it ended a little aside.
#pragma once

#include "reference/sampling.hpp"
#include "reference/velocity.hpp"

namespace plumebench::reference {

/// Cells that are added to the traces: to those along which the velocity is taken, and to the whole ones.
struct Nudge {
  Vec3 partway = {};
  Vec3 whole = {};
};

class Carrier {
 public:
  Carrier(Memory& memory, const Advect& pass);
  Carrier(Memory& memory, const Sharpen& pass);

  void run() const;
  /// One sample of an output.
  [[nodiscard]] double value(const Field& output, const Int3& sample, const Nudge& nudge) const;

 private:
  struct Carried {
    Field output;
    Array* to;
    Quantity from;
    Quantity predicted;  // null values unless it sharpens
    double decay;
    const CarriedScalar* scalar;  // null for a component of the velocity
  };

  struct Traces {
    Trace back;
    Trace ahead;  // only if it sharpens
  };

  [[nodiscard]] double value(std::size_t index, const Int3& sample, const Nudge& nudge) const;
  [[nodiscard]] double sample(const Quantity& quantity, const Trace& trace) const;
  [[nodiscard]] Traces traces_from(const Int3& sample, int staggered_axis, const Nudge& nudge) const;
  [[nodiscard]] std::optional<double> fixed_value(std::size_t index, const Int3& sample) const;
  [[nodiscard]] double carried_value(const Carried& field, const Int3& sample, const Traces& traces) const;

  const Advect& pass_;
  VelocityView velocity_;
  const Array* walls_;
  std::vector<Carried> fields_;  // the velocity's components come first
};

}  // namespace plumebench::reference
