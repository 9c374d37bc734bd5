#include "base/text.h"
#include "document/markdown/markdown_lines.h"
#include "document/org/org_inlines.h"
#include "document/org/org_lines.h"
#include "document/properties.h"
#include "document/readable.h"
#include "document/readers.h"

namespace ibid {
namespace {

constexpr std::size_t kDeepest = 30;  // Of lists and of quotes.
constexpr std::size_t kLowestHeading = 6;
// The other keywords tell Emacs how to show or export the file.
constexpr std::string_view kNoteKeywords =
    "subtitle date author email filetags roam_tags roam_alias alias aliases category description "
    "keywords type created status source";

std::size_t indentation_of(std::string_view line) {
  std::size_t width = 0;
  for (; !line.empty() && is_blank(line[0]); line.remove_prefix(1))
    width += line[0] == '\t' ? 8 : 1;
  return width;
}

bool is_marked(std::string_view line, char mark) {
  return line.starts_with(mark) && (line.size() == 1 || is_blank(line[1]));
}

// What Emacs writes down as the user works.
bool is_log(std::string_view line) {
  return line.starts_with("CLOCK: [") || line.starts_with("- State \"");
}

class OrgReader {
 public:
  explicit OrgReader(Document& document) : document_(document), states_(org_states(document)) {
    Lines lines(document.text, whole(document));
    while (const auto line = lines.next()) lines_.push_back(document.slice(*line));
  }

  void read() {
    while (next_ < lines_.size()) read_line(lines_[next_++]);
    end_prose();
    settle_markup(document_);
    for (Property& property : document_.properties) {
      if (!property.values.empty()) continue;
      property.values.push_back(collapse_spaces(readable_text(document_, property.value)));
    }
    interpret_properties(document_);
    for (auto* mentions : {&document_.tags, &document_.people}) {
      std::ranges::stable_sort(*mentions, {}, [](const Mention& one) { return one.range.start; });
    }
    if (title_) document_.title = readable_text(document_, *title_);
    for (std::size_t n = 0; n < task_texts_.size(); ++n) {
      document_.tasks[n].text = collapse_spaces(readable_text(document_, task_texts_[n]));
    }
  }

 private:
  void read_line(std::string_view whole_line) {
    const std::string_view line = trim(whole_line);
    if (const auto headline = org_headline(whole_line, states_))
      return add_headline(*headline, line);
    if (line.empty()) return end_prose();
    const std::size_t indentation = indentation_of(whole_line);
    while (!indents_.empty() && indents_.back() >= indentation) {
      end_prose();
      indents_.pop_back();
    }
    if (is_marked(line, '#') || is_log(line) || (line.size() >= 5 && is_rule(line)))
      return end_prose();
    if (line.starts_with("#+")) return read_keyword(line);
    if (is_marked(line, ':')) return add_fixed_width(line);
    if (const auto field = org_field(line, ":");
        field && (in_properties_ || field->value.empty())) {
      return read_drawer_line(*field, line);
    }
    in_properties_ = false;
    if (line.starts_with('|')) return add_table_row(line);
    if (const Offset marker = list_marker_length(line)) return add_item(line, marker, indentation);
    if (!in_prose_) add(BlockKind::paragraph, line, line);
    in_prose_ = true;
    extend(line);
  }

  Block& add(BlockKind kind, std::string_view line, std::string_view content) {
    end_prose();
    return document_.blocks.emplace_back(
        Block{.kind = kind,
              .quotes = static_cast<std::uint8_t>(std::min(quotes_, kDeepest)),
              .lists = static_cast<std::uint8_t>(std::min(indents_.size(), kDeepest)),
              .range = place(line),
              .content = place(content)});
  }

  void extend(std::string_view line) {
    Block& block = document_.blocks.back();
    block.range.end = block.content.end = place(line).end;
  }

  void end_prose() {
    if (!std::exchange(in_prose_, false)) return;
    const Block& block = document_.blocks.back();
    scan_org_inlines(document_, block.content);
    if (!document_.tasks.empty() && document_.tasks.back().range.start == block.range.start) {
      document_.tasks.back().range.end = task_texts_.back().end = block.range.end;
    }
  }

  // A headline with nothing below it is a statement or a task. As a heading it could not be quoted.
  bool heads_nothing(const OrgHeadline& headline) const {
    bool in_drawer = false;
    for (const std::string_view whole_line : std::span(lines_).subspan(next_)) {
      if (const auto next = org_headline(whole_line, states_)) return next->depth <= headline.depth;
      const std::string_view line = trim(whole_line);
      const auto field = org_field(line, ":");
      if (field && field->value.empty()) in_drawer = ascii_lower(field->name) != "end";
      if (!line.empty() && !field && !in_drawer && !is_org_planning(line) && !is_log(line))
        return false;
    }
    return true;
  }

  void add_headline(const OrgHeadline& headline, std::string_view line) {
    end_prose();
    indents_.clear();
    quotes_ = 0;
    in_properties_ = false;
    in_sections_ = true;
    if (headline.title == "COMMENT" || headline.title.starts_with("COMMENT ")) {
      while (next_ < lines_.size() &&
             org_headline(lines_[next_], states_).value_or(OrgHeadline{headline.depth + 1}).depth >
                 headline.depth) {
        ++next_;
      }
      return;
    }
    if (headline.text.empty()) return;
    const bool item = heads_nothing(headline);
    Block& block = add(item ? BlockKind::list_item : BlockKind::heading, line, headline.text);
    block.level = std::min(headline.depth + 1, kLowestHeading);  // The first is the title's.
    block.starts_item = item;
    block.lists = item ? 1 : 0;
    if (item) show({block.range.start, block.content.start}, "- ");
    scan_org_inlines(document_, place(headline.title));
    if (!headline.tags.empty()) add_tags(headline.tags, "#");

    Task task{.range = block.range};
    if (next_ < lines_.size() && is_org_planning(trim(lines_[next_]))) {
      const std::string_view plans = trim(lines_[next_++]);
      if (!item) add(BlockKind::paragraph, plans, plans);
      extend(plans);
      scan_org_inlines(document_, place(plans));
      take_org_planning(plans, task);
      task.range.end = place(plans).end;
    }
    if (headline.state.empty()) return;
    task.state = states_.at(headline.state);
    task.status = place(headline.state);
    if (headline.priority == "[#A]") task.priority = Task::Priority::high;
    if (headline.priority == "[#B]") task.priority = Task::Priority::medium;
    if (headline.priority == "[#C]") task.priority = Task::Priority::low;
    document_.tasks.push_back(std::move(task));
    task_texts_.push_back(place(headline.title));
  }

  // `:one:two:` reads as "one two", each after the sign.
  void add_tags(std::string_view written, std::string_view sign) {
    Offset at = place(written).start;
    for (const std::string_view tag : org_words(written, ":,")) {
      show({at, place(tag).start}, std::string(" ").append(sign));
      document_.tags.push_back({std::string(tag), place(tag)});
      at = place(tag).end;
    }
    show({at, place(written).end});
  }

  void add_item(std::string_view line, Offset marker, std::size_t indentation) {
    end_prose();
    indents_.push_back(indentation);
    std::string_view content = trim(line.substr(marker));
    Block& block = add(BlockKind::list_item, line, content);
    block.starts_item = in_prose_ = true;
    if (const auto term = content.find(" :: "); term != std::string_view::npos) {
      show(place(content.substr(term, 3)), ":");
    }
    const std::string box = ascii_lower(content.substr(0, 3));
    if (box != "[ ]" && box != "[x]" && box != "[-]") return;
    const auto state = box[1] == 'x'   ? Task::State::done
                       : box[1] == '-' ? Task::State::doing
                                       : Task::State::open;
    document_.tasks.push_back(
        {.state = state, .range = block.range, .status = place(content.substr(1, 1))});
    task_texts_.push_back(place(content.substr(3)));
  }

  void add_table_row(std::string_view line) {
    const auto starts = [&](std::size_t n, std::string_view sign) {
      return n < lines_.size() && trim(lines_[n]).starts_with(sign);
    };
    if (line.starts_with("|-")) return end_prose();
    const std::size_t above = starts(next_ - 2, "|-") ? next_ - 3 : next_ - 2;
    const bool header = !starts(above, "|") && starts(next_, "|-") && starts(next_ + 1, "|");
    add(header ? BlockKind::table_header : BlockKind::table_row, line, line).starts_item =
        !starts(above, "|");
    scan_org_inlines(document_, place(line));
  }

  void add_fixed_width(std::string_view line) {
    if (next_ < 2 || !is_marked(trim(lines_[next_ - 2]), ':') || document_.blocks.empty()) {
      add(BlockKind::code, line, line);
    }
    extend(line);
    const Range margin{place(lines_[next_ - 1]).start, place(line.substr(0, 2)).end};
    show(intersection(margin, document_.blocks.back().range));
  }

  void read_keyword(std::string_view line) {
    end_prose();
    const std::string word = ascii_lower(org_words(line)[0]);
    if (is_one_of(word, "#+begin_src #+begin_example #+begin_export #+begin_comment")) {
      return add_verbatim(line, word);
    }
    if (is_one_of(word, "#+begin_quote #+begin_verse")) ++quotes_;
    if (is_one_of(word, "#+end_quote #+end_verse") && quotes_ > 0) --quotes_;
    const auto field = org_field(line, "#+");
    if (!field || field->value.empty()) return;
    const std::string name = ascii_lower(field->name);
    if (name == "caption" || name == "title") {
      const bool title = name == "title" && !title_ && !in_sections_;
      add(title ? BlockKind::heading : BlockKind::paragraph, line, field->value).level =
          title ? 1 : 0;
      scan_org_inlines(document_, place(field->value));
      if (title) title_ = place(field->value);
    } else if (is_one_of(name, kNoteKeywords)) {
      add_property(*field, line);
    }
  }

  // It ends at the next headline if it is not closed, as in Emacs.
  void add_verbatim(std::string_view opening, const std::string& word) {
    const std::string closing = "#+end" + word.substr(word.find('_'));
    const auto closes = [&](std::string_view line) { return ascii_lower(trim(line)) == closing; };
    const std::size_t first = next_;
    while (next_ < lines_.size() && !org_headline(lines_[next_], states_) && !closes(lines_[next_]))
      ++next_;
    const auto code = std::span(lines_).subspan(first, next_ - first);
    const bool closed = next_ < lines_.size() && closes(lines_[next_]);
    if (closed) ++next_;
    if (code.empty() || word == "#+begin_comment") return;
    add(BlockKind::code, {opening.begin(), lines_[next_ - 1].end()},
        {code.front().begin(), code.back().end()});
    const std::vector<std::string_view> words = org_words(opening);
    const bool named = words.size() > 1 && is_alnum(words[1][0]);
    const Range language = place(named ? words[1] : opening.substr(opening.size()));
    show({place(opening).start, language.start}, "```");
    show({language.end, place(opening).end});
    for (const std::string_view line : code) {
      const std::string_view text = trim(line);
      if (text.starts_with(",*") || text.starts_with(",#+")) show(place(text.substr(0, 1)));
    }
    if (closed) show(place(lines_[next_ - 1]), "```");
  }

  void read_drawer_line(const OrgField& field, std::string_view line) {
    end_prose();
    const std::string name = ascii_lower(field.name);
    if (name == "properties" || name == "end") in_properties_ = name == "properties";
    if (field.value.empty() || name == "custom_id") return;
    if (name != "id") return add_property(field, line);
    // org-roam links to a file or a headline as `[[id:…]]`.
    document_.aliases.push_back("id:" + std::string(field.value));
    document_.anchors.push_back({std::string(field.value), place(line)});
  }

  void add_property(const OrgField& field, std::string_view line) {
    add(BlockKind::property, line, {field.name.begin(), line.end()});
    Property property{
        .name = std::string(field.name), .range = place(line), .value = place(field.value)};
    const std::string name = ascii_lower(field.name);
    const bool tags = is_one_of(name, "filetags roam_tags");
    const bool aliases = is_one_of(name, "roam_aliases roam_alias");
    property.of_note = tags || !in_sections_;
    if (tags || aliases) {
      for (const auto word : org_words(field.value, tags ? ":," : ""))
        property.values.emplace_back(word);
    }
    if (aliases) document_.aliases.append_range(property.values);
    if (tags) {
      add_tags(field.value, "");
    } else {
      scan_org_inlines(document_, property.value);
    }
    document_.properties.push_back(std::move(property));
  }

  Range place(std::string_view part) const { return range_of(document_, part); }
  void show(Range range, std::string_view shown = "") {
    if (range.size() > 0) document_.markup.push_back(shown_as(range, shown));
  }

  Document& document_;
  OrgStates states_;
  std::vector<std::string_view> lines_;
  std::size_t next_ = 0;
  std::vector<std::size_t> indents_;  // Of the list items that are open.
  std::size_t quotes_ = 0;
  bool in_prose_ = false;  // The last block may go on, and is not scanned yet.
  bool in_properties_ = false;
  bool in_sections_ = false;
  std::optional<Range> title_;
  std::vector<Range> task_texts_;
};

}  // namespace

void read_org(Document& document) { OrgReader(document).read(); }

}  // namespace ibid
