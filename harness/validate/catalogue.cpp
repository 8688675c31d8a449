#include "harness/validate/catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/record/record.hpp"
#include "harness/scenario/input.hpp"
#include "harness/validate/cases.hpp"

namespace plumebench::harness::validation {
namespace {

/// Cases halve their grid, and fit parabolas to it.
constexpr int kFewestCells = 8;

struct Entry {
  /// Its scenario has this name too, and the grid of `--full`.
  std::string_view name;
  std::function<void(Trial&)> measure;
  /// On the longest axis, in the default set; 0 if it is not in that set.
  int default_cells = 0;
  /// Unless the user chooses.
  std::vector<Advection> advections = {};
};

std::vector<Entry> catalogue() {
  const std::vector every_scheme = {Advection::euler, Advection::rk2, Advection::maccormack};
  const auto heated = [](double nusselt, const char* source) {
    return [=](Trial& trial) { heated_cavity(trial, nusselt, source); };
  };
  constexpr const char* kHortmann = "Hortmann et al. 1990";
  return {{"poisson-2d", poisson, 32},
          {"poisson-3d", poisson, 24},
          {"blob-translated", translated_blob, 128, every_scheme},
          {"blob-rotated", rotated_blob, 128, every_scheme},
          {"taylor-green-2d", decaying_vortices, 96},
          {"channel", channel, 48},
          {"couette", couette, 32},
          {"stratified", stratified, 32},
          {"cavity-100", cavity_re100, 32},
          {"cavity-1000", cavity_re1000},
          {"cavity-3d", cubic_cavity},
          {"heated-1e3", heated(1.118, "de Vahl Davis 1983"), 32},
          {"heated-1e4", heated(2.24475, kHortmann), 48},
          {"heated-1e5", heated(4.52164, kHortmann)},
          {"heated-1e6", heated(8.82513, kHortmann)},
          {"taylor-green-3d", vortex_breakdown},
          {"cylinder", cylinder}};
}

bool answers_to(const Entry& entry, const std::string& name) {
  return entry.name == normalised(name) || entry.name.starts_with(normalised(name) + "-");
}

void require_known(const std::vector<Entry>& entries, const std::string& name) {
  if (std::ranges::any_of(entries, [&](const Entry& entry) { return answers_to(entry, name); })) return;
  Words known;
  for (const Entry& entry : entries) known.push_back(entry.name);
  throw InputError(fmt::format("'{}' is not a validation case; {}", name, suggestion(name, known)));
}

void require_enough_cells(const Scenario& scenario) {
  if (std::ranges::min(std::span(scenario.cells).first(scenario.dimensions)) >= kFewestCells) return;
  throw InputError(fmt::format("{} would be on {}, and needs at least {} cells on each axis", scenario.name,
                               spelling(scenario.cells, scenario.dimensions), kFewestCells));
}

bool sets_key(const Axes& axes, const std::string& key) {
  return std::ranges::any_of(axes.settings, [&](const std::string& setting) {
    return normalised(setting.substr(0, setting.find('='))) == key;
  });
}

std::string settings_of(const Case& c, bool sweeps_advection) {
  Case unchanged{.target = {c.target.api}, .scenario = c.file->scenario, .file = c.file};
  if (c.target.api == Api::cpu) unchanged.target = c.target;
  if (sweeps_advection) unchanged.scenario.advection = c.scenario.advection;
  const auto defaults = axes_of(unchanged);
  std::vector<std::string> words;
  for (const auto& axis : axes_of(c)) {
    if (!std::ranges::contains(defaults, axis)) words.push_back(axis.second);
  }
  for (const auto& [key, value] : c.file->overrides) words.push_back(key + "=" + without_folders(value));
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace

std::vector<Planned> plan(const std::vector<std::string>& names, bool full, const Axes& axes) {
  const std::vector<Entry> entries = catalogue();
  for (const std::string& name : names) require_known(entries, name);

  std::vector<Planned> planned;
  for (const Entry& entry : entries) {
    const bool named = std::ranges::any_of(names, [&](const std::string& name) { return answers_to(entry, name); });
    if (!(names.empty() ? full || entry.default_cells > 0 : named)) continue;
    Axes own = axes;
    if (own.grids.empty() && !sets_key(axes, "grid") && !full && entry.default_cells > 0) {
      own.grids = {{entry.default_cells}};
    }
    if (own.advections.empty() && !sets_key(axes, "advection")) own.advections = entry.advections;
    for (const Case& c : step_cases({std::string(entry.name)}, own)) {
      require_enough_cells(c.scenario);
      planned.push_back({c, entry.measure, settings_of(c, own.advections != axes.advections)});
    }
  }
  return planned;
}

}  // namespace plumebench::harness::validation
