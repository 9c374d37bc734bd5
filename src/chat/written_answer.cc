#include "chat/written_answer.h"

#include "base/error.h"
#include "grounding/cited_text.h"

namespace ibid {
namespace {

void judge(const CitedText& text, Answer& answer) {
  for (const int number : text.invented()) {
    answer.cautions.push_back(formatted(
        "The model cited a source {} that it was never given; that is shown as [?].", number));
  }
  for (const std::string& sentence : text.doubtful()) {
    answer.cautions.push_back(formatted("The cited note may not say this: \"{}\"", sentence));
  }
  if (answer.sources.empty()) {
    answer.status = AnswerStatus::no_match;
  } else if (!answer.cautions.empty()) {
    answer.status = AnswerStatus::check_citations;
  } else if (text.cited().empty()) {
    answer.status = AnswerStatus::unverified;
    answer.cautions.emplace_back("This answer cites nothing; check it against the notes.");
  } else {
    answer.status = AnswerStatus::grounded;
  }
}

}  // namespace

Answer written_answer(ChatModel& model, const ChatRequest& request, Answer answer,
                      const TurnContext& context) {
  std::vector<std::string> sources;
  for (const Source& source : answer.sources) sources.push_back(source_text(source.span));
  std::optional<CitedText> text;
  const auto start = [&] {
    text.emplace(sources,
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
  const Reply reply = model.stream(request, on_delta, context.stop);
  text->finish();
  context.on_event({.kind = Event::Kind::usage, .usage = reply.usage});
  if (text->text().empty()) {
    fail(Fault::unavailable, "{} gave no answer{}", model.name(),
         reply.cut_short ? ": it used up its room on reasoning" : "");
  }
  answer.text = text->text();
  for (Source& source : answer.sources) source.cited = text->cited().contains(source.number);
  judge(*text, answer);
  if (reply.cut_short)
    answer.cautions.emplace_back("The answer was cut short at its length limit.");
  if (sources.empty()) {
    answer.cautions.push_back(formatted("{} This answer is the model's own.", kNoMatch));
  }
  return answer;
}

}  // namespace ibid
