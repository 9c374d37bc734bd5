#include "chat/conversation.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "chat/commands.h"
#include "chat/task_loop.h"
#include "retrieval/follow_up.h"

namespace ibid {
namespace {

constexpr std::size_t kQuotedFrom = 100'000;  // Bytes of pinned notes.
// The words of a question have faded from the search after this many more.
constexpr std::size_t kQuestionsCarried = 6;
constexpr std::size_t kGuidedEvidence = 400;
constexpr std::size_t kRewordingBytes = 300;
constexpr int kRewordingTokens = 60;
constexpr float kRewordingWeight = 0.6F;
constexpr std::string_view kNoNotes = "This vault has no notes to answer from.";

Query query_for(std::string_view question, std::span<const std::string> asked,
                std::span<const Pinned> pinned) {
  // "This" is what is on the screen, not what was last spoken of.
  const bool points_at_screen = std::ranges::any_of(pinned, [&](const Pinned& one) {
    return one.selection || (one.is_open && ascii_lower(question).contains("this"));
  });
  Query previous;
  if (!points_at_screen) {
    for (const std::string& earlier : asked.last(std::min(asked.size(), kQuestionsCarried))) {
      previous = whole_question(earlier, previous);
    }
  }
  return whole_question(question, previous);
}

Evidence evidence_for(const Query& query, const TurnContext& context, Readership readership) {
  Evidence evidence = context.find_evidence(query, readership);
  for (const std::string& notice : evidence.notices) {
    context.on_event({Event::Kind::notice, notice});
  }
  if (evidence.tally) {
    add_detail(context.on_event, "tally",
               {{"read", evidence.tally->read}, {"total", evidence.tally->total}});
  }
  return evidence;
}

std::string rewording(ChatModel& model, std::string_view question, const History& history,
                      const Prefix& prefix, const PromptBudget& budget,
                      const TurnContext& context) {
  context.on_event({Event::Kind::status, "Rewording the question"});
  std::string last;
  if (!history.exchanges.empty()) {
    last = formatted("The question before it: {}\nIts answer: {}\n\n",
                     clip(history.exchanges.back().question, kRewordingBytes),
                     clip(history.exchanges.back().answer, kRewordingBytes));
  }
  // Behind the usual system message, which thus stays cached.
  ChatRequest request = build_request(prefix, "", "", {}, budget);
  request.messages.back().text = formatted(
      "{}Do not answer this question. Write it again on one line for a search engine, complete "
      "in itself and with other words for its key terms: {}",
      last, question);
  request.max_output_tokens = kRewordingTokens;
  const Reply reply = model.stream(request, [](const Delta&) {}, context.stop);
  context.on_event({.kind = Event::Kind::usage, .usage = reply.usage});
  const std::string_view text = trim(reply.message.text);
  return std::string(clip(text.substr(0, text.find('\n')), kRewordingBytes));
}

// The model's words are added to the user's, so that a poor rewording loses nothing. They stand
// alone only if the user's words are so far from the notes that nothing matches.
Evidence evidence_for_both(Query query, const std::string& reworded, const TurnContext& context,
                           Readership readership) {
  if (reworded.empty()) return evidence_for(query, context, readership);
  add_detail(context.on_event, "rewritten", reworded);
  const Query other = parse_question(reworded);
  for (Term term : other.terms) {
    term.weight *= kRewordingWeight;
    query.add(std::move(term));
  }
  query.lookup.reset();
  Evidence evidence = evidence_for(query, context, readership);
  return evidence.excerpts.empty() ? evidence_for(other, context, readership) : evidence;
}

void keep_first_note(Evidence& evidence) {
  if (evidence.excerpts.empty()) return;
  const auto first = evidence.excerpts.front().note;
  for (auto* spans : {&evidence.excerpts, &evidence.quotes}) {
    std::erase_if(*spans, [&](const Span& span) { return span.note != first; });
  }
  evidence.connections.clear();
}

Answer answer_by(ChatModel& reached, std::string_view question, const Query& query,
                 const History& history, const TurnContext& context) {
  using enum Readership::Kind;
  context.on_event({.kind = Event::Kind::model, .model = &reached});
  const std::optional<SlashCommand> command = parse_command(question);
  TaskLoop task(reached, context.equip(reached), question, context);
  ChatModel& model = task.model();
  const Prefix prefix = task.prefix();
  const std::string request = command ? command->request : std::string(question);
  const std::string screen = task.screen();
  const PromptBudget budget =
      prompt_budget(task.context_tokens(), prefix, request, context.memory + screen);
  const std::string reworded =
      context.rewrite ? rewording(model, question, history, prefix, budget, context) : "";
  // Such a model writes what it has read last rather than what was asked, so it reads little.
  const bool reads_little = task.is_guided() && context.pinned.empty();
  const std::size_t room =
      reads_little ? std::min(budget.evidence, kGuidedEvidence) : budget.evidence;
  Evidence evidence = evidence_for_both(query, reworded, context,
                                        {model.is_local() ? local_model : remote_model, room});
  if (reads_little) keep_first_note(evidence);
  const PromptNotes notes = prompt_notes(evidence, context.pinned, budget, prefix.mode);
  if (notes.excerpts < evidence.excerpts.size()) {
    context.on_event({Event::Kind::notice,
                      formatted("The model has room for only {} of {}; choose fewer notes.",
                                notes.excerpts, count_of(evidence.excerpts.size(), "excerpt"))});
  }
  Answer answer{.model = model.name()};
  for (const Span& excerpt : std::span(evidence.excerpts).first(notes.excerpts)) {
    answer.sources.push_back({static_cast<int>(answer.sources.size()) + 1, excerpt, false});
  }
  context.on_event({.kind = Event::Kind::sources, .sources = answer.sources});
  if (!evidence.quotes.empty() && !evidence.tally) {
    add_detail(context.on_event, "quote", to_json(evidence.quotes.front(), "quote"));
  }
  if (!model.is_local()) {
    context.on_event(
        {Event::Kind::notice,
         formatted("{} is not on this machine; the {} and {} go to it.{}", model.name(),
                   history.exchanges.empty() ? "question" : "conversation",
                   count_of(notes.excerpts, "excerpt"),
                   prefix.tools.empty() ? "" : " So does what its tools read.")});
  }
  const std::vector<Exchange> told =
      recall(history, model, budget, notes.text.size(), context.on_event, context.stop);
  ChatRequest first =
      build_request(prefix, request, context.memory + notes.text + screen, told, budget);
  add_detail(context.on_event, "context",
             context_spent(first, model.context_tokens(), context.memory, notes.text + screen));
  return task.run(std::move(first), {std::move(answer), request, evidence.connections});
}

}  // namespace

Answer said_at_once(Answer answer, const EventSink& on_event) {
  on_event({.kind = Event::Kind::sources, .sources = answer.sources});
  on_event({Event::Kind::text, answer.text});
  return answer;
}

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
  if (!context.has_notes) return said_at_once({.text = std::string(kNoNotes)}, context.on_event);
  // The name of a command is nothing to search for.
  const std::optional<SlashCommand> command = parse_command(question);
  const Query query = query_for(command && !command->words.empty() ? command->words : question,
                                history.asked, context.pinned);
  if (const auto model = context.model()) {
    return answer_by(*model, question, query, history, context);
  }
  const Evidence evidence = evidence_for(query, context, {Readership::Kind::user, kQuotedFrom});
  return said_at_once(evidence.quotes.empty() ? Answer{.text = std::string(kNoMatch)}
                                              : quoted_answer(evidence.quotes),
                      context.on_event);
}

}  // namespace ibid
