#include "base/format.h"
#include "base/text.h"
#include "index/fact_terms.h"
#include "index/name_terms.h"
#include "index/stem.h"
#include "retrieval/filters/filter_reader.h"
#include "retrieval/filters/typed_links.h"
#include "retrieval/ranking/written_names.h"

// "What depends on the billing API?": a link type in any of its forms, next to the name of a note.
namespace ibid {
namespace {

constexpr std::string_view kPrepositions = "on to by at of in for with from";
constexpr std::size_t kMostFollowed = 200;  // Each is read.

// What "owns", "owned" and "owner" share.
std::string root_of(std::string_view word) {
  std::string root = stem(word);
  if (root.size() > 4 && (root.ends_with("er") || root.ends_with("or")))
    root.resize(root.size() - 2);
  if (root.size() > 4 && root.ends_with('e')) root.pop_back();
  return root;
}

// `owner: X` says what `owned_by: X` says.
bool names_the_doer(std::string_view word) {
  if (word.ends_with('s')) word.remove_suffix(1);
  return word.size() > 4 &&
         std::ranges::any_of(std::array{"er", "or", "ee", "ent", "ant"},
                             [&](const char* end) { return word.ends_with(end); });
}

}  // namespace

// A link type, as the question says it.
struct FilterReader::LinkWording {
  LinkType type;
  bool declared = false;
  int last = 0;           // The token after it.
  bool reversed = false;  // "Owned by" for `owns`.
  bool in_full = false;   // As the type is named, with its preposition.
};

std::vector<FilterReader::LinkWording> FilterReader::link_wordings(int at) const {
  std::vector<LinkWording> candidates;
  candidates.reserve(declared_links_.size());
  for (const LinkType& type : declared_links_) candidates.push_back({type, true});
  const std::string start = facts_start(FactKind::link) + root_of(in_.word(at));
  for (const std::string& name : fact_names(snapshot_, start)) candidates.push_back({{name}});

  std::vector<LinkWording> wordings;
  for (LinkWording& wording : candidates) {
    const std::string name = in_words(wording.type.name);
    const Tokens own(name);
    const int first = own.size() > 1 && own.is(0, "is has") ? 1 : 0;
    const int size =
        own.size() > 1 && own.is(own.size() - 1, kPrepositions) ? own.size() - 1 : own.size();
    int last = at;
    while (first + last - at < size &&
           root_of(own.word(first + last - at)) == root_of(in_.word(last)))
      ++last;
    if (last == at || first + last - at < size) continue;

    const std::string_view preposition = own.word(size);
    const bool passive = in_.is(last, "by") || names_the_doer(in_.word(last - 1));
    // "Whom does she report to" is about `reports_to`, and "what did she report" is not.
    const bool is_noun = in_.is(last, "of") || in_.is(at - 1, "s");
    if (!preposition.empty() && preposition != "by" && !is_noun && !in_.has_any(preposition) &&
        !(in_.is(0, "where") && own.is(size, "at in"))) {
      continue;
    }
    wording.reversed = passive != (preposition == "by" || names_the_doer(own.word(size - 1)));
    wording.in_full = !wording.reversed && (preposition.empty() || in_.is(last, preposition));
    wording.last = in_.is(last, "by") || in_.is(last, preposition) ? last + 1 : last;
    wordings.push_back(std::move(wording));
  }
  std::ranges::stable_sort(wordings, std::greater(), [](const LinkWording& wording) {
    return std::pair(wording.last, wording.in_full);
  });
  return wordings;
}

std::vector<std::uint32_t> FilterReader::notes_called(Phrase phrase) {
  const auto [first, last] = phrase;
  if (!is_free(phrase)) return {};
  const std::string_view typed = in_.typed(first, last);
  const bool is_proper = !is_english_function_word(in_.word(first)) &&
                         (in_.is_capital(first) || in_.gap(first).ends_with('@') ||
                          std::ranges::any_of(typed, is_digit));
  // "Priya" is the person, and not the note "Priya, 10 November".
  if (is_proper && may_be_a_person(first)) {
    const auto roster = index_.roster(snapshot_);
    if (const Person* person = roster->find(typed); person != nullptr && !person->path.empty()) {
      if (const auto own = linked_note(snapshot_, {}, person->path)) return {*own};
    }
  }
  for (const Name& name : names()) {
    if (name.phrase.first == first && name.phrase.last == last) return name.notes;
  }
  // "ADR-003" is the start of a name.
  const std::string key = is_proper ? name_key(typed) : std::string();
  if (key.empty()) return {};
  const NoteMask notes = notes_with(snapshot_, key);
  return notes.count() == 1 ? notes.notes() : std::vector<std::uint32_t>();
}

std::optional<FilterReader::Name> FilterReader::name_after(
    int at, const std::vector<LinkWording>& wordings) {
  for (int first = at; first < in_.size(); ++first) {
    for (int last = std::min<int>(first + kMaxNameWords, in_.size()); last > first; --last) {
      if (auto notes = notes_called({first, last}); !notes.empty())
        return Name{{first, last}, std::move(notes)};
      // What is linked to need not have a note.
      for (const LinkWording& wording : wordings) {
        if (find_fact(snapshot_,
                      facts_start(FactKind::link, wording.type.name, in_.typed(first, last)))) {
          return Name{{first, last}};
        }
      }
    }
    if (!in_.is(first, "the our my of for in at is directly")) break;
  }
  return std::nullopt;
}

std::optional<FilterReader::Name> FilterReader::name_before(int at) {
  while (in_.is(at - 1, "s is was directly")) --at;
  for (int first = std::max<int>(at - static_cast<int>(kMaxNameWords), 0); first < at; ++first) {
    if (auto notes = notes_called({first, at}); !notes.empty())
      return Name{{first, at}, std::move(notes)};
  }
  return std::nullopt;
}

void FilterReader::read_link(int at) {
  // These ask about a link, not for the notes at its end.
  if (in_.is(0, "why when does do did is are was were can") ||
      (in_.is(0, "how") && !in_.is(1, "many")) || is_english_function_word(in_.word(at))) {
    return;
  }
  const std::vector<LinkWording> wordings = link_wordings(at);
  if (wordings.empty() || is_in_a_name({at, at + 1})) return;
  const LinkWording& best = wordings.front();
  std::optional<Name> name = name_after(best.last, wordings);
  const bool is_subject = !name || in_.is(best.last, "of for in at");
  if (!name) name = name_before(at);
  if (!name || name->notes.size() > kMostFollowed) return;

  Filter filter{
      .kind = FilterLabel::Kind::link,
      .phrase = {std::min(at, name->phrase.first), std::max(best.last, name->phrase.last)},
      .reported = best.declared && best.in_full,
      .notes = NoteMask(snapshot_),
      .named = name->notes};
  const std::string_view typed = in_.typed(name->phrase.first, name->phrase.last);
  const int steps = in_.has_any("direct directly") && !in_.has_any("indirectly") ? 1 : 2;
  std::vector<std::string> properties;
  for (const LinkWording& wording : wordings) {
    if (wording.last != best.last) break;
    properties.push_back(facts_start(FactKind::link, wording.type.name));
    properties.push_back(facts_start(FactKind::link, wording.type.inverse));
    const Way way = is_subject != wording.reversed ? Way::outgoing : Way::incoming;
    if (name->notes.empty() && way == Way::incoming) {
      filter.notes |= notes_with(snapshot_, facts_start(FactKind::link, wording.type.name, typed));
    }
    const std::string& own = way == Way::outgoing ? wording.type.name : wording.type.inverse;
    if (!own.empty() && !name->notes.empty() &&
        notes_with(snapshot_, facts_start(FactKind::link, own)).has(name->notes.front())) {
      filter.named_has_links = true;
    }
    std::vector<std::uint32_t> from = name->notes;
    for (int step = 0; step < steps && from.size() <= kMostFollowed; ++step) {
      std::vector<std::uint32_t> reached;
      for (const std::uint32_t note : from)
        reached.append_range(linked_by(snapshot_, note, wording.type, way));
      for (const std::uint32_t note : reached) filter.notes.add(note);
      from = std::move(reached);
    }
  }
  if (!filter.reported && filter.notes.empty()) return;
  const std::string title = name->notes.empty()
                                ? std::string(typed)
                                : snapshot_.read(name->notes.front())->document.title;
  filter.label = is_subject != best.reversed
                     ? formatted("{} → {}", title, in_words(best.type.name))
                     : formatted("{} → {}", in_words(best.type.name), title);
  filter.places = [properties](const Document& note) {
    std::vector<Range> places;
    for (const Link& link : note.links) {
      if (!link.property.empty() &&
          std::ranges::contains(properties, facts_start(FactKind::link, link.property))) {
        places.push_back(link.range);
      }
    }
    return places;
  };
  add(std::move(filter));
}

}  // namespace ibid
