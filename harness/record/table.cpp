#include "harness/record/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "harness/record/reader.hpp"
#include "harness/record/text_table.hpp"

namespace plumebench::harness {
namespace {

constexpr const char* kNone = "-";

std::string percentage(double share) { return fmt::format("{:.0f}%", 100 * share); }
std::string billions(double value) { return figure(value / 1e9); }
std::string millions(double value) { return figure(value / 1e6); }

std::string axis_value(const Json& c, const std::string& axis) {
  if (!c.contains(axis)) return "";
  if (axis == "grid") return fmt::format("{}", fmt::join(c[axis].get<std::vector<int>>(), "x"));
  if (axis == "backend" && c["software"] == true) return c[axis].get<std::string>() + " (software)";
  if (axis == "overrides") return overrides_of(c);
  const bool gpu_only = axis == "kernels" || axis == "storage" || axis == "rounding";
  return gpu_only && c["backend"] == "cpu" ? kNone : c[axis].get<std::string>();
}

std::string labelled(const std::string& axis, const std::string& value) {
  const bool needs_name = axis == "kernels" || axis == "storage" || axis == "rounding" || axis == "sampling";
  return needs_name ? value + " " + axis : value;
}

std::string label_of(std::span<const Column> axes, std::size_t row) {
  std::vector<std::string> parts;
  for (const Column& axis : axes) {
    if (axis.cells[row] != kNone) parts.push_back(labelled(axis.heading, axis.cells[row]));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

/// Adds a column for the number at `pointer`, unless no row has one.
void add_numbers(std::vector<Column>& columns, const Json& rows, const char* heading, const char* pointer,
                 std::string (*format)(double)) {
  const Json::json_pointer place(pointer);
  Column column{heading, true};
  for (const Json& row : rows) column.cells.push_back(row.contains(place) ? format(row[place].get<double>()) : kNone);
  if (std::ranges::count(column.cells, kNone) < std::ssize(rows)) columns.push_back(std::move(column));
}

void add_intervals(std::vector<Column>& columns, const Json& cases) {
  Json rows = Json::array();
  for (const Json& c : cases) {
    Json& row = rows.emplace_back(Json::object());
    if (const std::optional<double> ms = uncertainty_ms(c)) row["share"] = *ms / c["time_ms"].value("median", 0.0);
  }
  add_numbers(columns, rows, "+-", "/share",
              [](double share) { return fmt::format("{:.{}f}%", 100 * share, share < 0.1 ? 1 : 0); });
}

/// Why a case has no time, or what is wrong with the one that it has.
std::string remark_on(const Json& c) {
  if (c["status"] != "ok") return c["reason"];
  if (member(c, "clock", "state") == "throttled") return "the card throttled, in spite of retries";
  if (c.contains("gate_grid")) return "too large for the kernel gate, which it passed on a smaller grid (gate_grid)";
  if (const Json& reason = member(c, "drift", "reason"); reason.is_string()) return "no drift: " + text_or(reason);
  if (c.value("diffusion_stalled", false)) return "a diffusion solve stalled before its tolerance";
  const bool solve = !c.contains("layout");
  return solve && c.value("fits_cache", false) ? "its fields fit in the card's L2 cache, so memory does not limit it"
                                               : "";
}

Column outcomes(const Json& cases, std::vector<std::string>& reasons) {
  Column column{"outcome"};
  for (const Json& c : cases) {
    const bool ok = c["status"] == "ok";
    std::string text = c[ok ? "outcome" : "status"];
    if (const std::string reason = remark_on(c); !reason.empty()) {
      if (!std::ranges::contains(reasons, reason)) reasons.push_back(reason);
      text += fmt::format(" [{}]", std::ranges::find(reasons, reason) - reasons.begin() + 1);
    }
    column.cells.push_back(text);
  }
  return column;
}

std::vector<Column> result_columns(const Json& cases, bool steps, std::vector<std::string>& reasons) {
  std::vector<Column> columns;
  add_numbers(columns, cases, steps ? "ms/step" : "ms/solve", "/time_ms/median", figure);
  add_intervals(columns, cases);
  add_numbers(columns, cases, "iters", "/iterations", count_figure);
  add_numbers(columns, cases, "residual", "/residual", error_figure);
  add_numbers(columns, cases, "projection", "/error/projection", error_figure);
  add_numbers(columns, cases, "div left", "/error/divergence", error_figure);
  add_numbers(columns, cases, "drift", "/error/drift", error_figure);
  add_numbers(columns, cases, "grid err", "/error/grid", error_figure);
  add_numbers(columns, cases, "order", "/grid_study/order", [](double order) { return fmt::format("{:.1f}", order); });
  add_numbers(columns, cases, "kernel", "/error/kernel", error_figure);
  if (!steps) {
    add_numbers(columns, cases, "Gupd/s", "/updates_per_s", billions);
    add_numbers(columns, cases, "of copy", "/copy_share", percentage);
    add_numbers(columns, cases, "B/cell", "/memory_bytes_per_cell", figure);
  }
  columns.push_back(outcomes(cases, reasons));
  return columns;
}

/// Until the table fits, the outermost axis leaves the columns and becomes a heading over groups of rows.
std::string fitted_table(const std::vector<Column>& axes, const std::vector<Column>& results) {
  std::size_t grouped = 0;
  std::vector<std::string> lines;
  for (;; ++grouped) {
    std::vector<Column> columns(axes.begin() + static_cast<int>(grouped), axes.end());
    columns.insert(columns.end(), results.begin(), results.end());
    lines = aligned_lines(columns);
    if (grouped == axes.size() || std::ranges::max(lines, {}, &std::string::size).size() <= kTextWidth) break;
  }

  std::vector<std::pair<std::string, std::string>> groups;
  for (std::size_t row = 0; row + 1 < lines.size(); ++row) {
    const std::string label = label_of(std::span(axes).first(grouped), row);
    auto group = std::ranges::find(groups, label, &decltype(groups)::value_type::first);
    if (group == groups.end()) group = groups.emplace(group, label, "");
    group->second += lines[row + 1] + "\n";
  }
  std::string text = grouped == 0 ? lines[0] + "\n" : "";
  for (const auto& [label, rows] : groups) {
    text +=
        grouped == 0 ? rows : fmt::format("{}{}{}\n{}", text.empty() ? "" : "\n", wrapped(label + ":"), lines[0], rows);
  }
  return text;
}

std::string compatibility_note(const Json& c) {
  const double mean = c.value("rhs_mean_removed", 0.0);
  const std::size_t regions = c.value("regions", std::size_t{1});
  if (mean == 0) return {};
  if (regions == 1) {
    return fmt::format("The right-hand side's mean, {:g}, was removed: only a zero mean has a solution.", mean);
  }
  return fmt::format(
      "The right-hand side's mean was removed in each of {} sealed regions, since a net inflow into one has no "
      "solution. The largest was {:g} a cell.",
      regions, mean);
}

/// Such as "3" or "3 to 8": the numbers under one key of the cases' studies. Empty if none has it.
std::string range_of(const Json& cases, const char* study, const char* key) {
  std::set<double> values;
  for (const Json& c : cases) {
    if (const Json& value = member(c, study, key); value.is_number()) values.insert(value.get<double>());
  }
  if (values.empty()) return {};
  const std::string least = fmt::format("{:.4g}", *values.begin());
  return values.size() == 1 ? least : fmt::format("{} to {:.4g}", least, *values.rbegin());
}

std::string notes_of(const Json& cases, const std::vector<std::string>& reasons) {
  std::string text;
  for (std::size_t i = 0; i < reasons.size(); ++i) text += wrapped(fmt::format("[{}] {}", i + 1, reasons[i]), 4);
  std::set<std::string> notes;
  if (const std::string steps = range_of(cases, "drift", "steps"); !steps.empty()) {
    notes.insert("drift: mass, energy, enstrophy or centroid against fp32 with exact sampling, in the first " + steps +
                 " steps.");
  }
  if (const std::string time = range_of(cases, "grid_study", "time"); !time.empty()) {
    notes.insert("grid err: the fields against the next finer grid's at t = " + time +
                 ", whatever the solver and precision.");
  }
  for (const Json& c : cases) {
    if (c.value("outcome", "") == "stalled") {
      notes.insert("stalled: stopped short of the tolerance, at the precision's floor or at the cap on iterations.");
    }
    if (const std::string note = compatibility_note(c); !note.empty()) notes.insert(note);
    if (c.contains("solid_cells")) {
      notes.insert(fmt::format("{}, {}: {} cells are solid.", text_or(c["scenario"]), axis_value(c, "grid"),
                               c.value("solid_cells", std::size_t{0})));
    }
    if (!c.contains("layout") && c["precision"] == "mixed")
      notes.insert("mixed keeps all of a pressure solve in fp32.");
    if (!c.contains("layout") && c["storage"] == "packed")
      notes.insert("A pressure solve has nothing to pack: packed is image.");
  }
  for (const std::string& note : notes) text += wrapped(note);
  return text.empty() ? text : "\n" + text;
}

std::string stage_table(const Json& c, const std::string& label) {
  const Json& stages = c["stages"];
  std::vector<Column> columns = {{"pass"}};
  for (const Json& stage : stages) columns[0].cells.push_back(stage["pass"]);
  add_numbers(columns, stages, "level", "/level", count_figure);
  add_numbers(columns, stages, "launches", "/launches", count_figure);
  add_numbers(columns, stages, "ms", "/time_ms", figure);
  add_numbers(columns, stages, "MB", "/bytes", millions);
  add_numbers(columns, stages, "of copy", "/copy_share", percentage);
  double sum = 0;
  for (const Json& stage : stages) sum += stage["time_ms"].get<double>();
  return fmt::format(
      "\n{}{}\n",
      wrapped(fmt::format("Stages{}{}: {} ms apart, {} ms together; kernel error {}, residual {}",
                          label.empty() ? "" : " of ", label, figure(sum), figure(c["time_ms"]["median"]),
                          error_figure(c["error"]["kernel"]), error_figure(c["residual"]))),
      fmt::join(aligned_lines(columns), "\n"));
}

/// All steps, or all solves.
std::string table_of(const Json& cases) {
  std::vector<Column> varying;
  std::vector<std::string> shared;
  for (const std::string axis : {"scenario", "overrides", "grid", "layout", "advection", "integrator", "sampling",
                                 "storage", "rounding", "solver", "backend", "kernels", "precision"}) {
    Column column{axis};
    for (const Json& c : cases) column.cells.push_back(axis_value(c, axis));
    std::set<std::string> values(column.cells.begin(), column.cells.end());
    values.erase(kNone);
    if (values.size() > 1) varying.push_back(std::move(column));
    if (values.size() == 1 && !values.begin()->empty()) shared.push_back(labelled(axis, *values.begin()));
  }

  std::vector<std::string> reasons;
  std::string text = wrapped(fmt::format("{}", fmt::join(shared, ", "))) + "\n";
  text += fitted_table(varying, result_columns(cases, cases.front().contains("layout"), reasons));
  text += notes_of(cases, reasons);
  for (std::size_t row = 0; row < cases.size(); ++row) {
    if (cases[row].contains("stages")) text += stage_table(cases[row], label_of(varying, row));
  }
  return text;
}

}  // namespace

std::string format_devices(const Json& record) {
  std::string text;
  for (const auto& [api, device] : record["machine"]["devices"].items()) {
    std::string line = device.contains("missing")
                           ? "missing: " + device["missing"].get<std::string>()
                           : fmt::format("{}; {}", device.value("name", ""), device.value("api", ""));
    if (device.contains("copy_gb_per_s")) {
      line += fmt::format("; copy {} GB/s; launch {} us", figure(device["copy_gb_per_s"]), figure(device["launch_us"]));
    }
    text += wrapped(fmt::format("{:<6}{}", api, line), 6);
    if (device.contains("caveat")) text += wrapped("      " + device.value("caveat", ""), 6);
  }
  return text;
}

std::string first_result(const Json& c) {
  if (!is_ok(c)) return c["status"];
  return fmt::format("{} {}, about {} ms{}, residual {}", text_or(c["precision"]), text_or(c["outcome"]),
                     figure(c["time_ms"]["median"]), c["software"] == true ? " in software" : "",
                     error_figure(c["residual"]));
}

std::string format_cases(const Json& record) {
  Json steps = Json::array();
  Json solves = Json::array();
  for (const Json& c : record["cases"]) (c.contains("layout") ? steps : solves).push_back(c);
  if (steps.empty()) return solves.empty() ? "No cases.\n" : table_of(solves);
  return table_of(steps) + (solves.empty() ? "" : "\n" + table_of(solves));
}

}  // namespace plumebench::harness
