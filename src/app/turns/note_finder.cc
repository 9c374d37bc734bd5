#include "app/turns/note_finder.h"

#include <algorithm>
#include <unordered_map>

#include "base/clock.h"
#include "base/text.h"
#include "document/scanning.h"
#include "retrieval/filters/facets.h"

namespace ibid {
namespace {

constexpr std::size_t kNotesFirstRead = 24;
// The last note on a subject may rank anywhere, so the search widens while all that it finds fits.
constexpr std::size_t kWidening = 10;
constexpr std::size_t kMostNotesRead = 2400;
// Where there are no words to rank by, notes are already read in order of time.
constexpr std::size_t kMostReadByDate = 240;

// The range, if that is all that the text says.
std::optional<DateRange> range_in(std::string_view text) {
  const std::vector<WrittenRange> ranges = find_date_ranges(text, today());
  if (ranges.size() != 1 || !trim(text.substr(ranges[0].end)).empty()) return std::nullopt;
  const std::string before = ascii_lower(trim(text.substr(0, ranges[0].start)));
  const bool is_all = before.empty() || before == "from" || before == "from the" || before == "of";
  return is_all ? std::optional(ranges[0].range) : std::nullopt;
}

std::string_view folder_of(std::string_view path) { return path.substr(0, path.rfind('/') + 1); }

NoteMask notes_in_folder_named(const Snapshot& snapshot, std::string_view name) {
  while (name.starts_with('/') || name.starts_with('"')) name.remove_prefix(1);
  while (name.ends_with('/') || name.ends_with('"')) name.remove_suffix(1);
  const std::string wanted = formatted("/{}/", fold(name));
  std::unordered_map<std::string_view, bool> folders;
  NoteMask notes(snapshot);
  for (std::uint32_t note = 0; note < snapshot.note_slots(); ++note) {
    if (!snapshot.is_live(note)) continue;
    const auto [folder, is_new] = folders.try_emplace(folder_of(snapshot.path(note)));
    if (is_new) folder->second = ('/' + fold(folder->first)).contains(wanted);
    if (folder->second) notes.add(note);
  }
  return notes;
}

// As a list would have it, in which "meeting" is a type and "2025" a year.
Narrowed narrowed_as_list(OpenVault& vault, const Query& query) {
  Query list = query;
  list.text = "notes, list every " + query.text;
  Narrowed narrowed = narrow(vault, list);
  narrowed.query.text = query.text;
  return narrowed;
}

bool has_term(const Query& query, const Term& term) {
  return std::ranges::contains(query.terms, term.words, &Term::words);
}

// Whether the term is part of the name of a person who is a filter.
bool names_person(const Term& term, const Narrowed& narrowed) {
  return std::ranges::any_of(narrowed.labels, [&](const FilterLabel& label) {
    return label.applied && label.kind == FilterLabel::Kind::person &&
           has_term(parse_question(label.label), term);
  });
}

// The verb of "notes I wrote last week".
bool goes_with_date(const Term& term, const Narrowed& narrowed) {
  using enum FilterLabel::Kind;
  return is_one_of(term.words.front(),
                   "wrote written created made took dated edited modified changed updated") &&
         std::ranges::any_of(narrowed.labels, [](const FilterLabel& label) {
           return label.applied && (label.kind == date || label.kind == edited);
         });
}

// "Meetings with Priya" is, but not "meetings with Zed" if there is no Zed.
bool is_only_filters(const Query& typed, const Narrowed& narrowed) {
  if (!narrowed.query.within || !narrowed.query.within->is_the_answer) return false;
  const auto is_left = [&](const Term& term) { return has_term(narrowed.query, term); };
  return std::ranges::all_of(typed.terms, is_left) ||
         std::ranges::all_of(typed.terms, [&](const Term& term) {
           return !is_left(term) || names_person(term, narrowed) || goes_with_date(term, narrowed);
         });
}

// With no terms if the filters say it all.
Narrowed narrowed_subject(OpenVault& vault, const Query& typed, NoteOrder order) {
  Narrowed narrowed = narrowed_as_list(vault, typed);
  const auto is_person = [&](const Term& term) { return names_person(term, narrowed); };
  // A plain word that some notes have as a tag is also looked for in the others.
  const bool is_guess = std::ranges::any_of(narrowed.labels, [&](const FilterLabel& label) {
    return label.label.starts_with('#') && !typed.text.contains('#') && !typed.text.contains("tag");
  });
  if (!is_guess && is_only_filters(typed, narrowed)) {
    // The note about a person is found by the name, not by its date.
    if (order != NoteOrder::best || std::ranges::none_of(typed.terms, is_person)) {
      narrowed.query.terms.clear();
    }
    return narrowed;
  }
  narrowed = narrow(vault, typed);
  std::vector<Term>& terms = narrowed.query.terms;
  if (narrowed.query.within) narrowed.query.within->is_the_answer = false;
  // A note has one spelling of a name at most, and the filter has seen to that.
  std::erase_if(terms, [&](const Term& term) {
    return !has_term(typed, term) || goes_with_date(term, narrowed);
  });
  if (!std::ranges::all_of(terms, is_person)) std::erase_if(terms, is_person);
  return narrowed;
}

class VaultFinding {
 public:
  VaultFinding(OpenVault& vault, const Reach& reach, const Monitor& monitor)
      : vault_(vault), reach_(reach), monitor_(monitor) {}

  std::vector<CardRow> rows_by_name(std::string_view subject) {
    const Query query = query_for(subject);
    if (query.terms.empty()) return {};
    const SearchOptions options{.limit = kNotesFirstRead, .keyword_only = true, .rerank = false};
    const Ranking ranking = vault_.find(query, options, monitor_).result.ranking;
    return card_rows(vault_.root(), ranking, query, {}).rows;
  }

  Narrowed subject_of(const CardSearch& search, bool is_a_name) const {
    const Query query = query_for(search.subject);
    return is_a_name ? Narrowed{query} : narrowed_subject(vault_, query, search.order);
  }

  void add_rows(const CardSearch& search, Query query, FoundNotes& found) {
    // With a date for a subject, no note of that time is the answer, not a reason to look further.
    if (!query.within && range_in(search.subject)) return;
    keep_within_limits(search, query);
    const CardCriteria criteria{search.order, today(), range_in(search.dates),
                                range_in(search.subject)};
    CardRows rows = query.terms.empty() ? rows_by_date(query, criteria)
                                        : rows_by_words(query, criteria, found.notices);
    found.is_cut_short = found.is_cut_short || rows.may_have_more;
    found.rows.append_range(std::move(rows.rows));
  }

 private:
  Query query_for(std::string_view subject) const {
    Query query = parse_question(subject);
    query.folder = reach_.folder;
    query.deeper = reach_.deeper;
    return query;
  }

  void keep_within_limits(const CardSearch& search, Query& query) {
    if (!query.terms.empty() && limits_of(search).empty()) return;
    const auto snapshot = query.within ? query.within->snapshot : vault_.index().snapshot();
    NoteMask notes = NoteMask::of_folder(*snapshot, reach_.folder);
    if (query.within) notes &= NoteMask(*query.within);
    if (const auto range = range_in(search.dates)) notes &= notes_mentioning(*snapshot, *range);
    if (!search.folder.empty()) notes &= notes_in_folder_named(*snapshot, search.folder);
    for (const std::string& filter : search.filters) {
      const auto passing = narrowed_as_list(vault_, parse_question(filter)).query.within;
      // Another snapshot numbers its notes in another way.
      if (passing && passing->snapshot != snapshot) {
        fail(Fault::conflict, "the notes changed during the search; ask again");
      }
      notes &= passing ? NoteMask(*passing) : NoteMask(*snapshot);
    }
    for (const std::string& words : search.words) {
      for (Term& term : parse_question(words).terms) {
        if (term.weight >= 1) notes &= notes_saying(*snapshot, term);
        query.add(std::move(term));
      }
    }
    const bool is_the_answer = query.within && query.within->is_the_answer;
    query.within = NoteSet{snapshot, notes.notes(), is_the_answer};
  }

  CardRows rows_by_words(const Query& query, const CardCriteria& criteria,
                         std::vector<std::string>& notices) {
    const bool by_time = criteria.order != NoteOrder::best || criteria.only;
    for (std::size_t limit = kNotesFirstRead;; limit *= kWidening) {
      const SearchResult result =
          vault_.find(query, {.limit = limit, .rerank = false}, monitor_).result;
      CardRows rows = card_rows(vault_.root(), result.ranking, query, criteria);
      rows.may_have_more = rows.may_have_more && result.ranking.hits.size() == limit;
      if (!by_time || result.ranking.hits.size() < limit || limit >= kMostNotesRead ||
          (!rows.may_have_more && limit > kNotesFirstRead)) {
        notices.append_range(result.notices);
        return rows;
      }
      check_stop(monitor_.stop);
    }
  }

  // Dated notes on the wanted side of today, then those without a date, as they were written.
  CardRows rows_by_date(const Query& query, const CardCriteria& criteria) {
    const Snapshot& snapshot = *query.within->snapshot;
    std::unordered_map<std::string_view, std::uint32_t> numbers;
    for (const std::uint32_t note : query.within->notes) numbers.emplace(snapshot.path(note), note);
    std::vector<NoteEntry> entries = vault_.index().entries();
    std::erase_if(entries, [&](const NoteEntry& entry) { return !numbers.contains(entry.path); });
    const std::string now = date_text(criteria.today);
    const auto group = [&](const NoteEntry& entry) {
      if (entry.date.empty()) return 1;
      return (criteria.order == NoteOrder::next ? entry.date >= now : entry.date <= now) ? 0 : 2;
    };
    const bool rising = criteria.order == NoteOrder::first || criteria.order == NoteOrder::next;
    std::ranges::sort(entries, [&](const NoteEntry& a, const NoteEntry& b) {
      if (group(a) != group(b)) return group(a) < group(b);
      const auto time_a = std::tie(a.date, a.written, a.path);
      const auto time_b = std::tie(b.date, b.written, b.path);
      return rising && group(a) != 2 ? time_a < time_b : time_b < time_a;
    });
    Ranking ranking;
    for (const NoteEntry& entry :
         std::span(entries).first(std::min(entries.size(), kMostReadByDate))) {
      check_stop(monitor_.stop);
      ranking.hits.push_back(
          {.note = snapshot.read(numbers[entry.path]), .score = 1, .passages = {{0, 0}}});
    }
    CardRows rows = card_rows(vault_.root(), ranking, query, criteria);
    rows.may_have_more = entries.size() > kMostReadByDate;
    return rows;
  }

  OpenVault& vault_;
  const Reach& reach_;
  const Monitor& monitor_;
};

std::vector<CardRow> rows_by_name(std::string_view subject, const Reach& reach,
                                  const Monitor& monitor) {
  std::vector<CardRow> rows;
  for (OpenVault* vault : reach.vaults) {
    rows.append_range(VaultFinding(*vault, reach, monitor).rows_by_name(subject));
  }
  return rows;
}

}  // namespace

std::optional<CardSearch> search_for(const NoteRequest& request, const Reach& reach,
                                     const Monitor& monitor) {
  CardSearch search{request.subject, request.order};
  if (request.proof == NoteRequest::Proof::none && request.order == NoteOrder::best) return search;
  const std::vector<CardRow> rows = rows_by_name(request.subject, reach, monitor);
  const auto needed = request.proof == NoteRequest::Proof::name_is_subject
                          ? CardRow::Name::is_subject
                          : CardRow::Name::has_words;
  if (request.proof != NoteRequest::Proof::none) {
    const bool is_named =
        std::ranges::any_of(rows, [&](const CardRow& row) { return row.name >= needed; });
    return is_named ? std::optional(search) : std::nullopt;
  }
  const std::string words = fold(request.order_words);
  if (std::ranges::any_of(rows, [&](const CardRow& row) {
        return fold(row.span.note->document.title).contains(words);
      })) {
    const std::string_view typed = request.order_words;
    return CardSearch{formatted("{} {}", typed.substr(0, typed.rfind(' ')), request.subject)};
  }
  return search;
}

bool add_limit(CardSearch& search, const CardReply& reply, const Reach& reach) {
  const auto has_folder = [&](OpenVault* vault) {
    return !notes_in_folder_named(*vault->index().snapshot(), reply.words).empty();
  };
  const auto has_filter = [&](OpenVault* vault) {
    const Query typed = parse_question(reply.words);
    return is_only_filters(typed, narrowed_as_list(*vault, typed));
  };
  const bool is_about = reply.kind == CardReply::Kind::only_about;
  if (!is_about && range_in(reply.words)) {
    search.dates = reply.words;
  } else if ((reply.kind == CardReply::Kind::only_folder && !reply.words.starts_with('#')) ||
             (!is_about && std::ranges::any_of(reach.vaults, has_folder))) {
    search.folder = reply.words;
  } else if (std::ranges::any_of(reach.vaults, has_filter) ||
             (reply.words.starts_with('#') && !reply.words.contains(' '))) {
    search.filters.push_back(reply.words);
  } else if (is_about) {
    search.words.push_back(reply.words);
  } else {
    return false;
  }
  return true;
}

std::vector<std::string> limits_of(const CardSearch& search) {
  std::vector<std::string> limits;
  if (const auto range = range_in(search.dates)) limits.push_back(range_text(*range));
  if (!search.folder.empty()) limits.push_back("in " + search.folder);
  limits.append_range(search.filters);
  for (const std::string& words : search.words) limits.push_back("about " + words);
  return limits;
}

FoundNotes find_rows(const CardSearch& search, const Reach& reach, const Monitor& monitor) {
  // "Project Gangway" is a name before it is a type and a word.
  const bool is_a_name = search.order == NoteOrder::best && !range_in(search.subject) &&
                         !search.subject.contains('#') &&
                         std::ranges::contains(rows_by_name(search.subject, reach, monitor),
                                               CardRow::Name::is_subject, &CardRow::name);
  FoundNotes found;
  std::vector<Narrowed> subjects;
  for (OpenVault* vault : reach.vaults) {
    subjects.push_back(VaultFinding(*vault, reach, monitor).subject_of(search, is_a_name));
    found.filters.offer(subjects.back().labels);
  }
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    if (!found.filters.holds_for(subjects[i].labels)) continue;
    VaultFinding(*reach.vaults[i], reach, monitor).add_rows(search, subjects[i].query, found);
  }
  settle_rows(found.rows, search.order);
  found.total = found.rows.size();
  found.first_is_ahead = first_is_clearly_ahead(found.rows, search.order);
  found.rows.resize(std::min(found.total, kCardRows));
  finish_rows(found.rows);
  return found;
}

}  // namespace ibid
