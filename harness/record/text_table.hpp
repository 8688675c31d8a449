// Plain text within a terminal's width.
#pragma once

#include <string>
#include <vector>

namespace plumebench::harness {

constexpr std::size_t kTextWidth = 120;

struct Column {
  std::string heading;
  bool right_aligned = false;
  std::vector<std::string> cells;
};

/// Three significant digits, without an exponent.
std::string figure(double value);
std::string error_figure(double value);
std::string count_figure(double value);
/// Such as "+3.1%".
std::string change_figure(double share);

/// The headings, then one line for each row.
std::vector<std::string> aligned_lines(const std::vector<Column>& columns);

/// Broken at spaces, with later lines indented, and made printable. It ends in a newline.
std::string wrapped(const std::string& text, std::size_t indent = 2);

}  // namespace plumebench::harness
