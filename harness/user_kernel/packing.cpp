#include "harness/user_kernel/packing.hpp"

#include <fmt/format.h>

#include <cstring>
#include <xtl/xhalf_float.hpp>

#include "harness/scenario/hash.hpp"
#include "harness/scenario/input.hpp"

namespace plumebench::harness::user {
namespace {

/// Calls `action` with a value of the C++ type that has the scalar's bits.
template <class Action>
void with_type(Scalar scalar, const Action& action) {
  if (scalar == Scalar::f16) action(xtl::half_float());
  if (scalar == Scalar::f32) action(float());
  if (scalar == Scalar::f64) action(double());
  if (scalar == Scalar::i8) action(std::int8_t());
  if (scalar == Scalar::i32 || scalar == Scalar::u32) action(std::int32_t());
  if (scalar == Scalar::i64) action(std::int64_t());
}

std::size_t count_of(const Job& job, std::size_t index, const Int3& cells) {
  return job.interface.variables[index].is_field() ? cell_count(job.extent_of(index, cells)) : 1;
}

std::size_t position(const Variable& variable, const Contents& contents, std::size_t cell, std::size_t channel) {
  return contents.guard + variable.offset + cell * variable.stride + channel * size_of(variable.scalar);
}

Contents empty_contents(const Job& job, std::size_t store_index, const Int3& cells) {
  const Store& store = job.interface.stores[store_index];
  Contents contents;
  std::size_t size = store.bytes;
  for (std::size_t index = 0; index < job.slots.size(); ++index) {
    const Variable& variable = job.interface.variables[index];
    if (variable.store != store_index || !variable.is_field()) continue;
    contents.extent = job.extent_of(index, cells);
    const std::size_t count = cell_count(contents.extent);
    if (variable.capacity != 0 && variable.capacity < count) {
      throw InputError(fmt::format("'{}' has room for {} cells, and the grid has {}; give --grid and --fixed-size",
                                   variable.name(), variable.capacity, count));
    }
    size = std::max(size, variable.offset + count * variable.stride);
  }
  // Wide enough for whole groups that hang over a small grid, and a multiple of any alignment.
  constexpr std::size_t kGuardBytes = std::size_t{1} << 20;
  contents.guard = store.kind == Store::Kind::buffer ? kGuardBytes : 0;
  contents.bytes.resize(size + 2 * contents.guard);
  // These bytes make large finite floats of any width, and no two neighbours are likely to be equal.
  for (std::size_t i = 0; i < contents.guard; ++i) {
    const std::uint64_t bits = mix(store_index * kGuardBytes + i);
    contents.bytes[i] = static_cast<std::byte>(0x68 + bits % 8);
    contents.bytes[contents.guard + size + i] = static_cast<std::byte>(0x68 + bits / 8 % 8);
  }
  return contents;
}

void pack_slot(const Job& job, const Inputs& inputs, std::size_t index, std::size_t channel, Contents& contents) {
  const Variable& variable = job.interface.variables[index];
  const Slot& slot = job.slots[index][channel];
  if (slot.kind == Slot::Kind::ignored) return;
  const Array* field = slot.kind == Slot::Kind::input ? &inputs.arrays.at(slot.quantity) : nullptr;
  const double constant = slot.is_field() ? kPoison : evaluate(slot, job.task.parameters, inputs.cells);
  if (variable.scalar > Scalar::f64 && (constant != std::round(constant) || std::abs(constant) > 0x1p32)) {
    throw InputError(fmt::format("--bind: '{}' is {}, and cannot hold {}", variable.name(), variable.type, constant));
  }
  const std::size_t count = count_of(job, index, inputs.cells);
  with_type(variable.scalar, [&]<class Stored>(Stored stored) {
    using Through = std::conditional_t<std::is_integral_v<Stored>, std::int64_t, double>;
    for (std::size_t cell = 0; cell < count; ++cell) {
      stored = static_cast<Stored>(static_cast<Through>(field != nullptr ? field->values[cell] : constant));
      std::memcpy(&contents.bytes[position(variable, contents, cell, channel)], &stored, sizeof stored);
    }
  });
}

Result unpack_slot(const Job& job, const Int3& cells, std::size_t index, std::size_t channel,
                   const Contents& contents) {
  const Variable& variable = job.interface.variables[index];
  Result result{job.slots[index][channel].quantity, job.format_of(index), Array(job.extent_of(index, cells))};
  with_type(variable.scalar, [&]<class Stored>(Stored stored) {
    for (std::size_t cell = 0; cell < result.values.values.size(); ++cell) {
      std::memcpy(static_cast<void*>(&stored), &contents.bytes[position(variable, contents, cell, channel)],
                  sizeof stored);
      result.values.values[cell] = static_cast<double>(stored);
    }
  });
  return result;
}

std::string describe_trespass(const std::string& name, const Contents& before, const Contents& after) {
  const auto changed = std::ranges::mismatch(before.bytes, after.bytes).in1;
  const auto at = static_cast<std::size_t>(changed - before.bytes.begin());
  const std::size_t end = before.bytes.size() - before.guard;
  if (at == before.bytes.size()) return {};
  if (at < before.guard) return fmt::format("it wrote out of range, {} bytes before '{}'", before.guard - at, name);
  if (at >= end) return fmt::format("it wrote out of range, {} bytes past the end of '{}'", at - end, name);
  return fmt::format("it wrote to '{}' where that holds no output", name);
}

}  // namespace

std::vector<Contents> pack(const Job& job, const Inputs& inputs) {
  std::vector<Contents> contents;
  contents.reserve(job.interface.stores.size());
  for (std::size_t store = 0; store < job.interface.stores.size(); ++store) {
    contents.push_back(empty_contents(job, store, inputs.cells));
  }
  for (std::size_t index = 0; index < job.slots.size(); ++index) {
    for (std::size_t channel = 0; channel < job.slots[index].size(); ++channel) {
      pack_slot(job, inputs, index, channel, contents[job.interface.variables[index].store]);
    }
  }
  return contents;
}

Outcome unpack(const Job& job, const Int3& cells, const std::vector<Contents>& loaded, Kernel& kernel) {
  Outcome outcome;
  for (std::size_t store = 0; store < loaded.size(); ++store) {
    const Store::Kind kind = job.interface.stores[store].kind;
    if (kind != Store::Kind::buffer && kind != Store::Kind::image) continue;
    Contents after = loaded[store];
    kernel.read(store, after.bytes);
    std::string name;
    for (std::size_t index = 0; index < job.slots.size(); ++index) {
      const Variable& variable = job.interface.variables[index];
      const std::vector<Slot>& slots = job.slots[index];
      if (variable.store != store) continue;
      name = variable.name();
      const bool output = job.outputs.contains(index);
      for (std::size_t channel = 0; output && channel < slots.size(); ++channel) {
        if (slots[channel].is_field()) outcome.results.push_back(unpack_slot(job, cells, index, channel, after));
      }
      // What it may write is put back, so that any difference that remains is a trespass.
      if (!output && std::ranges::any_of(slots, &Slot::is_field)) continue;
      for (std::size_t cell = 0, count = count_of(job, index, cells); cell < count; ++cell) {
        const std::size_t at = position(variable, after, cell, 0);
        std::memcpy(&after.bytes[at], &loaded[store].bytes[at], variable.components * size_of(variable.scalar));
      }
    }
    if (outcome.trespass.empty()) outcome.trespass = describe_trespass(name, loaded[store], after);
  }
  return outcome;
}

std::size_t bytes_moved(const Job& job, const Int3& cells) {
  std::size_t bytes = 0;
  for (std::size_t index = 0; index < job.slots.size(); ++index) {
    const Variable& variable = job.interface.variables[index];
    if (!variable.is_field() || job.slots[index].empty()) continue;
    const bool read = std::ranges::contains(job.slots[index], Slot::Kind::input, &Slot::kind);
    const std::size_t trips = read && job.outputs.contains(index) ? 2 : 1;
    const std::size_t width = job.format_of(index) == Format::fp16 ? 2 : size_of(variable.scalar);
    bytes += trips * count_of(job, index, cells) * variable.components * width;
  }
  return bytes;
}

}  // namespace plumebench::harness::user
