#include "base/error.h"
#include "base/text.h"
#include "tools/help/manual_search.h"
#include "tools/registry.h"

namespace ibid {
namespace {

constexpr std::size_t kSections = 6;
constexpr std::size_t kSectionsRead = 2;
constexpr std::size_t kLabelBytes = 60;

std::string link_to(const HelpSection& section) {
  return formatted("[{}]({}/{})", section.trail(), kHelpVault, section.address);
}

// Gives whole lines, and says if it leaves some out.
void add_excerpt(Outcome& outcome, const HelpSection& section, std::size_t room) {
  Span span = section.span;
  std::string_view text = clip(span.source(), room);
  if (text.size() < span.range.size()) {
    text = text.substr(0, text.rfind('\n'));
    outcome.text += formatted("\nOnly the start of {} has room.", section.address);
  }
  span.range.end = span.range.start + text.size();
  outcome.excerpts.push_back(std::move(span));
}

std::size_t room_after(const Outcome& outcome, const ToolContext& context, std::size_t excerpts) {
  const std::size_t used = outcome.text.size() + (2 * kLabelBytes * excerpts);
  return std::max(kLabelBytes, (context.room - std::min(used, context.room)) / excerpts);
}

Outcome read_help(ToolContext& context, const Arguments& arguments) {
  const std::string topic = collapse_spaces(arguments.text("topic"));
  if (topic.empty()) {
    Outcome outcome{"List the pages of ibid's help", "Pages, each with its topic:"};
    for (const HelpPage& page : help_pages()) {
      const HelpSection& top = page.sections.front();
      outcome.text += formatted("\n{}: {}", top.address, top.title);
    }
    return outcome;
  }
  Outcome outcome{formatted("Look up \"{}\" in ibid's help", clip(topic, 100))};
  const std::vector<HelpHit> hits = search_help(topic, kSections);
  if (hits.empty()) {
    outcome.text = "ibid's help has nothing on that. With no topic, it lists its pages.";
    return outcome;
  }
  outcome.text = "From ibid's help, not the user's notes. Link only to these sections:";
  for (const HelpHit& hit : hits) outcome.text += "\n" + link_to(*hit.section);
  const std::size_t count = hits.front().is_named ? 1 : std::min(kSectionsRead, hits.size());
  const std::size_t room = room_after(outcome, context, count);
  for (const HelpHit& hit : std::span(hits).first(count)) {
    HelpSection section = *hit.section;
    // What was found under a page's title is its introduction.
    if (const auto& all = page_of(section).sections;
        !hit.is_named && section.level == 1 && all.size() > 1) {
      section.span.range.end = all[1].span.range.start;
    }
    add_excerpt(outcome, section, room);
  }
  return outcome;
}

Outcome markdown_syntax(ToolContext& context, const Arguments& /*arguments*/) {
  const HelpSection* const page = help_section("markdown");
  if (page == nullptr) fail(Fault::not_found, "this build of ibid has no page on Markdown");
  Outcome outcome{"Look up ibid's Markdown", "From ibid's help, not the user's notes."};
  add_excerpt(outcome, *page, room_after(outcome, context, 1));
  return outcome;
}

}  // namespace

std::vector<Tool> help_tools() {
  return {{.name = "ibid_help",
           .description = "Read the manual of ibid, this app.",
           .parameters = {{"topic", "Words or a question; none lists the pages"}},
           .run = read_help},
          {.name = "markdown_syntax",
           .description = "How to write links, callouts, diagrams, charts and formulas here.",
           .run = markdown_syntax}};
}

}  // namespace ibid
