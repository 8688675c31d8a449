#include "harness/check/mirror.hpp"

#include "reference/passes.hpp"

namespace plumebench::harness {

void Mirror::keep_only(const Access& access) {
  std::erase_if(held_, [&](const auto& entry) {
    const Field& field = entry.second.field;
    if (contains(access.reads, field) || contains(access.writes, field)) return false;
    memory_[field] = {};
    return true;
  });
}

const reference::Array& Mirror::fetch(const Field& field) {
  if (!is_current(field)) adopt(field, backend_.download(field));
  return memory_[field];
}

void Mirror::adopt(const Field& field, std::vector<double> values) {
  memory_.exchange(field, values);
  held_[field.id] = {field, true};
}

reference::Array& Mirror::edit(const Field& field) {
  if (!held_.contains(field.id)) memory_.allocate(field);
  held_[field.id] = {field, false};
  return memory_[field];
}

void Mirror::upload(const Field& field) {
  backend_.upload(field, memory_[field].values);
  held_.at(field.id).current = true;
}

void Mirror::outdate(const Field& field) {
  if (held_.contains(field.id)) held_[field.id].current = false;
}

bool Mirror::is_current(const Field& field) const { return held_.contains(field.id) && held_.at(field.id).current; }

void Mirror::run(const Pass& pass) {
  for (const Field& field : access_of(pass).writes) edit(field);
  std::visit([this](const auto& concrete) { reference::run(memory_, concrete); }, pass);
}

}  // namespace plumebench::harness
