#include "harness/trends/time_verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace plumebench::harness {
namespace {

/// That noise alone makes any case of a comparison look significantly slower.
constexpr double kFalseAlarmRate = 0.01;
/// That a slowdown of just the threshold is ruled out. All cases must be cleared, so their number does not add to this.
constexpr double kMissRate = 0.05;
constexpr std::size_t kMostWorkers = 200;

std::vector<double> samples_of(const Json& c) {
  std::vector<double> samples = c["time_ms"]["samples"];
  std::erase(samples, 0.0);  // from a timer that did not run
  return samples;
}

/// `scatter` is the standard error of the difference if each side had one sample.
std::string how_to_settle(double scatter, std::size_t have, double least, double probability) {
  for (std::size_t workers = have + 1; workers <= kMostWorkers; ++workers) {
    const auto count = static_cast<double>(workers);
    if (Estimate{0, scatter / std::sqrt(count), count - 1}.margin(probability) <= least) {
      return fmt::format("too noisy: run both with --workers {}, or raise --threshold", workers);
    }
  }
  return "too noisy for any number of workers: use a quieter machine, raise --threshold, or gate with --exact";
}

/// A reason to doubt `verdict` that lies in the card's clock, or nothing.
std::string doubt_from_clocks(const Json& before, const Json& after, Verdict verdict, double change, double least) {
  if (member(before, "clock", "state") == "throttled" || member(after, "clock", "state") == "throttled") {
    return "the card throttled: run it again once it has cooled";
  }
  const Json& old_mhz = member(before, "clock", "lowest_mhz");
  const Json& new_mhz = member(after, "clock", "highest_mhz");
  if (verdict != Verdict::slower || !(old_mhz > 0 && new_mhz > 0)) return {};
  const double explained = std::log(old_mhz.get<double>() / new_mhz.get<double>());
  if (change - explained >= least) return {};
  return fmt::format("the clock was {:g} MHz and is now {:g}: run both at the same clock", old_mhz.get<double>(),
                     new_mhz.get<double>());
}

}  // namespace

MetricChange judge_time(const Json& before, const Json& after, double threshold, std::size_t tests,
                        std::string& remark) {
  const std::vector<double> old_samples = samples_of(before);
  const std::vector<double> new_samples = samples_of(after);
  MetricChange time{.name = "time", .verdict = Verdict::inconclusive};
  if (!old_samples.empty()) time.before = median_of(old_samples);
  if (!new_samples.empty()) time.after = median_of(new_samples);
  if (before.value("software", false) != after.value("software", false)) {
    remark = "a software renderer's time cannot be set against a GPU's: run both on a GPU, or gate with --exact";
    return time;
  }
  const std::size_t fewest = std::min(old_samples.size(), new_samples.size());
  if (fewest < kFewestSamples) {
    if (time.before && time.after) time.change = *time.after / *time.before - 1;
    remark = fmt::format("too few samples: run both with --workers {} or more, or gate with --exact", kFewestSamples);
    return time;
  }

  const Estimate old_time = estimate_of(old_samples);
  const Estimate new_time = estimate_of(new_samples);
  const Estimate change = difference_of(old_time, new_time);
  const double probability = kFalseAlarmRate / static_cast<double>(tests);
  const double margin = change.margin(probability);
  const double least = std::log1p(threshold);
  time.change = std::expm1(change.value);
  time.interval = {std::expm1(change.value - margin), std::expm1(change.value + margin)};
  time.smallest_visible = std::expm1(std::max(margin, least));

  if (std::abs(change.value) > margin && std::abs(change.value) >= least) {
    time.verdict = change.value > 0 ? Verdict::slower : Verdict::faster;
  } else if (margin <= least || change.value + change.margin(kMissRate) < least) {
    time.verdict = Verdict::same;
  } else {
    const double scatter = std::hypot(old_time.standard_error * std::sqrt(old_samples.size()),
                                      new_time.standard_error * std::sqrt(new_samples.size()));
    remark = how_to_settle(scatter, fewest, least, probability);
  }
  if (std::string doubt = doubt_from_clocks(before, after, time.verdict, change.value, least); !doubt.empty()) {
    time.verdict = Verdict::inconclusive;
    remark = std::move(doubt);
  }
  return time;
}

}  // namespace plumebench::harness
