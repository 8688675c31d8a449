// The report as one HTML file. The scripts in page/ work out its findings and draw its charts.
#pragma once

#include <vector>

#include "harness/record/json.hpp"

namespace plumebench::harness {

/// `records` come from read_record. Throws InputError if this build lacks Chart.js.
std::string report_page(std::vector<Json> records);

}  // namespace plumebench::harness
