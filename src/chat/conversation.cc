#include "chat/conversation.h"

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "chat/written_answer.h"
#include "retrieval/follow_up.h"

namespace ibid {
namespace {

constexpr std::size_t kQuotedFrom = 100'000;  // Bytes of pinned notes.
constexpr std::size_t kMarkerBytes = 8;
// The words of a question have faded from the search after this many more.
constexpr std::size_t kQuestionsCarried = 6;
constexpr std::string_view kNoNotes = "This vault has no notes to answer from.";

Answer said_at_once(Answer answer, const TurnContext& context) {
  context.on_event({.kind = Event::Kind::sources, .sources = answer.sources});
  context.on_event({Event::Kind::text, answer.text});
  return answer;
}

Query query_for(std::string_view question, std::span<const Exchange> history,
                std::span<const Pinned> pinned) {
  // "This" is what is on the screen, not what was last spoken of.
  const bool points_at_screen = std::ranges::any_of(pinned, [&](const Pinned& one) {
    return one.selection || (one.is_open && ascii_lower(question).contains("this"));
  });
  Query previous;
  if (!points_at_screen) {
    for (const Exchange& exchange : history.last(std::min(history.size(), kQuestionsCarried))) {
      previous = whole_question(exchange.question, previous);
    }
  }
  return whole_question(question, previous);
}

Evidence evidence_for(const Query& query, const TurnContext& context, std::size_t budget) {
  Evidence evidence = context.find_evidence(query, budget);
  for (const std::string& notice : evidence.notices) {
    context.on_event({Event::Kind::notice, notice});
  }
  return evidence;
}

Answer answer_by(ChatModel& model, std::string_view question, const Query& query,
                 const History& history, const TurnContext& context) {
  context.on_event({.kind = Event::Kind::model, .model = &model});
  const PromptBudget budget = prompt_budget(model.context_tokens(), question);
  const Evidence evidence = evidence_for(query, context, budget.evidence);
  Answer answer{.model = model.name()};
  std::vector<std::string> sources;
  std::size_t size = 0;
  for (const Span& excerpt : evidence.excerpts) {
    std::string text = source_text(excerpt);
    size += text.size() + kMarkerBytes;
    // However short, very many excerpts overflow by their titles alone.
    if (size > budget.evidence + budget.history && !sources.empty()) {
      context.on_event({Event::Kind::notice,
                        formatted("The model has room for only {} of {}; choose fewer notes.",
                                  sources.size(), count_of(evidence.excerpts.size(), "excerpt"))});
      break;
    }
    sources.push_back(std::move(text));
    answer.sources.push_back({static_cast<int>(sources.size()), excerpt, false});
  }
  context.on_event({.kind = Event::Kind::sources, .sources = answer.sources});
  if (!model.is_local()) {
    context.on_event({Event::Kind::notice,
                      formatted("{} is not on this machine; the {} and {} go to it.", model.name(),
                                history.exchanges.empty() ? "question" : "conversation",
                                count_of(sources.size(), "excerpt"))});
  }
  const std::string excerpts =
      numbered_excerpts(sources) +
      focus_text(std::span(evidence.excerpts).first(sources.size()), context.pinned);
  const std::vector<Exchange> told =
      recall(history, model, budget, excerpts.size(), context.on_event, context.stop);
  context.on_event({Event::Kind::status, formatted("Waiting for {}", model.name())});
  return written_answer(model, build_request(question, excerpts, told, budget), std::move(answer),
                        context);
}

}  // namespace

void check_question(std::string_view question) {
  if (trim(question).empty()) fail(Fault::usage, "the question is empty");
  if (question.size() > Query::kMaxBytes) {
    fail(Fault::limit, "the question is longer than {}; attach the text as a file instead",
         size_text(Query::kMaxBytes));
  }
}

Answer answer_question(std::string_view question, const History& history,
                       const TurnContext& context) {
  check_question(question);
  question = trim(question);
  if (!context.has_notes) return said_at_once({.text = std::string(kNoNotes)}, context);
  const Query query = query_for(question, history.exchanges, context.pinned);
  if (const auto model = context.model()) {
    return answer_by(*model, question, query, history, context);
  }
  const Evidence evidence = evidence_for(query, context, kQuotedFrom);
  return said_at_once(evidence.quotes.empty() ? Answer{.text = std::string(kNoMatch)}
                                              : quoted_answer(evidence.quotes),
                      context);
}

}  // namespace ibid
