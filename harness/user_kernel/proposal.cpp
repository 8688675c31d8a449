#include "harness/user_kernel/proposal.hpp"

#include <fmt/format.h>

#include "harness/record/text_table.hpp"

namespace plumebench::harness::user {
namespace {

/// A role, and parts of the names that suggest it. One that begins with `=` must be the whole name.
struct Hint {
  std::string_view role;
  Words parts;
};

std::string guess(const Variable& variable, const std::vector<Hint>& hints) {
  // A lone `data[]` says less than the block that it is in.
  std::string name = normalised(variable.is_field() ? variable.name() : variable.names.back());
  std::erase(name, '_');
  for (const auto& [role, parts] : hints) {
    const auto fits = [&](std::string_view part) {
      return part.starts_with('=') ? name == part.substr(1) : name.contains(part);
    };
    if (std::ranges::any_of(parts, fits)) return std::string(role);
  }
  return "?";
}

std::string guess_field(const Variable& variable, bool out_by_name) {
  if (out_by_name &&
      guess(variable, {{"out", {"out", "result", "dst", "dest", "next", "new", "target", "write"}}}) == "out") {
    return "out";
  }
  return guess(variable, {{"0", {"obstacle", "solid", "boundar", "mask"}},
                          {"u", {"=u", "velx", "velocityx", "=vx"}},
                          {"v", {"=v", "vely", "velocityy", "=vy"}},
                          {"w", {"=w", "velz", "velocityz", "=vz"}},
                          {"velocity", {"vel"}},
                          {"temperature", {"temp", "heat"}},
                          {"density", {"dens", "smoke", "dye", "color", "quantity"}},
                          {"divergence", {"div", "rhs", "=b"}},
                          {"pressure", {"press", "=p", "=x", "phi"}},
                          {"vorticity", {"curl", "vort", "omega"}}});
}

std::string guess_value(const Variable& variable, Stage stage, int dimensions) {
  const bool relaxes = stage == Stage::jacobi || stage == Stage::gauss_seidel;
  return guess(variable, {{"dt", {"=dt", "=udt", "time", "step"}},
                          {"0.5/cell_size", {"halfrdx", "halfinv"}},
                          {"1/cell_size", {"rdx", "invdx", "invcell", "inversecell"}},
                          {"1/size", {"texel", "invsize", "inversesize", "invres"}},
                          {"cell_size", {"cell", "=dx", "=h", "=dl", "spacing"}},
                          {"nx", {"width", "=nx", "=w", "cols"}},
                          {"ny", {"height", "=ny", "rows"}},
                          {"nz", {"depth", "=nz"}},
                          {"size", {"size", "res", "dim", "=n"}},
                          {"exp(-decay*dt)", {"dissipation", "fade"}},
                          {"decay", {"decay"}},
                          {"ambient", {"ambient", "=t0"}},
                          {relaxes ? "-cell_size^2" : "density_weight", {"alpha"}},
                          {!relaxes          ? "thermal_lift"
                           : dimensions == 2 ? "1/4"
                                             : "1/6",
                           {"beta"}},
                          {"density_weight", {"weight", "kappa"}},
                          {"thermal_lift", {"lift", "buoyan", "sigma"}},
                          {"confinement", {"confine", "vort", "curl", "strength", "eps"}},
                          {"colour", {"color", "colour", "parity", "red", "phase"}},
                          {"omega", {"omega", "relax"}}});
}

Words inputs_of(Stage stage) {
  if (stage == Stage::advect) return {"velocity", "density"};
  if (stage == Stage::buoyancy) return {"velocity", "density", "temperature"};
  if (stage == Stage::confinement) return {"velocity", "vorticity"};
  if (stage == Stage::jacobi || stage == Stage::gauss_seidel) return {"pressure", "divergence"};
  return stage == Stage::gradient ? Words{"velocity", "pressure"} : Words{"velocity"};
}

}  // namespace

std::string propose_bindings(Stage stage, int dimensions, const Interface& interface, const Source& source) {
  std::vector<Column> columns = {{"name"}, {"type"}, {"role?"}};
  const bool one_output = std::ranges::count(interface.variables, true, &Variable::write_only) == 1;
  std::vector<const Variable*> used;
  std::vector<std::string>& roles = columns[2].cells;
  for (const Variable& variable : interface.variables) {
    if (is_unused(variable, interface, source)) continue;
    used.push_back(&variable);
    columns[0].cells.push_back(variable.name());
    columns[1].cells.push_back(variable.type);
    roles.push_back(variable.is_field() ? guess_field(variable, !one_output)
                                        : guess_value(variable, stage, dimensions));
    // A CUDA pointer that is not const may also be updated in place.
    const bool in_place = interface.api == Api::cuda && std::ranges::contains(inputs_of(stage), roles.back()) &&
                          std::ranges::count(roles, roles.back()) == 1 && guess_field(variable, true) != "out";
    if (one_output && variable.write_only && !in_place) roles.back() = "out";
  }
  // Fields whose names say nothing take the stage's other inputs in order.
  for (const std::string_view input : inputs_of(stage)) {
    if (std::ranges::count(roles, input == "velocity" ? "u" : input) + std::ranges::count(roles, input) > 0) continue;
    for (std::size_t i = 0; i < used.size(); ++i) {
      if (roles[i] != "?" || !used[i]->is_field()) continue;
      roles[i] = input;
      break;
    }
  }

  std::vector<std::string> bindings;
  bindings.reserve(used.size());
  for (std::size_t i = 0; i < used.size(); ++i) bindings.push_back(used[i]->name() + "=" + roles[i]);
  return fmt::format(
      "A {}D kernel in groups of {}, which takes:\n\n{}\n\nNothing was checked. See that these roles are right, and "
      "add\n  --bind '{}'\n",
      dimensions, spelling(interface.group, 3), fmt::join(aligned_lines(columns), "\n"), fmt::join(bindings, ","));
}

}  // namespace plumebench::harness::user
