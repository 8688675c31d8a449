#include "harness/workers/worker.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <omp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "solvers/host_values.hpp"

namespace plumebench::harness {
namespace {

/// With no job, the worker is asked for its flows.
using Order = std::optional<Job>;

/// Reads into, or writes from, the memory that it is given.
using Move = std::function<void(void*, std::size_t)>;

template <class Container>
void move_size(Container& container, const Move& move) {
  std::size_t size = container.size();
  move(&size, sizeof size);
  if constexpr (std::is_same_v<Container, std::vector<double>>) {
    if (size != container.size()) container = unset_values(size);
  } else {
    container.resize(size);
  }
}

template <class Container>
void move_contents(Container& container, const Move& move) {
  move_size(container, move);
  move(container.data(), container.size() * sizeof(typename Container::value_type));
}

/// Both ends run this, so they cannot disagree about the layout.
void move_flows(FlowCache& flows, const Move& move) {
  move(&flows.reference_only, sizeof flows.reference_only);
  move(&flows.coarse_step, sizeof flows.coarse_step);
  for (CachedFlow* cached : {&flows.coarse, &flows.fine}) {
    move(&cached->key, sizeof cached->key);
    move_contents(cached->failure, move);
    std::vector<std::pair<std::string, HostField>> fields;
    for (auto& [name, field] : cached->flow) fields.emplace_back(name, std::move(field));
    move_size(fields, move);
    for (auto& [name, field] : fields) {
      move_contents(name, move);
      move(&field.extent, sizeof field.extent);
      move_contents(field.values, move);
      cached->flow[name] = std::move(field);
    }
  }
}

}  // namespace

void Worker::start() {
  std::array<int, 2> sockets = {};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot connect to a worker");
  }
  channel_.emplace(sockets[0], static_cast<int>(timeout_s_.value() * 1000));
  const Channel other_end(sockets[1], -1);

  // A fork has none of OpenMP's threads, and would wait for them for ever.
  omp_pause_resource_all(omp_pause_hard);
  static_cast<void>(std::fflush(nullptr));
  const pid_t parent = getpid();
  process_ = fork();
  if (process_ > 0) return;
  channel_.reset();
  if (process_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a worker");

  // Even after `kill -9`, nothing may be left holding the card.
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) _exit(1);
  for (const int number : {SIGINT, SIGTERM}) static_cast<void>(std::signal(number, SIG_DFL));
  serve(other_end);
}

void Worker::serve(const Channel& channel) {
  const auto tell = [&](const char* kind, const Json& value) { channel.send(to_text({{kind, value}})); };
  const auto answer = [&](const Job& job) {
    try {
      if (!station_)
        station_.emplace(setup_, [&](std::string_view text) { tell("activity", text); }, std::move(flows_));
      tell("result", station_->run(job));
    } catch (const std::exception& error) {
      tell("error", error.what());
    }
  };
  try {
    for (Order order;;) {
      channel.read(&order, sizeof order);
      if (order) {
        answer(*order);
      } else {
        malloc_trim(0);  // for a moment the host holds the flow twice
        move_flows(station_ ? station_->flows() : flows_,
                   [&](void* data, std::size_t size) { channel.write(data, size); });
      }
    }
  } catch (const Disconnected&) {
    station_.reset();  // lets the driver finish writing its cache of shaders
    _exit(0);
  } catch (...) {
    _exit(1);  // nothing may unwind into the program's own frames
  }
}

Json Worker::run(const Job& job) {
  if (!timeout_s_) {
    if (!station_) station_.emplace(setup_, listener_, FlowCache{});
    return station_->run(job);
  }
  if (!channel_) start();
  const Channel& channel = channel_.value();
  try {
    const Order order = job;
    channel.write(&order, sizeof order);
    for (;;) {
      const Json message = Json::parse(channel.receive());
      if (message.contains("result")) return message["result"];
      if (message.contains("error")) throw DeviceError(message["error"].get<std::string>());
      listener_(message["activity"].get<std::string>());
    }
  } catch (const Disconnected& error) {
    report_loss(error);
  }
}

void Worker::try_starting() {
  try {
    run({Task::survey});
  } catch (const DeviceError&) {
    stop();
  }
}

void Worker::keep_flows() {
  if (!channel_) return;
  FlowCache received;
  try {
    const Order order;
    channel_->write(&order, sizeof order);
    move_flows(received, [&](void* data, std::size_t size) { channel_->read(data, size); });
    flows_ = std::move(received);
  } catch (const std::exception&) {
    reap(true);
  }
}

void Worker::report_loss(const Disconnected& error) {
  const int status = reap(error.timed_out);
  if (error.timed_out)
    throw WorkerLost(fmt::format("the worker made no progress for {:g} s (--timeout)", timeout_s_.value()));
  if (!WIFSIGNALED(status)) throw WorkerLost(fmt::format("the worker exited with status {}", WEXITSTATUS(status)));
  if (WTERMSIG(status) == SIGKILL) throw WorkerLost("the worker was killed, probably for lack of memory");
  throw WorkerLost(fmt::format("the worker crashed ({})", strsignal(WTERMSIG(status))));
}

int Worker::reap(bool force) {
  if (force) kill(process_, SIGKILL);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(process_, &status, 0));
  channel_.reset();
  return status;
}

void Worker::stop() {
  if (channel_) reap(!channel_->hang_up());
}

}  // namespace plumebench::harness
