#include "harness/scenario/entry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace plumebench::harness {

void Entry::fail(std::string_view problem) const {
  const toml::source_region& source = anchor_->source();
  const std::string place = source.path ? fmt::format("{}:{}", *source.path, source.begin.line) : "--set";
  throw InputError(fmt::format("{}: {}: {}", place, key_, problem));
}

void Entry::expected(std::string_view kind) const {
  fail(fmt::format("{}must be {}", *this ? "" : "is missing, and ", kind));
}

void Entry::allow_keys(const Words& keys) const {
  if (!*this) return;
  if (!node_->is_table()) expected("a table");
  for (const auto& [key, value] : *node_->as_table()) {
    if (!std::ranges::contains(keys, key.str())) {
      (*this)[key.str()].fail("unknown key; " + suggestion(key.str(), keys));
    }
  }
}

Entry Entry::operator[](std::string_view key) const {
  const toml::node* child = node_ != nullptr && node_->is_table() ? node_->as_table()->get(key) : nullptr;
  return {child, child != nullptr ? *child : *anchor_, fmt::format("{}{}{}", key_, key_.empty() ? "" : ".", key)};
}

std::vector<Entry> Entry::tables(std::size_t limit) const {
  if (!*this) return {};
  if (!node_->is_array()) expected(fmt::format("an array of tables, each headed [[{}]]", key_));
  const std::size_t count = node_->as_array()->size();
  if (count > limit) fail(fmt::format("there are {}, and the limit is {}", count, limit));
  return items();
}

std::vector<Entry> Entry::items() const {
  if (!*this || !node_->is_array()) expected("an array");
  std::vector<Entry> entries;
  for (const toml::node& item : *node_->as_array()) {
    entries.emplace_back(&item, item, fmt::format("{}[{}]", key_, entries.size()));
  }
  return entries;
}

std::string Entry::text() const {
  if (!is_text()) expected("text in quotes");
  return node_->as_string()->get();
}

bool Entry::flag() const {
  if (!*this || !node_->is_boolean()) expected("true or false");
  return node_->as_boolean()->get();
}

double Entry::any_number() const {
  if (!*this || !node_->is_number()) expected("a number");
  return node_->is_integer() ? static_cast<double>(node_->as_integer()->get()) : node_->as_floating_point()->get();
}

double Entry::number(Sign sign) const {
  const double value = any_number();
  if (!(std::abs(value) <= kLargestNumber)) {
    fail(fmt::format("must be finite and at most {} in size, not {}", kLargestNumber, value));
  }
  if (sign == Sign::not_negative && value < 0) fail(fmt::format("must not be negative, and is {}", value));
  if (sign == Sign::positive && value < 1 / kLargestNumber) {
    fail(fmt::format("must be positive (at least 1e-30), not {}", value));
  }
  return value;
}

std::vector<double> Entry::numbers(std::size_t count, Sign sign) const {
  const std::vector<Entry> entries = items();
  if (entries.size() != count) fail(fmt::format("must have {} numbers, not {}", count, entries.size()));
  std::vector<double> values(count);
  std::ranges::transform(entries, values.begin(), [&](const Entry& entry) { return entry.number(sign); });
  return values;
}

Vec3 Entry::vector(int dimensions, Sign sign) const {
  Vec3 padded = {};
  std::ranges::copy(numbers(dimensions, sign), padded.begin());
  return padded;
}

}  // namespace plumebench::harness
