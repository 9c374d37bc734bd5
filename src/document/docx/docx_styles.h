#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "document/docx/docx_package.h"

namespace ibid {

// What a Word paragraph is, by its own properties and by the styles that it is based on.
struct ParagraphRole {
  enum class Kind : char { text, title, heading, quote, contents };

  Kind kind = Kind::text;
  int heading_level = 0;          // From 1.
  std::optional<int> list_level;  // From 0.
  std::string number;             // As Word shows it: "3.", "b)" or "2.1". Empty for a bullet.
};

// The elements must outlive it.
class WordStyles {
 public:
  WordStyles(XmlElement styles, XmlElement numbering);

  // Counts numbered paragraphs, so ask once for each, in order.
  ParagraphRole role_of(XmlElement paragraph_properties);

 private:
  static constexpr int kLevels = 9;
  using Elements = std::unordered_map<std::string_view, XmlElement>;

  void add_number(std::string_view list_id, int level, ParagraphRole& role);

  Elements styles_;
  Elements lists_;
  Elements designs_;  // Lists of one design count on together, unless one says to start again.
  std::unordered_map<std::string_view, std::array<std::optional<int>, kLevels>> counts_;
  std::unordered_set<std::string> begun_;
};

}  // namespace ibid
