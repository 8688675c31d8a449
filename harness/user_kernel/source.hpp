// A user's source file, with what their engine would add to it.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace plumebench::harness::user {

constexpr std::size_t kMaxSourceBytes = std::size_t{4} << 20;

struct SourceOptions {
  std::string file;
  /// Files to put before it.
  std::vector<std::string> preludes;
  std::vector<std::string> include_folders;
  /// NAME or NAME=VALUE.
  std::vector<std::string> defines;
};

using Tokens = std::span<const std::string>;

class Source {
 public:
  struct Line {
    /// Such as "lift.comp:12".
    std::string origin;
    /// Without comments.
    std::string text;
  };

  /// Throws InputError.
  explicit Source(const SourceOptions& options);

  /// The definitions, the preludes and the file. An `#include` of a file that is found is replaced by that file the
  /// first time, and dropped after that. Others are left to the compiler.
  [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }

  // These search the text without evaluating `#if`.
  [[nodiscard]] Tokens tokens() const { return tokens_; }
  [[nodiscard]] std::size_t count(const std::string& word) const;
  /// What follows the first occurrence of these tokens in a row; empty if there is none.
  [[nodiscard]] Tokens after(const std::vector<std::string>& sequence) const;
  /// The words of every statement that has both `keyword` and `name`, with macros expanded.
  [[nodiscard]] std::set<std::string> words_declaring(const std::string& keyword, const std::string& name) const;
  /// These tokens, and all that their macros may stand for.
  [[nodiscard]] std::set<std::string> expanded(Tokens tokens) const;
  /// How many axes of its launch the kernel reads its position on: 1, 2 or 3.
  [[nodiscard]] int launch_axes() const;

 private:
  void add_file(const std::filesystem::path& path, const SourceOptions& options);
  void add_line(Line line);
  void expand(const std::string& word, std::set<std::string>& words) const;

  std::vector<Line> lines_;
  std::vector<std::filesystem::path> files_;
  std::vector<std::string> tokens_;
  std::vector<std::vector<std::string>> statements_ = {{}};
  std::map<std::string, std::vector<std::string>> macros_;  // the tokens of all definitions of each
  std::set<std::string> given_macros_;
  std::size_t bytes_ = 0;
};

/// What an `#include` line names; empty for any other line.
std::string included_name(const std::string& line);

/// Identifiers and numbers, and every other character but spaces on its own.
std::vector<std::string> tokens_of(std::string_view text);

}  // namespace plumebench::harness::user
