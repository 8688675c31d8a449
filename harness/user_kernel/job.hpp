// What the user says about their kernel, joined with what it declares.
#pragma once

#include "harness/user_kernel/kernel.hpp"
#include "harness/user_kernel/role.hpp"

namespace plumebench::harness::user {

/// NAME=VALUE, split, in the order given.
using Assignments = std::vector<std::pair<std::string, std::string>>;

/// The command line's account of the kernel. What is absent is worked out.
struct Description {
  /// Only its stage, layout, edges, advection and rounding count.
  Task task;
  std::optional<int> dimensions;
  std::optional<Sampling> sampling;
  bool no_last_face = false;
  Assignments bindings;
  Assignments formats;
  Parameters settings;
  /// A role, for the threads to launch on each axis.
  std::string threads;
};

struct Job {
  Task task;
  /// Every texture has one format, and variables have the components that their roles need.
  Interface interface;
  /// Of each variable. One that is not bound has none.
  std::vector<std::vector<Slot>> slots;
  /// The variables that the results are read from.
  std::set<std::size_t> outputs;
  /// The kernel takes one size for all axes.
  bool cubic = false;
  /// A half-sweep that is told its colour, and is to be tried on both.
  bool both_colours = false;
  /// The kernel finds its cell from one index.
  bool flat = false;
  std::vector<Slot> threads;
  /// The parameters that the kernel is given or was said to hold.
  std::set<std::string> stated;

  /// How a variable's values are stored.
  [[nodiscard]] Format format_of(std::size_t index) const;
  [[nodiscard]] Int3 extent_of(std::size_t variable, const Int3& cells) const;
  [[nodiscard]] Int3 groups(const Int3& cells) const;
};

int dimensions_of(const Description& description, const Interface& interface, const Source& source);

/// Whether the kernel only declares it, as it may a member of a block that several kernels share.
bool is_unused(const Variable& variable, const Interface& interface, const Source& source);

/// Throws InputError.
Job make_job(const Description& description, Interface interface, const Source& source);

}  // namespace plumebench::harness::user
