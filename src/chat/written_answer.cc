#include "chat/written_answer.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "grounding/cited_text.h"

namespace ibid {
namespace {

using claims::CitedText;
using claims::Claim;
using claims::Verdict;

constexpr std::size_t kQuotedBytes = 80;

Span part_of(const Span& span, Range range) { return span_at(span.vault, span.note, range); }

Json claims_detail(std::span<const Claim> claims, std::span<const Source> sources) {
  Json list = Json::array();
  for (const Claim& claim : claims) {
    Json support = Json::array();
    for (const Verdict::Sentence& sentence : claim.verdict.sentences) {
      const Source& source = sources[sentence.source];
      support.emplace_back(Json{{"n", source.number}})
          .update(to_json(part_of(source.span, sentence.range), "quote"));
    }
    Json& entry = list.emplace_back(Json{{"text", claim.text},
                                         {"start", claim.start},
                                         {"end", claim.end},
                                         {"supported", claim.is_supported()},
                                         {"support", std::move(support)}});
    if (!claim.is_supported()) entry["reason"] = claim.verdict.reason;
  }
  return list;
}

// From the first to the last sentence that a claim was held against.
void narrow(std::span<Source> sources, std::span<const Claim> claims) {
  std::vector<std::optional<Range>> used(sources.size());
  for (const Claim& claim : claims) {
    for (const auto& [source, range] : claim.verdict.sentences) {
      const Range before = used[source].value_or(range);
      used[source] = Range{std::min(before.start, range.start), std::max(before.end, range.end)};
    }
  }
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (const auto range = used[i]; range && sources[i].cited) {
      sources[i].span = part_of(sources[i].span, *range);
    }
  }
}

void add_cautions(const CitedText& text, Answer& answer) {
  for (const int number : text.invented()) {
    answer.cautions.push_back(formatted(
        "The model cited a source {} that it was never given; that is shown as [?].", number));
  }
  for (const Claim& claim : text.claims()) {
    if (claim.is_supported()) continue;
    const std::string_view start = clip(claim.text, kQuotedBytes);
    answer.cautions.push_back(formatted("{} \"{}{}\": {}.", kFlag, start,
                                        start.size() < claim.text.size() ? "…" : "",
                                        claim.verdict.reason));
  }
}

AnswerStatus status_of(const CitedText& text) {
  const auto is_unfounded = [](const Claim& claim) {
    return claim.verdict.kind == Verdict::Kind::unfounded;
  };
  const bool only_declines = text.declines() && text.claims().empty();
  if ((text.cited().empty() || only_declines) && text.invented().empty() &&
      std::ranges::all_of(text.claims(), is_unfounded)) {
    return text.declines() || !text.claims().empty() ? AnswerStatus::not_from_notes
                                                     : AnswerStatus::unverified;
  }
  return text.invented().empty() && std::ranges::all_of(text.claims(), &Claim::is_supported)
             ? AnswerStatus::grounded
             : AnswerStatus::check_citations;
}

}  // namespace

Answer written_answer(ChatModel& model, const ChatRequest& request, Answer answer,
                      const TurnContext& context, std::string_view question,
                      std::span<const std::string> connections) {
  claims::Basis basis{.connections = {connections.begin(), connections.end()},
                      .question = std::string(question),
                      .embed = context.embed};
  for (const Source& source : answer.sources) basis.sources.push_back(source.span);
  const claims::Support support(std::move(basis));
  std::optional<CitedText> text;
  const auto start = [&] {
    text.emplace(support,
                 [&](std::string_view more) { context.on_event({Event::Kind::text, more}); });
  };
  start();
  const auto on_delta = [&](const Delta& delta) {
    switch (delta.kind) {
      case Delta::Kind::status:
        return context.on_event({Event::Kind::status, delta.text});
      case Delta::Kind::reasoning:
        return context.on_event({Event::Kind::reasoning, delta.text});
      case Delta::Kind::text:
        return text->feed(delta.text);
      case Delta::Kind::rethink:
        start();
        return context.on_event({Event::Kind::rethink, {}});
    }
  };
  const auto finish = [&] {
    text->finish();
    if (!text->claims().empty())
      add_detail(context.on_event, "claims", claims_detail(text->claims(), answer.sources));
  };
  Reply reply;
  try {
    reply = model.stream(request, on_delta, context.stop);
  } catch (const Error&) {
    // What was written is kept, so its last sentence must not lose its markers.
    finish();
    throw;
  }
  finish();
  context.on_event({.kind = Event::Kind::usage, .usage = reply.usage});
  if (text->text().empty()) {
    fail(Fault::unavailable, "{} gave no answer{}", model.name(),
         reply.cut_short ? ": it used up its room on reasoning" : "");
  }
  answer.text = text->text();
  for (Source& source : answer.sources) source.cited = text->cited().contains(source.number);
  narrow(answer.sources, text->claims());
  add_cautions(*text, answer);
  answer.status = answer.sources.empty() ? AnswerStatus::no_match : status_of(*text);
  if (answer.status == AnswerStatus::unverified) {
    answer.cautions.emplace_back("This answer cites nothing; check it against the notes.");
  }
  if (reply.cut_short)
    answer.cautions.emplace_back("The answer was cut short at its length limit.");
  if (answer.sources.empty()) {
    answer.cautions.push_back(formatted("{} This answer is the model's own.", kNoMatch));
  }
  return answer;
}

}  // namespace ibid
