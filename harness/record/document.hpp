// Paragraphs and tables, for a terminal or as GitHub's Markdown.
#pragma once

#include <span>

#include "harness/record/text_table.hpp"

namespace plumebench::harness {

class Document {
 public:
  explicit Document(bool markdown) : markdown_(markdown) {}

  /// Every text that comes from a record must pass through this, so that it cannot become markup.
  [[nodiscard]] std::string quoted(const std::string& text) const;

  void add_paragraph(const std::string& text);
  void add_list(const std::vector<std::string>& items);
  void add_table(const std::vector<Column>& columns);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void begin_block();

  bool markdown_;
  std::string text_;
};

/// Ids without the parts that all of them share, or in full if that would make two alike.
std::vector<std::string> short_names(const std::vector<std::string>& ids);

}  // namespace plumebench::harness
