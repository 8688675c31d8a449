#include "harness/user_kernel/check_run.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstring>
#include <sstream>

#include "harness/files/output.hpp"
#include "harness/record/reader.hpp"
#include "harness/record/table.hpp"
#include "harness/record/text_table.hpp"
#include "harness/scenario/input.hpp"
#include "harness/user_kernel/check_record.hpp"
#include "harness/user_kernel/examination.hpp"
#include "harness/user_kernel/proposal.hpp"
#include "harness/user_kernel/watchdog.hpp"
#include "solvers/memory.hpp"

namespace plumebench::harness::user {
namespace {

// CMake sets each to 1 or 0. A discarded `if constexpr` branch needs no definition to link.
constexpr bool kHasCuda = PLUMEBENCH_WITH_CUDA != 0;
constexpr bool kHasGlsl = PLUMEBENCH_WITH_GLSL != 0;

void require_device(const Devices& devices, Api api) {
  if (const std::string& missing = devices.all().at(api).missing; !missing.empty()) throw DeviceError(missing);
}

std::unique_ptr<Kernel> compile(const CheckRequest& request, const Source& source, const Devices& devices, Api api) {
  constexpr int kLeastSeconds = 60;
  const Deadline deadline(std::max(request.timeout_s, kLeastSeconds));
  if constexpr (kHasCuda) {
    constexpr std::array<Int3, 3> kUsualBlocks = {{{256, 1, 1}, {16, 16, 1}, {8, 8, 4}}};
    const Int3 block = request.block.value_or(kUsualBlocks.at(source.launch_axes() - 1));
    if (api == Api::cuda) return compile_cuda(source, request.entry, block);
  }
  require_device(devices, api);
  if constexpr (kHasGlsl) return compile_glsl(source, devices);
  return nullptr;
}

std::vector<Int3> timed_grids(const CheckRequest& request, const Job& job, bool gpu) {
  const int dimensions = job.task.dimensions;
  std::vector<GridChoice> choices = request.grids;
  if (choices.empty()) choices = {{dimensions == 2 ? (gpu ? 2048 : 256) : (gpu ? 128 : 32)}};
  std::vector<Int3> grids;
  for (const GridChoice& choice : choices) {
    std::vector<double> counts(choice.begin(), choice.end());
    if (counts.size() == 1) counts.resize(dimensions, counts[0]);
    if (std::ssize(counts) != dimensions) throw InputError(fmt::format("--grid: the kernel is {}D", dimensions));
    if (job.cubic && std::ranges::min(counts) != std::ranges::max(counts)) {
      throw InputError("--grid: the kernel takes one size for all axes");
    }
    const Int3 cells = checked_cells(counts);
    constexpr std::size_t kHostBytesPerCell = 320;
    require_memory(cell_count(cells) * kHostBytesPerCell, available_host_memory(), "host memory");
    if (!std::ranges::contains(grids, cells)) grids.push_back(cells);
  }
  return grids;
}

/// One process's share. What it posts is the record as it would stand if the process died, and what it is doing.
class Sitting {
 public:
  Sitting(const CheckRequest& request, const Devices& devices, const Job& job, Kernel& kernel, const Post& post)
      : request_(request),
        devices_(devices),
        job_(job),
        post_(post),
        gpu_(devices.is_gpu(job.interface.api)),
        exam_{job, kernel, request.timeout_s, request.common.dump},
        grids_(timed_grids(request, job, gpu_)),
        record_(new_record(request.arguments, devices)) {
    for (const Int3& cells : grids_) record_["cases"].push_back(case_of(cells, "user", {.status = Status::failed}));
  }

  /// Prints what it finds.
  bool check() {
    fmt::print("{}{}\n", format_devices(record_), wrapped(describe(job_)));
    std::vector<Int3> grids = request_.fixed_size ? std::vector<Int3>() : exam_.odd_grids();
    grids.insert(grids.end(), grids_.begin(), grids_.end());
    for (const Int3& cells : grids) {
      announce("on " + name_of(cells));
      const Examination::Finding finding = exam_.check(cells);
      if (!finding.failure.reason.empty()) {
        fmt::print("{}{}", wrapped("FAIL: " + finding.failure.reason + "."), finding.failure.details);
        fail_user_cases(record_, finding.failure.reason);
        announce("");
        return false;
      }
      errors_[cells] = finding.error;
      fmt::print("Right on {}{}; the worst is {}\n", name_of(cells),
                 finding.left_out > 0 ? fmt::format(", with {} cells left out", finding.left_out) : "",
                 describe(finding.worst, job_.task.dimensions));
    }
    return true;
  }

  void time(bool gated) {
    const TimingPlan plan = timing_plan_for(devices_, job_.interface.api);
    Json cases = Json::array();
    for (const Int3& cells : grids_) {
      announce("while it was timed on " + name_of(cells));
      cases.push_back(case_of(cells, "user",
                              {.gate = {.kernel_error = errors_[cells]},
                               .timing = exam_.time(cells, plan),
                               .stages = {{.launches = 1, .bytes = bytes_moved(job_, cells)}}}));
      for (const Kernels kernels : {Kernels::plain, Kernels::tuned}) {
        announce(fmt::format("while our {} kernel was timed after it", spelling(kernels)));
        Measurement ours;
        try {
          ours = measure_ours(*devices_.make_backend({job_.interface.api, kernels}), job_, cells, plan, gated);
        } catch (const std::runtime_error& error) {  // the verdict on the user's kernel stands
          ours = {.status = Status::skipped, .reason = error.what()};
        }
        cases.push_back(case_of(cells, spelling(kernels), ours));
      }
    }
    record_["cases"] = cases;
    announce("");
  }

 private:
  [[nodiscard]] std::string name_of(const Int3& cells) const { return spelling(cells, job_.task.dimensions); }

  [[nodiscard]] Json case_of(const Int3& cells, const std::string& kernels, const Measurement& measurement) const {
    return check_case(std::filesystem::path(request_.source.file).filename(), job_, cells, kernels, measurement, !gpu_);
  }

  void announce(const std::string& doing) const {
    static_cast<void>(std::fflush(stdout));
    post_(to_text({{"record", record_}, {"doing", doing}, {"gpu", gpu_}}));
  }

  const CheckRequest& request_;
  const Devices& devices_;
  const Job& job_;
  const Post& post_;
  bool gpu_;
  Examination exam_;
  std::vector<Int3> grids_;
  Json record_;
  std::map<Int3, double> errors_;
};

void sit(const CheckRequest& request, const Source& source, bool first, const Post& post) {
  const Api api = request.common.axes.backends.front();
  const Devices devices = open_devices(request.common);
  std::unique_ptr<Kernel> kernel;
  try {
    kernel = compile(request, source, devices, api);
  } catch (const CompileError& error) {
    std::istringstream log(error.what());
    for (std::string line; std::getline(log, line);) fmt::print(stderr, "{}\n", printable(line));
    throw InputError(request.source.file + " does not compile");
  }
  const Description& description = request.description;
  const Interface interface = kernel->declared();
  if (description.bindings.empty()) {
    fmt::print("{}", propose_bindings(description.task.stage, dimensions_of(description, interface, source), interface,
                                      source));
    return;
  }
  const Job job = make_job(description, interface, source);
  require_device(devices, api);
  Sitting sitting(request, devices, job, *kernel, post);
  if (!first || sitting.check()) sitting.time(first);
}

std::string cause_of(const Ending& ending, int timeout_s) {
  if (ending.signal == SIGALRM) return fmt::format("a launch did not finish within {} s (--timeout)", timeout_s);
  return fmt::format("the process died: {}", strsignal(ending.signal));
}

}  // namespace

Exit run_check(const CheckRequest& request) {
  const Source source(request.source);
  if (!request.output.empty()) {
    require_not_an_input(request.output, source.files());
    require_writable(request.output);
  }
  if (!request.common.dump.empty()) require_writable(std::filesystem::path(request.common.dump) / "errors.png");

  Json record;
  const auto passed = [&] { return is_ok(record["cases"].front()); };
  for (int worker = 0, workers = 1; worker < workers && (worker == 0 || passed()); ++worker) {
    const Ending ending = run_watched([&](const Post& post) { sit(request, source, worker == 0, post); });
    if (ending.status != 0 || (ending.message.empty() && ending.signal == 0)) return static_cast<Exit>(ending.status);
    if (ending.message.empty())
      throw DeviceError(fmt::format("compiling ended with a signal: {}", strsignal(ending.signal)));
    const Json state = Json::parse(ending.message);
    if (worker == 0) record = state["record"];
    // A record is for `compare`, which judges by the scatter between processes.
    workers = request.workers.value_or(request.output.empty() ? 1 : state["gpu"] == true ? 6 : 3);
    if (ending.signal != 0) {
      const std::string reason = text_or(state["doing"]) + " " + cause_of(ending, request.timeout_s);
      fmt::print("{}", wrapped("FAIL: " + reason + "."));
      fail_user_cases(record, reason);
    }
    for (std::size_t i = 0; worker > 0 && passed() && i < record["cases"].size(); ++i) {
      const Json& again = state["record"]["cases"][i];
      if (is_ok(record["cases"][i]) && is_ok(again)) add_sample(record["cases"][i], again);
    }
  }

  if (passed()) fmt::print("\nPASS\n\n{}", format_times(record));
  if (!request.output.empty()) {
    write_atomically(request.output, [&](std::ostream& file) { file << to_text(record); });
    fmt::print("\nRecord: {}\n", printable(request.output));
  }
  return passed() ? Exit::ok : Exit::check_failed;
}

}  // namespace plumebench::harness::user
