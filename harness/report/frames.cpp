#include "harness/report/frames.hpp"

#include <fmt/format.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <cmath>
#include <map>

#include "harness/files/npy.hpp"
#include "harness/pictures/painter.hpp"
#include "harness/pictures/plane.hpp"
#include "harness/record/reader.hpp"
#include "harness/scenario/input.hpp"

namespace plumebench::harness {
namespace {

namespace fs = std::filesystem;

constexpr int kFramePixels = 256;

std::string data_url(const Image& image) {
  namespace iterators = boost::archive::iterators;
  using Base64 = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  const std::string png = encode_png(image);
  return "data:image/png;base64," + std::string(Base64(png.data()), Base64(png.data() + png.size())) +
         std::string((3 - png.size() % 3) % 3, '=');
}

/// Only the last name counts, so that a record cannot lead outside the folder.
fs::path density_file(const Json& c, const fs::path& folder) {
  const fs::path name = fs::path(text_or(member(c, "dump"))).filename();
  return name.empty() || name == ".." ? fs::path() : folder / name / "density.npy";
}

/// Of the cells behind each pixel, the difference that is furthest from zero.
HostField difference_along_z(const HostField& field, const HostField& reference) {
  const Int3 extent = {field.extent[0], field.extent[1], 1};
  HostField plane{extent, std::vector<double>(cell_count(extent))};
  for (std::size_t index = 0; index < field.values.size(); ++index) {
    const double difference = field.values[index] - reference.values[index];
    double& furthest = plane.values[index % plane.values.size()];
    if (std::abs(difference) > std::abs(furthest)) furthest = difference;
  }
  return plane;
}

double largest_magnitude(const HostField& field) {
  const auto [lowest, highest] = std::ranges::minmax(field.values);
  return std::max(-lowest, highest);
}

/// False if none of the cases is the reference's.
bool add_frames_of_one_start(const std::vector<Json*>& cases, const fs::path& folder) {
  const auto rank = [](const Json* c) {
    return std::pair(member(*c, "backend") != "cpu", member(*c, "error", "projection").get<double>());
  };
  const Json* best = std::ranges::min(cases, {}, rank);
  if (member(*best, "backend") != "cpu") return false;

  const NpyFile file(density_file(*best, folder));
  const HostField reference = file.read();
  const double peak = std::max(largest_magnitude(reference), 1 / kLargestNumber);
  const Scenario box{.dimensions = file.dimensions(), .cells = file.extent()};
  for (Json* c : cases) {
    const FlowState flow = {{"density", NpyFile(density_file(*c, folder)).read_as(box.cells, box.dimensions)}};
    Json& frame = (*c)["frame"];
    frame = {{"picture", data_url(Painter().paint(box, flow, {.pixels = kFramePixels, .scale = peak}))}};
    if (c == best) continue;
    const HostField difference = difference_along_z(flow.at("density"), reference);
    const double largest = largest_magnitude(difference);
    frame["difference"] = data_url(paint_signed(difference, largest > 0 ? largest : 1, kFramePixels));
    frame["largest_difference"] = largest / peak;
  }
  return true;
}

}  // namespace

void add_frames(std::span<Json> records, const fs::path& folder) {
  bool added = false;
  for (Json& record : records) {
    std::map<std::string, std::vector<Json*>> starts;
    for (Json& c : record["cases"]) {
      if (!is_ok(c) || member(c, "error", "projection").is_null() || !fs::exists(density_file(c, folder))) continue;
      std::string start;
      for (const char* key : {"scenario", "scenario_hash", "grid", "layout"}) start += member(c, key).dump();
      starts[start].push_back(&c);
    }
    for (const auto& [start, cases] : starts) added = add_frames_of_one_start(cases, folder) || added;
  }
  if (!added) {
    throw InputError(fmt::format(
        "--dumps: '{}' has no fields of a cpu case in these records; `run --dump` writes them if it has several cases",
        folder.string()));
  }
}

}  // namespace plumebench::harness
