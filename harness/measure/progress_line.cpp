#include "harness/measure/progress_line.hpp"

#include <fmt/core.h>
#include <unistd.h>

namespace plumebench::harness {

ProgressLine::ProgressLine() : terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressLine::clear() const {
  if (terminal_) static_cast<void>(std::fputs("\r\033[K", stderr));
}

void ProgressLine::keep(std::string_view result) const {
  if (terminal_) fmt::print(stderr, "\r{}: {}\033[K\n", task_, result);
}

void ProgressLine::show(std::string_view activity) const {
  if (listener_) listener_(activity);
  // Wrapping is off meanwhile, or a narrow terminal would scroll.
  if (terminal_) fmt::print(stderr, "\r\033[?7l{}: {}\033[K\033[?7h", task_, activity);
}

}  // namespace plumebench::harness
