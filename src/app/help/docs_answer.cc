#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/help/help_question.h"
#include "base/text.h"
#include "tools/help/manual_search.h"

namespace ibid {
namespace {

constexpr std::string_view kNotCovered =
    "ibid's docs do not cover that. Try other words, or `/help` for the contents.";
// A small model that is told of a manual answers "Open the manual".
constexpr std::string_view kBackground = "ibid is the app that I am using.\n\n";
constexpr std::size_t kQuotedFrom = 20'000;
constexpr std::size_t kSectionsNamed = 3;

// The reranker helps if it is there, but the docs never wait for a download.
Relevance relevance_to(const Query& query, App& app, const std::stop_token& stop) try {
  const Settings settings = app.settings();
  if (!ai_is_on(settings) || settings.text(setting::kRerank) != "on") return {};
  return Reranking().relevance_to(query.text, app.home(), Language::english, stop);
} catch (const Error& error) {
  if (error.fault() == Fault::cancelled) throw;
  return {};
}

// The section alone, as a note whose ranges are still those of its page.
Pinned pinned_section(const HelpSection& section) {
  auto note = std::make_shared<Note>(*section.span.note);
  std::erase_if(note->document.passages, [&](const Passage& passage) {
    return passage.range.end <= section.span.range.start ||
           passage.range.start >= section.span.range.end;
  });
  if (note->document.passages.empty()) return {section.span.vault, section.span.note};
  return {section.span.vault, std::move(note)};
}

// A pinned section hides the rest of its page, to which a later question may have moved on.
bool stays_attached(const HelpQuestion& question, const Ranking& ranking) {
  if (question.section == nullptr) return false;
  if (!question.is_guess || ranking.hits.empty()) return true;
  const Hit& best = ranking.hits.front();
  const Span& attached = question.section->span;
  return best.note->path != attached.note->path ||
         attached.range.contains(best.best_passage().range);
}

void tell_sections(const HelpQuestion& question, std::span<const HelpSection* const> sections,
                   const EventSink& on_event) {
  Json docs = {{"sections", Json::array()}, {"guessed", question.is_guess}};
  for (const HelpSection* section : sections) docs["sections"].push_back(to_json(*section));
  add_detail(on_event, "docs", std::move(docs));
}

// Its links to other pages become ones that work wherever the text goes.
std::string linked_text(const Span& span) {
  const HelpPage& page = page_of(section_around(span));
  const Document& document = page.note->document;
  std::string text;
  std::uint32_t done = span.range.start;
  for (const Link& link : document.links) {
    if (link.external || link.range.start < done || !span.range.contains(link.range)) continue;
    text += document.slice({done, link.range.start});
    if (const HelpSection* to = linked_section(page, link)) {
      text += formatted("[{}]({}/{})", link.label, kHelpVault, to->address);
    } else if (!link.embed) {
      text += link.label;
    }
    done = link.range.end;
  }
  return std::string(trim(text += document.slice({done, span.range.end})));
}

// Unlike a note's, a quote from the docs keeps its links, and a row stays one of a table.
std::string quote_text(const Span& quote) {
  const Document& document = quote.note->document;
  if (const auto header = table_header_at(document, quote.range.start);
      header && header->start < quote.range.start) {
    const std::string_view names = trim(document.slice(*header));
    const std::string_view line = names.substr(0, names.find('\n'));
    std::string rule = "|";
    for (auto bars = std::ranges::count(line, '|'); bars > 1; --bars) rule += "---|";
    return formatted("{}\n{}\n{}\n\n", line, rule, linked_text(quote));
  }
  const auto blocks = overlapping(document.blocks, quote.range);
  if (blocks.size() == 1 && blocks.front().kind == BlockKind::paragraph) {
    return collapse_spaces(linked_text(quote)) + ' ';
  }
  const std::string text = quoted_answer({&quote, 1}).text;
  return text.substr(0, text.rfind('['));
}

Answer quoted_docs(std::span<const Span> quotes) {
  Answer answer = quoted_answer(quotes);
  std::vector<std::string> texts;
  texts.reserve(answer.sources.size());
  for (const Source& source : answer.sources) {
    texts.push_back(formatted("{}[{}]", quote_text(source.span), source.number));
  }
  answer.text = join(texts, "\n\n");
  return answer;
}

Answer shown_section(const HelpQuestion& question, const EventSink& on_event) {
  std::vector<const HelpSection*> sections = {question.section};
  sections.append_range(question.related);
  tell_sections(question, sections, on_event);
  return {.text = linked_text(question.section->span) + "\n\n[1]",
          .status = AnswerStatus::grounded,
          .sources = {{1, question.section->span, true}}};
}

Answer contents(const HelpQuestion& question, const EventSink& on_event) {
  tell_sections(question, {}, on_event);
  Answer answer{.text = "Ask how to do something, or name a topic after `/help`:\n",
                .status = AnswerStatus::unverified};
  for (const HelpPage& page : help_pages()) {
    const HelpSection& top = page.sections.front();
    answer.text += formatted("\n- [{}]({}/{})", top.title, kHelpVault, top.address);
  }
  return answer;
}

// "What is ibid?" has no word to search for, and the README starts with its answer.
std::optional<Evidence> introduction_for(const Query& query) {
  if (query.terms.size() != 1 || query.terms.front().words.front() != "ibid") return std::nullopt;
  Span span = help_pages().front().sections.front().span;
  span.range =
      std::ranges::find(span.note->document.blocks, BlockKind::paragraph, &Block::kind)->range;
  return Evidence{.excerpts = {span}, .quotes = {span}};
}

// Those of the best sentences, and those to which their paragraphs link.
std::vector<const HelpSection*> sections_of(const Evidence& evidence) {
  std::vector<const HelpSection*> sections;
  const auto add = [&](const HelpSection* section) {
    if (section == nullptr || std::ranges::contains(sections, section)) return;
    if (sections.size() < kSectionsNamed) sections.push_back(section);
  };
  for (const Span& quote : evidence.quotes) {
    const HelpSection& section = section_around(quote);
    add(&section);
    const Document& document = quote.note->document;
    for (const Block& block : overlapping(document.blocks, quote.range)) {
      for (const Link& link : document.links) {
        if (block.range.contains(link.range)) add(linked_section(page_of(section), link));
      }
    }
  }
  return sections;
}

}  // namespace

Answer answer_from_docs(App& app, const HelpQuestion& question, const History& history,
                        TurnContext context) {
  const EventSink& on_event = context.on_event;
  if (question.words.empty()) {
    return said_at_once(question.section != nullptr ? shown_section(question, on_event)
                                                    : contents(question, on_event),
                        on_event);
  }
  on_event({Event::Kind::status, "Searching the docs"});
  const Query& query = question.query;
  const Relevance relevance = relevance_to(query, app, context.stop);
  const Ranking ranking = rank_help(query, relevance);
  std::vector<Pinned> pinned;
  if (stays_attached(question, ranking)) pinned.push_back(pinned_section(*question.section));
  context.find_evidence = [&](const Query& /*for_notes*/, Readership readership) {
    Evidence evidence =
        gather_evidence({.query = query,
                         .searches = {{std::string(kHelpVault), &ranking, {}, relevance}},
                         .pinned = pinned,
                         .budget = readership.budget,
                         .generous = readership.kind == Readership::Kind::remote_model});
    evidence = introduction_for(query).value_or(std::move(evidence));
    // They speak of notes.
    evidence.notices.clear();
    evidence.tally.reset();
    tell_sections(question, sections_of(evidence), on_event);
    return evidence;
  };
  // A model that is given nothing would invent a feature.
  const Evidence found = context.find_evidence(query, {Readership::Kind::user, kQuotedFrom});
  if (found.quotes.empty()) return said_at_once({.text = std::string(kNotCovered)}, on_event);
  std::unique_ptr<ChatModel> model = context.model();
  if (!model) return said_at_once(quoted_docs(found.quotes), on_event);
  context.model = [&] { return std::move(model); };
  context.embed = [](std::span<const std::string>) { return std::vector<Embedding>(); };
  context.memory = kBackground;
  return answer_question(question.words, history, context);
}

}  // namespace ibid
