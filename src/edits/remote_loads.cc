#include "edits/remote_loads.h"

#include <nlohmann/json.hpp>

#include "base/format.h"
#include "base/hash.h"
#include "base/json.h"
#include "base/text.h"
#include "document/markdown/markdown_links.h"
#include "document/scanning.h"
#include "vault/splice.h"

namespace ibid {
namespace {

constexpr auto kNone = std::string_view::npos;
constexpr std::string_view kSpaces = " \t\n\f";

// As a browser compares it.
std::string squeezed(std::string_view address) {
  std::string text = ascii_lower(address);
  std::erase_if(text, [](char c) { return is_ascii(c) && c <= ' '; });
  return text;
}

bool has_reference(std::string_view text) {
  return text.contains("&#") || (text.contains('&') && text.contains(';'));
}

bool is_remote(std::string_view address) {
  const std::string text = squeezed(address);
  if (text.starts_with("data:image/") && !text.starts_with("data:image/svg")) return false;
  const std::string_view start = std::string_view(text).substr(0, text.find('/', 1));
  const bool names_host = text.size() > 2 && text.find_first_not_of("/\\") >= 2;
  return names_host || start.contains(':') || has_reference(start);
}

// For a text with addresses anywhere in it, such as a style, whose escapes can spell anything.
bool may_hold_remote(std::string_view written) {
  const std::string text = squeezed(written);
  return text.contains("//") || text.contains("http") || text.contains('\\') || has_reference(text);
}

// A tag or an address may run on over the lines of a quote.
std::string without_quote_marks(std::string_view text) {
  std::string plain;
  bool starts_line = true;
  for (const char c : with_line_ends(text, "\n")) {
    starts_line = is_line_end(c) || (starts_line && (is_blank(c) || c == '>'));
    if (!starts_line || c != '>') plain += c;
  }
  return plain;
}

class LoadFinder {
 public:
  LoadFinder(std::string_view text, std::set<std::string>& loads)
      : plain_(without_quote_marks(text)), lower_(ascii_lower(plain_)), loads_(loads) {}

  void find() {
    each("<", [&](std::size_t at) { read_tag(at); });
    each("![", [&](std::size_t at) { read_image(at); });
    if (has_odd_image_ || !labels_.empty()) read_targets();
    each("<script", [&](std::size_t at) { add_closed(at, "</script"); });
    each("<style", [&](std::size_t at) { add_if(style_loads, up_to(at, "</style")); });
    // A style sheet may be a file of its own.
    each("@import", [&](std::size_t at) { add(line_up_to(at, ";")); });
    each("url(", [&](std::size_t at) { add_if(has_host, line_up_to(at, ")")); });
    // The code that Obsidian's plugins run.
    each("dataviewjs", [&](std::size_t at) { read_fence(at); });
    each("`$=", [&](std::size_t at) { add_closed(at, "`"); });
    each("<%", [&](std::size_t at) { add_closed(at, "%>"); });
    // Logseq's macros and markup, Org's images, and the properties that are shown as pictures.
    each("{{", [&](std::size_t at) { add_if(has_host, line_up_to(at, "}}")); });
    each("[:", [&](std::size_t at) { add_if(has_host, line_up_to(at, "]")); });
    each("[[http", [&](std::size_t at) { add_if(is_picture, line_up_to(at, "]")); });
    for (const std::string_view name : {"banner:", "cover:", "image:", "thumbnail:", "icon:"}) {
      each(name, [&](std::size_t at) {
        if (at == 0 || is_space(text_[at - 1])) add_if(has_host, up_to(at, "\n"));
      });
    }
    if (is_spent()) loads_.insert(formatted("markup too tangled to check {}", content_hash(text_)));
  }

 private:
  static bool has_host(std::string_view text) { return text.contains("://"); }

  static bool style_loads(std::string_view style) {
    const std::string text = ascii_lower(style);
    return may_hold_remote(text) &&
           (text.contains("url(") || text.contains("@import") || text.contains("image-set") ||
            text.contains('\\') || has_reference(text));
  }

  static bool is_picture(std::string_view link) {
    const std::string path = ascii_lower(link.substr(0, link.find_first_of("?#")));
    return is_one_of(path.substr(path.rfind('.') + 1), "png jpg jpeg gif webp svg");
  }

  // Things that start inside each other are all read, which must not take quadratic time.
  bool is_spent() const { return read_ > 32 * text_.size() + 1'000'000; }

  void each(std::string_view mark, const auto& read) {
    for (std::size_t at = lower_.find(mark); at != kNone && !is_spent();
         at = lower_.find(mark, at + 1)) {
      read(at);
    }
  }

  std::string_view part(std::size_t start, std::size_t end) {
    const std::string_view text = text_.substr(start, end - start);
    read_ += text.size();
    return text;
  }

  std::string_view up_to(std::size_t at, std::string_view end) {
    return part(at, lower_.find(end, at + 1));
  }

  std::string_view line_up_to(std::size_t at, std::string_view end) {
    std::size_t stop = at;
    while (stop < text_.size() && text_[stop] != '\n' && !text_.substr(stop).starts_with(end)) {
      ++stop;
    }
    return part(at, stop);
  }

  std::size_t first_of(std::string_view signs, std::size_t at) const {
    return std::min(text_.find_first_of(signs, at), text_.size());
  }

  std::size_t after(std::string_view signs, std::size_t at) const {
    return std::min(text_.find_first_not_of(signs, at), text_.size());
  }

  void add(std::string_view load) { loads_.insert(collapse_spaces(load)); }

  void add_if(bool (*test)(std::string_view), std::string_view load) {
    if (test(load)) add(load);
  }

  // Code that nothing closes is not run.
  void add_closed(std::size_t at, std::string_view end) {
    const std::string_view code = up_to(at, end);
    if (at + code.size() < text_.size()) add(code);
  }

  // `at` may be the language of a block of code.
  void read_fence(std::size_t at) {
    const std::string_view before = trim(text_.substr(0, at));
    const std::string_view fence = before.substr(before.find_last_not_of("`~") + 1);
    if (fence.size() >= 3) add(up_to(at, formatted("\n{}", fence)));
  }

  // As leniently as a browser.
  void read_tag(std::size_t start) {
    if (!is_lower(lower_[start + 1])) return;
    std::size_t at = first_of(" \t\n\f/>", start);
    const std::string element = lower_.substr(start + 1, at - start - 1);
    while ((at = after(" \t\n\f/", at)) < text_.size() && text_[at] != '>') {
      const std::size_t name_end = first_of(" \t\n\f/>=", at + 1);
      const std::string_view name = std::string_view(lower_).substr(at, name_end - at);
      at = after(kSpaces, name_end);
      if (plain_[at] != '=') continue;
      at = after(kSpaces, at + 1);
      const bool is_quoted = plain_[at] == '"' || plain_[at] == '\'';
      const std::size_t from = at + (is_quoted ? 1 : 0);
      at = first_of(is_quoted ? text_.substr(at, 1) : " \t\n\f>", from);
      read_attribute(element, name, text_.substr(from, at - from));
      if (is_quoted) ++at;
    }
    read_ += at - start;
  }

  void read_attribute(std::string_view element, std::string_view name, std::string_view value) {
    const bool is_address = is_one_of(name, "src poster data background") ||
                            (name.ends_with("href") && !is_one_of(element, "a area"));
    if (is_address && (has_base_ || element == "link" || is_remote(value))) add(value);
    if (name.starts_with("on") || name == "srcdoc") add(formatted("{}={}", name, value));
    if (is_one_of(name, "style srcset imagesrcset values to fill filter mask") ||
        (name == "content" && has_refresh_)) {
      add_if(may_hold_remote, value);
    }
  }

  void read_destination(std::size_t at) {
    const auto found = link_destination(text_.substr(at));
    const std::size_t start = after(" \t\n<", at + 1);
    add_if(is_remote, found ? found->address : up_to(start, "\n"));
    if (found) read_ += found->whole.size();
  }

  // The text in the brackets that open here, unless code or the like could hide their end.
  std::optional<std::string_view> plain_label(std::size_t open) {
    const std::size_t close = first_of("[]`\\<$", open + 1);
    const std::string_view label = part(open + 1, close);
    return plain_[close] == ']' ? std::optional(label) : std::nullopt;
  }

  void read_image(std::size_t at) {
    if (const auto embed = wiki_link(text_.substr(at + 1))) {
      const char next = plain_[at + 1 + embed->whole.size()];
      if (has_host(embed->target)) add(embed->whole);
      if (next != '(' && next != '[' && embed->whole.find_first_of("`<$") == kNone &&
          !embed->whole.contains("\\]") && std::ranges::count(embed->whole, '[') == 2) {
        return;
      }
    }
    auto label = plain_label(at + 1);
    if (label) {
      labels_.insert(fold(collapse_spaces(*label)));
      const std::size_t next = at + label->size() + 3;
      if (plain_[next] == '(') read_destination(next);
      if (plain_[next] == '[') label = plain_label(next);
    }
    if (label) {
      labels_.insert(fold(collapse_spaces(*label)));
      return;
    }
    // Any address up to the end of the paragraph may be the image's.
    has_odd_image_ = true;
    const std::string_view rest = up_to(at, "\n\n");
    for (std::size_t close = rest.find("]("); close != kNone && !is_spent();
         close = rest.find("](", close + 1)) {
      read_destination(at + close + 1);
    }
  }

  // The `[label]: address` of images.
  void read_targets() {
    each("]:", [&](std::size_t close) {
      const std::string_view label = part(text_.rfind('[', close) + 1, close);
      if (!has_odd_image_ && !labels_.contains(fold(collapse_spaces(label)))) return;
      const std::size_t start = after(kSpaces, close + 2);
      const bool is_angled = plain_[start] == '<';
      add_if(is_remote,
             part(start + (is_angled ? 1 : 0), first_of(is_angled ? ">\n" : kSpaces, start)));
    });
  }

  std::string plain_;
  std::string lower_;
  std::string_view text_ = plain_;
  bool has_base_ = lower_.contains("<base");
  bool has_refresh_ = lower_.contains("http-equiv");
  std::set<std::string>& loads_;
  std::set<std::string> labels_;
  bool has_odd_image_ = false;
  std::size_t read_ = 0;
};

// A canvas shows its link cards as frames, and JSON's escapes could hide anything else.
void read_as_canvas(std::string_view text, std::set<std::string>& loads) {
  if (!text.contains("nodes") && !text.contains("\\u")) return;
  bool is_url = false;
  const auto read = [&](int, Json::parse_event_t event, Json& value) {
    if (!value.is_string()) return true;
    const auto& string = value.get_ref<const std::string&>();
    if (event == Json::parse_event_t::key) {
      is_url = string == "url";
    } else if (is_url && is_remote(string)) {
      loads.insert(string);
    } else {
      LoadFinder(string, loads).find();
    }
    return true;
  };
  std::ignore = Json::parse(text, read, false);
}

}  // namespace

std::set<std::string> remote_loads(std::string_view text) {
  std::set<std::string> loads;
  read_as_canvas(text, loads);
  LoadFinder(text, loads).find();
  return loads;
}

}  // namespace ibid
