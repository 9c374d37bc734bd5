#include "edits/tags.h"

#include <functional>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "document/markdown/markdown_links.h"
#include "document/properties.h"
#include "edits/properties.h"

namespace ibid {
namespace {

// A tag's new name: its own if it stays, and empty if it goes.
using Renamer = std::function<std::string(const std::string& name)>;

bool is_plain_tag(std::string_view name) {
  const Document line = read_document("tag.md", formatted("x #{}", name), {});
  return line.tags.size() == 1 && line.tags[0].name == name;
}

void require_tag(std::string_view name, const Conventions& conventions) {
  constexpr std::size_t kLongestTag = 100;
  const bool is_page_name =
      conventions.logseq && !name.empty() && name.find_first_of("[]#,|\r\n") == std::string::npos;
  if (name.size() > kLongestTag || (!is_page_name && !is_plain_tag(name))) {
    fail(Fault::usage, "\"{}\" cannot be a tag; use letters, digits, - _ and /, with no spaces",
         clip(name, kLongestTag));
  }
}

bool lists_tags(const Document& note, const Property& property) {
  return names_tags(property.name) ||
         (note.format == Format::html && ascii_lower(property.name) == "keywords");
}

// With the sign or the brackets that `like` has.
std::string written_like(std::string_view like, std::string_view name) {
  const bool has_sign = like.starts_with('#');
  const bool in_brackets = like.contains("[[") || (has_sign && !is_plain_tag(name));
  return formatted("{}{}{}{}", has_sign ? "#" : "", in_brackets ? "[[" : "", name,
                   in_brackets ? "]]" : "");
}

std::set<std::string> folded_tags(const Document& note, const Renamer& rename = std::identity()) {
  std::set<std::string> tags;
  for (const Mention& tag : note.tags) tags.insert(fold(rename(tag.name)));
  tags.erase("");
  return tags;
}

Splices checked(const Document& note, Splices splices, const std::set<std::string>& meant) {
  const Document after = reread(note, splices);
  if (folded_tags(after) != meant || after.front_matter_broken != note.front_matter_broken) {
    fail(Fault::usage, "the tags of {} would not read as meant; change them with edit_note",
         note.path);
  }
  return splices;
}

// Where the tags that end this text start, which is its end if there are none.
Offset start_of_last_tags(const Document& note, Range text) {
  text = trimmed(note, text);
  Offset start = text.end;
  const auto tags = overlapping(note.tags, text);
  for (auto tag = tags.rbegin(); tag != tags.rend(); ++tag) {
    if (tag->range.end > start || trimmed(note, {tag->range.end, start}).size() > 0) break;
    start = tag->range.start;
  }
  return start;
}

const Block* line_of_tags(const Document& note) {
  for (const Block& block : note.blocks) {
    if (block.kind == BlockKind::paragraph && block.lists == 0 && block.quotes == 0 &&
        block.content.size() > 0 &&
        start_of_last_tags(note, block.content) == block.content.start) {
      return &block;
    }
  }
  return nullptr;
}

Splice taken_from_text(const Document& note, const Mention& tag, Range line) {
  const auto [start, end] = tag.range;
  if (trimmed(note, line) == tag.range) {
    Splice splice = lines_removed(note, line);
    const auto next = static_cast<Offset>(splice.end);
    const bool follows_gap =
        line.start == whole(note).start ||
        trimmed(note, {line_start(note, line.start - 1), line.start}).size() == 0;
    if (follows_gap && line_end(note, next) == next) splice.end = next_line(note, next);
    return splice;
  }
  const std::string_view rest = note.slice({end, line.end});
  const bool has_words_before = std::ranges::any_of(note.slice({line.start, start}), is_alnum) &&
                                overlapping(note.tasks, tag.range).empty();
  const bool is_label = trim(rest).empty() || trim(rest).starts_with('#') ||
                        trim(rest).starts_with('^') || (!has_words_before && is_blank(rest[0]));
  if (!is_label) return {start, start + 1, ""};
  if (!trim(rest).empty()) return {start, end + (is_blank(rest[0]) ? 1 : 0), ""};
  return {start - (is_blank(note.text[start - 1]) ? 1 : 0), end, ""};
}

std::optional<Splice> relisted(const Document& note, const Property& property,
                               const Renamer& rename) {
  const std::vector<std::string> old = property_items(note, property);
  std::set<std::string> present;
  for (const std::string& item : old) {
    const std::string name = tag_name_in(item);
    if (rename(name) == name) present.insert(fold(name));
  }
  std::vector<std::string> items;
  for (const std::string& item : old) {
    const std::string name = tag_name_in(item);
    const std::string renamed = rename(name);
    if (renamed == name) {
      items.push_back(item);
    } else if (!renamed.empty() && present.insert(fold(renamed)).second) {
      items.push_back(written_like(item, renamed));
    }
  }
  return items == old ? std::nullopt : std::optional(items_set(note, property, items));
}

Splices retagged(const Document& note, const Renamer& rename) {
  const auto changes = [&](const Mention& tag) { return rename(tag.name) != tag.name; };
  if (std::ranges::none_of(note.tags, changes)) return {};
  if (note.format != Format::markdown && note.format != Format::html) {
    fail(Fault::usage, "tags are edited in Markdown and HTML notes, and {} is neither", note.path);
  }
  Splices splices;
  std::set<const Mention*> listed;
  for (const Property& property : note.properties) {
    const auto tags = overlapping(note.tags, property.range);
    if (!lists_tags(note, property) || std::ranges::none_of(tags, changes)) continue;
    if (note.front_matter_broken) {
      fail(Fault::usage, "the front matter of {} is broken; use edit_note", note.path);
    }
    for (const Mention& tag : tags) listed.insert(&tag);
    if (auto splice = relisted(note, property, rename)) splices.push_back(*std::move(splice));
  }
  Range line;
  for (const Mention& tag : note.tags) {
    if (listed.contains(&tag) || !changes(tag)) continue;
    if (!line.contains(tag.range)) {
      line = {line_start(note, tag.range.start), line_end(note, tag.range.end)};
    }
    const std::string name = rename(tag.name);
    splices.push_back(name.empty() ? taken_from_text(note, tag, line)
                                   : Splice{tag.range.start, tag.range.end,
                                            written_like(note.slice(tag.range), name)});
  }
  // Neighbours that both go may claim the same space or line end.
  std::ranges::stable_sort(splices, {}, &Splice::start);
  for (std::size_t at = 1; at < splices.size(); ++at) {
    splices[at].start = std::max(splices[at].start, splices[at - 1].end);
    splices[at].end = std::max(splices[at].end, splices[at].start);
  }
  return checked(note, std::move(splices), folded_tags(note, rename));
}

}  // namespace

std::string tag_name_in(std::string_view written) {
  written = trim(written);
  if (written.size() > 1 && written.starts_with('"') && written.ends_with('"')) {
    written = written.substr(1, written.size() - 2);
  }
  if (written.starts_with('#')) written.remove_prefix(1);
  return std::string(name_in(written));
}

Splices tag_added(const Document& note, const Conventions& conventions, std::string_view tag) {
  require_tag(tag, conventions);
  std::set<std::string> meant = folded_tags(note);
  if (!meant.insert(fold(tag)).second) return {};
  const Property* list = page_property(note, "tags");
  if (list == nullptr) list = page_property(note, note.format == Format::html ? "keywords" : "tag");
  if (const Block* line = line_of_tags(note); line && (list == nullptr || list->values.empty())) {
    const Offset at = trimmed(note, line->content).end;
    return checked(note, {{at, at, " " + written_like("#", tag)}}, meant);
  }
  std::vector<std::string> items;
  if (list != nullptr) items = property_items(note, *list);
  items.push_back(written_like(items.empty() ? "" : items.back(), tag));
  const std::string name = list ? list->name : note.format == Format::html ? "keywords" : "tags";
  return checked(note, property_set(note, conventions, name, {items, true}), meant);
}

Splices tag_removed(const Document& note, std::string_view tag) {
  return retagged(note, [folded = fold(tag)](const std::string& name) {
    return fold(name) == folded ? std::string() : name;
  });
}

Splices tag_renamed(const Document& note, const Conventions& conventions, std::string_view from,
                    std::string_view to) {
  require_tag(to, conventions);
  const auto depth = static_cast<std::size_t>(std::ranges::count(from, '/'));
  return retagged(note, [&, folded = fold(from)](const std::string& name) {
    const auto parts = split(name, '/');
    if (parts.size() <= depth) return name;
    const std::string_view head(name.data(), parts[depth].end());
    return fold(head) == folded ? std::string(to) + name.substr(head.size()) : name;
  });
}

}  // namespace ibid
