#include "tests/support/setups.hpp"

namespace plumebench::test {

Scenario KernelSetup::box(const Int3& flat, const Int3& solid) const {
  Scenario scenario = busy_box(dimensions == 2 ? flat : solid, sides, layout);
  scenario.precision = precision;
  scenario.advection = advection;
  scenario.sampling = sampling;
  scenario.start = start;
  add_all_emitters(scenario);
  for (Emitter& emitter : scenario.emitters) {
    if (!dyes) emitter.color.reset();
    if (!heat) emitter.temperature = 0;
  }
  if (heat) return scenario;
  scenario.initial.erase("temperature");
  for (Side& side : scenario.sides) side.temperature.reset();
  return scenario;
}

const std::vector<KernelSetup>& few_setups() {
  using enum Layout;
  using enum Precision;
  using enum Advection;
  using enum Sampling;
  using enum Start;
  static const std::vector<KernelSetup> setups = {
      {2, staggered, fp32, "wnnw"},
      {2, staggered, fp16, "nwwn"},
      {2, collocated, fp32, "ionw", rk2, exact, warm, true, true},
      {2, collocated, fp16, "ppoi", euler, hardware, cold, false, true},
      {2, staggered, mixed, "pppp", euler, exact, cold, false, false},
      {3, staggered, fp32, "wnnwwn"},
      {3, staggered, fp16, "nwwnnw"},
      {3, staggered, fp32, "ionwoi", rk2, exact, warm, true, true},
      {3, collocated, mixed, "pppppp", euler, exact, cold, false, false},
      {3, staggered, fp32, "ppoipp", rk2, hardware, cold, true, false},
  };
  return setups;
}

const std::vector<KernelSetup>& many_setups() {
  static const std::vector<KernelSetup> setups = [] {
    constexpr std::array kSidesInTurn = {"wwwwww", "ionwpp", "oooooo", "ppoiwn", "nwppio", "pppppp", "oioiww"};
    std::vector<KernelSetup> all = few_setups();
    for (int i = 0; i < 48; ++i) {
      all.push_back({.dimensions = 2 + i % 2,
                     .layout = static_cast<Layout>(i / 2 % 2),
                     .precision = static_cast<Precision>(i / 16),
                     .sides = kSidesInTurn[i % 7],
                     .advection = static_cast<Advection>(i / 4 % 2),
                     .sampling = static_cast<Sampling>(i / 8 % 2),
                     .start = i % 3 == 0 ? Start::cold : Start::warm,
                     .heat = i % 5 < 3,
                     .dyes = i % 5 % 2 == 1});
    }
    return all;
  }();
  return setups;
}

std::string shuffled_sides(std::string sides, std::mt19937& random) {
  for (char& side : sides) {
    if (side != 'p') side = (side == 'w' || side == 'n' ? "wn" : "oi")[random() % 2];
  }
  return sides;
}

}  // namespace plumebench::test
