#include "harness/record/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "harness/scenario/names.hpp"

namespace plumebench::harness {
namespace {

std::string markdown_cell(const std::string& text) {
  std::string cell = " ";
  for (const char letter : text) cell += letter == '|' ? "\\|" : std::string(1, letter);
  return cell + " |";
}

}  // namespace

// Backslashes would not stop GitHub from making links of addresses and @names. A code span does.
std::string Document::quoted(const std::string& text) const {
  if (!markdown_ || text.empty()) return text;
  std::string fence = "`";
  while (text.contains(fence)) fence += '`';
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", printable(text));
}

void Document::begin_block() {
  if (!text_.empty()) text_ += '\n';
}

void Document::add_paragraph(const std::string& text) {
  begin_block();
  text_ += markdown_ ? text + "\n" : wrapped(text);
}

void Document::add_list(const std::vector<std::string>& items) {
  if (!items.empty()) begin_block();
  for (const std::string& item : items) text_ += markdown_ ? fmt::format("- {}\n", item) : wrapped(item);
}

void Document::add_table(const std::vector<Column>& columns) {
  if (columns.front().cells.empty()) return;
  begin_block();
  std::vector<std::string> lines = aligned_lines(columns);
  if (markdown_) {
    lines.assign(lines.size() + 1, "|");
    for (const Column& column : columns) {
      lines[0] += markdown_cell(column.heading);
      lines[1] += column.right_aligned ? "--:|" : "---|";
      for (std::size_t row = 0; row < column.cells.size(); ++row) lines[row + 2] += markdown_cell(column.cells[row]);
    }
  }
  text_ += fmt::format("{}\n", fmt::join(lines, "\n"));
}

std::vector<std::string> short_names(const std::vector<std::string>& ids) {
  // The scenario, the grid and the back end always stay. The hash, which is last, stays only if it must.
  constexpr std::size_t kKept = 3;
  std::vector<std::vector<std::string>> parts(ids.size());
  std::map<std::size_t, std::set<std::string>> values;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    std::istringstream id(ids[i]);
    for (std::string part; std::getline(id, part, '/');) parts[i].push_back(part);
    for (std::size_t place = 0; place + 1 < parts[i].size(); ++place) values[place].insert(parts[i][place]);
  }
  for (const bool with_hash : {false, true}) {
    std::vector<std::string> names;
    for (const std::vector<std::string>& all : parts) {
      std::vector<std::string> kept;
      for (std::size_t place = 0; place < all.size(); ++place) {
        if (place < kKept || (place + 1 == all.size() ? with_hash : values[place].size() > 1))
          kept.push_back(all[place]);
      }
      names.push_back(fmt::format("{}", fmt::join(kept, "/")));
    }
    if (std::set(names.begin(), names.end()).size() == names.size()) return names;
  }
  return ids;
}

}  // namespace plumebench::harness
