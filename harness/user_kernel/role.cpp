#include "harness/user_kernel/role.hpp"

#include <fmt/format.h>
#include <muParser.h>

#include <cmath>

#include "harness/scenario/input.hpp"

namespace plumebench::harness::user {
namespace {

const Words kSizeNames = {"size", "nx", "ny", "nz"};

/// Empty if the word names no field.
std::vector<Quantity> quantities_named(const std::string& word, int dimensions) {
  if (word == "velocity") return velocity_in(dimensions);
  if (word == "vorticity") return curl_in(dimensions);
  const Words names = spellings(Quantity{});
  if (!std::ranges::contains(names, word)) return {};
  const auto quantity = parse_named<Quantity>(word);
  if (dimensions == 2 && (quantity == Quantity::w || quantity == Quantity::curl_x || quantity == Quantity::curl_y)) {
    throw InputError(fmt::format("a 2D kernel has no '{}'; --dimensions 3 says that it is 3D", word));
  }
  return {quantity};
}

[[noreturn]] void refuse(const std::string& word) {
  Words roles = {"out", "velocity", "vorticity"};
  for (const Words& more : {spellings(Quantity{}), kSizeNames}) roles.insert(roles.end(), more.begin(), more.end());
  if (std::ranges::contains(roles, word))
    throw InputError(fmt::format("'{}' cannot be part of a formula; colons separate channels", word));
  for (const auto& [name, value] : distinct_parameters()) roles.emplace_back(name);
  throw InputError(fmt::format("unknown role '{}'; {}", word, suggestion(word, roles)));
}

void add_slots(std::vector<Slot>& slots, const std::string& word, int dimensions) {
  if (word == "_" || word == "out") return slots.push_back({word == "_" ? Slot::Kind::ignored : Slot::Kind::result});
  const bool output = word.starts_with("out.");
  const std::vector<Quantity> quantities = quantities_named(word.substr(output ? 4 : 0), dimensions);
  for (const Quantity quantity : quantities)
    slots.push_back({output ? Slot::Kind::output : Slot::Kind::input, quantity});
  if (!quantities.empty()) return;
  if (output) throw InputError(fmt::format("'{}' is not 'out.' and a field, such as out.density", word));

  const std::set<std::string> names = names_in(word);
  for (const std::string& name : names) {
    if (!distinct_parameters().contains(name) && !std::ranges::contains(kSizeNames, name)) refuse(name);
  }
  for (int axis = 0; axis < (names.contains("size") ? dimensions : 1); ++axis) {
    slots.push_back({.kind = Slot::Kind::number, .formula = word, .axis = axis});
  }
}

template <class Action>
auto with_parser(const std::string& formula, const Action& action) {
  try {
    mu::Parser parser;
    parser.DefineConst("true", 1);
    parser.DefineConst("false", 0);
    parser.SetExpr(formula);
    return action(parser);
  } catch (const mu::ParserError& error) {
    throw InputError(fmt::format("'{}' is not a role or a formula: {}", formula, error.GetMsg()));
  }
}

}  // namespace

const Parameters& distinct_parameters() {
  static const Parameters parameters = {
      {"dt", 0.43},        {"cell_size", 0.61},      {"thermal_lift", 2.3},      {"density_weight", 1.4},
      {"ambient", 1.7},    {"confinement", 3.1},     {"cooling", 0.83},          {"decay", 0.29},
      {"omega", 1.27},     {"velocity_decay", 0.52}, {"epsilon", 0.07},          {"colour", 0},
      {"viscosity", 0.11}, {"heat_diffusion", 0.17}, {"density_diffusion", 0.23}};
  return parameters;
}

std::vector<Slot> parse_role(std::string_view text, int dimensions) {
  std::vector<Slot> slots;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(':', begin), text.size());
    add_slots(slots, normalised(text.substr(begin, end - begin)), dimensions);
    begin = end + 1;
  }
  return slots;
}

std::set<std::string> names_in(const std::string& formula) {
  return with_parser(formula, [](const mu::Parser& parser) {
    std::set<std::string> names;
    for (const auto& [name, address] : parser.GetUsedVar()) names.insert(name);
    return names;
  });
}

double evaluate(const Slot& slot, const Parameters& parameters, const Int3& cells) {
  const double value = with_parser(slot.formula, [&](mu::Parser& parser) {
    for (const auto& [name, number] : parameters) parser.DefineConst(name, number);
    const std::array sizes = {cells.at(slot.axis), cells[0], cells[1], cells[2]};
    for (std::size_t i = 0; i < sizes.size(); ++i) parser.DefineConst(std::string(kSizeNames[i]), sizes[i]);
    return parser.Eval();
  });
  if (!(std::abs(value) <= kLargestNumber)) throw InputError(fmt::format("'{}' comes to {}", slot.formula, value));
  return value;
}

}  // namespace plumebench::harness::user
