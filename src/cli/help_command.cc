#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "tools/help/manual_search.h"

namespace ibid::cli {
namespace {

constexpr std::size_t kSections = 5;

void list_pages(bool json) {
  for (const HelpPage& page : help_pages()) {
    const HelpSection& top = page.sections.front();
    if (json) {
      print_json(to_json(top));
    } else {
      write(stdout, formatted("{:16}", top.address), Style::accent);
      print(top.title);
    }
  }
  if (!json)
    tell("\nibid help TOPIC shows a page, or searches them all. ibid --help lists the commands.");
}

void show(const HelpSection& section) {
  const Document& document = section.span.note->document;
  std::uint32_t done = section.span.range.start;
  for (const Block& block : overlapping(document.blocks, section.span.range)) {
    if (block.kind != BlockKind::heading) continue;
    write(stdout, document.slice({done, block.range.start}));
    write(stdout, document.slice(block.range), Style::bold);
    done = block.range.end;
  }
  const std::string_view rest = document.slice({done, section.span.range.end});
  print(rest.substr(0, rest.find_last_not_of('\n') + 1));
}

}  // namespace

int help(const Call& call) {
  std::string_view topic = trim(call.text);
  if (topic.starts_with(kHelpVault))
    topic.remove_prefix(std::min(topic.size(), kHelpVault.size() + 1));
  if (topic.empty()) {
    list_pages(call.json);
    return 0;
  }
  const bool is_address = help_section(topic) != nullptr;
  const std::vector<HelpHit> hits = search_help(topic, is_address ? 1 : kSections);
  if (hits.empty()) {
    fail(Fault::not_found, "the help has nothing on \"{}\"; `ibid help` lists its pages",
         clip(topic, 80));
  }
  const HelpSection& best = *hits.front().section;
  const auto others = std::span(hits).subspan(1);
  if (call.json) {
    Json json = to_json(best);
    json["text"] = best.span.source();
    json["see_also"] = Json::array();
    for (const HelpHit& hit : others) json["see_also"].push_back(to_json(*hit.section));
    print_json(json);
    return 0;
  }
  show(best);
  if (!is_address)
    tell(formatted("\nThat is ibid help {}.{}", best.address, others.empty() ? "" : " See also:"));
  for (const HelpHit& hit : others) {
    tell(formatted("  ibid help {:36} {}", hit.section->address, hit.section->trail()));
  }
  return 0;
}

}  // namespace ibid::cli
