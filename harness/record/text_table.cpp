#include "harness/record/text_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/scenario/names.hpp"

namespace plumebench::harness {

std::string figure(double value) {
  const int decimals = value > 0 ? std::clamp(2 - static_cast<int>(std::floor(std::log10(value))), 0, 6) : 0;
  return fmt::format("{:.{}f}", value, decimals);
}
std::string error_figure(double value) { return value == 0 ? "0" : fmt::format("{:.1e}", value); }
std::string count_figure(double value) { return fmt::format("{:.{}f}", value, value == std::floor(value) ? 0 : 1); }
std::string change_figure(double share) { return fmt::format("{:+.1f}%", 100 * share); }

std::vector<std::string> aligned_lines(const std::vector<Column>& columns) {
  std::vector<std::string> lines(1 + columns.front().cells.size());
  for (const Column& column : columns) {
    std::size_t width = column.heading.size();
    for (const std::string& cell : column.cells) width = std::max(width, cell.size());
    for (std::size_t row = 0; row < lines.size(); ++row) {
      const std::string cell = printable(row == 0 ? column.heading : column.cells[row - 1]);
      lines[row] += column.right_aligned ? fmt::format("{:>{}}  ", cell, width) : fmt::format("{:<{}}  ", cell, width);
    }
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return lines;
}

std::string wrapped(const std::string& text, std::size_t indent) {
  std::string rest = printable(text);
  std::string result;
  while (rest.size() > kTextWidth) {
    const std::size_t space = rest.rfind(' ', kTextWidth);
    const bool at_space = space != std::string::npos && space > indent;
    result += rest.substr(0, at_space ? space : kTextWidth) + "\n";
    rest.replace(0, at_space ? space + 1 : kTextWidth, indent, ' ');
  }
  return result + rest + "\n";
}

}  // namespace plumebench::harness
