#include "solvers/backend.hpp"

namespace plumebench {
Launch in_order(std::vector<Launch> launches) {
  return [launches = std::move(launches)] {
    for (const Launch& launch : launches) launch();
  };
}

void Backend::load(const FieldSet& plan) {
  allocate(plan.fields());
  for (const auto& [table, values] : plan.tables()) upload(table, values);
}

Launch Backend::prepare_program(const Program& program) {
  std::vector<Launch> launches;
  for (const auto& entry : program) {
    launches.push_back(std::visit(Overloaded{[this](const Pass& pass) { return prepare(pass); },
                                             [this](const Loop& loop) { return prepare_loop(loop); }},
                                  entry));
  }
  return in_order(std::move(launches));
}

SquaredNorms Backend::norms_of(const Loop& loop) {
  const auto sum = [this](const Field& field) { return field ? download(field)[0] : 0; };
  return {sum(loop.residual_squares), sum(loop.reference_squares), sum(loop.solution_squares)};
}

Launch Backend::prepare_all(std::span<const Pass> passes) {
  std::vector<Launch> launches;
  for (const Pass& pass : passes) launches.push_back(prepare(pass));
  return in_order(std::move(launches));
}

// While the host waits for a check, the device can start on a body that is likely to follow.
Launch Backend::prepare_loop(const Loop& loop) {
  struct Body {
    Launch preliminaries;
    Launch rest;
  };
  const auto body_after = [&](int done) {
    const std::span passes = loop.body_after(done);
    return Body{prepare_all(passes.first(loop.preliminaries)), prepare_all(passes.subspan(loop.preliminaries))};
  };
  return [this, loop, bodies = std::array{body_after(0), body_after(1)}, swap_back = prepare_all(loop.swap_back)] {
    Progress& progress = progress_[loop.residual_squares.id];
    for (int done = 0;; ++done) {
      const Body& body = bodies[done % 2];
      const bool started = done < loop.expected_bodies && enqueue_behind_sums(body.preliminaries);
      if (!keep_going(loop.rule, progress, done == 0, norms_of(loop))) {
        if (loop.swaps_back_after(done)) swap_back();
        return;
      }
      if (!started) body.preliminaries();
      body.rest();
    }
  };
}

}  // namespace plumebench
