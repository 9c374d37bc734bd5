#include "tools/help/manual.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "document/scanning.h"
#include "tools/help/manual_files.h"

namespace ibid {
namespace {

std::string page_name(std::string_view path) {
  return ascii_lower(without_extension(file_name(path)));
}

std::string anchor_of(std::string_view heading) {
  std::string anchor;
  for (const char c : heading) {
    if (c == ' ') anchor += '-';
    if (is_alnum(c) || c == '-' || c == '_') anchor += to_lower(c);
  }
  return anchor;
}

HelpPage read_page(std::string_view path, std::string_view text) {
  const auto note = std::make_shared<const Note>(std::string(path), content_hash(text),
                                                 read_document(path, std::string(text), {}));
  const Document& document = note->document;
  const auto from = [&](Offset start) {
    return span_at(std::string(kHelpVault), note, {start, whole(document).end});
  };
  const std::string name = page_name(path);
  HelpPage page{note, {{name, document.title, 1, from(0)}}};
  std::map<std::string, int> uses;
  for (const Block& block : document.blocks) {
    if (block.kind != BlockKind::heading || block.level == 1) continue;
    for (HelpSection& open : page.sections) {
      if (open.level < block.level) continue;
      open.span.range.end = std::min(open.span.range.end, block.range.start);
    }
    std::string title = collapse_spaces(readable_text(document, block.content));
    std::erase(title, '`');
    std::string anchor = anchor_of(title);
    if (const int before = uses[anchor]++; before > 0) anchor += formatted("-{}", before);
    page.sections.push_back(
        {formatted("{}#{}", name, anchor), std::move(title), block.level, from(block.range.start)});
  }
  return page;
}

std::vector<HelpPage> read_pages() {
  std::vector<HelpPage> pages;
  for (const auto& [path, text] : manual_files()) pages.push_back(read_page(path.substr(1), text));
  // The README comes first already, since capitals do.
  const std::string_view readme = pages.front().note->document.text;
  const std::string_view contents = readme.substr(readme.rfind("\n## ") + 1);
  std::ranges::stable_sort(std::span(pages).subspan(1), {},
                           [&](const HelpPage& page) { return contents.find(page.note->path); });
  return pages;
}

const HelpPage* page_named(std::string_view name) {
  const auto found = std::ranges::find_if(
      help_pages(), [&](const HelpPage& page) { return page.sections.front().address == name; });
  return found == help_pages().end() ? nullptr : &*found;
}

const HelpPage& page_holding(const Span& span) {
  const HelpPage* const page = page_named(page_name(span.note->path));
  if (page == nullptr) fail(Fault::not_found, "{} is not a page of the help", span.note->path);
  return *page;
}

}  // namespace

std::string HelpSection::trail() const {
  return level == 1 ? title : formatted("{} > {}", span.note->document.title, title);
}

std::span<const HelpPage> help_pages() {
  static const std::vector<HelpPage> pages = read_pages();
  return pages;
}

const HelpPage& page_of(const HelpSection& section) { return page_holding(section.span); }

const HelpSection* help_section(std::string_view address) {
  const std::string lower = ascii_lower(trim(address));
  const std::size_t mark = std::min(lower.find('#'), lower.size());
  std::string_view name = std::string_view(lower).substr(0, mark);
  if (name.starts_with("docs/")) name = name.substr(name.find('/') + 1);
  if (name.ends_with(".md")) name = without_extension(name);
  const HelpPage* const page = page_named(name);
  if (page == nullptr) return nullptr;
  const std::string anchor = lower.substr(std::min(mark + 1, lower.size()));
  const HelpSection& top = page->sections.front();
  const auto found =
      std::ranges::find(page->sections, formatted("{}#{}", name, anchor), &HelpSection::address);
  if (found != page->sections.end()) return &*found;
  return anchor.empty() || anchor == anchor_of(top.title) ? &top : nullptr;
}

const HelpSection& section_around(const Span& span) {
  const std::vector<HelpSection>& sections = page_holding(span).sections;
  return *std::prev(std::ranges::upper_bound(
      sections, span.range.start, {}, [](const HelpSection& one) { return one.span.range.start; }));
}

const HelpSection* linked_section(const HelpPage& page, const Link& link) {
  if (link.external) return nullptr;
  const Path from = page.note->path;
  const Path to =
      link.target.empty() ? from : (from.parent_path() / link.target).lexically_normal();
  const HelpSection* const section = help_section(formatted("{}#{}", to.native(), link.heading));
  return section != nullptr && section->span.note->path == to ? section : nullptr;
}

Json to_json(const HelpSection& section) {
  return {{"address", section.address},
          {"title", section.title},
          {"level", section.level},
          {"page", section.span.note->document.title}};
}

}  // namespace ibid
