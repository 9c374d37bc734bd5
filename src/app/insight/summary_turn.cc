#include "app/insight/summary_turn.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "app/insight/summary_page.h"
#include "app/insight/summary_target.h"
#include "app/vaults/writing.h"
#include "base/text.h"
#include "document/scanning.h"
#include "grounding/saved/link_writer.h"
#include "insight/summaries/kept.h"
#include "vault/exclusions.h"

namespace ibid {
namespace {

constexpr std::string_view kHowToAgree =
    "Reply “overview” for flowing text, or “digest” for decisions, open items, ideas, "
    "contradictions and open questions.";

struct Asked {
  SummaryRequest request;
  std::string_view agreed_to;  // The plan, if this message is the reply to one.
};

std::optional<Asked> asked_in(const InsightTurn& turn) {
  if (auto request = parse_summary_request(turn.question)) return Asked{*std::move(request)};
  const std::vector<Exchange>& before = turn.history.exchanges;
  // A plan that has changed is shown again, so there may be several.
  for (auto past = before.rbegin(); past != before.rend() && past->answer.ends_with(kHowToAgree);
       ++past) {
    auto request = parse_summary_request(past->question);
    if (!request) continue;
    const auto shape = parse_go_ahead(turn.question, request->shape);
    if (!shape) break;
    request->shape = *shape;
    return Asked{*std::move(request), before.back().answer};
  }
  return std::nullopt;
}

std::optional<double> dollars_for(const ChatModel& model, const Usage& tokens) {
  constexpr double kTokensPriced = 1e6;
  if (model.is_local()) return 0;
  return model.facts().prices.transform([&](const Prices& prices) {
    return ((tokens.input_tokens * prices.input) + (tokens.output_tokens * prices.output)) /
           kTokensPriced;
  });
}

class Summarising {
 public:
  Summarising(const InsightTurn& turn, Asked asked, SummaryTarget target)
      : turn_(turn),
        on_event_(turn.context.on_event),
        asked_(std::move(asked)),
        shape_(asked_.request.shape),
        target_(std::move(target)),
        model_(asked_.request.quotes ? nullptr : turn.context.model()),
        plan_(make_plan()) {}

  Answer run() {
    if (plan_.notes.empty()) {
      page_.add(formatted("There is no text to summarise in {}.", as_plain_markdown(place())));
      return page_.finish("");
    }
    note_what_is_used();
    if (model_ && !target_.note) {
      const std::string text = formatted("{} {}", plan_text(), kHowToAgree);
      if (!asked_.request.confirmed && asked_.agreed_to != text) return offer(text);
      if (asked_.request.confirmed) on_event_({Event::Kind::notice, plan_text()});
    }
    if (model_) begin_with_model();
    const std::vector<SummaryPoint> points = shape_ == SummaryShape::digest ? digest() : overview();
    if (!target_.note) {
      page_.add(formatted("\n\n*From {}*", as_plain_markdown(coverage_text(plan_, place()))));
    } else if (plan_.shortened > 0) {
      page_.add("\n\n*The note is longer than the cap; the model read only its key sentences.*");
    }
    if (writer_) tell_dropped(*writer_, on_event_);
    describe();
    // Quotes would add no word to search by, and so are not among the points.
    if (target_.note && target_.vault != nullptr && !points.empty()) {
      keep_note_summary(target_.vault->index(), *target_.note, points);
    }
    return page_.finish(model_ ? model_->name() : "");
  }

 private:
  std::string place() const {
    if (target_.note) return target_.note->document.title;
    return target_.folder.empty() ? target_.vault->root().filename().native() : target_.folder;
  }

  IsClosed is_closed() const {
    const bool closes_any = turn_.reach.off_limits.overlaps(*target_.vault);
    return [this, closes_any](std::string_view path) {
      return (closes_any || is_memory_note(path)) &&
             turn_.reach.off_limits.covers(*target_.vault, path);
    };
  }

  SummaryPlan make_plan() const {
    on_event_({Event::Kind::status, "Reading the notes"});
    const SummaryLimits limits = summary_limits(model_.get(), shape_);
    OpenVault* const vault = target_.vault;
    if (target_.note) {
      return plan_summary({gist_of(vault != nullptr ? vault->root() : "", target_.note)}, limits);
    }
    bool left_out = false;
    const FolderNotes notes = notes_to_summarise(vault->index(), target_.folder,
                                                 [&, closed = is_closed()](std::string_view path) {
                                                   const bool is = closed(path);
                                                   left_out |= is && !is_memory_note(path);
                                                   return is;
                                                 });
    if (left_out) {
      on_event_({Event::Kind::notice, "Notes that are local-only or closed to AI were left out."});
    }
    return plan_summary(vault->root(), notes, limits, turn_.monitor);
  }

  void note_what_is_used() const {
    if (target_.vault == nullptr) return;
    std::vector<NoteRef> used;
    used.reserve(plan_.notes.size());
    for (const Gist& gist : plan_.notes) used.push_back({target_.vault->id(), gist.note->path});
    note_as_used(used, on_event_);
  }

  // For an overview, which takes the most. It stays the same through small edits.
  std::string plan_text() const {
    const Usage tokens = plan_.tokens(SummaryShape::overview);
    const auto dollars = dollars_for(*model_, tokens);
    const auto thousands =
        static_cast<std::uint64_t>(std::ceil((tokens.input_tokens + tokens.output_tokens) / 1e3));
    const std::string cost =
        model_->is_local() ? "It runs on this machine and costs nothing."
        : dollars ? formatted("The notes leave this machine; that costs up to about ${:.2f}.",
                              std::ceil(*dollars * 100) / 100)
                  : "The notes leave this machine, and the model's price is not known.";
    return formatted("This reads {} That takes up to {} to {}, with about {}. {}",
                     as_plain_markdown(coverage_text(plan_, place())),
                     count_of(plan_.calls(SummaryShape::overview), "call"),
                     as_plain_markdown(model_->name()), count_of(thousands * 1000, "token"), cost);
  }

  Answer offer(const std::string& text) {
    if (!asked_.agreed_to.empty()) {
      on_event_({Event::Kind::notice, "The notes or the model have changed since that plan."});
    }
    const Usage tokens = plan_.tokens(shape_);
    Json plan = {{"notes", plan_.notes.size()},
                 {"left_out", plan_.left_out},
                 {"shortened", plan_.shortened},
                 {"calls", plan_.calls(shape_)},
                 {"tokens", tokens.input_tokens + tokens.output_tokens},
                 {"shape", shape_ == SummaryShape::digest ? "digest" : "overview"}};
    if (const auto dollars = dollars_for(*model_, tokens)) plan["dollars"] = *dollars;
    add_detail(on_event_, "summary_plan", std::move(plan));
    page_.add(text);
    return page_.finish("");
  }

  void begin_with_model() {
    on_event_({.kind = Event::Kind::model, .model = model_.get()});
    std::vector<Span> read;
    read.reserve(plan_.notes.size());
    for (const Gist& gist : plan_.notes) read.push_back(gist.span_of(gist.lines.front()));
    page_.show_as_read(read);
    if (!model_->is_local() && target_.note) {
      on_event_(
          {Event::Kind::notice, formatted("{} is not on this machine; the note goes to it, in {}.",
                                          model_->name(), count_of(plan_.calls(shape_), "call"))});
    }
    writer_.emplace(writer_for(turn_, target_.vault, *model_, plan_.limits));
  }

  // Gives what a model wrote.
  std::vector<SummaryPoint> overview() {
    std::vector<SummaryPoint> points;
    if (writer_) points = writer_->overview(plan_);
    page_.add_paragraphs(points);
    if (!points.empty()) return points;
    if (writer_) {
      on_event_({Event::Kind::notice,
                 "The model wrote nothing that the notes support, so these are their own words."});
    }
    page_.add_list(quoted_overview(plan_.notes));
    return {};
  }

  std::vector<SummaryPoint> digest() {
    std::vector<SummaryPoint> more;
    if (OpenVault* vault = target_.vault) {
      on_event_({Event::Kind::status, "Comparing facts"});
      more = contradictions_in(vault->index(), writable(turn_.app.home(), *vault),
                               vault->settings(), plan_.notes, is_closed(), turn_.monitor);
    }
    if (writer_) more.append_range(writer_->digest(plan_));
    const Digest found = digest_of(plan_.notes, std::move(more));
    if (found.parts.empty()) {
      page_.add("Found no decisions, open items, ideas, contradictions or open questions.");
    }
    for (const Digest::Part& part : found.parts) {
      page_.add(formatted("{}## {}\n\n", &part == found.parts.data() ? "" : "\n\n",
                          heading_of(part.section)));
      page_.add_list(part.points);
      if (part.more > 0) page_.add(formatted("\n\n*The cap leaves out {} more.*", part.more));
    }
    return {};
  }

  void describe() const {
    const bool is_digest = shape_ == SummaryShape::digest;
    const std::string name = place();
    Json summary = {
        {"title", formatted("{} of {} {}", is_digest ? "Digest" : "Summary",
                            target_.note ? std::string_view(name) : file_name(name), today())},
        {"shape", is_digest ? "digest" : "overview"},
        {"notes", plan_.notes.size()},
        {"left_out", plan_.left_out}};
    if (target_.vault != nullptr) {
      summary["vault_id"] = target_.vault->id();
      summary["folder"] = target_.folder;
      summary["request"] = formatted("/summarise {}{}", is_digest ? "--digest " : "",
                                     target_.note ? target_.note->path : target_.folder + '/');
    }
    add_detail(on_event_, "summary", std::move(summary));
  }

  const InsightTurn& turn_;
  const EventSink& on_event_;
  const Asked asked_;
  const SummaryShape shape_;
  const SummaryTarget target_;
  const std::unique_ptr<ChatModel> model_;
  const SummaryPlan plan_;
  std::optional<SummaryWriter> writer_;
  SummaryPage page_{on_event_};
};

}  // namespace

std::optional<Answer> answer_summary(const InsightTurn& turn) {
  std::optional<Asked> asked = asked_in(turn);
  auto target = asked ? summary_target(turn, asked->request) : std::nullopt;
  if (!target) return std::nullopt;
  // What is said about a scan that has not been read tells how to make it searchable.
  if (const auto& note = target->note; note && !note->document.scanned_pages.empty()) {
    if (!asked->request.is_command || trim(note->document.text).empty()) return std::nullopt;
    turn.context.on_event(
        {Event::Kind::notice,
         formatted("{} cannot be read until it is made searchable.",
                   count_of(note->document.scanned_pages.size(), "scanned page"))});
  }
  return Summarising(turn, *std::move(asked), *std::move(target)).run();
}

}  // namespace ibid
