#include "chat/written_answer.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"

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

void add_cautions(std::span<const Claim> claims, const std::set<int>& invented, Answer& answer) {
  for (const int number : invented) {
    answer.cautions.push_back(formatted(
        "The model cited a source {} that it was never given; that is shown as [?].", number));
  }
  for (const Claim& claim : claims) {
    if (claim.is_supported()) continue;
    const std::string_view start = clip(claim.text, kQuotedBytes);
    answer.cautions.push_back(formatted("{} \"{}{}\": {}.", kFlag, start,
                                        start.size() < claim.text.size() ? "…" : "",
                                        claim.verdict.reason));
  }
}

bool has_marker(std::string_view text) {
  return replace_markers(text, [](int) { return ""; }) != text;
}

}  // namespace

// One reply. The flag of a sentence that is only about the task, or may be about an image, is
// taken out before it is shown.
class WrittenAnswer::Part {
 public:
  Part(WrittenAnswer& whole, const claims::Support& support)
      : whole_(whole),
        gap_(whole.size() == 0 ? "" : "\n\n"),
        start_(whole.size() + gap_.size()),
        text_(support, [this](std::string_view) { pass_on(); }) {}

  void feed(std::string_view piece) { text_.feed(piece); }

  void finish(bool leads_to_calls) {
    leads_to_calls_ = leads_to_calls;
    text_.finish();
    for (Claim claim : text_.claims()) {
      if (excused_.contains(claim.start)) continue;
      claim.start = place_of(claim.start);
      claim.end = place_of(claim.end);
      whole_.claims_.push_back(std::move(claim));
    }
    whole_.cited_.insert_range(text_.cited());
    whole_.invented_.insert_range(text_.invented());
    whole_.declines_ = text_.declines();
    if (whole_.claims_.empty()) return;
    add_detail(whole_.context_.on_event, "claims",
               claims_detail(whole_.claims_, whole_.answer_.sources));
  }

 private:
  struct Cut {
    std::size_t start;
    std::size_t end;
  };

  bool is_excused(const Claim& claim, bool cites) const {
    if (!cites && !whole_.context_.images.empty()) return true;
    return whole_.mode_ != Mode::notes &&
           ((leads_to_calls_ && !cites) || whole_.own_words_.cover(claim.text, cites));
  }

  void pass_on() {
    const std::string_view all = text_.text();
    std::string more;
    for (const Claim& claim : text_.claims()) {
      if (claim.is_supported() || claim.end <= passed_) continue;
      const std::size_t flag = all.substr(0, claim.end).rfind(kFlag);
      if (flag == std::string_view::npos || flag < passed_) continue;
      const bool cites = has_marker(all.substr(claim.start, claim.end - claim.start));
      if (!is_excused(claim, cites)) continue;
      const Cut cut{flag > passed_ && all[flag - 1] == ' ' ? flag - 1 : flag, flag + kFlag.size()};
      more += all.substr(passed_, cut.start - passed_);
      passed_ = cut.end;
      cuts_.push_back(cut);
      excused_.insert(claim.start);
      whole_.has_unchecked_ = true;
    }
    more += all.substr(passed_);
    passed_ = all.size();
    if (!more.empty()) whole_.add_text(std::exchange(gap_, {}) + more);
  }

  std::size_t place_of(std::size_t at) const {
    std::size_t place = start_ + at;
    for (const Cut& cut : cuts_) place -= cut.end <= at ? cut.end - cut.start : 0;
    return place;
  }

  WrittenAnswer& whole_;
  std::string gap_;
  const std::size_t start_;
  CitedText text_;
  std::size_t passed_ = 0;
  std::vector<Cut> cuts_;
  std::set<std::size_t> excused_;  // Where those claims start.
  bool leads_to_calls_ = false;
};

WrittenAnswer::WrittenAnswer(Grounds grounds, Mode mode, const TurnContext& context)
    : answer_(std::move(grounds.answer)),
      question_(std::move(grounds.question)),
      connections_(std::move(grounds.connections)),
      mode_(mode),
      context_(context) {}

void WrittenAnswer::add_text(std::string_view more) {
  answer_.text += more;
  context_.on_event({Event::Kind::text, more});
}

Reply WrittenAnswer::write(ChatModel& model, const ChatRequest& request) {
  claims::Basis basis{.connections = connections_, .question = question_, .embed = context_.embed};
  for (const Source& source : answer_.sources) basis.sources.push_back(source.span);
  const claims::Support support(std::move(basis));
  const std::string before = answer_.text;
  std::optional<Part> part(std::in_place, *this, support);
  const auto on_delta = [&](const Delta& delta) {
    switch (delta.kind) {
      case Delta::Kind::status:
        return context_.on_event({Event::Kind::status, delta.text});
      case Delta::Kind::reasoning:
        return context_.on_event({Event::Kind::reasoning, delta.text});
      case Delta::Kind::text:
        return part->feed(delta.text);
      case Delta::Kind::rethink:
        context_.on_event({Event::Kind::rethink, {}});
        answer_.text.clear();
        if (!before.empty()) add_text(before);
        part.emplace(*this, support);
    }
  };
  Reply reply;
  try {
    reply = model.stream(request, on_delta, context_.stop);
  } catch (const Error&) {
    // What was written is kept, so its last sentence must not lose its markers.
    part->finish(false);
    throw;
  }
  part->finish(!reply.message.tool_calls.empty());
  context_.on_event({.kind = Event::Kind::usage, .usage = reply.usage});
  cut_short_ = reply.cut_short;
  return reply;
}

int WrittenAnswer::number_of(const Span& excerpt) {
  for (const Source& source : answer_.sources) {
    const Span& known = source.span;
    if (known.vault == excerpt.vault && known.note->path == excerpt.note->path &&
        known.note->hash == excerpt.note->hash && known.range.start == excerpt.range.start &&
        known.range.end == excerpt.range.end) {
      return source.number;
    }
  }
  const int number = static_cast<int>(answer_.sources.size()) + 1;
  answer_.sources.push_back({number, excerpt, false});
  return number;
}

std::string WrittenAnswer::tell(const ToolResult& result) {
  if (result.state != ToolResult::State::failed) own_words_.add_result(result.text);
  // A source lies in a passage, and an empty note has none.
  const bool can_be_cited = std::ranges::none_of(
      result.excerpts, [](const Span& one) { return one.note->document.passages.empty(); });
  if (!can_be_cited) return told(result);
  const std::size_t known = answer_.sources.size();
  std::string text = told(result, [&](const Span& excerpt) { return number_of(excerpt); });
  if (answer_.sources.size() > known) {
    context_.on_event({.kind = Event::Kind::sources, .sources = answer_.sources});
  }
  return text;
}

bool WrittenAnswer::claims_a_change() const {
  std::string text = answer_.text;
  // A sentence with a marker tells what a note says.
  for (const Claim& claim : claims_) {
    if (claim.is_supported())
      std::fill(&text[claim.start], &text[std::min(claim.end, text.size())], '\n');
  }
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == ' ' && std::string_view(".!?").contains(text[at - 1])) text[at] = '\n';
  }
  return std::ranges::any_of(split(text, '\n'), [&](std::string_view sentence) {
    return ibid::claims_a_change(sentence, mode_ == Mode::change);
  });
}

AnswerStatus WrittenAnswer::status() const {
  const auto is_unfounded = [](const Claim& claim) {
    return claim.verdict.kind == Verdict::Kind::unfounded;
  };
  const bool only_declines = declines_ && claims_.empty();
  if ((cited_.empty() || only_declines) && invented_.empty() &&
      std::ranges::all_of(claims_, is_unfounded)) {
    return declines_ || !claims_.empty() ? AnswerStatus::not_from_notes : AnswerStatus::unverified;
  }
  return invented_.empty() && std::ranges::all_of(claims_, &Claim::is_supported)
             ? AnswerStatus::grounded
             : AnswerStatus::check_citations;
}

Answer WrittenAnswer::finish(bool used_tools) {
  if (answer_.text.empty() && !used_tools) {
    fail(Fault::unavailable, "{} gave no answer{}", answer_.model,
         cut_short_ ? ": it used up its room on reasoning" : "");
  }
  Answer answer = answer_;
  for (Source& source : answer.sources) source.cited = cited_.contains(source.number);
  narrow(answer.sources, claims_);
  add_cautions(claims_, invented_, answer);
  const bool has_images = !context_.images.empty();
  const bool is_own = answer.sources.empty() && !used_tools && !has_images;
  answer.status = is_own ? AnswerStatus::no_match : status();
  if (has_images && (has_unchecked_ || answer.status == AnswerStatus::unverified)) {
    // Or a later question would take it for an answer that has been checked.
    if (answer.status == AnswerStatus::grounded) answer.status = AnswerStatus::unverified;
    answer.cautions.emplace_back(
        "What this answer says without a citation, such as of an image, is not checked.");
  } else if (answer.status == AnswerStatus::unverified && !used_tools && mode_ != Mode::change) {
    answer.cautions.emplace_back("This answer cites nothing; check it against the notes.");
  }
  if (cut_short_) answer.cautions.emplace_back("The answer was cut short at its length limit.");
  if (is_own) answer.cautions.push_back(formatted("{} This answer is the model's own.", kNoMatch));
  return answer;
}

}  // namespace ibid
