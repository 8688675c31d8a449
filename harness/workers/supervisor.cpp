#include "harness/workers/supervisor.hpp"

#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>

#include "harness/cases/groups.hpp"
#include "harness/measure/stopwatch.hpp"
#include "harness/record/reader.hpp"
#include "harness/record/record.hpp"
#include "harness/record/table.hpp"

namespace plumebench::harness {
namespace {

constexpr double kPrecision = 0.005;
constexpr std::size_t kMostSamples = 12;
/// No case is complete before its batch's last worker, so this bounds what an interruption loses.
constexpr std::size_t kLargestBatch = 16;

}  // namespace

bool needs_another_sample(const SamplingPlan& plan, std::span<const double> samples, double seconds, bool gpu) {
  if (plan.workers) return std::ssize(samples) < *plan.workers;
  if (samples.size() < kFewestSamples) return true;
  const double after_another = seconds / static_cast<double>(samples.size() - 1) * static_cast<double>(samples.size());
  // A CPU's times seldom settle so far, and are not what the program is for.
  return after_another <= plan.time_limit_s.value_or(gpu ? 3 : 1) && !is_precise(samples, kPrecision) &&
         (plan.time_limit_s || samples.size() < kMostSamples);
}

Supervisor::Supervisor(const StationSetup& setup, const SamplingPlan& plan)
    : plan_(plan),
      worker_(
          setup, [this](std::string_view activity) { progress_.show(activity_ = activity); },
          plan.workers == 1 ? std::nullopt : std::optional(plan.timeout_s)) {
  const Json survey = worker_.run({Task::survey});
  worker_.stop();  // it was forked before there were cases
  devices_ = survey["devices"];
  survey["present"].get_to(present_);
  survey["gpus"].get_to(gpus_);
}

bool Supervisor::is_gpu(Api api) const { return std::ranges::contains(gpus_, api); }

void Supervisor::run(std::span<const Case> cases, const Finished& finished) {
  cases_ = cases;
  for (std::span<const Case> rest : groups_of(cases)) {
    while (!rest.empty()) {
      // Each layout has a flow of its own.
      const auto other_layout = [&](const Case& c) { return c.scenario.layout != rest.front().scenario.layout; };
      const auto size = std::min<std::size_t>(std::ranges::find_if(rest, other_layout) - rest.begin(), kLargestBatch);
      run_batch(rest.first(size), finished);
      rest = rest.subspan(size);
    }
  }
  progress_.clear();
}

void Supervisor::run_batch(std::span<const Case> batch, const Finished& finished) {
  FlowCache& flows = worker_.flows();
  const bool flow_held = flows.fine.key == FlowKey::of(batch.front());
  if (!flow_held) {
    flows.fine = {};
    flows.reference_only = false;
    malloc_trim(0);
  }
  // First, so that the host does not hold the developed flow as well.
  for (const Case& c : batch) study(c);
  std::vector<Sampled> open;
  for (const Case& c : batch) {
    announce(c, "");
    calibrate(c);
    Sampled sampled{&c, attempt(Task::check, c)};
    progress_.keep(first_result(sampled.json));
    if (!finish_if_done(sampled, finished)) open.push_back(std::move(sampled));
  }
  while (!open.empty()) {
    // After a crash, the flow is developed again by whichever worker comes next.
    if (batch.front().is_step() && flows.fine.key != FlowKey::of(batch.front())) worker_.keep_flows();
    worker_.stop();
    take_samples(open, finished);
    // So that no case is always the first in a fresh process.
    if (!open.empty()) std::rotate(open.begin(), open.begin() + 1, open.end());
  }
  worker_.stop();
}

void Supervisor::take_samples(std::vector<Sampled>& open, const Finished& finished) {
  // A shader's solve is 10 us a readback slower once CUDA has run in the process, so GLSL always goes first.
  std::stable_partition(open.begin(), open.end(), [](const Sampled& one) { return one.c->target.api == Api::glsl; });
  std::vector<Sampled> still_open;
  // The cases share the cost of starting the process.
  const Stopwatch start;
  worker_.try_starting();
  const double start_ms = start.ms() / static_cast<double>(open.size());
  for (Sampled& sampled : open) {
    announce(*sampled.c, fmt::format(", sample {}", sampled.json["time_ms"]["samples"].size() + 1));
    const Stopwatch stopwatch;
    Json sample = attempt(Task::sample, *sampled.c);
    sampled.seconds += (start_ms + stopwatch.ms()) / 1e3;
    if (is_ok(sample)) {
      add_sample(sampled.json, sample);
    } else {
      sampled.json = std::move(sample);
    }
    if (!finish_if_done(sampled, finished)) still_open.push_back(std::move(sampled));
  }
  open = std::move(still_open);
}

bool Supervisor::finish_if_done(Sampled& sampled, const Finished& finished) {
  Json& json = sampled.json;
  const Api api = sampled.c->target.api;
  if (is_ok(json)) {
    const std::vector<double> samples = json["time_ms"]["samples"];
    if (needs_another_sample(plan_, samples, sampled.seconds, is_gpu(api))) return false;
    add_rates(json, *sampled.c, devices_[spelling(api)]);
    if (sampled.c->study_grids) add_grid_error(json, *sampled.c, grid_studies_.at(study_of(*sampled.c)));
  }
  const bool device_failed = json.erase("device_failed") > 0;
  finished(*sampled.c, std::move(json), device_failed);
  return true;
}

void Supervisor::calibrate(const Case& c) {
  const Api api = c.target.api;
  Json& device = devices_[spelling(api)];
  if (device.contains("missing") || !timer_faults_.try_emplace(api).second) return;
  progress_.show("calibrating");
  try {
    if (api != Api::cpu) device.update(worker_.run({Task::check_timer, &c}));
  } catch (const DeviceError& error) {
    timer_faults_[api] = error.what();
    return worker_.stop();
  }
  try {
    device.update(worker_.run({Task::measure_ceilings, &c}));
  } catch (const DeviceError& error) {  // the cases' figures stand without them
    fmt::print(stderr, "plumebench: cannot measure the copy rate of {}: {}\n", spelling(api), error.what());
    worker_.stop();
  }
}

void Supervisor::study(const Case& c) {
  if (!c.study_grids) return;
  const auto [entry, added] = grid_studies_.try_emplace(study_of(c));
  if (!added) return;
  announce(c, "");
  try {
    entry->second = worker_.run({Task::study_grids, &c});
  } catch (const DeviceError& error) {  // the cases' other figures stand without it
    fmt::print(stderr, "plumebench: cannot compare the grids of {}: {}\n", c.scenario.name, error.what());
    worker_.stop();
  }
}

Json Supervisor::attempt(Task task, const Case& c) {
  const Json& device = devices_[spelling(c.target.api)];
  const auto failure = [&](const std::string& reason, bool device_failed) {
    Json json = case_json(c, {.status = Status::failed, .reason = reason}, device.value("software", false));
    if (device_failed) json["device_failed"] = true;
    return json;
  };
  if (const auto timer = timer_faults_.find(c.target.api); timer != timer_faults_.end() && !timer->second.empty()) {
    return failure(timer->second, true);
  }
  try {
    activity_ = "starting";
    Json json = worker_.run({task, &c});
    if (!json.contains("device_failed") || device.contains("missing")) return json;
    // A CUDA fault poisons its process. And a device that has vanished since the survey is no reason to skip.
    const bool gpu_was_trusted = !worker_.flows().reference_only;
    if (task == Task::check) worker_.keep_flows();
    worker_.stop();
    // If the fault came of developing the shared flow, this case may be innocent.
    return gpu_was_trusted && worker_.flows().reference_only ? attempt(task, c) : failure(json["reason"], true);
  } catch (const WorkerLost& error) {
    // The same goes for a crash or a hang.
    if (activity_.starts_with(kDevelopingFlow) && !gpus_.empty() &&
        !std::exchange(worker_.flows().reference_only, true)) {
      return attempt(task, c);
    }
    return failure(fmt::format("{} while {}", error.what(), activity_), false);
  } catch (const DeviceError& error) {
    worker_.stop();
    return failure(error.what(), true);
  }
}

void Supervisor::announce(const Case& c, const std::string& stage) {
  progress_.begin(fmt::format("[{}/{}] {} {} {} {}{}", &c - cases_.data() + 1, cases_.size(), c.scenario.name,
                              spelling(c.scenario.cells, c.scenario.dimensions), spelling(c.target.api),
                              spelling(c.scenario.solver), stage));
}

}  // namespace plumebench::harness
