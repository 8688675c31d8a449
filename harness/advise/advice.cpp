#include "harness/advise/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <numeric>
#include <set>

#include "harness/record/reader.hpp"
#include "harness/record/text_table.hpp"
#include "harness/scenario/input.hpp"
#include "harness/scenario/names.hpp"
#include "harness/statistics/samples.hpp"

namespace plumebench::harness {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

using Settings = std::vector<std::pair<std::string, std::string>>;

/// Each axis but the grid, with the value that goes without saying, if it has one.
Settings usual_settings(const Scenario& scenario) {
  return {{"backend", ""},
          {"solver", ""},
          {"precision", ""},
          {"kernels", "tuned"},
          {"storage", "buffer"},
          {"rounding", "nearest"},
          {"layout", spelling(scenario.layout)},
          {"advection", spelling(scenario.advection)},
          {"integrator", spelling(scenario.integrator)},
          {"sampling", spelling(scenario.sampling)}};
}

GridChoice grid_of(const Json& c) { return c.value("grid", GridChoice{}); }
std::string grid_text(const Json& c) { return fmt::format("{}", fmt::join(grid_of(c), "x")); }

double cells_of(const Json& c) {
  const GridChoice grid = grid_of(c);
  return std::accumulate(grid.begin(), grid.end(), 1.0, std::multiplies{});
}

double named_error(const Json& c, const std::string& error) {
  const Json& value = error == "residual" ? member(c, "residual") : member(c, "error", error);
  if (value.is_number()) return value;
  const bool is_own_twin =
      (member(c, "precision") == "fp32" || member(c, "precision") == "fp64") && member(c, "sampling") == "exact";
  return error == "drift" && is_own_twin ? 0 : kNever;
}

std::string family_of(const Json& c) {
  std::string family;
  for (const auto& [axis, usual] : usual_settings({})) {
    const std::string value = c.value(axis, "");
    family += value.substr(0, value.find(':')) + '/';
  }
  return family;
}

/// The reference has one precision and one kind of kernel, which no option selects.
bool needs_saying(const Json& c, const std::string& axis, const std::string& usual) {
  const bool is_choice =
      member(c, "backend") != "cpu" || (axis != "precision" && axis != "kernels" && axis != "sampling");
  return is_choice && c.value(axis, usual) != usual;
}

std::string shell_word(const std::string& word) {
  const auto is_safe = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::strchr("+,-./:=_", letter);
  };
  if (std::ranges::all_of(word, is_safe)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

std::string command_for(const Json& c, const std::string& source, const ScenarioFile& file) {
  std::string command = fmt::format("plumebench run {} --grid {}", shell_word(source), grid_text(c));
  for (const auto& [axis, usual] : usual_settings(file.scenario)) {
    if (needs_saying(c, axis, usual)) command += fmt::format(" --{} {}", axis, shell_word(c.value(axis, "")));
  }
  for (const auto& [key, value] : file.overrides) command += " --set " + shell_word(fmt::format("{}={}", key, value));
  return printable(command);
}

std::string table_of(std::vector<Json> rows, const Goal& goal, const Scenario& scenario,
                     const std::function<std::string(const Json&)>& verdict) {
  rows.resize(std::min(rows.size(), kAdviceRows));
  std::vector<Column> columns;
  const auto add = [&](const std::string& heading, bool number, const std::function<std::string(const Json&)>& text) {
    Column& column = columns.emplace_back(Column{heading, number});
    for (const Json& c : rows) column.cells.push_back(printable(text(c)));
  };
  add("", false, verdict);
  add("grid", false, grid_text);
  for (const auto& setting : usual_settings(scenario)) {
    if (std::ranges::none_of(rows, [&](const Json& c) { return needs_saying(c, setting.first, setting.second); }))
      continue;
    add(setting.first, false, [&](const Json& c) {
      const bool software = setting.first == "backend" && member(c, "software") == true;
      return c.value(setting.first, "") + (software ? " (software)" : "");
    });
  }
  add("median ms", true, [](const Json& c) { return fmt::format("{:.4g}", c["time_ms"].value("median", 0.0)); });
  add("p95 ms", true, [](const Json& c) { return fmt::format("{:.4g}", p95_of(c)); });
  for (const std::string& error : goal.errors) {
    add(error == "grid" ? "grid err" : error, true,
        [&](const Json& c) { return fmt::format("{:.1e}", named_error(c, error)); });
  }
  return fmt::format("{}\n", fmt::join(aligned_lines(columns), "\n"));
}

std::string nothing_fits(std::vector<Json> cases, const Goal& goal, const Scenario& scenario) {
  const auto slowness = [&](const Json& c) { return p95_of(c) / goal.budget_ms; };
  const auto inaccuracy = [&](const Json& c) { return goal.error_of(c) / goal.max_error; };
  const auto distance = [&](const Json& c) { return std::max(slowness(c), 1.0) * std::max(inaccuracy(c), 1.0); };
  const auto with_reason = std::ranges::find_if(cases, [](const Json& c) { return c.contains("reason"); });
  const std::string reason = with_reason == cases.end() ? "" : ": " + with_reason->value("reason", "");
  std::erase_if(cases, [&](const Json& c) { return !std::isfinite(distance(c)); });
  if (cases.empty()) return wrapped("No case gave both a time and that error" + reason);
  std::ranges::stable_sort(cases, {}, distance);
  return "These came closest:\n\n" + table_of(cases, goal, scenario, [&](const Json& c) {
           std::vector<std::string> misses;
           if (slowness(c) > 1) misses.push_back(fmt::format("{:.3g}x the time", slowness(c)));
           if (inaccuracy(c) > 1) misses.push_back(fmt::format("{:.3g}x the error", inaccuracy(c)));
           return fmt::format("{}", fmt::join(misses, ", "));
         });
}

}  // namespace

bool Goal::asks_for(std::string_view error) const { return std::ranges::contains(errors, error); }

double Goal::error_of(const Json& c) const {
  double largest = is_ok(c) ? 0 : kNever;
  for (const std::string& error : errors) largest = std::max(largest, named_error(c, error));
  return largest;
}

bool Goal::is_met_by(const Json& c) const { return p95_of(c) <= budget_ms && error_of(c) <= max_error; }

double parse_budget_ms(const std::string& text) {
  static const std::map<std::string, double> units = {{"", 1}, {"ms", 1}, {"us", 1e-3}, {"µs", 1e-3}, {"s", 1e3}};
  const std::string word = normalised(text);
  double number = 0;
  const char* rest = std::from_chars(word.data(), word.data() + word.size(), number).ptr;
  const auto unit = units.find(normalised(rest));
  if (unit == units.end() || !(number > 0 && number < kLargestNumber)) {
    throw InputError(fmt::format("--budget: '{}' is not a positive time, such as 2ms or 500us", text));
  }
  return number * unit->second;
}

double p95_of(const Json& c) {
  if (!is_ok(c)) return kNever;
  const Json& time = c["time_ms"];
  if (time.contains("p95")) return time["p95"];
  // Records from before there was a p95.
  const std::vector<double> batches = time.value("raw", std::vector<double>{});
  return batches.empty() ? time["median"].get<double>() : quantile_of(batches, 0.95);
}

std::vector<Json> ranked(std::vector<Json> cases, const Goal& goal) {
  std::erase_if(cases, [&](const Json& c) { return !goal.is_met_by(c); });
  std::ranges::stable_sort(cases, {},
                           [](const Json& c) { return std::tuple(-cells_of(c), !c.contains(kConfirmed), p95_of(c)); });
  std::vector<Json> firsts;
  std::set<std::string> families;
  for (Json& c : cases) {
    if (families.insert(family_of(c)).second) firsts.push_back(std::move(c));
  }
  return firsts;
}

std::string advice_text(const std::vector<Json>& cases, const Goal& goal, const std::string& source,
                        const ScenarioFile& file) {
  const std::string limits =
      fmt::format("{:g} ms a step (p95) and a {}{} of {:g}", goal.budget_ms, fmt::join(goal.errors, " and "),
                  goal.errors.back() == "residual" ? "" : " error", goal.max_error);
  const std::string name = printable(file.scenario.name);
  const std::vector<Json> fits = ranked(cases, goal);
  if (fits.empty()) {
    return fmt::format("Nothing runs {} within {}. {}", name, limits, nothing_fits(cases, goal, file.scenario));
  }
  const auto place = [&](const Json& c) { return c == fits.front() ? "best" : "runner-up"; };
  return fmt::format("The largest grid that runs {} within {} is {}.\n\n{}\n{}\n", name, limits,
                     grid_text(fits.front()), table_of(fits, goal, file.scenario, place),
                     command_for(fits.front(), source, file));
}

}  // namespace plumebench::harness
