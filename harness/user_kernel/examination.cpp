#include "harness/user_kernel/examination.hpp"

#include <fmt/format.h>

#include "harness/measure/stages.hpp"
#include "harness/user_kernel/stage_plan.hpp"
#include "harness/user_kernel/watchdog.hpp"

namespace plumebench::harness::user {
namespace {

void load(Kernel& kernel, const Job& job, const std::vector<Contents>& contents) {
  kernel.load(job.interface.stores, contents, job.task.edges == Edges::periodic, job.task.edges == Edges::zero);
}

/// The job for each launch of a check, and whether its inputs are calm.
std::vector<std::pair<Job, bool>> trials_of(const Job& job) {
  std::vector<std::pair<Job, bool>> trials = {{job, false}};
  if (job.task.stage == Stage::advect) trials.emplace_back(job, true);
  if (job.both_colours) trials.emplace_back(job, false).first.task.parameters["colour"] = 1;
  return trials;
}

}  // namespace

std::vector<Int3> Examination::odd_grids() const {
  std::vector<Int3> grids = {{37, 23, 1}, {19, 131, 1}};
  if (job.task.dimensions == 3) grids = {{37, 13, 11}, {9, 35, 13}, {11, 9, 19}};
  // Red-black order needs an even number of cells around a ring.
  const int extra = job.task.stage == Stage::gauss_seidel && job.task.edges == Edges::periodic ? 1 : 0;
  for (Int3& cells : grids) {
    const int longest = std::ranges::max(cells);
    for (int& count : std::span(cells).first(job.task.dimensions)) count = (job.cubic ? longest : count) + extra;
  }
  return grids;
}

Examination::Finding Examination::check(const Int3& cells) const {
  Finding finding;
  double worst_share = -1;
  for (const auto& [trial, calm] : trials_of(job)) {
    const Inputs inputs = make_inputs(trial.task, cells, calm);
    const std::vector<Contents> contents = pack(trial, inputs);
    load(kernel, trial, contents);
    try {
      const Deadline deadline(timeout_s);
      kernel.run(trial.groups(cells), 1);
    } catch (const DeviceError& error) {
      return {{fmt::format("on {} the launch failed: {}", spelling(cells, job.task.dimensions), error.what())}};
    }
    const Outcome outcome = unpack(trial, cells, contents, kernel);
    const Verdict verdict = judge(trial.task, inputs, outcome);
    if (!dump.empty()) dump_results(dump, trial.task, inputs, outcome, verdict);
    if (!verdict.passed()) return {explain(trial.task, inputs, outcome, verdict)};
    if (const double share = std::ranges::max(verdict.shares.values); share > worst_share) {
      worst_share = share;
      finding.worst = verdict.worst;
    }
    finding.error = std::max(finding.error, verdict.error);
    finding.left_out = std::max(finding.left_out, verdict.left_out);
  }
  return finding;
}

Timing Examination::time(const Int3& cells, const TimingPlan& plan) const {
  load(kernel, job, pack(job, make_inputs(job.task, cells, false)));
  const Int3 groups = job.groups(cells);
  const auto batch = [&](int count) {
    const Deadline deadline(timeout_s);
    return kernel.run(groups, count);
  };
  return time_batches(batch, plan);
}

Measurement measure_ours(Backend& backend, const Job& job, const Int3& cells, const TimingPlan& plan, bool gated) {
  const StagePlan stage = plan_stage(backend, job.task, cells, job.format_of(*job.outputs.begin()), true);
  backend.load(stage.fields);
  Task task = job.task;
  task.last_face = true;
  task.inputs.clear();
  for (const auto& [quantity, field] : stage.from) task.inputs.insert(quantity);
  for (const auto& [quantity, array] : make_inputs(task, cells, false).arrays) {
    backend.upload(stage.from.at(quantity), array.values);
  }

  const Program program(stage.passes.begin(), stage.passes.end());
  Measurement ours;
  if (gated) ours.gate = check_program(backend, program, {});
  if (!ours.gate.failure.empty()) return {.status = Status::failed, .reason = ours.gate.failure};
  const Batch repeat = repeating(backend, backend.prepare_program(program));
  ours.timing = time_batches(repeat, plan);
  ours.timing.median /= stage.launches;
  for (double& ms : ours.timing.raw) ms /= stage.launches;
  ours.stages = {{.launches = 1}};
  for (const auto& part : stages_of(backend, program, false, std::nullopt))
    ours.stages[0].bytes += part.bytes / stage.launches;
  return ours;
}

}  // namespace plumebench::harness::user
