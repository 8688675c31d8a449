// A station in a process of its own, which can crash or hang and be replaced.
//
// A worker is a fork without exec, so it inherits the cases and the developed flow. That is sound only while the
// program itself has never opened CUDA, GL or NVML. It also means that one process at a time holds the card, as a
// cluster's exclusive compute mode demands.
#pragma once

#include <sys/types.h>

#include "harness/workers/channel.hpp"
#include "harness/workers/station.hpp"

namespace plumebench::harness {

/// The process crashed, was killed or hung.
struct WorkerLost : DeviceError {
  using DeviceError::DeviceError;
};

class Worker {
 public:
  /// With no `timeout_s` there is no other process: the station runs in this one, and stays until the end.
  Worker(const StationSetup& setup, ProgressLine::Listener listener, std::optional<double> timeout_s)
      : setup_(setup), listener_(std::move(listener)), timeout_s_(timeout_s) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop(); }

  /// Starts a process if there is none. Throws DeviceError, or WorkerLost, after which the process is gone.
  Json run(const Job& job);

  /// Has a process open the devices now. If it cannot, the next job will say why.
  void try_starting();

  /// The next job gets a fresh process.
  void stop();

  /// Brings the flow that the process has developed into `flows()`. Nothing is lost but time if that fails.
  void keep_flows();

  /// What each new process starts with.
  FlowCache& flows() { return flows_; }

 private:
  void start();
  [[noreturn]] void serve(const Channel& channel);
  /// Ends the process if need be, and gives its wait status.
  int reap(bool force);
  [[noreturn]] void report_loss(const Disconnected& error);

  const StationSetup& setup_;
  ProgressLine::Listener listener_;
  std::optional<double> timeout_s_;
  FlowCache flows_;
  std::optional<Station> station_;
  std::optional<Channel> channel_;
  pid_t process_ = 0;
};

}  // namespace plumebench::harness
