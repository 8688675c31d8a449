#include "harness/validate/profile_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/tokenizer.hpp>
#include <charconv>
#include <cmath>
#include <fstream>
#include <sstream>

#include "harness/scenario/input.hpp"
#include "harness/scenario/names.hpp"

namespace plumebench::harness::validation {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxProfileBytes = std::size_t{1} << 20;

/// With no byte order mark, and `\n` at the end of each line.
std::string text_of(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file || fs::is_directory(path)) throw InputError(fmt::format("--data: cannot read '{}'", path.string()));
  std::string text(kMaxProfileBytes + 1, '\0');
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  if (text.size() > kMaxProfileBytes)
    throw InputError(fmt::format("{}: a profile may have at most 1 MiB", path.string()));
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (!text.contains('\n')) std::ranges::replace(text, '\r', '\n');
  std::erase(text, '\r');
  return text;
}

std::vector<std::string> cells_of(const std::string& line) {
  using Csv = boost::escaped_list_separator<char>;
  std::vector<std::string> cells;
  for (const std::string& cell : boost::tokenizer<Csv>(line, Csv("", ",;\t", "\""))) cells.push_back(normalised(cell));
  return cells;
}

struct Row {
  const std::vector<std::string>& headings;
  std::vector<std::string> cells;

  [[nodiscard]] bool has(const std::string& heading) const {
    const std::size_t column = std::ranges::find(headings, heading) - headings.begin();
    return column < std::min(headings.size(), cells.size()) && !cells[column].empty();
  }

  [[nodiscard]] double number(const std::string& heading) const {
    const std::size_t column = std::ranges::find(headings, heading) - headings.begin();
    if (column == headings.size()) throw InputError(fmt::format("no column has the heading '{}'", heading));
    if (cells.size() != headings.size()) {
      throw InputError(fmt::format("{} values under {} headings", cells.size(), headings.size()));
    }
    constexpr std::string_view kTypesetMinus = "−";
    std::string cell = cells[column];
    if (cell.starts_with(kTypesetMinus)) cell.replace(0, kTypesetMinus.size(), "-");
    double value = 0;
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
    if (error != std::errc() || end != cell.data() + cell.size() || !std::isfinite(value)) {
      throw InputError(fmt::format("{}: '{:.40}' is not a number", heading, cell));
    }
    return value;
  }
};

Curve read_profile(const fs::path& path, const std::string& position, const std::string& heading, int reynolds) {
  std::istringstream lines(text_of(path));
  std::vector<std::string> headings;
  Curve curve;
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    const Row row{headings, cells_of(line)};
    if (std::ranges::all_of(row.cells, &std::string::empty)) continue;
    if (headings.empty()) {
      headings = row.cells;
      continue;
    }
    try {
      const Point point{row.number(position), row.number(heading)};
      if (point.at < 0 || point.at > 1) throw InputError(fmt::format("{} is not between 0 and 1", position));
      const bool misprint = row.has("misprint_re") && row.number("misprint_re") == reynolds;
      if (point.at > 0 && point.at < 1 && !misprint) curve.push_back(point);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: {}", path.string(), number, error.what()));
    }
  }
  if (curve.empty()) throw InputError(fmt::format("{}: it has no point between the walls", path.string()));
  return curve;
}

}  // namespace

std::vector<fs::path> ghia_files(const fs::path& folder) {
  return {folder / "ghia1982_u.csv", folder / "ghia1982_v.csv"};
}

GhiaProfiles read_ghia_profiles(const fs::path& folder) {
  GhiaProfiles profiles;
  for (const int component : {0, 1}) {
    for (const int reynolds : {100, 1000}) {
      const std::string heading = fmt::format("{}_re{}", "uv"[component], reynolds);
      profiles[heading] = read_profile(ghia_files(folder)[component], component == 0 ? "y" : "x", heading, reynolds);
    }
  }
  return profiles;
}

}  // namespace plumebench::harness::validation
