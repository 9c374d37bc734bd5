#include <nlohmann/json.hpp>

#include "app/connections/reach.h"
#include "app/insight/summary_page.h"
#include "app/insight/summary_turn.h"
#include "app/insight/topic_summaries.h"
#include "app/turns/turn_search.h"
#include "base/credentials.h"
#include "base/text.h"
#include "grounding/saved/link_writer.h"
#include "insight/summaries/requests.h"
#include "retrieval/names.h"

namespace ibid {
namespace {

constexpr std::size_t kMostTopics = 8;
constexpr std::size_t kMostOnASubject = 3;
constexpr std::size_t kTellingKeywords = 5;
constexpr std::size_t kNotesListed = 12;
constexpr std::size_t kQuotedNotes = 2;
constexpr std::size_t kSubjectBytes = 1200;

struct Chosen {
  OpenVault* vault;
  Topic topic;
  bool is_due = false;  // It will get a summary, and has none yet.
  bool is_summarised = false;
  std::vector<SummaryPoint> points;
};

bool is_about(const Topic& topic, std::string_view subject) {
  const std::size_t wanted = telling_stems(subject).size();
  std::vector<std::string> words = topic.keywords;
  words.resize(std::min(words.size(), kTellingKeywords));
  return wanted > 0 && shared_stems(subject, topic.label + ' ' + join(words, " ")) == wanted;
}

// The largest first. `total` counts all that fit.
std::vector<Chosen> best_topics(const InsightTurn& turn, std::string_view subject,
                                std::size_t& total) {
  std::vector<Chosen> all;
  for (OpenVault* vault : turn.reach.vaults) {
    const auto topics = topics_of(*vault, turn.monitor, turn.reach.off_limits);
    for (std::size_t place = 0; place < topics->topics.size(); ++place) {
      const Topic& topic = topics->topics[place];
      if (!subject.empty() && !is_about(topic, subject)) continue;
      all.push_back({vault, topic, is_worth_summarising(topic, place) && !topic.partial});
    }
  }
  std::ranges::stable_sort(all, std::greater(),
                           [](const Chosen& one) { return one.topic.notes.size(); });
  total = all.size();
  all.resize(std::min(total, subject.empty() ? kMostTopics : kMostOnASubject));
  for (Chosen& one : all) {
    one.points = topic_summary(*one.vault, one.topic);
    one.is_summarised = !one.points.empty();
    if (one.is_summarised) {
      one.is_due = false;
      continue;
    }
    for (const Gist& gist : typical_notes(*one.vault, one.topic, kQuotedNotes)) {
      one.points.push_back(key_point(gist));
    }
  }
  return all;
}

// Nothing if no summary is missing, or none is to be expected since there is no model at all.
std::optional<std::string_view> why_from_notes(std::span<const Chosen> chosen, App& app) {
  const auto due = std::ranges::find_if(chosen, &Chosen::is_due);
  if (due == chosen.end()) return std::nullopt;
  const Settings settings = due->vault->settings();
  const auto model = chosen_model(settings);
  if (!model) return std::nullopt;
  if (settings.text(setting::kTopicSummaries) != "on") {
    return "Topic summaries are off, so this is answered from the notes.";
  }
  if (model->provider == ModelChoice::Provider::agent || is_known_remote(app, *model)) {
    return "Only a model on this machine summarises topics, so this is answered from the notes.";
  }
  return "Topic summaries are still being written, so this is answered from the notes for now.";
}

void list_topics(std::span<const Chosen> chosen, std::size_t total, const EventSink& on_event) {
  Json list = Json::array();
  std::vector<NoteRef> used;
  for (const auto& [vault, topic, is_due, is_summarised, points] : chosen) {
    const auto names = vault->names();
    Json notes = Json::array();
    for (const std::string& path : topic.notes) {
      if (notes.size() == kNotesListed) break;
      const NoteEntry* const entry = names->resolve("", path);
      notes.push_back({{"path", path}, {"title", entry != nullptr ? entry->title : path}});
      used.push_back({vault->id(), path});
    }
    // A label is made from all of a topic's notes, so a local-only one among the rest counts too.
    const OffLimits outside(vault->app(), Audience::outside);
    if (outside.overlaps(*vault)) {
      const auto closed = std::ranges::find_if(
          topic.notes, [&](const std::string& path) { return outside.covers(*vault, path); });
      if (closed != topic.notes.end()) used.push_back({vault->id(), *closed});
    }
    list.push_back({{"id", topic.id},
                    {"vault_id", vault->id()},
                    {"label", topic.label},
                    {"count", topic.notes.size()},
                    {"summarised", is_summarised},
                    {"notes", std::move(notes)}});
  }
  note_as_used(used, on_event);
  add_detail(on_event, "topics", {{"total", total}, {"used", std::move(list)}});
}

// The topics are on the screen by now, and answer without it.
std::string add_conclusion(const InsightTurn& turn, std::span<const Chosen> chosen,
                           const std::string& subject, SummaryPage& page) {
  const auto model = turn.context.model();
  if (!model) return "";
  std::vector<std::vector<SummaryPoint>> groups;
  if (!subject.empty()) {
    TurnSearch search(turn.reach, turn.context.on_event, turn.monitor);
    const Evidence evidence =
        search.find_evidence(parse_question(subject), {Readership::Kind::user, kSubjectBytes});
    std::vector<SummaryPoint>& found = groups.emplace_back();
    for (const Span& quote : evidence.quotes) {
      if (find_credentials(quote.source()).empty()) found.push_back(quoted_point(quote));
    }
  }
  const EventSink& on_event = turn.context.on_event;
  on_event({.kind = Event::Kind::model, .model = model.get()});
  std::vector<Span> read;
  for (const SummaryPoint& point : groups.empty() ? std::vector<SummaryPoint>() : groups.front()) {
    read.append_range(point.spans);
  }
  page.show_as_read(read);
  if (!model->is_local()) {
    on_event({Event::Kind::notice,
              formatted("{} is not on this machine; the question and these topics go to it.",
                        model->name())});
  }
  for (const Chosen& one : chosen) groups.push_back(one.points);
  on_event({Event::Kind::status, "Reading the topics"});
  SummaryWriter writer = writer_for(turn, chosen.front().vault, *model,
                                    summary_limits(model.get(), SummaryShape::overview));
  std::vector<SummaryPoint> points = writer.join(
      groups, formatted("Answer in at most 4 sentences. Question: {}", trim(turn.question)));
  // A small model often only repeats what stands above.
  std::erase_if(points, [&](const SummaryPoint& point) {
    return std::ranges::any_of(chosen, [&](const Chosen& one) {
      return std::ranges::any_of(one.points, [&](const SummaryPoint& shown) {
        return shared_stems(point.text, shown.text) == telling_stems(point.text).size();
      });
    });
  });
  if (!points.empty()) page.add("\n\n");
  page.add_paragraphs(points);
  tell_dropped(writer, on_event);
  return model->name();
}

}  // namespace

std::optional<Answer> answer_from_topics(const InsightTurn& turn) {
  const Reach& reach = turn.reach;
  const auto subject = parse_vault_question(turn.question);
  if (!subject || !reach.folder.empty() || !reach.pinned.empty() || reach.deeper) {
    return std::nullopt;
  }
  // With no subject, the wording has no word that could be a filter.
  if (!subject->empty() && std::ranges::any_of(reach.vaults, [&](OpenVault* vault) {
        return subject->contains('#') || subject->contains('@') ||
               !narrow(*vault, parse_question(turn.question)).labels.empty();
      })) {
    return std::nullopt;
  }
  const EventSink& on_event = turn.context.on_event;
  std::size_t total = 0;
  const std::vector<Chosen> chosen = best_topics(turn, *subject, total);
  if (chosen.empty()) return std::nullopt;
  if (const auto why = why_from_notes(chosen, turn.app)) on_event({Event::Kind::notice, *why});
  // A search finds more on one subject than a topic's first sentences hold.
  if (!subject->empty() && std::ranges::none_of(chosen, &Chosen::is_summarised))
    return std::nullopt;

  list_topics(chosen, total, on_event);
  SummaryPage page(on_event);
  if (subject->empty()) {
    page.add(total > chosen.size()
                 ? formatted("The {} largest of {}:\n", chosen.size(), count_of(total, "topic"))
                 : formatted("Your notes fall into {}:\n", count_of(total, "topic")));
  }
  for (const Chosen& one : chosen) {
    page.add(formatted("{}- **{}** ({})", &one == chosen.data() && !subject->empty() ? "" : "\n",
                       as_plain_markdown(one.topic.label),
                       count_of(one.topic.notes.size(), "note")));
    for (const SummaryPoint& point : one.points) {
      page.add(!one.is_summarised ? "\n  - " : &point == one.points.data() ? ": " : " ");
      page.add(point);
    }
  }
  page.show();
  std::string model = add_conclusion(turn, chosen, *subject, page);
  return page.finish(std::move(model));
}

}  // namespace ibid
