#include "grounding/saved/answer_note.h"

#include "base/format.h"
#include "base/text.h"
#include "document/scanning.h"
#include "grounding/saved/appending.h"
#include "grounding/saved/inert_text.h"

namespace ibid {
namespace {

// At a space, where there is one.
std::string_view clip_words(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return text;
  const std::string_view start = clip(text, bytes);
  const std::size_t space = start.rfind(' ');
  return space != std::string_view::npos && space > bytes / 2 ? start.substr(0, space) : start;
}

std::string one_line(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return is_ascii(c) && (c < ' ' || c == '\x7F'); }, ' ');
  return collapse_spaces(text);
}

// What is too long for a heading follows it whole.
std::string heading(std::string_view marks, std::string_view text) {
  constexpr std::size_t kLongestHeading = 200;
  const std::string line = one_line(std::string(text));
  const std::string_view shown = clip_words(line, kLongestHeading);
  if (shown == line) return formatted("{} {}\n", marks, as_plain_markdown(line));
  return formatted("{} {}…\n\n> {}\n", marks, as_plain_markdown(shown), as_plain_markdown(line));
}

bool is_named(const KeptSource& source, std::string_view target) {
  const std::string wanted = fold(target);
  const std::string_view path = source.citation.source.path;
  return std::ranges::any_of(std::array{path, file_name(path)}, [&](std::string_view name) {
    return wanted == fold(name) || wanted == fold(without_extension(name));
  });
}

// No attached file has a name with a slash.
bool is_web_page(const KeptSource& source) {
  const auto& [vault, path] = source.citation.source;
  return vault.empty() && (path.starts_with("https://") || path.starts_with("http://"));
}

class Composer {
 public:
  explicit Composer(const LinkWriter& links) : links_(links) {}

  // The answer may have been cut off inside a code block.
  void add(std::string_view markdown) { section_ += appended_to_markdown(section_, markdown).text; }

  void add_answer(const KeptTurn& turn) {
    std::vector<std::string> cautions;
    cautions.reserve(turn.cautions.size());
    for (const std::string& caution : turn.cautions) {
      cautions.push_back(formatted("> {}\n", as_plain_markdown(one_line(caution))));
    }
    if (!cautions.empty()) add("> [!warning]\n" + join(cautions, ">\n"));
    const std::string text = inert_markdown(
        turn.text,
        {.is_quoted =
             [&](std::string_view words) {
               return std::ranges::any_of(turn.sources, [&](const KeptSource& source) {
                 return source.citation.passage.contains(words);
               });
             },
         .marker = [&](int number, bool in_table) { return marker(turn, number, in_table); },
         .note_link = [&](std::string_view target, std::string_view label,
                          bool in_table) -> std::optional<std::string> {
           for (const KeptSource& source : turn.sources) {
             if (source.link_path.empty() || !is_named(source, target)) continue;
             return links_.link({source.link_path, source.title}, label, in_table);
           }
           return std::nullopt;
         }});
    if (!text.empty()) add(text + '\n');
    // Only the last answer is read again, so that a long conversation takes linear time.
    section_ += appended_to_markdown(section_, "").text;
    result_.markdown += std::exchange(section_, {});
  }

  AnswerText finish(std::string_view sources_heading) {
    if (!used_.empty()) result_.markdown += formatted("{} Sources\n\n", sources_heading);
    for (const KeptSource* source : used_) {
      Citation& citation = result_.citations.emplace_back(source->citation);
      citation.number = static_cast<int>(result_.citations.size());
      const std::string place = source->is_earlier_answer || is_web_page(*source) ? ""
                                : citation.page != 0 ? formatted(", page {}", citation.page)
                                                     : formatted(", line {}", citation.line);
      result_.markdown += formatted("{}. {}{}\n", citation.number, entry(*source), place);
    }
    if (used_.empty() && !result_.markdown.empty()) result_.markdown.pop_back();
    return std::move(result_);
  }

 private:
  std::string marker(const KeptTurn& turn, int number, bool in_table) {
    std::vector<std::string> links;
    for (const KeptSource& source : turn.sources) {
      if (source.citation.number == number) links.push_back(link_to(source, in_table));
    }
    return links.empty() ? "[?]" : join(links, " ");
  }

  std::string link_to(const KeptSource& source, bool in_table) {
    const Citation& cited = source.citation;
    // ibid's own docs are linked in place, and not checked later: they change with the program.
    if (cited.source.vault == "ibid://help") {
      return formatted("[(docs)]({}/{})", cited.source.vault,
                       without_extension(file_name(cited.source.path)));
    }
    auto known = std::ranges::find_if(used_, [&](const KeptSource* other) {
      return other->citation.source == cited.source && other->citation.hash == cited.hash &&
             other->citation.range == cited.range;
    });
    if (known == used_.end()) known = used_.insert(known, &source);
    std::string label = formatted("({})", known - used_.begin() + 1);
    if (source.link_path.empty()) return label;
    return links_.link({source.link_path, source.title, "", cited.page}, label, in_table);
  }

  std::string entry(const KeptSource& source) const {
    std::string label =
        one_line(source.heading.empty() ? source.title : source.title + " › " + source.heading);
    std::erase(label, '`');
    if (!source.link_path.empty()) {
      return links_.link({source.link_path, source.title, source.heading, source.citation.page},
                         label, false);
    }
    if (source.is_earlier_answer) return as_plain_markdown(source.citation.source.path);
    const auto& [vault, path] = source.citation.source;
    if (is_web_page(source)) return formatted("{} (web: <{}>)", as_plain_markdown(label), path);
    const std::string place = vault.empty()        ? "attached as " + path
                              : vault == kOwnVault ? path
                                                   : vault + '/' + path;
    return as_plain_markdown(formatted("{} ({})", label, one_line(place)));
  }

  const LinkWriter& links_;
  std::vector<const KeptSource*> used_;
  std::string section_;
  AnswerText result_;
};

bool is_device_name(std::string_view name) {
  const std::string stem = ascii_lower(trim(name.substr(0, name.find('.'))));
  return is_one_of(stem, "con prn aux nul") ||
         (stem.size() == 4 && is_digit(stem[3]) && is_one_of(stem.substr(0, 3), "com lpt"));
}

}  // namespace

AnswerText answer_text(std::span<const KeptTurn> turns, std::string_view title,
                       const LinkWriter& links) {
  Composer composer(links);
  if (!title.empty()) composer.add(heading("#", title));
  for (const KeptTurn& turn : turns) {
    if (turns.size() > 1 || turn.question != title) composer.add(heading("##", turn.question));
    composer.add_answer(turn);
  }
  return composer.finish(title.empty() ? "###" : "##");
}

std::string safe_name(std::string_view text) {
  constexpr std::size_t kLongestName = 100;
  std::string name(text);
  std::erase_if(name, [](char c) { return std::string_view("?*\"`<>[]^$%").contains(c); });
  std::ranges::replace_if(name, [](char c) { return std::string_view("/\\:|#").contains(c); }, ' ');
  name = one_line(name);
  name.erase(0, name.find_first_not_of(". "));
  name.resize(clip_words(name, kLongestName).size());
  name.erase(name.find_last_not_of(". ") + 1);
  if (name.empty()) return "Answer";
  return is_device_name(name) ? "Answer " + name : name;
}

}  // namespace ibid
