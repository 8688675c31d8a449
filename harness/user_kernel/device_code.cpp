#include "harness/user_kernel/device_code.hpp"

#include <algorithm>

namespace plumebench::harness::user {
namespace {

/// Empty if NVRTC has what device code takes from the header built in, or if the header is the host's.
std::string directive_for_nvrtc(const std::string& line, const std::filesystem::path& toolkit) {
  const std::string name = included_name(line);
  if (name == "cstdint" || name == "stdint.h") {
    return "typedef unsigned char uint8_t; typedef int int32_t; typedef unsigned uint32_t; typedef long int64_t;";
  }
  const std::set<std::string> of_the_host = {"cuda.h", "cuda_runtime.h", "cuda_runtime_api.h", "cuda_gl_interop.h",
                                             "device_launch_parameters.h"};
  const bool of_the_system = !name.empty() && line.contains('<') && !exists(toolkit / name);
  return of_the_system || of_the_host.contains(name) ? "" : line;
}

/// Follows declarations a character at a time, and blanks each function that has no execution space.
class HostFunctionEraser {
 public:
  explicit HostFunctionEraser(const Source& source) : source_(source) {}

  /// The character must stay where it is until the declaration ends.
  void take(char& letter) {
    declaration_.push_back(&letter);
    if (quote_ != 0) {
      if (letter == quote_ && !escaped_) quote_ = 0;
      escaped_ = !escaped_ && letter == '\\';
    } else if (letter == '"' || letter == '\'') {
      quote_ = letter;
    } else if (letter == '{' && depth_++ == 0) {
      open();
    } else if (letter == '}' && depth_ > 1) {
      --depth_;
    } else if (letter == '}' || (letter == ';' && depth_ == 0)) {
      close();
    }
  }

  /// An apostrophe may also separate digits, and no literal goes on past its line.
  void end_line() { quote_ = 0; }

 private:
  void open() {
    std::string head;
    for (const char* letter : declaration_) head += *letter;
    const std::vector<std::string> tokens = tokens_of(head);
    const std::set<std::string> words = source_.expanded(tokens);
    const std::string last = tokens.size() > 1 ? tokens.end()[-2] : "";
    // What is inside a namespace or `extern "C"` is at the top level too.
    if (words.contains("namespace") || last == "\"") return close();
    on_host_ = (last == ")" || last == "const" || last == "noexcept") && !words.contains("__global__") &&
               !words.contains("__device__") && !words.contains("constexpr");
  }

  void close() {
    for (char* letter : declaration_) *letter = on_host_ ? ' ' : *letter;
    declaration_.clear();
    depth_ = 0;
    on_host_ = false;
  }

  const Source& source_;
  std::vector<char*> declaration_;
  int depth_ = 0;
  char quote_ = 0;
  bool escaped_ = false;
  bool on_host_ = false;
};

}  // namespace

std::vector<Source::Line> device_code(const Source& source, const std::filesystem::path& toolkit) {
  std::vector<Source::Line> lines = source.lines();
  HostFunctionEraser eraser(source);
  bool in_directive = false;
  for (Source::Line& line : lines) {
    const std::vector<std::string> tokens = tokens_of(line.text);
    if (in_directive || (!tokens.empty() && tokens[0] == "#")) {
      in_directive = line.text.ends_with('\\');
      line.text = directive_for_nvrtc(line.text, toolkit);
      continue;
    }
    if (!line.text.ends_with('\\')) line.text += ' ';  // keeps the words of two lines apart
    for (char& letter : line.text) eraser.take(letter);
    eraser.end_line();
  }
  return lines;
}

}  // namespace plumebench::harness::user
