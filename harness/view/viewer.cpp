#include "harness/view/viewer.hpp"

#include <fmt/format.h>

#include <chrono>
#include <thread>

#include "harness/measure/developed_flow.hpp"
#include "harness/view/pane.hpp"
#include "harness/view/window.hpp"
#include "solvers/memory.hpp"

namespace plumebench::harness {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr const char* kHelp =
    "Drag to stir; in 3D, drag with the right button to orbit. The title gives the step's time and divergence.\n"
    "  S solver     + - iterations    P precision    C confinement    V what is shown\n"
    "  B two sides  Tab other side    Space pause    R restart        Q or Esc quit\n";

template <class Enum>
Enum following(Enum value) {
  return static_cast<Enum>((static_cast<std::size_t>(value) + 1) % spellings(value).size());
}

/// Twice or half the count, or a tenth or ten times the tolerance.
SolverChoice with_effort(SolverChoice solver, bool more) {
  if (solver.count == 0) {
    solver.tolerance = std::clamp(more ? solver.tolerance / 10 : solver.tolerance * 10, 1e-7, 0.1);
  } else {
    solver.count = std::clamp(more ? 2 * solver.count : solver.count / 2, 1, max_iterations(solver.method));
  }
  return solver;
}

/// False if the key is not one of a scenario's.
bool change_by_key(Scenario& scenario, char key) {
  if (key == 's') {
    Method method = following(scenario.solver.method);
    if (method == Method::spectral) method = following(method);  // it has no count, and few scenarios allow it
    scenario.solver = {.method = method, .count = is_relaxation(method) ? 20 : 1};
  } else if (key == '+' || key == '=' || key == '-') {
    scenario.solver = with_effort(scenario.solver, key != '-');
  } else if (key == 'p') {
    scenario.precision = following(scenario.precision);
  } else if (key == 'c') {
    double& strength = scenario.fluid.confinement;
    strength = strength == 0 ? 0.5 : strength < 16 ? 2 * strength : 0;
  } else {
    return false;
  }
  return true;
}

double aspect_of(const Scenario& scenario, const Look& look) {
  return look.is_volume(scenario) ? 1 : static_cast<double>(scenario.cells[0]) / scenario.cells[1];
}

Window window_for(std::span<const Case> cases) {
  const double aspect = aspect_of(cases[0].scenario, {}) * static_cast<double>(cases.size());
  const double height = std::clamp(1280 / aspect, 200.0, 720.0);
  return {static_cast<int>(std::clamp(height * aspect, 200.0, 1280.0)), static_cast<int>(height)};
}

class Viewer {
 public:
  explicit Viewer(std::span<const Case> cases) : window_(window_for(cases)), context_(glsl::adopt_context()) {
    for (const Case& c : cases) {
      // The flow as it is downloaded, and the painter's or the reference's copies of it.
      require_memory(cell_count(c.scenario.cells) * sizeof(double) * (2 * flow_field_count(c.scenario) + 8),
                     available_host_memory(), "host memory");
      panes_.push_back(started(c));
    }
  }

  void run() {
    const DeviceInfo device = glsl::device_info(*context_);
    fmt::print("{}{}\n{}", device.name, device.software ? " (software: its times are the CPU's)" : "", kHelp);
    static_cast<void>(std::fflush(stdout));
    for (Input input; !input.closed && !input.keys.contains('q');) {
      const auto next_frame = Clock::now() + 16ms;
      const Input previous = std::exchange(input, window_.poll());
      for (const char key : input.keys) press(key);
      if (input.right_button && previous.right_button) orbit(previous.pointer, input.pointer);
      if (!paused_) step(stroke_of(previous, input));
      show();
      std::this_thread::sleep_until(next_frame);
    }
  }

 private:
  [[nodiscard]] std::unique_ptr<Pane> started(const Case& c) const {
    return std::make_unique<Pane>(context_, c, initial_flow(*c.file, c.scenario), 0);
  }

  [[nodiscard]] std::unique_ptr<Pane> continued(const Pane& pane, const Case& c) const {
    return std::make_unique<Pane>(context_, c, pane.simulation().state(), pane.simulation().step_index());
  }

  void press(char key) try {
    const Pane& pane = *panes_[chosen_];
    if (Case c = pane.settings(); change_by_key(c.scenario, key)) {
      panes_[chosen_] = continued(pane, c);
    } else if (key == 'v') {
      look_.quantity = following(look_.quantity);
      painter_ = {};
    } else if (key == 'b' && panes_.size() == 1) {
      panes_.push_back(continued(pane, pane.settings()));
      chosen_ = 1;
    } else if (key == 'b') {
      panes_.erase(panes_.begin() + (chosen_ == 0 ? 1 : 0));
      chosen_ = 0;
    } else if (key == '\t') {
      chosen_ = (chosen_ + 1) % panes_.size();
    } else if (key == ' ') {
      paused_ = !paused_;
    } else if (key == 'r') {
      for (std::unique_ptr<Pane>& each : panes_) each = started(each->settings());
      painter_ = {};
    }
    next_measure_ = {};
  } catch (const TooLarge& error) {
    fmt::print(stderr, "plumebench: that does not fit: {}\n", error.what());
  }

  void orbit(const Place& from, const Place& to) {
    look_.camera.azimuth -= 360 * (to.x - from.x);
    look_.camera.elevation = std::clamp(look_.camera.elevation - 180 * (to.y - from.y), -89.0, 89.0);
  }

  /// As large as fits in the pane's share of the window, with a gap between two.
  [[nodiscard]] Area area_of(std::size_t pane) const {
    const double column = 1.0 / static_cast<double>(panes_.size());
    const double shape = aspect_of(panes_[pane]->settings().scenario, look_) / window_.aspect();
    const double width = std::min(column - (panes_.size() > 1 ? 0.004 : 0), shape);
    return {{(static_cast<double>(pane) + 0.5) * column - width / 2, 0.5 - width / shape / 2}, width, width / shape};
  }

  /// In the pane where the drag began. Both panes get it.
  std::optional<Stroke> stroke_of(const Input& previous, const Input& input) {
    if (!input.left_button) return std::nullopt;
    if (!previous.left_button) dragged_ = area_of(input.pointer.x > 0.5 ? panes_.size() - 1 : 0);
    const auto within = [&](const Place& place) {
      return std::array{(place.x - dragged_.corner.x) / dragged_.width,
                        (place.y - dragged_.corner.y) / dragged_.height};
    };
    return Stroke{within(previous.left_button ? previous.pointer : input.pointer), within(input.pointer)};
  }

  void step(const std::optional<Stroke>& stroke) {
    const auto start = Clock::now();
    const bool measure = start >= next_measure_;
    for (const std::unique_ptr<Pane>& pane : panes_) pane->step(stroke, look_, measure);
    // Twice a second, or on a large grid for a tenth of the time.
    if (measure) next_measure_ = start + std::max<Clock::duration>(500ms, 10 * (Clock::now() - start));
  }

  void show() {
    std::string title = fmt::format("{}, {}{}", printable(panes_[0]->settings().scenario.name),
                                    spelling(look_.quantity), paused_ ? ", paused" : "");
    for (std::size_t i = 0; i < panes_.size(); ++i) {
      // One painter, so that both sides are on one scale.
      window_.draw(panes_[i]->paint(painter_, look_), area_of(i));
      const bool marked = panes_.size() > 1 && i == chosen_;
      title += fmt::format(" | {}{}", marked ? "* " : "", panes_[i]->status());
    }
    window_.present();
    // One hard stroke must not dim all that follows. Smoke thinner than a brush's still fades.
    painter_.fade(look_.quantity == Quantity::smoke ? 1 : 0);
    if (Clock::now() < next_title_) return;
    window_.set_title(title);
    next_title_ = Clock::now() + 200ms;
  }

  Window window_;
  std::shared_ptr<glsl::Context> context_;
  std::vector<std::unique_ptr<Pane>> panes_;
  /// The pane that keys change.
  std::size_t chosen_ = 0;
  Area dragged_;
  Look look_;
  Painter painter_;
  bool paused_ = false;
  Clock::time_point next_measure_;
  Clock::time_point next_title_;
};

}  // namespace

void run_viewer(std::span<const Case> cases) { Viewer(cases).run(); }

}  // namespace plumebench::harness
