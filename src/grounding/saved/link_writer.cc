#include "grounding/saved/link_writer.h"

#include "base/format.h"
#include "base/text.h"
#include "document/scanning.h"

namespace ibid {
namespace {

bool fits_wiki_link(std::string_view text) {
  return text == trim(text) && text.find_first_of("[]|#^`<>$\\\r\n") == std::string_view::npos &&
         !text.contains("%%");
}

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    const bool safe = is_alnum(c) || !is_ascii(c) || std::string_view("/-._~,+@").contains(c);
    encoded += safe ? std::string(1, c) : formatted("%{:02X}", static_cast<unsigned char>(c));
  }
  return encoded;
}

}  // namespace

std::string as_plain_markdown(std::string_view text) {
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const bool after_word = at > 0 && is_alnum(text[at - 1]);
    const bool doubled = at > 0 && text[at - 1] == c;
    if (std::string_view("\\`*[]<$|~").contains(c) || ((c == '%' || c == '=') && doubled) ||
        (c == '#' && !after_word) ||
        (c == '&' && at + 1 < text.size() && !is_space(text[at + 1])) ||
        (c == '_' && (!after_word || at + 1 == text.size() || !is_alnum(text[at + 1])))) {
      escaped += '\\';
    }
    escaped += c;
  }
  return escaped;
}

std::string LinkWriter::relative(const std::string& path) const {
  return Path("/" + path).lexically_relative(Path("/" + from_).parent_path());
}

std::string LinkWriter::shortened(const std::string& path) const {
  const Conventions::LinkPath style = conventions_.link_path;
  if (style == Conventions::LinkPath::relative) return relative(path);
  if (style == Conventions::LinkPath::absolute) return path;
  const std::string_view name = file_name(path);
  const auto shares_name = [&](std::string_view other) {
    return other != path && std::ranges::equal(file_name(other), name, {}, to_lower, to_lower);
  };
  if (shares_name(from_)) return path;
  for (std::uint32_t note = 0; note < snapshot_->note_slots(); ++note) {
    if (snapshot_->is_live(note) && shares_name(snapshot_->path(note))) return path;
  }
  return std::string(name);
}

std::string LinkWriter::link(const Target& target, std::string_view label, bool in_table) const {
  const bool from_page = format_of(from_) == Format::html;
  const bool to_markdown = format_of(target.path) == Format::markdown;
  const bool wiki = conventions_.link_style == Conventions::LinkStyle::wiki;
  const std::string heading =
      to_markdown && !from_page && fits_wiki_link(target.heading) ? target.heading : "";
  const std::string page = target.page != 0 ? formatted("#page={}", target.page) : "";
  if (conventions_.logseq && to_markdown && !from_page && fits_wiki_link(target.title)) {
    return formatted("[{}]([[{}]])", as_plain_markdown(label), target.title);
  }
  if (wiki && !from_page && fits_wiki_link(target.path) && fits_wiki_link(label)) {
    std::string name = shortened(target.path);
    if (name.ends_with(".md")) name.resize(name.size() - 3);
    if (!heading.empty()) name += '#' + heading;
    name += page;
    if (name == label) return formatted("[[{}]]", name);
    return formatted("[[{}{}{}]]", name, in_table ? "\\|" : "|", label);
  }
  return formatted(
      "[{}]({}{}{}{})", as_plain_markdown(label),
      percent_encoded(wiki || from_page ? relative(target.path) : shortened(target.path)),
      heading.empty() ? "" : "#", percent_encoded(heading), page);
}

}  // namespace ibid
