// Cases that are compared with each other, which are timed in turns and on the same card.
#pragma once

#include "harness/cases/case.hpp"

namespace plumebench::harness {

/// Consecutive cases of one workload and grid.
std::vector<std::span<const Case>> groups_of(std::span<const Case> cases);

struct Shard {
  /// From 1 to `count`.
  int number = 1;
  int count = 1;
};

/// Such as "2/4". Throws InputError.
Shard parse_shard(const std::string& text);

/// The groups are dealt out in turn, so the share depends on the command alone, and not on the back ends present.
std::vector<Case> share_of(std::span<const Case> cases, const Shard& shard);

}  // namespace plumebench::harness
