// The record of a command, from which every other output derives. results/record.schema.json describes it.
#pragma once

#include "harness/measure/ceilings.hpp"
#include "harness/measure/measurement.hpp"
#include "harness/record/json.hpp"

namespace plumebench::harness {

/// With no cases yet. `arguments` are the command's, without the program's name.
Json new_record(const std::vector<std::string>& arguments, const Devices& devices);

void add_ceilings(Json& record, Api api, const Ceilings& ceilings);

/// Shares of the copy rate are given if the back end's ceilings have been added.
void add_case(Json& record, const Case& c, const Measurement& measurement, const std::string& dump_folder);

/// Cuts every path in a word that is absolute, or leaves the working folder, down to its last name.
std::string without_folders(const std::string& word);

}  // namespace plumebench::harness
