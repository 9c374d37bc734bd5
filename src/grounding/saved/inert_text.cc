#include "grounding/saved/inert_text.h"

#include "base/format.h"
#include "base/text.h"
#include "document/markdown/markdown_lines.h"
#include "grounding/markers.h"
#include "grounding/saved/commonmark.h"
#include "grounding/saved/link_writer.h"
#include "vault/splice.h"

namespace ibid {
namespace {

constexpr auto kNone = std::string_view::npos;

// The first line is empty, so that a leading rule is not taken for front matter.
Document read_markdown_text(std::string_view text) {
  return read_document("answer.md", formatted("\n{}", text), {});
}

// Of the code span or formula that `text` starts with; 0 if it starts none.
std::size_t verbatim_length(std::string_view text) {
  if (text[0] != '`' && text[0] != '$') return 0;
  const Offset length = run_length(text);
  for (std::size_t at = text.find(text[0], length); at != kNone;) {
    const Offset closing = run_length(text.substr(at));
    if (closing == length) {
      const bool prices =
          text[0] == '$' && length == 1 && (is_space(text[1]) || is_space(text[at - 1]));
      return prices ? 0 : at + length;
    }
    at = text.find(text[0], at + closing);
  }
  return 0;
}

class Rewriter {
 public:
  // Unless `spare_code`, nothing is taken for code or for a link.
  Rewriter(const Document& document, const InertRules& rules, bool spare_code)
      : document_(document), rules_(rules), spare_code_(spare_code) {}

  std::string run() {
    Offset done = 0;
    for (const Block& block : document_.blocks) {
      add_escaped(document_.slice({done, block.range.start}));
      in_table_ = block.kind == BlockKind::table_row || block.kind == BlockKind::table_header;
      if (block.kind == BlockKind::code && spare_code_) {
        result_ += document_.slice(block.range);
      } else {
        add_block(block.range);
      }
      done = block.range.end;
    }
    add_escaped(std::string_view(document_.text).substr(done));
    return result_;
  }

 private:
  void add_block(Range range) {
    for (; spare_code_ && next_link_ < document_.links.size(); ++next_link_) {
      const Link& link = document_.links[next_link_];
      if (link.range.start >= range.end) break;
      if (!range.contains(link.range) || link.syntax == Link::Syntax::html ||
          link.syntax == Link::Syntax::block_reference ||
          link_definition(document_.slice(link.range))) {
        continue;
      }
      add_prose(document_.slice({range.start, link.range.start}));
      add_link(link);
      range.start = link.range.end;
    }
    add_prose(document_.slice(range));
  }

  void add_link(const Link& link) {
    const std::string_view written = document_.slice(link.range);
    if (link.external) return add_external(link, written);
    // Some models cite as [[1]].
    if (written.size() <= 6 && !link.target.empty() && std::ranges::all_of(link.target, is_digit)) {
      return add_prose(formatted("[{}]", link.target));
    }
    const std::string& label = !link.label.empty()   ? link.label
                               : link.target.empty() ? link.heading
                                                     : link.target;
    if (const auto kept = rules_.note_link(link.target, label, in_table_)) return add_markup(*kept);
    add_escaped(label);
  }

  void add_external(const Link& link, std::string_view written) {
    const bool bare = !written.starts_with('[') && !link.embed;
    const bool trusted = !link.embed && is_trusted(link.target);
    if (trusted && bare) return add_escaped(written);
    if (trusted)
      return add_markup(formatted("[{}](<{}>)", as_plain_markdown(link.label), link.target));
    // As code, the address can be read and copied, but no program makes a link of it.
    std::string address = link.target;
    std::erase_if(address, [](char c) { return c == '`' || c == '|' || is_line_end(c); });
    if (bare || link.label.empty() || link.label == link.target) {
      result_ += formatted("`{}`", address);
    } else {
      add_escaped(link.label);
      result_ += formatted(" (`{}`)", address);
    }
  }

  bool is_trusted(std::string_view address) const {
    return (address.starts_with("https://") || address.starts_with("http://")) &&
           address.find_first_of("<>`|\\") == kNone && rules_.is_quoted(address);
  }

  // What comes just before a link must not make an image or plain text of it.
  void add_markup(std::string_view markup) {
    if (!result_.empty() && std::string_view("![\\").contains(result_.back())) result_ += ' ';
    markup_end_ = result_.append(markup).size();
  }

  void add_prose(std::string_view text) {
    std::string held;
    MarkerReader reader({.on_text = [&](std::string_view piece, bool) { held += piece; },
                         .on_marker =
                             [&](const std::vector<int>& numbers) {
                               add_escaped(std::exchange(held, {}));
                               for (const int n : numbers) add_markup(rules_.marker(n, in_table_));
                             },
                         .is_quoted = rules_.is_quoted});
    reader.feed(text);
    reader.finish();
    add_escaped(held);
  }

  void add_escaped(std::string_view text) {
    for (bool escaped = false; !text.empty();) {
      const char c = text[0];
      const char before = result_.empty() ? '\n' : result_.back();
      std::size_t length = spare_code_ && !escaped ? verbatim_length(text) : 0;
      if (length == 0) {
        length = c == '`' && !escaped ? run_length(text) : 1;
        const bool opens_tag =
            c == '<' && (text.size() == 1 || !std::string_view(" =0123456789").contains(text[1]));
        const bool completes_markup =
            (c == '[' && (before == '!' || before == '[')) ||
            (before == ']' && (c == '(' || (c == ':' && result_.size() != markup_end_))) ||
            (c == '%' && before == '%');
        if (!escaped && (opens_tag || completes_markup)) result_ += '\\';
      }
      escaped = c == '\\' && !escaped;
      result_ += text.substr(0, length);
      text.remove_prefix(length);
    }
  }

  const Document& document_;
  const InertRules& rules_;
  const bool spare_code_;
  bool in_table_ = false;
  std::size_t next_link_ = 0;
  std::string result_;
  std::size_t markup_end_ = 0;
};

// Obsidian's Dataview runs a block of `dataviewjs`, and a diagram can show a remote image.
std::string without_active_blocks(std::string_view text) {
  const Document document = read_markdown_text(text);
  std::vector<Splice> splices;
  for (const Block& block : document.blocks) {
    const std::string_view code = document.slice(block.range);
    const std::size_t fence = code.find_first_of("`~");
    if (block.kind != BlockKind::code || fence >= code.find('\n')) continue;
    const std::size_t name = fence + run_length(code.substr(fence));
    const std::string language = ascii_lower(trim(code.substr(name, code.find('\n') - name)));
    if (language.starts_with("dataviewjs") || language.starts_with("datacore") ||
        (language.starts_with("mermaid") &&
         (code.contains("//") || ascii_lower(code).contains("<img")))) {
      splices.push_back({block.range.start + name, block.range.start + name, "text "});
    }
  }
  return spliced(document.text, splices);
}

}  // namespace

std::string inert_markdown(std::string_view text, const InertRules& rules) {
  std::string clean = with_line_ends(text, "\n");
  std::erase_if(clean, [](char c) { return is_ascii(c) && c < ' ' && c != '\n' && c != '\t'; });
  const Document document = read_markdown_text(clean);
  std::string result = Rewriter(document, rules, /*spare_code=*/true).run();
  // Where two parsers disagree about what is code, none of it can be trusted to be.
  if (has_live_markup(result, [&](std::string_view address) {
        return !address.contains(':') || address.starts_with("[[") || rules.is_quoted(address);
      })) {
    result = Rewriter(document, rules, /*spare_code=*/false).run();
  }
  result = without_active_blocks(result);
  result.erase(0, result.find_first_not_of('\n'));
  result.erase(result.find_last_not_of(" \t\n") + 1);
  return result;
}

}  // namespace ibid
