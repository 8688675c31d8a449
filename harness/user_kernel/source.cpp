#include "harness/user_kernel/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "harness/scenario/input.hpp"

namespace plumebench::harness::user {
namespace {

namespace fs = std::filesystem;

/// Line breaks stay, so that lines keep their numbers. Comments go because drivers differ on what they may hold.
std::string without_comments(std::string_view text) {
  std::string code;
  for (std::size_t at = text.starts_with("\xEF\xBB\xBF") ? 3 : 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    std::size_t length = 1;
    if (rest.starts_with("//")) {
      length = std::min(rest.find('\n'), rest.size());
    } else if (rest.starts_with("/*") && rest.find("*/", 2) != std::string_view::npos) {
      length = rest.find("*/", 2) + 2;
      code += ' ' + std::string(std::ranges::count(rest.substr(0, length), '\n'), '\n');
    } else if (rest[0] == '"') {
      length = std::min(rest.find_first_of("\"\r\n", 1), rest.size());
      length += rest.substr(length).starts_with('"') ? 1 : 0;
      code += rest.substr(0, length);
    } else if (rest[0] != '\r') {
      code += rest[0];
    }
    at += length;
  }
  return code;
}

/// The file that an `#include` line names, if it is beside the includer or in one of the folders.
fs::path included_by(const std::string& line, const fs::path& includer, const std::vector<std::string>& folders) {
  const fs::path name = included_name(line);
  if (name.empty()) return {};
  if (fs::is_regular_file(includer.parent_path() / name)) return includer.parent_path() / name;
  // ARB_shading_language_include roots its names with a slash.
  for (const fs::path folder : folders) {
    if (fs::is_regular_file(folder / name.relative_path())) return folder / name.relative_path();
  }
  return {};
}

}  // namespace

std::string included_name(const std::string& line) {
  const std::vector<std::string> tokens = tokens_of(line);
  const std::size_t open = line.find_first_of("\"<");
  if (tokens.size() < 2 || tokens[0] != "#" || tokens[1] != "include" || open == std::string::npos) return {};
  return line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1);
}

std::vector<std::string> tokens_of(std::string_view text) {
  std::vector<std::string> tokens;
  bool in_word = false;
  for (const unsigned char letter : text) {
    const bool of_word = std::isalnum(letter) != 0 || letter == '_';
    if (std::isspace(letter) == 0) (of_word && in_word ? tokens.back() : tokens.emplace_back()) += letter;
    in_word = of_word;
  }
  return tokens;
}

Source::Source(const SourceOptions& options) {
  for (const std::string& define : options.defines) {
    const std::size_t equals = define.find('=');
    const std::string name = define.substr(0, equals);
    if (name.empty() || define.contains('\n')) throw InputError("-D needs NAME or NAME=VALUE");
    add_line({"-D:1", "#define " + name + " " + (equals == std::string::npos ? "1" : define.substr(equals + 1))});
    given_macros_.insert(name);
  }
  for (const std::string& prelude : options.preludes) add_file(prelude, options);
  add_file(options.file, options);
}

void Source::add_file(const fs::path& path, const SourceOptions& options) {
  std::ifstream file;
  if (fs::is_regular_file(path)) file.open(path, std::ios::binary);
  if (!file.is_open()) throw InputError(fmt::format("cannot read '{}'", path.string()));
  if (std::ranges::any_of(files_, [&](const fs::path& read) { return fs::equivalent(read, path); })) return;
  files_.push_back(path);
  bytes_ += fs::file_size(path);
  if (bytes_ > kMaxSourceBytes) {
    throw InputError(fmt::format("{}: a kernel's files may have at most {} MiB", path.string(), kMaxSourceBytes >> 20));
  }
  const std::string text = (std::ostringstream() << file.rdbuf()).str();
  if (text.contains('\0')) {
    throw InputError(fmt::format("{}: this is not source code in UTF-8 (is it UTF-16, or SPIR-V?)", path.string()));
  }

  std::istringstream code(without_comments(text));
  int number = 0;
  for (std::string line; std::getline(code, line);) {
    ++number;
    if (const fs::path included = included_by(line, path, options.include_folders); !included.empty()) {
      add_file(included, options);
    } else {
      add_line({fmt::format("{}:{}", path.string(), number), line});
    }
  }
}

void Source::add_line(Line line) {
  const std::vector<std::string> tokens = tokens_of(line.text);
  lines_.push_back(std::move(line));
  tokens_.insert(tokens_.end(), tokens.begin(), tokens.end());
  if (tokens.size() > 2 && tokens[0] == "#" && tokens[1] == "define" && !given_macros_.contains(tokens[2])) {
    macros_[tokens[2]].insert(macros_[tokens[2]].end(), tokens.begin() + 3, tokens.end());
  }
  if (!tokens.empty() && tokens[0] == "#") return;
  for (const std::string& token : tokens) {
    if (token == ";" || token == "}") {
      statements_.emplace_back();
    } else {
      statements_.back().push_back(token);
    }
  }
}

std::size_t Source::count(const std::string& word) const { return std::ranges::count(tokens_, word); }

Tokens Source::after(const std::vector<std::string>& sequence) const {
  const auto found = std::search(tokens_.begin(), tokens_.end(), sequence.begin(), sequence.end());
  return {found == tokens_.end() ? found : found + std::ssize(sequence), tokens_.end()};
}

int Source::launch_axes() const {
  int axes = 1;
  for (std::size_t at = 0; at + 2 < tokens_.size(); ++at) {
    if (tokens_[at] != "gl_GlobalInvocationID" && tokens_[at] != "gl_WorkGroupID" && tokens_[at] != "blockIdx")
      continue;
    const std::string swizzle = tokens_[at + 1] == "." ? tokens_[at + 2] : "";
    axes = std::max(axes, swizzle == "x" ? 1 : swizzle.ends_with('z') ? 3 : 2);
  }
  return axes;
}

void Source::expand(const std::string& word, std::set<std::string>& words) const {
  const auto macro = macros_.find(word);
  if (!words.insert(word).second || macro == macros_.end()) return;
  for (const std::string& token : macro->second) expand(token, words);
}

std::set<std::string> Source::expanded(Tokens tokens) const {
  std::set<std::string> words;
  for (const std::string& token : tokens) expand(token, words);
  return words;
}

std::set<std::string> Source::words_declaring(const std::string& keyword, const std::string& name) const {
  std::set<std::string> all;
  for (const std::vector<std::string>& statement : statements_) {
    std::set<std::string> words = expanded(statement);
    if (words.contains(keyword) && words.contains(name)) all.merge(words);
  }
  return all;
}

}  // namespace plumebench::harness::user
