#include "harness/cases/case.hpp"

#include <algorithm>
#include <cctype>

namespace plumebench::harness {

std::vector<std::pair<std::string, std::string>> axes_of(const Case& c) {
  const Scenario& scenario = c.scenario;
  std::vector<std::pair<std::string, std::string>> axes = {
      {"backend", spelling(c.target.api)},
      {"kernels", spelling(c.target.kernels)},
      {"solver", spelling(scenario.solver)},
      {"precision", c.target.api == Api::cpu ? "fp64" : spelling(scenario.precision)},
      {"storage", spelling(c.target.storage)},
      {"rounding", spelling(c.target.rounding)}};
  if (c.is_step()) {
    axes.insert(axes.end(), {{"layout", spelling(scenario.layout)},
                             {"advection", spelling(scenario.advection)},
                             {"integrator", spelling(scenario.integrator)},
                             {"sampling", spelling(scenario.sampling)}});
  }
  return axes;
}

std::string id_of(const Case& c) {
  std::string id = c.scenario.name + "/" + spelling(c.scenario.cells, c.scenario.dimensions);
  for (const auto& [axis, value] : axes_of(c)) {
    // Stored ids have no part for the integrator, and readers match the parts by their places.
    if (axis != "integrator") {
      id += "/" + value;
    } else if (c.scenario.integrator != Integrator::split) {
      id += "+" + value;
    }
  }
  return id + "/" + c.hash;
}

std::string folder_name_of(const Case& c) {
  std::string name = id_of(c);
  std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
  return name;
}

}  // namespace plumebench::harness
