#include "insight/summaries/writer.h"

#include <algorithm>
#include <set>

#include "base/clock.h"
#include "base/credentials.h"
#include "base/format.h"
#include "base/text.h"
#include "document/scanning.h"
#include "grounding/cited_text.h"

namespace ibid {
namespace {

using claims::CitedText;
using claims::Claim;

constexpr std::size_t kLongestLabel = 100;
constexpr std::size_t kLeastStems = 2;

constexpr std::string_view kDigestTask =
    "List what these excerpts hold of the kinds below, one to a line, in their language. Leave out "
    "a kind that they do not hold.\n"
    "Decision: what was decided [n]\nOpen item: what is still to be done [n]\n"
    "Idea: what was proposed [n]\nOpen question: what nobody has answered [n]\n"
    "Contradiction: two excerpts that disagree [n][n]";

std::string overview_task(std::size_t sentences, bool of_one_note) {
  // Worded as a question, a small model answers with a copy of the list.
  return formatted(
      "Write a short summary of {}, in the language used there, as one paragraph of at most {} "
      "sentences.\nSummary:",
      of_one_note ? "this note" : "these notes", sentences);
}

std::string_view label_of(std::string_view text) {
  return without_cut_credentials(text, clip(text, kLongestLabel));
}

std::string numbered(std::span<const Span> batch) {
  std::string text;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    const Span& span = batch[i];
    const bool same_note = i > 0 && batch[i - 1].note == span.note;
    if (!same_note) {
      const Document& document = span.note->document;
      text += formatted("{}# {}{}\n", i == 0 ? "" : "\n", label_of(document.title),
                        document.date ? formatted(" ({})", *document.date) : "");
    }
    const std::vector<std::string>& headings = span.context().headings;
    if (!headings.empty() && (!same_note || batch[i - 1].context().headings != headings)) {
      text += formatted("## {}\n", label_of(headings.back()));
    }
    text += formatted("[{}] {}\n", i + 1, quoted_point(span).text);
  }
  return text;
}

std::optional<SummaryPoint> point_of(const Claim& claim, std::span<const Span> sources) {
  if (!claim.is_supported() || claim.verdict.sentences.empty()) return std::nullopt;
  SummaryPoint point{collapse_spaces(claim.text)};
  std::set<std::size_t> used;
  for (const auto& sentence : claim.verdict.sentences) used.insert(sentence.source);
  for (const std::size_t source : used) point.spans.push_back(sources[source]);
  return point;
}

// A heading, or a sentence that the model has already written.
bool says_nothing(const SummaryPoint& point, std::span<const SummaryPoint> before) {
  const std::size_t stems = telling_stems(point.text).size();
  return stems < kLeastStems || point.text.ends_with(':') || point.text.starts_with('#') ||
         std::ranges::any_of(
             before,
             [&](const SummaryPoint& other) {
               return shared_stems(point.text, other.text) == stems;
             });
}

// A copied sentence such as "Sends email to passengers." has left its subject in its note's title.
bool lacks_its_subject(const SummaryPoint& point) {
  const Span& span = point.spans.front();
  return point.spans.size() == 1 && shared_stems(point.text, span.note->document.title) == 0 &&
         shared_stems(point.text, line_text(span)) == telling_stems(point.text).size();
}

std::optional<DigestSection> section_named(std::string_view label) {
  using enum DigestSection;
  std::string name = ascii_lower(label);
  std::erase_if(name, [](char c) { return !is_lower(c); });
  if (name.ends_with('s')) name.pop_back();
  if (name == "decision") return decisions;
  if (name == "openitem") return open_items;
  if (name == "idea") return ideas;
  if (name == "contradiction") return contradictions;
  if (is_one_of(name, "openquestion question")) return questions;
  return std::nullopt;
}

std::vector<std::size_t> cited_in(std::string_view line, std::size_t sources) {
  std::vector<std::size_t> cited;
  replace_markers(line, [&](int number) {
    if (number >= 1 && std::cmp_less_equal(number, sources)) cited.push_back(number - 1);
    return "";
  });
  return cited;
}

// No sentence can support "these disagree", so the two are quoted in place of the model's words.
std::optional<SummaryPoint> disagreement(std::string_view line, std::span<const Span> batch) {
  const std::vector<std::size_t> cited = cited_in(line, batch.size());
  if (cited.size() != 2) return std::nullopt;
  const auto &one = batch[cited[0]], &other = batch[cited[1]];
  if (one.note == other.note || line_text(one) == line_text(other) ||
      shared_stems(line_text(one), line_text(other)) < kLeastStems) {
    return std::nullopt;
  }
  return contradiction_between(one, other, true);
}

}  // namespace

void SummaryWriter::announce(std::size_t call, std::size_t calls, std::string_view what) const {
  if (!setup_.on_status) return;
  setup_.on_status(calls > 1 ? formatted("{}: call {} of {}", what, call, calls)
                             : std::string(what));
}

// Without the sentence at which the reply was cut short.
std::string SummaryWriter::ask(std::string_view prompt) {
  check_stop(setup_.stop);
  ChatRequest request = setup_.opening;
  request.messages.back().text +=
      formatted("{}\n\n{}", request.tools.empty() ? "" : " Call no tool.", prompt);
  request.max_output_tokens = setup_.limits.reply_tokens;
  Reply reply = setup_.model.stream(request, [](const Delta&) {}, setup_.stop);
  if (setup_.on_usage) setup_.on_usage(reply.usage);
  std::string& text = reply.message.text;
  if (reply.cut_short) text.erase(text.find_last_of(".]\n") + 1);
  return std::move(text);
}

std::vector<SummaryPoint> SummaryWriter::write(std::span<const Span> sources,
                                               std::string_view prompt) {
  const std::string reply = ask(prompt);
  const claims::Support support(
      {.sources = {sources.begin(), sources.end()}, .embed = setup_.embed});
  CitedText checked(support, [](std::string_view) {});
  checked.feed(reply);
  checked.finish();
  std::vector<SummaryPoint> points;
  for (const Claim& claim : checked.claims()) {
    if (claim.text == setup_.opening.messages.back().text) continue;
    auto point = point_of(claim, sources);
    dropped_ += point ? 0 : 1;
    if (!point || says_nothing(*point, points)) continue;
    if (sources.front().note != sources.back().note && lacks_its_subject(*point)) {
      point->text = after_title(*point);
    }
    points.push_back(*std::move(point));
  }
  return points;
}

std::vector<SummaryPoint> SummaryWriter::overview(const SummaryPlan& plan) {
  const std::size_t calls = plan.calls(SummaryShape::overview);
  const bool of_one_note = plan.notes.size() == 1;
  std::vector<std::vector<SummaryPoint>> groups;
  for (const std::vector<Span>& batch : plan.batches) {
    announce(groups.size() + 1, calls, "Summarising");
    groups.push_back(write(batch, formatted("{}\n{}", numbered(batch),
                                            overview_task(setup_.limits.sentences, of_one_note))));
    if (calls == 1) return std::move(groups.front());
    // The notes of a batch that came to nothing still count.
    if (groups.back().empty()) groups.back().push_back(quoted_point(batch.front()));
  }
  announce(calls, calls, "Joining the parts");
  std::vector<SummaryPoint> joined =
      join(groups, overview_task(2 * setup_.limits.sentences, of_one_note));
  // A small model tends to repeat the first few points and forget the rest.
  std::vector<SummaryPoint> missed;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const auto is_of_batch = [&](const Span& span) {
      return std::ranges::any_of(plan.batches[i], [&](const Span& other) {
        return other.note == span.note && other.range == span.range;
      });
    };
    if (std::ranges::none_of(joined, [&](const SummaryPoint& point) {
          return std::ranges::any_of(point.spans, is_of_batch);
        })) {
      missed.push_back(groups[i].front());
    }
  }
  joined.append_range(std::move(missed));
  return joined;
}

std::vector<SummaryPoint> SummaryWriter::join(std::span<const std::vector<SummaryPoint>> groups,
                                              std::string_view task) {
  std::vector<std::size_t> taken(groups.size());
  std::size_t room = setup_.limits.batch_bytes;
  for (bool added = true; std::exchange(added, false);) {
    for (std::size_t i = 0; i < groups.size(); ++i) {
      if (taken[i] == groups[i].size()) continue;
      const SummaryPoint& point = groups[i][taken[i]];
      const std::size_t bytes = point.text.size() + (point.spans.size() * 5) + 2;
      if (bytes > room) continue;
      room -= bytes;
      ++taken[i];
      added = true;
    }
  }
  // The numbers are those of the notes' sentences, so a citation never means another summary.
  std::vector<Span> sources;
  std::string prompt;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (const SummaryPoint& point : std::span(groups[i]).first(taken[i])) {
      for (const Span& span : point.spans) {
        sources.push_back(span);
        prompt += formatted("[{}]", sources.size());
      }
      prompt += formatted(" {}\n", point.text);
    }
  }
  if (sources.empty()) return {};
  return write(sources, formatted("{}\n{}", prompt, task));
}

std::vector<SummaryPoint> SummaryWriter::digest(const SummaryPlan& plan) {
  std::vector<SummaryPoint> points;
  std::size_t call = 0;
  for (const std::vector<Span>& batch : plan.batches) {
    announce(++call, plan.batches.size(), "Sorting the notes");
    const std::string reply = ask(formatted("{}\n{}", numbered(batch), kDigestTask));
    const claims::Support support({.sources = batch, .embed = setup_.embed});
    for (std::string_view line : split(reply, '\n')) {
      const std::size_t colon = line.find(':');
      const auto section =
          colon == std::string_view::npos ? std::nullopt : section_named(line.substr(0, colon));
      if (!section) continue;
      line.remove_prefix(std::min(line.find_first_not_of(":* ", colon), line.size()));
      if (section == DigestSection::contradictions) {
        if (auto point = disagreement(line, batch)) points.push_back(*std::move(point));
        continue;
      }
      const std::string words = collapse_spaces(replace_markers(line, [](int) { return ""; }, ""));
      const std::vector<std::size_t> cited = cited_in(line, batch.size());
      // A model that cannot cite cannot sort either, and no check tells a decision from a remark.
      if (cited.empty()) continue;
      auto point = point_of({words, support.check(words, cited)}, batch);
      dropped_ += point ? 0 : 1;
      if (!point || says_nothing(*point, {})) continue;
      if (point->text.ends_with(" .")) point->text.erase(point->text.size() - 2, 1);
      point->section = section;
      points.push_back(*std::move(point));
    }
  }
  return points;
}

}  // namespace ibid
