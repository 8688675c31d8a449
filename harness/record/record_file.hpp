// A sweep's record on disk, as it grows. Everything here throws InputError.
#pragma once

#include <filesystem>

#include "harness/record/json.hpp"

namespace plumebench::harness {

/// Puts the cases in the order of `planned`, which is kept in the record only while some of them are missing.
void arrange_cases(Json& record, const std::vector<std::string>& planned);

/// The ids that are planned and not there.
std::vector<std::string> missing_cases(const Json& record);

/// Takes each of `devices` that has been calibrated, unless the record's own has been.
void add_calibrations(Json& record, const Json& devices);

/// The file is a valid record at all times. If the output already holds something, the new record grows beside it, in
/// OUTPUT.partial, and takes its place only after a run that went well.
class RecordFile {
 public:
  /// An empty `output` makes a new file. With `resume`, the ok cases of an earlier run of this sweep are kept.
  RecordFile(const std::filesystem::path& output, Json record, std::vector<std::string> planned, bool resume);

  [[nodiscard]] const Json& record() const { return record_; }
  [[nodiscard]] const std::filesystem::path& output() const { return output_; }
  [[nodiscard]] bool has(const std::string& id) const;

  /// Saves at once. `devices` is the record's `machine.devices`, as now known.
  void add(Json c, const Json& devices);

  /// Gives the lines that tell the user where the record ended up.
  std::string finish(bool went_well);

 private:
  void take_over(const Json& earlier);
  void save_to(const std::filesystem::path& path) const;

  std::filesystem::path output_;
  std::filesystem::path working_;
  Json record_;
  std::vector<std::string> planned_;
};

}  // namespace plumebench::harness
