#include "document/docx/docx_styles.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"

namespace ibid {
namespace {

using Kind = ParagraphRole::Kind;

constexpr int kLongestInheritance = 20;
constexpr int kHighestStart = 1'000'000;

XmlElement found_in(const auto& elements, std::string_view id) {
  const auto found = elements.find(id);
  return found == elements.end() ? XmlElement() : found->second;
}

XmlElement for_level(XmlElement parent, std::string_view name, int level) {
  for (const XmlElement child : parent.children()) {
    if (child.name() == name && child.attribute("ilvl") == std::to_string(level)) return child;
  }
  return {};
}

std::string roman(int number) {
  constexpr std::pair<int, std::string_view> kSigns[] = {
      {1000, "m"}, {900, "cm"}, {500, "d"}, {400, "cd"}, {100, "c"}, {90, "xc"}, {50, "l"},
      {40, "xl"},  {10, "x"},   {9, "ix"},  {5, "v"},    {4, "iv"},  {1, "i"}};
  std::string text;
  for (const auto& [value, sign] : kSigns) {
    for (; number >= value; number -= value) text += sign;
  }
  return text;
}

std::string numeral(int number, std::string_view format) {
  constexpr int kHighestSpelled = 780;
  const bool letter = format.ends_with("Letter");
  if (number < 1 || number > kHighestSpelled || (!letter && !format.ends_with("Roman"))) {
    return formatted("{:0{}}", number, format == "decimalZero" ? 2 : 1);
  }
  std::string text =
      letter ? std::string(((number - 1) / 26) + 1, static_cast<char>('a' + ((number - 1) % 26)))
             : roman(number);
  if (format.starts_with("upper")) {
    for (char& c : text) c = static_cast<char>(c - 'a' + 'A');
  }
  return text;
}

// Word stores its own styles' names in English, whatever its language.
void take_style_name(const std::string& name, ParagraphRole& role) {
  if (name == "title") role.kind = Kind::title;
  if (name == "quote" || name == "intense quote") role.kind = Kind::quote;
  if (name.starts_with("toc ")) role.kind = Kind::contents;
  if (name.size() == 9 && name.starts_with("heading ") && name[8] >= '1' && name[8] <= '9') {
    role = {.kind = Kind::heading, .heading_level = name[8] - '0'};
  }
}

}  // namespace

WordStyles::WordStyles(XmlElement styles, XmlElement numbering) {
  for (const XmlElement style : styles.children()) styles_[style.attribute("styleId")] = style;
  for (const XmlElement child : numbering.children()) {
    if (child.name() == "num") lists_[child.attribute("numId")] = child;
    if (child.name() == "abstractNum") designs_[child.attribute("abstractNumId")] = child;
  }
}

ParagraphRole WordStyles::role_of(XmlElement paragraph_properties) {
  ParagraphRole role;
  XmlElement outline;
  XmlElement list;
  XmlElement level;
  const auto inherit = [&](XmlElement properties) {
    if (!outline) outline = properties["outlineLvl"];
    if (!list) list = properties["numPr"]["numId"];
    if (!level) level = properties["numPr"]["ilvl"];
  };
  inherit(paragraph_properties);
  XmlElement name = paragraph_properties["pStyle"];
  for (int step = 0; name && step < kLongestInheritance; ++step) {
    const XmlElement style = found_in(styles_, name.value());
    // A subtitle is often based on the title.
    const std::string called = ascii_lower(style["name"].value());
    if (called == "subtitle") break;
    if (role.kind == Kind::text) take_style_name(called, role);
    inherit(style["pPr"]);
    name = style["basedOn"];
  }
  if (outline && (role.kind == Kind::text || role.kind == Kind::heading)) {
    role.heading_level = std::clamp(outline.number(kLevels), 0, kLevels) + 1;
    role.kind = role.heading_level > kLevels ? Kind::text : Kind::heading;
  }
  add_number(list.value(), std::clamp(level.number(), 0, kLevels - 1), role);
  return role;
}

void WordStyles::add_number(std::string_view list_id, int level, ParagraphRole& role) {
  const XmlElement list = found_in(lists_, list_id);
  if (!list) return;
  std::string_view design_id = list["abstractNumId"].value();
  if (const XmlElement link = found_in(designs_, design_id)["numStyleLink"]) {
    const XmlElement linked = found_in(styles_, link.value())["pPr"]["numPr"]["numId"];
    design_id = found_in(lists_, linked.value())["abstractNumId"].value();
  }
  const auto look = [&](int of) {
    const XmlElement own = for_level(list, "lvlOverride", of)["lvl"];
    return own ? own : for_level(found_in(designs_, design_id), "lvl", of);
  };
  const auto start = [&](int of) {
    const XmlElement restart = for_level(list, "lvlOverride", of)["startOverride"];
    return std::clamp((restart ? restart : look(of)["start"]).number(1), 0, kHighestStart);
  };

  auto& counts = counts_[design_id];
  if (for_level(list, "lvlOverride", level)["startOverride"] &&
      begun_.insert(formatted("{} {}", list_id, level)).second) {
    counts[level].reset();
  }
  counts[level] = counts[level] ? *counts[level] + 1 : start(level);
  std::fill(counts.begin() + level + 1, counts.end(), std::nullopt);

  const std::string_view format = look(level)["numFmt"].value();
  if (format == "none") return;
  role.list_level = level;
  if (format == "bullet") return;
  const std::string_view pattern = clip(look(level)["lvlText"].value(), 60);
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const int of = pattern[at] == '%' && at + 1 < pattern.size() ? pattern[at + 1] - '1' : -1;
    if (of < 0 || of >= kLevels) {
      role.number += pattern[at];
      continue;
    }
    role.number += numeral(counts[of].value_or(start(of)),
                           look(level)["isLgl"].is_on() ? "" : look(of)["numFmt"].value());
    ++at;
  }
}

}  // namespace ibid
