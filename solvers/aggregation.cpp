#include "solvers/aggregation.hpp"

#include <algorithm>
#include <span>

#include "solvers/components.hpp"

namespace plumebench {
namespace {

/// The fine nodes of each block.
class Blocks {
 public:
  explicit Blocks(const HostNetwork& fine) : grid(fine.grid), fine_(fine) {
    for (int& cells : grid.cells) cells = ceil_div(cells, 2);
    Node scratch;
    // A level with no room beyond its grid has no node there.
    const int count = fine.extent == fine.grid.cells ? 0 : static_cast<int>(cell_count(fine.extent));
    for (int index = 0; index < count; ++index) {
      if (!fine.listed(index) || fine.grid.holds(cell_at(fine.extent, index))) continue;
      const auto [x, y, z] = fine.node(index, scratch).home;
      beyond_.emplace_back(static_cast<int>(flat_index(grid.cells, {x / 2, y / 2, z / 2})), index);
    }
    std::ranges::sort(beyond_);
  }

  [[nodiscard]] int count() const { return static_cast<int>(cell_count(grid.cells)); }

  /// Those in the grid come first, and their number is returned.
  std::size_t members(int block, std::vector<int>& nodes) const {
    const Int3 corner = cell_at(grid.cells, block);
    nodes.clear();
    for_each_index({2, 2, 2}, [&](Int3 cell) {
      for (int axis = 0; axis < 3; ++axis) cell[axis] += 2 * corner[axis];
      if (!fine_.grid.holds(cell)) return;
      const auto index = static_cast<int>(flat_index(fine_.extent, cell));
      if (fine_.active(index)) nodes.push_back(index);
    });
    const std::size_t in_grid = nodes.size();
    for (auto entry = std::ranges::lower_bound(beyond_, std::pair(block, 0));
         entry != beyond_.end() && entry->first == block; ++entry) {
      nodes.push_back(entry->second);
    }
    return in_grid;
  }

  Grid grid;

 private:
  const HostNetwork& fine_;
  std::vector<std::pair<int, int>> beyond_;  // block, node
};

/// What a thread reuses from block to block.
struct Scratch {
  std::vector<int> members;
  Components components;
  std::vector<int> needs;
  std::vector<int> parts;
  Node fine;
  Node coarse;
};

/// Leaves in `fine.parents` the part of the block that each member belongs to, and gives the number of parts.
int split_block(HostNetwork& fine, Scratch& s) {
  constexpr int kLinked = 1;
  constexpr int kHeld = 2;  // by something outside the part
  const auto count = static_cast<int>(s.members.size());
  s.components.reset(count);
  s.needs.assign(count, fine.shift != 0 ? kHeld : 0);
  for (int i = 0; i < count; ++i) {
    const Node& node = fine.node(s.members[i], s.fine);
    if (node.leak > 0) s.needs[i] |= kHeld;
    for (const Node::Link& link : node.links) {
      const auto other = static_cast<int>(std::ranges::find(s.members, link.node) - s.members.begin());
      s.needs[i] |= other < count ? kLinked : kLinked | kHeld;
      if (other < i) s.components.join(i, other);
    }
  }
  s.parts.assign(s.components.number(), -1);
  int kept = 0;
  for (int i = 0; i < count; ++i) {
    int& part = s.parts[s.components.number_of(i)];
    if (s.needs[i] == (kLinked | kHeld) && part < 0) part = kept++;
  }
  for (int i = 0; i < count; ++i) fine.parents[s.members[i]] = s.parts[s.components.number_of(i)];
  return kept;
}

/// The coarse node with this index, from those of the block's members that are its children.
void sum_children(const HostNetwork& fine, int index, Scratch& s) {
  Node& node = s.coarse;
  node.leak = node.volume = 0;
  node.links.clear();
  node.children.clear();
  for (const int member : s.members) {
    if (fine.parents[member] != index) continue;
    const Node& child = fine.node(member, s.fine);
    node.children.push_back(member);
    node.leak += child.leak;
    node.volume += child.volume;
    for (const auto& [other, faces] : child.links) {
      if (fine.parents[other] == index) continue;
      const auto link = std::ranges::find(node.links, fine.parents[other], &Node::Link::node);
      (link != node.links.end() ? *link : node.links.emplace_back(Node::Link{fine.parents[other], 0})).faces += faces;
    }
  }
}

/// Where the parts of the blocks lie in the coarse level's arrays.
class Placement {
 public:
  Placement(const Grid& grid, const std::vector<int>& parts, int most_in_a_row) : extent(grid.cells), grid_(grid) {
    const int total = std::reduce(parts.begin(), parts.end());
    in_a_row = total <= most_in_a_row;
    int placed = 0;
    for (const int count : parts) {
      earlier_.push_back(placed);
      placed += in_a_row ? count : std::max(count - 1, 0);
    }
    if (in_a_row) extent = {total, 1, 1};
    if (in_a_row || placed == 0) return;
    // Wide enough that few blocks with many parts do not make the array too long for a launch or a texture.
    const int last = grid.dimensions - 1;
    extent[0] = std::max(extent[0], std::min(placed, 256));
    first_beyond_ = static_cast<int>(cell_count(extent));
    extent[last] += ceil_div(placed, first_beyond_ / extent[last]);
  }

  [[nodiscard]] int index(int block, int part) const {
    if (in_a_row) return earlier_[block] + part;
    if (part > 0) return first_beyond_ + earlier_[block] + part - 1;
    return static_cast<int>(flat_index(extent, cell_at(grid_.cells, block)));
  }

  Int3 extent;
  bool in_a_row = false;

 private:
  Grid grid_;
  int first_beyond_ = 0;
  std::vector<int> earlier_;
};

/// Calls `body(block, scratch, members in the grid)` on all cores.
template <class Body>
void for_each_block(const Blocks& blocks, const Body& body) {
#pragma omp parallel if (blocks.count() >= 1024)
  {
    Scratch scratch;
#pragma omp for
    for (int block = 0; block < blocks.count(); ++block) body(block, scratch, blocks.members(block, scratch.members));
  }
}

}  // namespace

std::optional<Coarsening> coarsen(HostNetwork& fine, int most_in_a_row) {
  const Blocks blocks(fine);
  fine.parents.assign(cell_count(fine.extent), -1);
  std::vector<int> parts(blocks.count());
  for_each_block(blocks, [&](int block, Scratch& s, std::size_t /*in_grid*/) { parts[block] = split_block(fine, s); });
  if (std::ranges::max(parts) == 0) return std::nullopt;

  const Placement placement(blocks.grid, parts, most_in_a_row);
  std::vector<int> strays;  // whose parent is not their block
  for_each_block(blocks, [&](int block, Scratch& s, std::size_t /*in_grid*/) {
    for (const int member : s.members) {
      int& parent = fine.parents[member];
      if (placement.in_a_row || (parent != 0 && parts[block] > 0)) {
#pragma omp critical
        strays.push_back(member);
      }
      if (parent >= 0) parent = placement.index(block, parent);
    }
  });
  for (const int stray : strays) fine.list(stray);

  HostNetwork coarse(fine, blocks.grid, placement.extent);
  for_each_block(blocks, [&](int block, Scratch& s, std::size_t in_grid) {
    for (int part = 0; part < parts[block]; ++part) {
      const int index = placement.index(block, part);
      s.coarse.home = cell_at(blocks.grid.cells, block);
      sum_children(fine, index, s);
      const bool whole_block = std::ranges::equal(s.coarse.children, std::span(s.members).first(in_grid));
      coarse.set(index, s.coarse, placement.in_a_row || part > 0 || !whole_block);
    }
  });
  return Coarsening{std::move(coarse), placement.in_a_row};
}

}  // namespace plumebench
