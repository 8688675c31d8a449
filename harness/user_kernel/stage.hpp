// The stages that a user's kernel can be checked as, and the conventions in which kernels differ.
#pragma once

#include <map>
#include <set>

#include "harness/scenario/names.hpp"
#include "reference/array.hpp"

namespace plumebench::harness::user {

enum class Stage { advect, buoyancy, vorticity, confinement, divergence, jacobi, gauss_seidel, gradient };
enum class Edges { clamp, zero, periodic, free_slip, no_slip, open, skip };
enum class Quantity { u, v, w, density, temperature, pressure, divergence, curl_x, curl_y, curl_z, magnitude };

inline Words spellings(Stage /*tag*/) {
  return {"advect", "buoyancy", "vorticity", "confinement", "divergence", "jacobi", "gauss-seidel", "gradient"};
}
inline Words spellings(Edges /*tag*/) { return {"clamp", "zero", "periodic", "free-slip", "no-slip", "open", "skip"}; }
inline Words spellings(Quantity /*tag*/) {
  return {"u",          "v",           "w",           "density",     "temperature",        "pressure",
          "divergence", "vorticity_x", "vorticity_y", "vorticity_z", "vorticity_magnitude"};
}

constexpr bool is_velocity(Quantity quantity) { return quantity <= Quantity::w; }
constexpr Quantity velocity_along(int axis) { return static_cast<Quantity>(axis); }
constexpr Quantity curl_along(int axis) { return static_cast<Quantity>(static_cast<int>(Quantity::curl_x) + axis); }

inline std::vector<Quantity> velocity_in(int dimensions) {
  return dimensions == 2 ? std::vector{Quantity::u, Quantity::v} : std::vector{Quantity::u, Quantity::v, Quantity::w};
}
inline std::vector<Quantity> curl_in(int dimensions) {
  return dimensions == 2 ? std::vector{Quantity::curl_z}
                         : std::vector{Quantity::curl_x, Quantity::curl_y, Quantity::curl_z};
}

using reference::Array;
using Arrays = std::map<Quantity, Array>;

/// `dt`, `cell_size`, the keys of `[fluid]`, `omega`, `epsilon` and `colour`.
using Parameters = std::map<std::string, double>;

/// What a kernel is meant to compute, with nothing about how it is written.
struct Task {
  Stage stage = Stage::advect;
  int dimensions = 2;
  Layout layout = Layout::collocated;
  /// Whether a staggered component has one sample more than there are cells along its axis.
  bool last_face = false;
  Edges edges = Edges::clamp;
  Advection advection = Advection::euler;
  Sampling sampling = Sampling::exact;
  glsl::Rounding rounding = glsl::Rounding::native;
  Parameters parameters;
  /// Nobody said what the kernel adds to `|g|`, so any of the usual small values will do.
  bool any_small_epsilon = false;
  /// What the kernel is given. Other fields are zero, and the temperature is ambient.
  std::set<Quantity> inputs;
  /// Whether the texture unit filters halves, which it may do in their own precision.
  bool filters_halves = false;

  [[nodiscard]] double operator[](const char* parameter) const { return parameters.at(parameter); }
  [[nodiscard]] bool is_face(Quantity quantity) const { return layout == Layout::staggered && is_velocity(quantity); }
  [[nodiscard]] bool has_walls() const { return edges == Edges::free_slip || edges == Edges::no_slip; }

  [[nodiscard]] Int3 extent_of(Quantity quantity, const Int3& cells) const {
    return is_face(quantity) && last_face ? reference::moved(cells, static_cast<int>(quantity), 1) : cells;
  }

  /// Whether this sample of a staggered component lies in a wall, through which nothing flows.
  [[nodiscard]] bool in_wall(Quantity quantity, const Int3& sample, const Int3& cells) const {
    const auto axis = static_cast<std::size_t>(quantity);
    return has_walls() && is_face(quantity) && (sample[axis] <= 0 || sample[axis] >= cells[axis]);
  }
};

}  // namespace plumebench::harness::user
