#include "harness/user_kernel/job.hpp"

#include <fmt/format.h>

#include <cmath>

#include "harness/scenario/input.hpp"
#include "harness/user_kernel/binding.hpp"

namespace plumebench::harness::user {
namespace {

using Roles = std::vector<std::vector<Slot>>;

/// What `out` stands for.
std::vector<Quantity> result_of(const Task& task) {
  std::vector<Quantity> scalars;
  switch (task.stage) {
    case Stage::advect:
      for (const Quantity scalar : {Quantity::density, Quantity::temperature}) {
        if (task.inputs.contains(scalar)) scalars.push_back(scalar);
      }
      return scalars.empty() ? velocity_in(task.dimensions) : scalars;
    case Stage::buoyancy:
      if (task.inputs.contains(Quantity::v) && !task.inputs.contains(Quantity::u)) return {Quantity::v};
      return task.is_face(Quantity::v) && task.last_face ? std::vector{Quantity::v} : velocity_in(task.dimensions);
    case Stage::vorticity:
      return curl_in(task.dimensions);
    case Stage::divergence:
      return {Quantity::divergence};
    case Stage::jacobi:
    case Stage::gauss_seidel:
      return {Quantity::pressure};
    default:
      return velocity_in(task.dimensions);
  }
}

/// Whether a kernel that gets this quantity right has done some of the stage's work.
bool changes(const Task& task, Quantity quantity) {
  if (task.stage == Stage::buoyancy) return quantity == Quantity::v;
  if (task.stage == Stage::advect) return quantity <= Quantity::temperature && task.inputs.contains(quantity);
  if (task.stage == Stage::vorticity && quantity == Quantity::magnitude) return true;
  return std::ranges::contains(result_of(task), quantity);
}

void require_inputs(const Task& task) {
  std::vector<Quantity> needed = velocity_in(task.dimensions);
  if (task.stage == Stage::buoyancy) {
    needed = {task.inputs.contains(Quantity::density) ? Quantity::density : Quantity::temperature};
  }
  if (task.stage == Stage::confinement) needed = curl_in(task.dimensions);
  if (task.stage == Stage::jacobi || task.stage == Stage::gauss_seidel) {
    needed = {Quantity::pressure, Quantity::divergence};
  }
  if (task.stage == Stage::gradient) needed = {Quantity::pressure};
  for (const Quantity quantity : needed) {
    if (task.inputs.contains(quantity)) continue;
    const std::string name = is_velocity(quantity)          ? "velocity"
                             : quantity >= Quantity::curl_x ? "vorticity"
                                                            : spelling(quantity);
    throw InputError(fmt::format("--bind: {} in {}D needs the role {}", spelling(task.stage), task.dimensions, name));
  }
}

/// Notes which fields and parameters the roles name, and spells out each `out`.
Roles read_roles(const Description& description, Job& job) {
  Task& task = job.task;
  Roles roles;
  task.last_face = !description.no_last_face;
  for (const auto& [name, text] : description.bindings) {
    try {
      roles.push_back(parse_role(text, task.dimensions));
    } catch (const InputError& error) {
      throw InputError(fmt::format("--bind {}: {}", name, error.what()));
    }
    for (const Slot& slot : roles.back()) {
      if (slot.kind == Slot::Kind::number) job.stated.merge(names_in(slot.formula));
      if (slot.kind == Slot::Kind::input) task.inputs.insert(slot.quantity);
      // Fields that share a texture share its size.
      if (slot.is_field() && is_velocity(slot.quantity) && roles.back().size() > 1) task.last_face = false;
    }
  }
  int bare_outs = 0;
  for (std::vector<Slot>& slots : roles) {
    for (auto slot = slots.begin(); slot != slots.end(); ++slot) {
      if (slot->kind != Slot::Kind::result) continue;
      if (++bare_outs > 1) throw InputError("--bind: with several outputs, name each: out.velocity, out.density, ...");
      std::vector<Slot> results;
      for (const Quantity quantity : result_of(task)) results.push_back({Slot::Kind::output, quantity});
      if (results.size() > 1 && task.is_face(results[0].quantity) && task.last_face) {
        throw InputError("--bind: each staggered component has its own size, so name it: out.u, out.v or out.w");
      }
      slot = slots.insert(slots.erase(slot), results.begin(), results.end());
    }
  }
  return roles;
}

/// A parameter that the kernel is not given is taken to be left out of its formula.
void choose_parameters(const Description& description, Job& job) {
  const std::set<std::string> factors = {"dt", "cell_size", "thermal_lift", "density_weight", "confinement", "omega"};
  Task& task = job.task;
  for (const auto& [name, distinct] : distinct_parameters()) {
    task.parameters[name] = job.stated.contains(name) ? distinct : factors.contains(name) ? 1 : 0;
  }
  job.both_colours = job.stated.contains("colour") && !description.settings.contains("colour");
  for (const auto& [name, value] : description.settings) {
    task.parameters[name] = value;
    job.stated.insert(name);
  }
  task.any_small_epsilon = !job.stated.contains("epsilon");
}

void find_outputs(Job& job, const Roles& roles) {
  const auto is_output = [](const Slot& slot) { return slot.kind == Slot::Kind::output; };
  const auto is_changed = [&](const Slot& slot) { return slot.is_field() && changes(job.task, slot.quantity); };
  const bool in_place = std::ranges::none_of(roles, [&](auto& slots) { return std::ranges::any_of(slots, is_output); });
  bool shows_work = false;
  for (std::size_t index = 0; index < job.slots.size(); ++index) {
    const std::vector<Slot>& slots = job.slots[index];
    if (!(in_place ? std::ranges::any_of(slots, is_changed) : std::ranges::any_of(slots, is_output))) continue;
    const Variable& variable = job.interface.variables[index];
    if (job.interface.stores[variable.store].kind == Store::Kind::sampler) {
      if (in_place) continue;
      throw InputError(fmt::format("--bind: '{}' is a sampler, which a kernel cannot write", variable.name()));
    }
    job.outputs.insert(index);
    shows_work = shows_work || std::ranges::any_of(slots, is_changed);
  }
  if (!shows_work) {
    throw InputError(fmt::format("--bind: nothing that the kernel writes holds the result of {}; give it the role out",
                                 spelling(job.task.stage)));
  }
}

void choose_sampling(const Description& description, const Source& source, Job& job) {
  const Words calls = {"texture",     "textureLod", "textureOffset", "textureLodOffset",
                       "textureGrad", "texture2D",  "texture3D"};
  const bool filters = std::ranges::any_of(calls, [&](auto call) { return source.count(std::string(call)) > 0; });
  job.task.sampling = description.sampling.value_or(filters ? Sampling::hardware : Sampling::exact);
  for (std::size_t index = 0; index < job.slots.size(); ++index) {
    const bool sampler = job.interface.stores[job.interface.variables[index].store].kind == Store::Kind::sampler;
    if (sampler && job.task.sampling == Sampling::hardware && job.format_of(index) == Format::fp16) {
      job.task.filters_halves = true;
    }
  }
}

}  // namespace

Format Job::format_of(std::size_t index) const {
  const Variable& variable = interface.variables[index];
  const std::vector<std::string>& formats = interface.stores[variable.store].formats;
  const bool half = variable.scalar == Scalar::f16 || (!formats.empty() && formats.front().ends_with("16f"));
  return half ? Format::fp16 : Format::fp32;
}

Int3 Job::extent_of(std::size_t variable, const Int3& cells) const {
  const auto field = std::ranges::find_if(slots[variable], &Slot::is_field);
  return field == slots[variable].end() ? cells : task.extent_of(field->quantity, cells);
}

Int3 Job::groups(const Int3& cells) const {
  Int3 count = {1, 1, 1};
  for (const std::size_t output : outputs) {
    for (int axis = 0; axis < 3; ++axis) count[axis] = std::max(count[axis], extent_of(output, cells)[axis]);
  }
  if (flat) count = {static_cast<int>(cell_count(count)), 1, 1};
  if (!threads.empty()) count = {1, 1, 1};
  for (std::size_t axis = 0; axis < threads.size(); ++axis) {
    const double wanted = std::ceil(evaluate(threads[axis], task.parameters, cells));
    if (wanted < 1 || wanted > 1 << 30) throw InputError(fmt::format("--threads: cannot launch {}", wanted));
    count.at(axis) = static_cast<int>(wanted);
  }
  for (int axis = 0; axis < 3; ++axis) count[axis] = ceil_div(count[axis], interface.group[axis]);
  return count;
}

int dimensions_of(const Description& description, const Interface& interface, const Source& source) {
  if (description.dimensions) return *description.dimensions;
  int of_textures = 0;
  for (const Store& store : interface.stores) of_textures = std::max(of_textures, store.dimensions);
  if (of_textures != 0) return of_textures;
  const bool names_z = std::ranges::any_of(description.bindings, [](const auto& binding) {
    return std::ranges::any_of(tokens_of(binding.second), [](const auto& word) { return word == "nz" || word == "w"; });
  });
  return interface.group[2] > 1 || names_z || source.launch_axes() == 3 ? 3 : 2;
}

bool is_unused(const Variable& variable, const Interface& interface, const Source& source) {
  return interface.api == Api::glsl && source.count(variable.names.back()) == 1;
}

Job make_job(const Description& description, Interface interface, const Source& source) {
  Job job{.task = description.task, .interface = std::move(interface)};
  const std::vector<Variable>& variables = job.interface.variables;
  job.task.dimensions = dimensions_of(description, job.interface, source);
  const Roles roles = read_roles(description, job);
  require_inputs(job.task);
  choose_parameters(description, job);

  // CUDA's arguments go by their order, as the compiler does not tell their names.
  const bool by_order = job.interface.api == Api::cuda;
  if (by_order && roles.size() != variables.size()) {
    throw InputError(
        fmt::format("--bind: the kernel takes {} arguments, and {} are bound", variables.size(), roles.size()));
  }
  job.slots.resize(variables.size());
  for (std::size_t i = 0; i < roles.size(); ++i) {
    const std::string& name = description.bindings[i].first;
    const auto named = std::ranges::find(variables, name, &Variable::name);
    const bool positional = by_order && named == variables.end();
    const std::optional<std::size_t> index = positional ? i : find_variable(name, job.interface, source);
    if (!index) continue;
    if (!job.slots[*index].empty())
      throw InputError(fmt::format("--bind: '{}' is bound twice", variables[*index].name()));
    job.slots[*index] = roles[i];
  }
  for (std::size_t index = 0; index < variables.size(); ++index) {
    if (!job.slots[index].empty() || is_unused(variables[index], job.interface, source)) continue;
    throw InputError(fmt::format("--bind: '{}' ({}) has no role; a number or _ will do if it plays no part",
                                 variables[index].name(), variables[index].type));
  }

  find_outputs(job, roles);
  choose_formats(job, description.formats, source);
  for (std::size_t index = 0; index < variables.size(); ++index) fit_slots(job, index);
  choose_sampling(description, source, job);
  job.flat = source.launch_axes() == 1;
  if (!description.threads.empty()) job.threads = parse_role(description.threads, job.task.dimensions);
  if (job.threads.size() > 3 || std::ranges::any_of(job.threads, [](auto& slot) { return slot.formula.empty(); })) {
    throw InputError("--threads needs up to three formulas, such as nx/2:ny");
  }
  return job;
}

}  // namespace plumebench::harness::user
