#include "index/fact_terms.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "index/link_terms.h"
#include "index/stem.h"
#include "index/words.h"

namespace ibid {
namespace {

constexpr char kSeparator = '\x01';
constexpr std::size_t kLongestFact = 600;

void append_words(std::string& key, std::string_view text, bool stemmed) {
  thread_local Words words;
  words.clear();
  words.append(text);
  bool first = true;
  for (const Word& word : words) {
    if (!word.takes_a_position()) continue;
    if (!std::exchange(first, false)) key += ' ';
    key += stemmed ? stem(words.text(word)) : words.text(word);
  }
}

// The field that `rest` starts with, which it then loses.
std::string_view take_field(std::string_view& rest) {
  const std::string_view field = rest.substr(0, rest.find(kSeparator));
  rest.remove_prefix(std::min(field.size() + 1, rest.size()));
  return field;
}

StoredFact stored_at(const Snapshot& snapshot, const Snapshot::Part& part, std::uint32_t term) {
  std::string_view rest = part.segment.key(term);
  take_field(rest);
  take_field(rest);
  const std::string_view name = take_field(rest);
  return {name, rest, &snapshot, &part, term};
}

// Gathers stored facts into an ontology, with the titles and other names of the people's notes.
class OntologyReader {
 public:
  explicit OntologyReader(const Snapshot& snapshot)
      : snapshot_(snapshot), ontology_(declarations_of(snapshot)) {
    each_fact(snapshot, facts_start(FactKind::person_note), [&](const StoredFact& fact) {
      fact.each_note([&](std::uint32_t note) { titles_[note] = fact.name; });
    });
    for (const std::string& kind : ontology_.kinds_of("person")) {
      each_fact(snapshot, facts_start(FactKind::type, kind), [&](const StoredFact& fact) {
        fact.each_note([&](std::uint32_t note) {
          if (!titles_.contains(note)) titles_[note] = snapshot.read(note)->document.title;
        });
      });
    }
    if (titles_.empty()) return;
    for (const auto& [note, title] : titles_) {
      ontology_.add(snapshot.path(note), title, {FactKind::person_note, title});
    }
    for (const FactKind kind : {FactKind::alias, FactKind::handle}) {
      each_fact(snapshot, facts_start(kind), [&](const StoredFact& fact) {
        fact.each_note([&](std::uint32_t note) {
          if (titles_.contains(note)) add(kind, fact, note);
        });
      });
    }
  }

  void add(FactKind kind, const StoredFact& fact, std::uint32_t note) {
    const auto title = titles_.find(note);
    ontology_.add(snapshot_.path(note), title == titles_.end() ? std::string_view() : title->second,
                  {kind, std::string(fact.name), std::string(fact.value)});
  }

  Ontology take() && { return std::move(ontology_); }

 private:
  const Snapshot& snapshot_;
  Ontology ontology_;
  std::map<std::uint32_t, std::string> titles_;
};

}  // namespace

std::string facts_start(FactKind kind) {
  return {kFactMark, static_cast<char>('a' + std::to_underlying(kind))};
}

std::string facts_start_like(FactKind kind, std::string_view name) {
  std::string key = facts_start(kind);
  if (kind == FactKind::tag || kind == FactKind::date) return key += fold(name);
  append_words(key, name,
               kind == FactKind::type || kind == FactKind::declared_type ||
                   kind == FactKind::link || kind == FactKind::property);
  return key;
}

std::string facts_start(FactKind kind, std::string_view name) {
  return facts_start_like(kind, name) += kSeparator;
}

std::string facts_start(FactKind kind, std::string_view name, std::string_view value) {
  std::string key = facts_start(kind, name);
  append_words(key, kind == FactKind::link ? link_key_start(value) : value, false);
  return key += kSeparator;
}

std::string fact_key(const Fact& fact) {
  if (fact.name.size() + fact.value.size() > kLongestFact || fact.name.contains(kSeparator)) {
    return {};
  }
  return ((facts_start(fact.kind, fact.name, fact.value) += fact.name) += kSeparator) += fact.value;
}

std::optional<std::uint32_t> StoredFact::a_note() const {
  for (Postings postings = part->segment.postings(term); postings.next();) {
    const std::uint32_t note = part->first_note + part->segment.passages()[postings.passage()].note;
    if (snapshot->is_live(note)) return note;
  }
  return std::nullopt;
}

void each_fact(const Snapshot& snapshot, std::string_view start,
               const std::function<void(const StoredFact&)>& visit) {
  for (const Snapshot::Part& part : snapshot.parts()) {
    const auto [first, last] = part.segment.terms_starting(start);
    for (std::uint32_t term = first; term < last; ++term) visit(stored_at(snapshot, part, term));
  }
}

std::optional<StoredFact> find_fact(const Snapshot& snapshot, std::string_view start) {
  for (const Snapshot::Part& part : snapshot.parts()) {
    const auto [first, last] = part.segment.terms_starting(start);
    for (std::uint32_t term = first; term < last; ++term) {
      if (const StoredFact fact = stored_at(snapshot, part, term); fact.a_note()) return fact;
    }
  }
  return std::nullopt;
}

std::vector<std::string> fact_names(const Snapshot& snapshot, std::string_view start) {
  std::map<std::string_view, std::string_view> by_start;
  for (const Snapshot::Part& part : snapshot.parts()) {
    for (auto [term, last] = part.segment.terms_starting(start); term < last;) {
      const std::string_view key = part.segment.key(term);
      const std::string_view own_start = key.substr(0, key.find(kSeparator) + 1);
      by_start.emplace(own_start, stored_at(snapshot, part, term).name);
      term = std::max(term + 1, part.segment.terms_starting(own_start).second);
    }
  }
  std::vector<std::string> names;
  names.reserve(by_start.size());
  for (const auto& [own_start, name] : by_start) names.emplace_back(name);
  return names;
}

Ontology declarations_of(const Snapshot& snapshot) {
  Ontology ontology;
  for (const FactKind kind :
       {FactKind::declared_type, FactKind::declared_link, FactKind::declared_person}) {
    each_fact(snapshot, facts_start(kind), [&](const StoredFact& fact) {
      if (fact.a_note())
        ontology.add({}, {}, {kind, std::string(fact.name), std::string(fact.value)});
    });
  }
  return ontology;
}

Ontology ontology_of(const Snapshot& snapshot) {
  OntologyReader reader(snapshot);
  for (const FactKind kind : {FactKind::type, FactKind::link, FactKind::person}) {
    each_fact(snapshot, facts_start(kind), [&](const StoredFact& fact) {
      fact.each_note([&](std::uint32_t note) { reader.add(kind, fact, note); });
    });
  }
  return std::move(reader).take();
}

Roster roster_of(const Snapshot& snapshot) {
  Ontology ontology = OntologyReader(snapshot).take();
  each_fact(snapshot, facts_start(FactKind::person), [&](const StoredFact& fact) {
    if (fact.a_note()) ontology.add({}, {}, {FactKind::person, std::string(fact.name)});
  });
  return ontology.roster();
}

}  // namespace ibid
