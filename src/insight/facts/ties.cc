#include "insight/facts/ties.h"

#include <algorithm>

#include "base/text.h"
#include "index/link_terms.h"
#include "index/name_terms.h"

namespace ibid::facts {
namespace {

bool leads_to(const Link& link, const Note& from, const Note& to) {
  if (link.external || link.target.empty()) return false;
  const std::string target = link_stem(link.target);
  const std::string stem = link_stem(to.path);
  const auto ends_in = [](std::string_view path, std::string_view end) {
    return !end.empty() &&
           (path == end || (path.ends_with(end) && path[path.size() - end.size() - 1] == '/'));
  };
  return ends_in(stem, target) || ends_in(target, stem) ||
         ends_in(folder_stood_for(stem), target) ||
         link_stem((Path(from.path).parent_path() / link.target).lexically_normal().native()) ==
             stem ||
         std::ranges::contains(name_keys(to.path, to.document), name_key(link.target));
}

// By the link's type, or by the words that lead up to it.
Tie tie_of(const Link& link, const Document& document) {
  constexpr std::uint32_t kLeadIn = 28;
  std::string_view before =
      document.slice({link.range.start - std::min(link.range.start, kLeadIn), link.range.start});
  before = before.substr(before.find_last_of(".\n]") + 1);
  std::string words = ascii_lower(link.property.empty() ? before : link.property);
  if (link.syntax == Link::Syntax::html) words += ascii_lower(document.slice(link.range));
  if (words.contains("contradict")) return Tie::contradicts;
  const auto says = [&](std::string_view part) { return words.contains(part); };
  const bool explains =
      std::ranges::any_of(split("supersed,replaces,replaced,obsoletes,source,cite,citing,according "
                                "to,based on,based_on,based-on,quoted,amends,overrides",
                                ','),
                          says);
  return explains && !says("resource") ? Tie::explains : Tie::none;
}

Tie tie_from(const Note& from, const Note& to) {
  Tie tie = Tie::none;
  for (const Link& link : from.document.links) {
    const Tie one = tie_of(link, from.document);
    if (one > tie && leads_to(link, from, to)) tie = one;
  }
  return tie;
}

}  // namespace

Tie tie_between(const Note& a, const Note& b) { return std::max(tie_from(a, b), tie_from(b, a)); }

}  // namespace ibid::facts
