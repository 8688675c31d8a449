// One line of progress on the standard error stream, if that is a terminal.
#pragma once

#include <string>
#include <string_view>

namespace plumebench::harness {

class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void begin(std::string task) { task_ = std::move(task); }
  void show(std::string_view activity) const;

 private:
  bool terminal_;
  std::string task_;
};

}  // namespace plumebench::harness
