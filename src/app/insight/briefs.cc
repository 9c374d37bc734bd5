#include "app/insight/briefs.h"

#include <nlohmann/json.hpp>

#include "app/vaults/writing.h"
#include "base/text.h"
#include "chat/prompt.h"
#include "chat/written_answer.h"
#include "grounding/markers.h"
#include "grounding/saved/link_writer.h"

namespace ibid {
namespace {

constexpr std::size_t kLinesOfASection = 12;
constexpr std::size_t kLinesIfDeeper = 100;
// Bytes of facts. A local model reads slowly, and needs only the first to sum up.
constexpr std::size_t kReadLocally = 1'400;
constexpr std::size_t kReadRemotely = 8'000;
constexpr int kSentenceTokens = 300;

std::string without_markers(std::string_view text) {
  return replace_markers(text, [](int number) { return formatted("({})", number); }, "(!)");
}

// A note's own marks must not become links, images or citations.
std::string inert(std::string_view text) { return as_plain_markdown(without_markers(text)); }

// Briefings as the text of an answer, and as what a model reads of them.
class BriefText {
 public:
  struct Fact {
    int number;
    std::string text;
  };

  void add(const Briefing& briefing, std::string_view vault_name) {
    const std::string place = vault_name.empty() ? "" : inert(vault_name) + ": ";
    paragraph(briefing.sections.empty() ? place + inert(briefing.if_none)
                                        : formatted("### {}{}", place, inert(briefing.title)));
    for (const BriefSection& section : briefing.sections) {
      paragraph(formatted("**{}**\n", section.title));
      for (const BriefLine& line : section.lines) {
        add_line(line, "", section.title + ": ");
        for (const BriefLine& detail : line.details) {
          add_line(detail, "  ", line.lead.empty() ? "" : line.lead + ", ");
        }
      }
      if (section.total > section.lines.size()) {
        answer_.text += formatted("\n- and {} more", section.total - section.lines.size());
      }
    }
    if (!briefing.remarks.empty()) paragraph(inert(join(briefing.remarks, " ")));
  }

  const std::vector<Fact>& facts() const { return facts_; }

  Answer answer() const {
    Answer answer = answer_;
    answer.status = facts_.empty() ? AnswerStatus::unverified : AnswerStatus::grounded;
    return answer;
  }

 private:
  void paragraph(std::string_view text) {
    (answer_.text += answer_.text.empty() ? "" : "\n\n") += text;
  }

  int number_of(const Span& span) {
    for (const Source& source : answer_.sources) {
      if (source.span.vault == span.vault && source.span.note->path == span.note->path &&
          source.span.range == span.range) {
        return source.number;
      }
    }
    return answer_.sources.emplace_back(static_cast<int>(answer_.sources.size()) + 1, span, true)
        .number;
  }

  void add_line(const BriefLine& line, std::string_view indent, const std::string& under) {
    const bool is_bold = indent.empty() && !line.lead.empty();
    const std::string lead = is_bold ? formatted("**{}**", inert(line.lead)) : inert(line.lead);
    answer_.text +=
        formatted("\n{}- {}", indent, plain_text({lead, inert(line.text), inert(line.aside)}));
    // The model is given only what it can cite.
    if (!line.span) return;
    facts_.emplace_back(number_of(*line.span), without_markers(under + plain_text(line)));
    answer_.text += formatted(" [{}]", facts_.back().number);
  }

  Answer answer_;
  std::vector<Fact> facts_;
};

std::string_view question_for(BriefRequest::Kind kind) {
  return kind == BriefRequest::Kind::day
             ? "In two or three sentences, and no list: what should I attend to first?"
             : "In two or three sentences, and no list: what are the main changes?";
}

// The facts stand whatever becomes of the model.
Answer with_sentences(const BriefText& text, std::string_view question,
                      const TurnContext& context) {
  Answer facts = text.answer();
  std::optional<WrittenAnswer> written;
  try {
    const auto model = context.model();
    if (!model) return facts;
    context.on_event({.kind = Event::Kind::model, .model = model.get()});
    facts.model = model->name();
    const Prefix prefix{.instructions = context.equip(*model).instructions};
    const PromptBudget budget = prompt_budget(model->context_tokens(), prefix, question, "");
    const std::size_t room =
        std::min(budget.evidence, model->is_local() ? kReadLocally : kReadRemotely);
    WrittenAnswer::Grounds grounds{facts, std::string(question)};
    std::string notes;
    for (const auto& [number, fact] : text.facts()) {
      if (!notes.empty() && notes.size() + fact.size() > room) break;
      notes += formatted("[{}] {}\n", number, fact);
      grounds.connections.push_back(fact);
    }
    if (!model->is_local()) {
      context.on_event({Event::Kind::notice,
                        formatted("{} is not on this machine; {} of the briefing go to it.",
                                  model->name(), count_of(grounds.connections.size(), "line"))});
    }
    ChatRequest request = build_request(prefix, question, notes + '\n', {}, budget);
    if (model->is_local())
      request.max_output_tokens = std::min(budget.output_tokens, kSentenceTokens);
    written.emplace(std::move(grounds), Mode::notes, context).write(*model, request);
  } catch (const Error& error) {
    if (error.fault() == Fault::cancelled) throw;
    context.on_event(
        {Event::Kind::notice, formatted("The model did not sum this up: {}", error.what())});
  }
  if (!written || written->size() == facts.text.size()) return facts;
  Answer answer = written->finish(true);
  facts.text = std::move(answer.text);
  facts.cautions = std::move(answer.cautions);
  if (facts.text.contains(kFlag) || answer.status == AnswerStatus::check_citations) {
    facts.status = AnswerStatus::check_citations;
  }
  return facts;
}

BriefedVault in_reach(const InsightTurn& turn, OpenVault& vault) {
  const auto is_closed = [&turn, &vault](std::string_view path) {
    return turn.reach.off_limits.covers(vault, path);
  };
  const auto is_asked = [&turn, &vault](std::string_view path) {
    const std::string& folder = turn.reach.folder;
    const std::vector<NoteRef>& chosen = turn.assistance.chosen;
    return chosen.empty() ? folder.empty() || path.starts_with(folder + '/')
                          : std::ranges::contains(chosen, NoteRef{vault.id(), std::string(path)});
  };
  return {vault.index(),
          vault.root(),
          writable(turn.app.home(), vault).data,
          vault.settings().number(setting::kKeepVersions),
          is_closed,
          BriefedVault::Reader::chat,
          is_asked};
}

// What it drew on besides its sources. A former path is gone, and would keep every turn that tells
// of a rename out of later prompts, so it counts only if it is local-only.
std::vector<std::string> unseen_sources(const Briefing& briefing, App& app, OpenVault& vault) {
  std::vector<std::string> paths = briefing.gone;
  paths.append_range(briefing.people);
  const OffLimits outside(app, Audience::outside);
  for (const std::string& path : briefing.former) {
    if (outside.covers(vault, path)) paths.push_back(path);
  }
  return paths;
}

}  // namespace

Briefing briefing_of(const BriefedVault& vault, const BriefRequest& request, std::size_t most) {
  return request.kind == BriefRequest::Kind::day
             ? brief_day(vault, day_named(request.words), most)
             : brief_changes(vault, period_named(request.words), most);
}

std::optional<Answer> answer_briefing(const InsightTurn& turn) {
  const auto request = brief_request(turn.question);
  if (!request) return std::nullopt;
  std::vector<OpenVault*> vaults = turn.reach.vaults;
  if (vaults.empty()) {
    for (const auto& vault : turn.assistance.vaults) {
      vaults.emplace_back(vault.get())->freshen(turn.monitor);
    }
  }
  if (vaults.empty()) return std::nullopt;
  const EventSink& on_event = turn.context.on_event;
  BriefText text;
  Json all = Json::array();
  Json drawn_on = Json::array();
  for (OpenVault* vault : vaults) {
    Briefing briefing = briefing_of(in_reach(turn, *vault), *request,
                                    turn.reach.deeper ? kLinesIfDeeper : kLinesOfASection);
    if (turn.reach.off_limits.overlaps(*vault)) {
      on_event({Event::Kind::notice, "Notes that are closed to this model are left out."});
    }
    if (!turn.assistance.chosen.empty()) {
      briefing.remarks.emplace_back("This is only about the chosen notes.");
    } else if (!turn.reach.folder.empty()) {
      briefing.remarks.push_back(formatted("This is only about {}.", turn.reach.folder));
    }
    text.add(briefing, vaults.size() > 1 ? vault->root().filename().native() : "");
    all.push_back(to_json(briefing));
    for (const std::string& path : unseen_sources(briefing, turn.app, *vault)) {
      drawn_on.push_back({{"vault_id", vault->id()}, {"path", path}});
    }
  }
  add_detail(on_event, "briefings", std::move(all));
  // So that later prompts, and a purge, treat the turn as one that read them.
  if (!drawn_on.empty()) add_detail(on_event, "tool_notes", std::move(drawn_on));
  Answer facts = said_at_once(text.answer(), on_event);
  return text.facts().empty() ? facts
                              : with_sentences(text, question_for(request->kind), turn.context);
}

Json to_json(std::span<const BriefLine> lines) {
  Json list = Json::array();
  for (const BriefLine& line : lines) {
    Json& json =
        list.emplace_back(Json{{"lead", line.lead}, {"text", line.text}, {"aside", line.aside}});
    if (line.span) json["span"] = to_json(*line.span, "quote");
    if (!line.details.empty()) json["details"] = to_json(line.details);
  }
  return list;
}

Json to_json(const Briefing& briefing) {
  Json json = {
      {"title", briefing.title}, {"sections", Json::array()}, {"remarks", briefing.remarks}};
  if (briefing.sections.empty()) json["nothing"] = briefing.if_none;
  for (const BriefSection& section : briefing.sections) {
    json["sections"].push_back(
        {{"title", section.title}, {"total", section.total}, {"lines", to_json(section.lines)}});
  }
  return json;
}

}  // namespace ibid
