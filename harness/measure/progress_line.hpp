// One line of progress on the standard error stream, if that is a terminal.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace plumebench::harness {

class ProgressLine {
 public:
  ProgressLine();
  /// Tells the listener, and prints nothing.
  using Listener = std::function<void(std::string_view activity)>;
  explicit ProgressLine(Listener listener) : listener_(std::move(listener)) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void begin(std::string task) { task_ = std::move(task); }
  void show(std::string_view activity) const;
  /// Leaves a line with the task's result above the progress that follows.
  void keep(std::string_view result) const;
  void clear() const;

 private:
  Listener listener_;
  bool terminal_ = false;
  std::string task_;
};

}  // namespace plumebench::harness
