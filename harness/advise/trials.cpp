#include "harness/advise/trials.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "harness/measure/bench.hpp"
#include "harness/measure/ceilings.hpp"
#include "harness/measure/stopwatch.hpp"
#include "harness/record/reader.hpp"
#include "harness/record/record.hpp"

namespace plumebench::harness {
namespace {

/// Beyond the one that comes with the checks.
constexpr int kConfirmingSamples = 2;

class BenchProbe final : public Probe {
 public:
  BenchProbe(const Candidates& candidates, const Goal& goal, const Devices& devices, double time_limit_s)
      : candidates_(candidates), goal_(goal), devices_(devices), time_limit_s_(time_limit_s) {
    bench_.keep_released_flows();
  }

  double time_ms(const Candidate& candidate) override {
    if (!times_.contains(candidate)) {
      const Json sample = measured(candidate, "timing", [&](const Case& c) { return bench_.sample(c); });
      times_[candidate] = p95_of(sample);
      if (!is_ok(sample)) cases_[candidate] = sample;
    }
    return times_[candidate];
  }

  bool is_accurate(const Candidate& candidate) override {
    if (!cases_.contains(candidate)) {
      Json json = measured(candidate, "trying", [&](const Case& c) {
        return bench_.measure(c, {.gate = false, .drift = goal_.asks_for("drift")});
      });
      // A rung that blows up is inaccurate, not slow: those above it may do.
      if (json["status"] != "failed") times_[candidate] = p95_of(json);
      cases_[candidate] = std::move(json);
    }
    return goal_.error_of(cases_[candidate]) <= goal_.max_error;
  }

  bool has_time() override { return clock_.ms() < 1e3 * time_limit_s_; }

  bool has_tried(int ladder) override {
    return std::ranges::any_of(times_, [&](const auto& entry) { return entry.first.ladder == ladder; });
  }

  /// Measures the best case afresh, through the kernel gate. False if it had been already, or if there is none.
  bool confirm_best() {
    const std::vector<Json> fits = ranked(cases(), goal_);
    if (fits.empty()) return false;
    const Candidate best =
        std::ranges::find_if(cases_, [&](const auto& entry) { return entry.second == fits[0]; })->first;
    if (fits[0].contains(kConfirmed)) return false;
    Json fresh = measured(best, "confirming",
                          [&](const Case& c) { return bench_.measure(c, {.drift = goal_.asks_for("drift")}); });
    for (int i = 0; i < kConfirmingSamples && is_ok(fresh); ++i) {
      const Json sample = measured(best, "confirming", [&](const Case& c) { return bench_.sample(c); });
      if (is_ok(sample)) {
        add_sample(fresh, sample);
      } else {
        fresh = sample;
      }
    }
    // A wrong kernel is wrong on other grids too.
    if (fresh["status"] == "failed") condemn(best.ladder, fresh["reason"]);
    fresh[kConfirmed] = true;
    keep(best, std::move(fresh));
    return true;
  }

  /// For the cases that can be shown, against a grid that is twice as fine.
  void add_grid_errors() {
    std::vector<Json> fits = ranked(cases(), goal_);
    fits.resize(std::min(fits.size(), kAdviceRows));
    std::map<std::pair<std::string, int>, Json> studies;
    for (auto& [candidate, json] : cases_) {
      if (!std::ranges::contains(fits, json)) continue;
      Case c = candidates_.at(candidate);
      const auto [study, added] = studies.try_emplace({study_of(c), candidate.grid});
      if (added) {
        Int3 finer = c.scenario.cells;
        for (int& count : std::span(finer).first(c.scenario.dimensions)) count *= 2;
        c.study_grids = std::make_shared<const std::vector<Int3>>(std::vector{c.scenario.cells, finer});
        study->second = grid_study_json(study_grids(devices_, c, progress_), c.scenario.dimensions);
      }
      add_grid_error(json, c, study->second);
    }
  }

  /// So that there is something to show if everything was too slow to be worth an error.
  void try_fastest() {
    is_accurate(std::ranges::min_element(times_, {}, [](const auto& entry) { return entry.second; })->first);
  }

  [[nodiscard]] std::vector<Json> cases() const {
    return std::ranges::to<std::vector<Json>>(std::views::values(cases_));
  }
  [[nodiscard]] bool gate_failed() const { return !condemned_.empty(); }
  [[nodiscard]] std::size_t timed() const { return times_.size(); }

 private:
  Json measured(const Candidate& candidate, const char* doing, const std::function<Measurement(const Case&)>& measure) {
    const Case c = candidates_.at(candidate);
    const Api api = c.target.api;
    const bool software = devices_.all().at(api).info.software;
    if (const auto fault = condemned_.find(candidate.ladder); fault != condemned_.end()) {
      return case_json(c, {.status = Status::failed, .reason = fault->second}, software);
    }
    progress_.begin(fmt::format("{} {} {} {} {}", doing, spelling(c.scenario.cells, c.scenario.dimensions),
                                spelling(api), spelling(c.scenario.solver), spelling(c.scenario.precision)));
    if (api != Api::cpu && timers_checked_.insert(api).second) checked_timer_ratio(devices_, api);
    const Measurement measurement = measure(c);
    // A CUDA fault poisons the process, so nothing after it could be trusted.
    if (measurement.device_failed) throw DeviceError(fmt::format("{}: {}", id_of(c), measurement.reason));
    return case_json(c, measurement, software);
  }

  void keep(const Candidate& candidate, Json json) {
    times_[candidate] = p95_of(json);
    cases_[candidate] = std::move(json);
  }

  void condemn(int ladder, const std::string& reason) {
    condemned_[ladder] = reason;
    for (const auto& [candidate, ms] : times_) {
      if (candidate.ladder == ladder) keep(candidate, measured(candidate, "", nullptr));
    }
  }

  const Candidates& candidates_;
  const Goal& goal_;
  const Devices& devices_;
  double time_limit_s_;
  Stopwatch clock_;
  ProgressLine progress_;
  Bench bench_{devices_, progress_};
  std::set<Api> timers_checked_;
  std::map<Candidate, double> times_;
  std::map<Candidate, Json> cases_;
  /// Ladders that failed the gate, and why.
  std::map<int, std::string> condemned_;
};

}  // namespace

Trials run_trials(const Candidates& candidates, const Goal& goal, const Devices& devices, double time_limit_s) {
  // A coarser grid never mends the grid error, so the search leaves it out and only its answers are held to it.
  Goal searched = goal;
  std::erase(searched.errors, "grid");
  BenchProbe probe(candidates, searched, devices, time_limit_s);
  int left_out = 0;
  // The search reads the revised figures, and measures little or nothing more if the best case held.
  do {
    left_out = search(candidates.space(), goal.budget_ms, probe);
    if (probe.cases().empty()) probe.try_fastest();
  } while (probe.confirm_best());
  if (goal.asks_for("grid")) probe.add_grid_errors();
  return {probe.cases(), probe.timed(), left_out, probe.gate_failed()};
}

}  // namespace plumebench::harness
