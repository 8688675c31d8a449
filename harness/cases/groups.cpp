#include "harness/cases/groups.hpp"

#include <algorithm>
#include <sstream>

#include "harness/scenario/input.hpp"

namespace plumebench::harness {

std::vector<std::span<const Case>> groups_of(std::span<const Case> cases) {
  std::vector<std::span<const Case>> groups;
  for (auto first = cases.begin(); first != cases.end();) {
    const auto end = std::find_if(first, cases.end(), [&](const Case& c) {
      return c.hash != first->hash || c.scenario.name != first->scenario.name ||
             c.scenario.cells != first->scenario.cells;
    });
    groups.emplace_back(first, end);
    first = end;
  }
  return groups;
}

Shard parse_shard(const std::string& text) {
  Shard shard;
  char slash = 0;
  std::istringstream words(text);
  if (!(words >> shard.number >> slash >> shard.count) || slash != '/' || !words.eof() || shard.number < 1 ||
      shard.number > shard.count) {
    throw InputError("--shard: '" + text + "' is not K/N, with K from 1 to N");
  }
  return shard;
}

std::vector<Case> share_of(std::span<const Case> cases, const Shard& shard) {
  const std::vector<std::span<const Case>> groups = groups_of(cases);
  std::vector<Case> share;
  for (std::size_t i = shard.number - 1; i < groups.size(); i += shard.count) {
    share.insert(share.end(), groups[i].begin(), groups[i].end());
  }
  return share;
}

}  // namespace plumebench::harness
