#include "harness/user_kernel/binding.hpp"

#include <fmt/format.h>

#include "harness/scenario/input.hpp"

namespace plumebench::harness::user {
namespace {

bool has_field(const std::vector<Slot>& slots) { return std::ranges::any_of(slots, &Slot::is_field); }

void choose_format(Job& job, std::size_t index, bool halves) {
  Variable& variable = job.interface.variables[index];
  std::vector<std::string>& formats = job.interface.stores[variable.store].formats;
  const int dimensions = job.interface.stores[variable.store].dimensions;
  if (has_field(job.slots[index]) && dimensions != job.task.dimensions) {
    throw InputError(fmt::format("'{}' is {}D, and the grid is {}D", variable.name(), dimensions, job.task.dimensions));
  }
  if (formats.size() > 1) {
    throw InputError(fmt::format("'{0}' may be any of {1}; say which with --format {0}={2}", variable.name(),
                                 fmt::join(formats, ", "), formats.front()));
  }
  if (formats.empty()) {
    const std::size_t slots = job.slots[index].size();
    const char* channels = slots == 1 && has_field(job.slots[index]) ? "r" : slots == 2 ? "rg" : "rgba";
    const char* type = variable.scalar == Scalar::i32 ? "32i" : variable.scalar == Scalar::u32 ? "32ui" : "32f";
    formats = {std::string(channels) + (halves && variable.scalar == Scalar::f32 ? "16f" : type)};
  }
  const std::string& format = formats.front();
  if (has_field(job.slots[index]) && !format.ends_with("16f") && !format.ends_with("32f")) {
    throw InputError(fmt::format("'{}' is {}, and a field needs 16- or 32-bit floats", variable.name(), format));
  }
  variable.components = format.starts_with("rgba") ? 4 : format.starts_with("rg") ? 2 : 1;
  variable.stride = variable.components * sizeof(float);
}

}  // namespace

std::optional<std::size_t> find_variable(const std::string& name, const Interface& interface, const Source& source) {
  std::vector<std::size_t> found;
  Words names;
  for (std::size_t index = 0; index < interface.variables.size(); ++index) {
    const Variable& variable = interface.variables[index];
    if (variable.name() == name) return index;
    if (std::ranges::contains(variable.names, name)) found.push_back(index);
    names.emplace_back(variable.name());
  }
  if (found.size() == 1) return found.front();
  if (found.size() > 1) {
    throw InputError(fmt::format("'{}' could be {} or {}", name, names[found[0]], names[found[1]]));
  }
  const std::string leaf = name.substr(name.rfind('.') + 1);
  if (!source.words_declaring("uniform", leaf).empty() || !source.words_declaring("buffer", leaf).empty()) return {};
  throw InputError(
      fmt::format("the kernel has no '{}'; {}", name, names.empty() ? "it takes nothing" : suggestion(name, names)));
}

void choose_formats(Job& job, const Assignments& formats, const Source& source) {
  for (const auto& [name, format] : formats) {
    const std::optional<std::size_t> index = find_variable(name, job.interface, source);
    if (!index) continue;
    Store& store = job.interface.stores[job.interface.variables[*index].store];
    if (!store.is_texture()) throw InputError(fmt::format("--format: '{}' is not an image or a sampler", name));
    const Words known = {"r16f", "rg16f", "rgba16f", "r32f", "rg32f", "rgba32f"};
    const std::string chosen(known[index_among(format, known)]);
    if (!store.formats.empty() && !std::ranges::contains(store.formats, chosen)) {
      throw InputError(fmt::format("--format: '{}' is declared as {}", name, fmt::join(store.formats, " or ")));
    }
    store.formats = {chosen};
  }
  // A sampler does not say what it reads, which is most likely what kernels like this one write.
  const bool halves =
      std::ranges::any_of(job.outputs, [&](auto index) { return job.format_of(index) == Format::fp16; });
  for (std::size_t index = 0; index < job.slots.size(); ++index) {
    if (job.interface.stores[job.interface.variables[index].store].is_texture()) choose_format(job, index, halves);
  }
}

void fit_slots(Job& job, std::size_t index) {
  Variable& variable = job.interface.variables[index];
  std::vector<Slot>& slots = job.slots[index];
  const auto fail = [&](std::string_view problem) {
    throw InputError(fmt::format("--bind: '{}' is {}, {}", variable.name(), variable.type, problem));
  };
  if (std::ranges::all_of(slots, [](const Slot& slot) { return slot.kind == Slot::Kind::ignored; })) return;
  if (variable.scalar == Scalar::other) fail("which can only be left at zero, with the role _");
  if (has_field(slots) && !variable.is_field()) fail("which cannot hold a field");
  if (has_field(slots) && variable.scalar > Scalar::f64) fail("and a field needs floats");

  const Slot first = slots.front();
  const bool sized = first.kind == Slot::Kind::number && names_in(first.formula).contains("size");
  if (first.kind == Slot::Kind::number && std::ssize(slots) == (sized ? job.task.dimensions : 1)) {
    job.cubic = job.cubic || (sized && variable.components == 1);
    slots.assign(variable.components, first);
    for (int component = 0; component < variable.components; ++component)
      slots[component].axis = std::min(component, 2);
  }

  const Store& store = job.interface.stores[variable.store];
  if (store.kind == Store::Kind::buffer && variable.stride == size_of(variable.scalar)) {
    variable.components = static_cast<int>(slots.size());
    variable.stride *= slots.size();
    variable.capacity /= slots.size();
  }
  if (std::ssize(slots) > variable.components) {
    fail(fmt::format("which has room for {} of the {} values in its role", variable.components, slots.size()));
  }
}

}  // namespace plumebench::harness::user
