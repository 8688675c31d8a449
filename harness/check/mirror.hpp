// Host copies of the fields of the pass that is being checked, for the reference to run on.
#pragma once

#include <map>
#include <span>

#include "reference/array.hpp"
#include "solvers/backend.hpp"

namespace plumebench::harness {

/// It knows which copies equal the back end's, so that what one pass leaves for the next is transferred once.
class Mirror {
 public:
  explicit Mirror(Backend& backend) : backend_(backend) {}

  /// Frees the copies of all other fields.
  void keep_only(const Access& access);

  /// The back end's values.
  const reference::Array& fetch(const Field& field);
  /// Takes `values` as what the back end holds.
  void adopt(const Field& field, std::vector<double> values);
  /// The copy, for writing to: the right size, but with any contents.
  reference::Array& edit(const Field& field);
  /// Gives the copy to the back end.
  void upload(const Field& field);
  /// Call when the back end's field changes.
  void outdate(const Field& field);
  [[nodiscard]] bool is_current(const Field& field) const;

  /// Runs the reference on the copies.
  void run(const Pass& pass);
  [[nodiscard]] reference::Array& operator[](const Field& field) { return memory_[field]; }
  [[nodiscard]] reference::Memory& memory() { return memory_; }

 private:
  struct Held {
    Field field;
    bool current = false;
  };

  Backend& backend_;
  reference::Memory memory_;
  std::map<int, Held> held_;
};

inline bool contains(const std::vector<Field>& fields, const Field& field) {
  return std::ranges::contains(fields, field);
}

}  // namespace plumebench::harness
