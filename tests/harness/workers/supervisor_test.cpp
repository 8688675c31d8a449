// Real worker processes, on a stand-in GPU that can be made to go wrong.
#include "harness/workers/supervisor.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <set>

#include "harness/cases/sweep.hpp"
#include "tests/harness/workspace.hpp"
#include "tests/support/wrappers.hpp"

namespace plumebench::test {
namespace {

using namespace harness;
using testing::HasSubstr;
using testing::SizeIs;

/// Does `mishap` in place of preparing a Jacobi sweep.
class Unlucky final : public Wrapper {
 public:
  Unlucky(std::function<void()> mishap, double timer_factor)
      : Wrapper(make_rounding_reference()), mishap_(std::move(mishap)), timer_factor_(timer_factor) {}

  Launch prepare(const Pass& pass) override {
    if (std::holds_alternative<Jacobi>(pass)) mishap_();
    return Wrapper::prepare(pass);
  }
  double time_ms(const Launch& work) override { return timer_factor_ * Wrapper::time_ms(work); }

 private:
  std::function<void()> mishap_;
  double timer_factor_;
};

class Supervised : public Workspace {
 protected:
  /// Three cases, of which only the middle one uses Jacobi. Each process that opens the devices signs `processes`.
  static std::vector<Json> sweep(const SamplingPlan& plan, const std::function<void()>& mishap, double timer = 1) {
    const StationSetup setup{[&] {
      std::ofstream("processes", std::ios::app) << getpid() << '\n';
      Devices devices({});
      devices.substitute(Api::cuda, [&] { return std::make_unique<Unlucky>(mishap, timer); });
      return devices;
    }};
    Supervisor supervisor(setup, plan);
    const std::vector<Case> cases = step_cases(
        {"plume2d"}, {.backends = {Api::cuda},
                      .solvers = {parse_solver("sor:4"), parse_solver("jacobi:4"), parse_solver("gauss-seidel:4")},
                      .grids = {{8}}});
    std::vector<Json> results(cases.size());
    supervisor.run(cases, [&](const Case& c, Json json, bool) { results.at(&c - cases.data()) = std::move(json); });
    return results;
  }

  static std::set<int> processes() {
    std::ifstream file("processes");
    return {std::istream_iterator<int>(file), {}};
  }

  static void expect_only_the_middle_failed(const std::vector<Json>& cases, const std::string& reason) {
    EXPECT_EQ(cases[1]["status"], "failed");
    EXPECT_THAT(cases[1].value("reason", ""), HasSubstr(reason));
    EXPECT_FALSE(cases[1].contains("time_ms"));
    for (const int i : {0, 2}) EXPECT_EQ(member(cases[i], "time_ms", "samples").size(), 2) << cases[i];
    for (const int process : processes()) EXPECT_NE(kill(process, 0), 0) << "a worker was left running";
  }
};

TEST_F(Supervised, EachSampleComesFromAProcessOfItsOwn) {
  const std::vector<Json> apart = sweep({.workers = 3}, [] {});
  EXPECT_THAT(processes(), testing::AllOf(SizeIs(4), testing::Not(testing::Contains(getpid()))));  // with the survey
  write("processes", "");
  const std::vector<Json> together = sweep({.workers = 1}, [] {});
  EXPECT_THAT(processes(), testing::ElementsAre(getpid()));
  for (std::size_t i = 0; i < apart.size(); ++i) {
    const Json& time = apart[i]["time_ms"];
    EXPECT_EQ(time["samples"].size(), 3);
    EXPECT_GE(time["raw"].size(), 9);
    EXPECT_LE(time["interval"][0], time["median"]);
    EXPECT_GE(time["interval"][1], time["median"]);
    EXPECT_EQ(together[i]["time_ms"]["samples"].size(), 1);
    for (const char* exact : {"error", "residual", "iterations", "launches", "bytes"}) {
      EXPECT_EQ(apart[i][exact], together[i][exact]) << exact;
    }
  }
}

TEST_F(Supervised, ACrashFailsItsOwnCase) {
  const auto crash = [] {
    const rlimit no_core = {};
    setrlimit(RLIMIT_CORE, &no_core);
    static_cast<void>(std::raise(SIGSEGV));
  };
  expect_only_the_middle_failed(sweep({.workers = 2}, crash), "crashed (Segmentation fault) while checking");
}

TEST_F(Supervised, BeingKilledForMemoryFailsItsOwnCase) {
  expect_only_the_middle_failed(sweep({.workers = 2}, [] { static_cast<void>(std::raise(SIGKILL)); }), "memory");
}

TEST_F(Supervised, AHangFailsItsOwnCase) {
  expect_only_the_middle_failed(sweep({.workers = 2, .timeout_s = 8}, [] { pause(); }), "no progress for 8 s");
}

TEST_F(Supervised, AFaultInALaterWorkerTakesTheTimeAwayAndPoisonsNoOtherCase) {
  const auto fault_in_third_process = [] {
    if (processes().size() == 3) throw DeviceError("an illegal memory access");
  };
  expect_only_the_middle_failed(sweep({.workers = 2}, fault_in_third_process), "an illegal memory access");
  EXPECT_THAT(processes(), SizeIs(4));
}

TEST_F(Supervised, ATimerThatDisagreesWithTheWallClockGivesNoTimes) {
  for (const double factor : {1e-6, 2.0}) {
    for (const Json& c : sweep({}, [] {}, factor)) EXPECT_THAT(c.value("reason", ""), HasSubstr("wall clock"));
  }
}

/// A card that goes wrong as it develops the flow, and otherwise works in a healthy process.
class Poisonable final : public Wrapper {
 public:
  Poisonable(bool& poisoned, bool crashes)
      : Wrapper(make_rounding_reference()), poisoned_(poisoned), crashes_(crashes) {}

  void allocate(std::span<const Field> fields) override {
    if (fields.front().extent[0] == 8192) throw TooLarge("no room to measure the copy rate");
    Wrapper::allocate(fields);
  }
  Launch prepare_program(const Program& program) override {
    // Only the developed flow is projected to a tolerance here.
    if (std::ranges::any_of(program, [](const auto& entry) { return std::holds_alternative<Loop>(entry); })) {
      std::ofstream("faults", std::ios::app) << 'x';
      if (crashes_) static_cast<void>(std::raise(SIGKILL));
      poisoned_ = true;
    }
    if (poisoned_) throw DeviceError("an illegal memory access");
    return Wrapper::prepare_program(program);
  }

 private:
  bool& poisoned_;
  bool crashes_;
};

TEST_F(Supervised, AFaultWhileDevelopingTheFlowFailsNoInnocentCase) {
  // Just too much for the reference alone.
  write("s.toml", "size = [1, 1]\ngrid = [39, 39]\ndt = 0.1\nsteps = 11100\nsolver = 'jacobi:2'");
  const std::vector<Case> cases = step_cases({"s.toml"}, {.backends = {Api::cuda}});
  for (const bool crashes : {false, true}) {
    bool poisoned = false;
    const StationSetup setup{[&] {
      Devices devices({});
      devices.substitute(Api::cuda, [&] { return std::make_unique<Poisonable>(poisoned, crashes); }, false);
      return devices;
    }};
    Json result;
    Supervisor(setup, {.workers = 2}).run(cases, [&](const Case&, const Json& json, bool) { result = json; });
    EXPECT_EQ(result["status"], "ok") << result;
    EXPECT_EQ(member(result, "clock", "state"), "unknown");
  }
  EXPECT_EQ(read("faults"), "xx");
}

TEST(Worker, HandsTheDevelopedFlowToTheNextProcess) {
  const Case c = step_cases({"plume2d"}, {.backends = {Api::cpu}, .grids = {{8}}}).at(0);
  const StationSetup setup{[] { return Devices({}); }};
  std::string activities;
  Worker worker(setup, [&](std::string_view activity) { activities += activity; }, 600);
  const Json first = worker.run({Task::check, &c});
  EXPECT_THAT(std::exchange(activities, ""), HasSubstr(kDevelopingFlow));
  worker.keep_flows();
  worker.stop();
  EXPECT_EQ(worker.run({Task::check, &c})["residual"], first["residual"]);
  EXPECT_THAT(activities, testing::Not(HasSubstr(kDevelopingFlow)));
}

TEST(Sampling, GoesOnUntilTheMedianIsPreciseOrTimeIsUp) {
  using Values = std::vector<double>;
  const Values rough = {1, 1.1, 0.9};
  EXPECT_TRUE(needs_another_sample({}, Values{1, 1}, 1000, true));
  EXPECT_FALSE(needs_another_sample({}, Values{1, 1.001, 0.999}, 0.1, true));
  EXPECT_TRUE(needs_another_sample({}, rough, 1.9, true));
  EXPECT_FALSE(needs_another_sample({}, rough, 2.1, true));
  EXPECT_FALSE(needs_another_sample({}, rough, 1.9, false));
  EXPECT_TRUE(needs_another_sample({.time_limit_s = 10}, rough, 6, false));
  EXPECT_TRUE(needs_another_sample({.workers = 4}, Values{1, 1, 1}, 1000, true));
}

}  // namespace
}  // namespace plumebench::test
