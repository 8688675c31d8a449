// The right side of `--bind NAME=ROLE`.
#pragma once

#include "harness/user_kernel/stage.hpp"

namespace plumebench::harness::user {

/// One channel of a texture, component of a vector, or single value.
struct Slot {
  enum class Kind {
    ignored,
    number,
    input,
    output,
    result,  // a bare `out`, until it is known what the stage makes of the inputs
  };

  Kind kind = Kind::ignored;
  Quantity quantity = Quantity::u;
  std::string formula;
  /// Which axis `size` stands for in the formula.
  int axis = 0;

  [[nodiscard]] bool is_field() const { return kind == Kind::input || kind == Kind::output; }
};

/// Splits at colons. A vector field takes a slot for each component, and so does a formula in `size`.
/// Throws InputError.
std::vector<Slot> parse_role(std::string_view text, int dimensions);

/// The names in a formula.
std::set<std::string> names_in(const std::string& formula);

double evaluate(const Slot& slot, const Parameters& parameters, const Int3& cells);

/// What a parameter is when a role names it. They all differ, and none is 0 or 1, so that no mix-up cancels.
const Parameters& distinct_parameters();

}  // namespace plumebench::harness::user
