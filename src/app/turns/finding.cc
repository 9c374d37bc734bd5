#include "app/turns/finding.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/turns/note_finder.h"
#include "base/text.h"
#include "grounding/saved/link_writer.h"
#include "grounding/saved/passage_match.h"

namespace ibid {
namespace {

using Texts = std::vector<std::string>;

constexpr std::array<std::string_view, 4> kOrders = {"best", "next", "last", "first"};

bool is_card(const Json* card) { return card != nullptr && card->is_object(); }

Json search_json(const CardSearch& search) {
  return {{"order", kOrders.at(std::to_underlying(search.order))},
          {"dates", search.dates},
          {"folder", search.folder},
          {"filters", search.filters},
          {"words", search.words}};
}

CardSearch search_of(const Json& card) {
  const Json& search = card.at("search");
  const auto* const order = std::ranges::find(kOrders, search.at("order").get<std::string>());
  return {card.at("subject"),
          static_cast<NoteOrder>(order - kOrders.begin()),
          search.at("dates"),
          search.at("folder"),
          search.at("filters").get<Texts>(),
          search.at("words").get<Texts>()};
}

Json row_json(const Span& span, Json why, const std::string& when) {
  Json row = to_json(span, "text");
  row["why"] = std::move(why);
  row["folder"] = Path(span.note->path).parent_path().native();
  if (!when.empty()) row["when"] = when;
  return row;
}

std::string cited_name(const Source& source) {
  return formatted("{} [{}]", as_plain_markdown(source.span.note->document.title), source.number);
}

std::string summary_of(const CardSearch& search, const FoundNotes& found,
                       std::span<const Source> sources) {
  std::string subject = search.subject.empty() ? "" : formatted(" for “{}”", search.subject);
  if (const Texts limits = limits_of(search); !limits.empty()) {
    subject += formatted(" (only {})", join(limits, ", "));
  }
  subject = as_plain_markdown(subject);
  if (sources.empty()) return formatted("Found no note{}.", subject);
  Texts names;
  std::ranges::transform(sources, std::back_inserter(names), cited_name);
  std::string order;
  if (search.order != NoteOrder::best && found.rows.front().timing != CardRow::Timing::none) {
    constexpr std::array<std::string_view, 4> kFirst = {"", "soonest", "latest", "oldest"};
    if (found.total > 1)
      order = formatted(", {} first", kFirst.at(std::to_underlying(search.order)));
  } else if (search.order != NoteOrder::best) {
    order = search.order == NoteOrder::next ? ", with no date ahead" : ", with no past date";
  }
  return formatted("Found {}{}{}{}: {}{}.", found.is_cut_short ? "at least " : "",
                   count_of(found.total, "note"), subject, order, join(names, "; "),
                   found.total > sources.size() ? "; and more" : "");
}

Answer new_card(const CardSearch& search, const FoundNotes& found, bool may_open,
                const EventSink& on_event) {
  for (const std::string& notice : found.notices) on_event({Event::Kind::notice, notice});
  found.filters.show(on_event);

  Answer answer{.status = found.rows.empty() ? AnswerStatus::no_match : AnswerStatus::grounded};
  Json card = {{"subject", search.subject}, {"notes", Json::array()},
               {"total", found.total},      {"only", limits_of(search)},
               {"may_open", may_open},      {"search", search_json(search)}};
  for (const CardRow& row : found.rows) {
    Json why = row.why;
    for (const FilterLabel& label : found.filters.labels()) {
      if (label.applied) why.push_back(label.label);
    }
    card["notes"].push_back(
        row_json(row.span, std::move(why), row.when ? date_text(*row.when) : ""));
    answer.sources.push_back({static_cast<int>(answer.sources.size()) + 1, row.span, true});
  }
  if (may_open && found.first_is_ahead) card["open"] = 0;
  answer.text = summary_of(search, found, answer.sources);
  add_detail(on_event, "card", std::move(card));
  return answer;
}

// The row's place in its note as that is now. Throws, with the reason, if it cannot be read.
Span reread(const Json& row, const Reach& reach) {
  const auto vault = std::ranges::find(reach.vaults, row.value("vault_id", ""), &OpenVault::id);
  if (vault == reach.vaults.end()) fail(Fault::not_found, "its vault is not searched here");
  auto note = (*vault)->read_note(row.at("path").get<std::string>());
  const Range range =
      find_whole(note->document.text, row.at("text").get<std::string>(), row.at("start"))
          .value_or(note->document.passages.front().range);
  return span_at((*vault)->root(), std::move(note), range);
}

// From 0; it may be past the end. Nothing for an "it" that could be several.
std::optional<std::size_t> row_meant(int row, const Json& card) {
  const std::size_t count = card.at("notes").size();
  if (row == CardReply::kLastRow) return std::max<std::size_t>(count, 1) - 1;
  if (row != CardReply::kOpenedRow) return row - 1;
  if (card.contains("open")) return card["open"].get<std::size_t>();
  return count == 1 ? std::optional<std::size_t>(0) : std::nullopt;
}

// The card again, so that the next follow-up has it too.
Answer open_row(std::size_t chosen, const Json& last_card, const Reach& reach,
                const EventSink& on_event) {
  const Json& rows = last_card.at("notes");
  Json card = last_card;
  card.erase("open");
  card["notes"].clear();
  Answer answer{.text = formatted("There is no number {}; the list has {}.", chosen + 1,
                                  count_of(rows.size(), "note"))};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    try {
      const Span span = reread(rows[i], reach);
      answer.sources.push_back({static_cast<int>(answer.sources.size()) + 1, span, i == chosen});
      card["notes"].push_back(row_json(span, rows[i].at("why"), rows[i].value("when", "")));
      if (i != chosen) continue;
      card["open"] = answer.sources.size() - 1;
      answer.text = formatted("Here is {}.", cited_name(answer.sources.back()));
      answer.status = AnswerStatus::grounded;
    } catch (const Error& error) {
      if (i != chosen) continue;
      answer.text =
          as_plain_markdown(formatted("Number {} cannot be opened: {}.", i + 1, error.what()));
    }
  }
  add_detail(on_event, "card", std::move(card));
  return answer;
}

}  // namespace

Json card_before(Conversations& store, std::string_view turn) {
  const std::vector<PastTurn> turns = store.turns_before(turn);
  for (auto past = turns.rbegin(); past != turns.rend(); ++past) {
    if (past->card_subject) {
      return parse_json(store.turn(past->id).details, "a saved turn").at("card");
    }
    const auto reply = parse_card_reply(past->question);
    if (!reply || reply->kind != CardReply::Kind::read) break;
  }
  return {};
}

std::optional<Answer> find_notes(const Reach& reach, std::string_view question,
                                 const Json* last_card, const EventSink& on_event,
                                 const Monitor& monitor) {
  if (reach.vaults.empty()) return std::nullopt;
  const auto reply = is_card(last_card) ? parse_card_reply(question) : std::nullopt;
  if (reply && reply->kind == CardReply::Kind::open) {
    // After a list, "open it" can only mean the best.
    const std::size_t row = row_meant(reply->rows.front(), *last_card).value_or(0);
    return open_row(row, *last_card, reach, on_event);
  }
  const auto rows_of = [&](const CardSearch& search) {
    on_event({Event::Kind::status, "Searching"});
    return find_rows(search, reach, monitor);
  };
  if (reply && reply->kind != CardReply::Kind::read) {
    if (CardSearch search = search_of(*last_card); add_limit(search, *reply, reach)) {
      return new_card(search, rows_of(search), last_card->at("may_open"), on_event);
    }
  }
  const auto request = parse_note_request(question);
  const auto search = request ? search_for(*request, reach, monitor) : std::nullopt;
  if (!search) return std::nullopt;
  const FoundNotes found = rows_of(*search);
  if (request->needs_a_row && found.rows.empty()) return std::nullopt;
  return new_card(*search, found, request->may_open, on_event);
}

std::vector<Pinned> notes_of_card(const Reach& reach, std::string_view question,
                                  const Json* last_card, const EventSink& on_event) {
  const auto reply = is_card(last_card) ? parse_card_reply(question) : std::nullopt;
  if (!reply || reply->kind != CardReply::Kind::read) return {};
  // Then "it" and "these" are what the user has just pointed at.
  if (reach.vaults.empty() || std::ranges::any_of(reach.pinned, [](const Pinned& one) {
        return one.selection.has_value();
      })) {
    return {};
  }
  const Json& rows = last_card->at("notes");
  std::vector<bool> wanted(rows.size(), reply->rows.empty());
  for (const int row : reply->rows) {
    const auto meant = row_meant(row, *last_card);
    if (!meant || *meant >= rows.size()) return {};
    wanted[*meant] = true;
  }
  std::vector<Pinned> notes;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    try {
      if (!wanted[i]) continue;
      const Span span = reread(rows[i], reach);
      OpenVault& vault = **std::ranges::find(reach.vaults, Path(span.vault), &OpenVault::root);
      if (const auto reason = reach.off_limits.reason(vault, *span.note)) {
        fail(Fault::unavailable, "{}", *reason);
      }
      notes.push_back({span.vault, span.note});
    } catch (const Error& error) {
      on_event({Event::Kind::notice,
                formatted("{} was left out: {}", rows[i].value("path", ""), error.what())});
    }
  }
  if (notes.empty() && !rows.empty()) {
    fail(Fault::not_found, "none of those notes can be read; search again");
  }
  return notes;
}

}  // namespace ibid
