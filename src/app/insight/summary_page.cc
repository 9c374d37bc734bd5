#include "app/insight/summary_page.h"

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "chat/prompt.h"

namespace ibid {

void SummaryPage::add(const SummaryPoint& point) {
  answer_.text += point.text;
  std::string markers;
  for (const Span& span : point.spans) {
    const int next = static_cast<int>(answer_.sources.size()) + 1;
    const auto [known, is_new] =
        numbers_.try_emplace({span.vault, span.note->path, span.range.start, span.range.end}, next);
    if (is_new) answer_.sources.push_back({next, span, true});
    markers += formatted("[{}]", known->second);
  }
  if (!markers.empty()) answer_.text += ' ' + markers;
}

void SummaryPage::add_list(std::span<const SummaryPoint> points) {
  for (const SummaryPoint& point : points) {
    add(&point == points.data() ? "- " : "\n- ");
    add(point);
  }
}

void SummaryPage::add_paragraphs(std::span<const SummaryPoint> points) {
  constexpr std::size_t kLongParagraph = 4;
  const std::size_t paragraphs = (points.size() + kLongParagraph - 1) / kLongParagraph;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto paragraph_of = [&](std::size_t point) { return point * paragraphs / points.size(); };
    if (i > 0) add(paragraph_of(i) == paragraph_of(i - 1) ? " " : "\n\n");
    add(points[i]);
  }
}

void SummaryPage::show() {
  if (shown_ == answer_.text.size()) return;
  on_event_({.kind = Event::Kind::sources, .sources = answer_.sources});
  on_event_({Event::Kind::text, std::string_view(answer_.text).substr(shown_)});
  shown_ = answer_.text.size();
}

void SummaryPage::show_as_read(std::span<const Span> read) const {
  std::vector<Source> sources = answer_.sources;
  for (const Span& span : read) {
    sources.push_back({static_cast<int>(sources.size()) + 1, span, false});
  }
  on_event_({.kind = Event::Kind::sources, .sources = sources});
}

Answer SummaryPage::finish(std::string model) {
  show();
  answer_.model = std::move(model);
  // With no caution, that is a report and no answer from the notes.
  answer_.status = answer_.sources.empty() ? AnswerStatus::unverified : AnswerStatus::grounded;
  return std::move(answer_);
}

SummaryWriter writer_for(const InsightTurn& turn, OpenVault* vault, ChatModel& model,
                         const SummaryLimits& limits) {
  const EventSink& on_event = turn.context.on_event;
  SummaryWriter::Setup setup{
      .model = model,
      .opening = warm_request({.instructions = turn.context.equip(model).instructions}),
      .limits = limits,
      .stop = turn.monitor.stop,
      .on_status = [&](std::string_view text) { on_event({Event::Kind::status, text}); },
      .on_usage =
          [&](const Usage& usage) { on_event({.kind = Event::Kind::usage, .usage = usage}); }};
  if (vault == nullptr) return SummaryWriter(std::move(setup));
  if (const SearchModel search = vault->search_model();
      !search.is_endpoint() && is_installed(search, turn.app.home())) {
    setup.embed = [semantic = std::make_shared<SemanticSearch>(*vault, search)](auto texts) {
      return semantic->embed(texts);
    };
  }
  return SummaryWriter(std::move(setup));
}

void tell_dropped(const SummaryWriter& writer, const EventSink& on_event) {
  if (writer.dropped() == 0) return;
  on_event(
      {Event::Kind::notice, formatted("Left out {} of the model's that the notes do not support.",
                                      count_of(writer.dropped(), "sentence"))});
}

void note_as_used(std::span<const NoteRef> notes, const EventSink& on_event) {
  Json list = Json::array();
  for (const NoteRef& note : notes) list.push_back({{"vault_id", note.vault}, {"path", note.path}});
  if (!list.empty()) add_detail(on_event, "tool_notes", std::move(list));
}

}  // namespace ibid
