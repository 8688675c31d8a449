#include "harness/scenario/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numeric>

#include "harness/scenario/input.hpp"

namespace plumebench::harness {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

/// NaN unless all of the text is one number.
double number_in(std::string_view text) {
  const std::string word = normalised(text);
  double number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  return error == std::errc{} && end == word.data() + word.size() ? number : std::nan("");
}

bool is_count(double number, int largest) { return number >= 1 && number <= largest && number == std::floor(number); }

}  // namespace

std::string spelling(const SolverChoice& solver) {
  if (solver.count > 0) return fmt::format("{}:{}", spelling(solver.method), solver.count);
  if (solver.method == Method::spectral && solver.tolerance == SolverChoice{}.tolerance) return spelling(solver.method);
  std::array<char, 32> digits = {};
  std::string tolerance(
      digits.data(), std::to_chars(digits.begin(), digits.end(), solver.tolerance, std::chars_format::scientific).ptr);
  if (const std::size_t padded = tolerance.find("e-0"); padded != std::string::npos) tolerance.erase(padded + 2, 1);
  return spelling(solver.method) + ":" + tolerance;
}

std::string spelling(const Int3& cells, int dimensions) {
  return fmt::format("{}", fmt::join(cells.begin(), cells.begin() + dimensions, "x"));
}

std::string normalised(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t");
  if (first == std::string_view::npos) return {};
  std::string word(text.substr(first, text.find_last_not_of(" \t") + 1 - first));
  for (char& letter : word) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return word;
}

std::string printable(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(shown, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, '?');
  return shown;
}

std::vector<std::string> listed_values(std::string_view text) {
  std::vector<std::string> values(1);
  int depth = 0;
  bool quoted = false;
  for (const char letter : text) {
    quoted = quoted != (letter == '"');
    if (!quoted && (letter == '[' || letter == '{')) ++depth;
    if (!quoted && (letter == ']' || letter == '}')) --depth;
    if (letter == ',' && depth == 0 && !quoted) {
      values.emplace_back();
    } else {
      values.back() += letter;
    }
  }
  return values;
}

std::string suggestion(std::string_view word, const Words& choices) {
  const std::string wanted = normalised(word);
  const auto distance = [&](std::string_view choice) { return edit_distance(wanted, choice); };
  const std::string_view nearest = std::ranges::min(choices, {}, distance);
  const bool close = distance(nearest) <= std::max<std::size_t>(2, wanted.size() / 2);
  return fmt::format("{} choices are {}", close ? fmt::format("did you mean '{}'? The", nearest) : "the",
                     fmt::join(choices, ", "));
}

std::size_t index_among(std::string_view word, const Words& choices) {
  const auto found = std::ranges::find(choices, normalised(word));
  if (found == choices.end()) throw InputError(fmt::format("unknown value '{}'; {}", word, suggestion(word, choices)));
  return static_cast<std::size_t>(found - choices.begin());
}

SolverChoice parse_solver(std::string_view text) {
  const std::size_t colon = text.find(':');
  SolverChoice solver{.method = parse_named<Method>(text.substr(0, colon))};
  if (colon == std::string_view::npos) return solver;
  const double number = number_in(text.substr(colon + 1));
  if (solver.method == Method::spectral && !(number > 0 && number < 1)) {
    throw InputError(fmt::format("'{}' is direct, so it takes no count, only a tolerance between 0 and 1", text));
  }
  if (is_count(number, max_iterations(solver.method))) {
    solver.count = static_cast<int>(number);
  } else if (number > 0 && number < 1) {
    solver.tolerance = number;
  } else {
    throw InputError(fmt::format("'{}' needs a whole count from 1 to {}, or a tolerance between 0 and 1", text,
                                 max_iterations(solver.method)));
  }
  return solver;
}

GridChoice parse_grid(std::string_view text) {
  const std::string word = normalised(text);
  std::vector<double> counts;
  for (std::size_t begin = 0; begin <= word.size();) {
    const std::size_t end = std::min(word.find('x', begin), word.size());
    counts.push_back(number_in(word.substr(begin, end - begin)));
    begin = end + 1;
  }
  if (counts.size() > 3 || std::ranges::any_of(counts, [](double count) { return std::isnan(count); })) {
    throw InputError(fmt::format("'{}' is not a grid such as 128, 97x61 or 64x128x64", text));
  }
  const Int3 cells = checked_cells(counts);
  return {cells.begin(), cells.begin() + static_cast<int>(counts.size())};
}

Int3 checked_cells(std::span<const double> counts) {
  Int3 cells = {1, 1, 1};
  for (std::size_t axis = 0; axis < counts.size(); ++axis) {
    if (!is_count(counts[axis], kMaxCellsPerAxis)) {
      throw InputError(
          fmt::format("an axis needs a whole number of cells from 1 to {}, not {}", kMaxCellsPerAxis, counts[axis]));
    }
    cells.at(axis) = static_cast<int>(counts[axis]);
  }
  if (cell_count(cells) > kMaxCells) {
    throw InputError(fmt::format("{} is past the limit of {} cells", fmt::join(counts, "x"), kMaxCells));
  }
  return cells;
}

}  // namespace plumebench::harness
