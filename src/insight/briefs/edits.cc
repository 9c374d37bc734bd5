#include "insight/briefs/edits.h"

#include <array>

#include "base/credentials.h"
#include "base/error.h"
#include "base/text.h"
#include "document/scanning.h"
#include "insight/briefs/happenings.h"
#include "vault/diff.h"

namespace ibid {
namespace {

// Those that say something, trimmed. A saved answer's front matter repeats other notes.
std::vector<std::string_view> lines_of(const Document& document) {
  Range body = whole(document);
  if (is_saved_answer(document) && document.front_matter) body.start = document.front_matter->end;
  std::vector<std::string_view> all;
  for (Lines lines(document.text, body); const auto line = lines.next();) {
    const std::string_view text = trim(document.slice(*line));
    if (text.find_first_not_of("-`~|: ") != std::string_view::npos) all.push_back(text);
  }
  return all;
}

const Task* task_on(const Document& document, std::string_view line) {
  const Range range = range_of(document, line);
  const auto tasks = overlapping(document.tasks, range);
  return !tasks.empty() && range.contains(tasks.front().status) ? &tasks.front() : nullptr;
}

std::string words_on(const Document& document, std::string_view line) {
  Range range = range_of(document, line);
  if (const auto blocks = overlapping(document.blocks, range); blocks.size() == 1) {
    range = intersection(range, blocks.front().content);
  }
  if (const Task* task = task_on(document, line); task && document.slice(range).starts_with('[')) {
    range.start = std::min(task->status.end + 1, range.end);
  }
  const std::string words = readable_text(document, range);
  return mask_credentials(collapse_spaces(trim(words).empty() ? line : words));
}

// Of a long line, the start would not show what differs.
void drop_common_start(std::string& now, std::string& was) {
  constexpr std::size_t kContext = 60;
  const std::size_t same = std::ranges::mismatch(now, was).in1 - now.begin();
  if (same < 2 * kContext) return;
  const std::size_t cut = now.rfind(' ', same - kContext);
  if (cut == std::string::npos) return;
  now.replace(0, cut + 1, "…");
  was.replace(0, cut + 1, "…");
}

// By what they share at both ends, which must be more than a list's marker.
bool are_alike(std::string_view a, std::string_view b) {
  constexpr std::size_t kLeastShared = 8;
  const std::size_t start = std::ranges::mismatch(a, b).in1 - a.begin();
  const std::size_t end =
      std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
  return a == b || start + end >= std::max(std::min(a.size(), b.size()) / 3, kLeastShared);
}

struct LineChange {
  enum Kind : std::uint8_t { kDone, kChanged, kAdded, kRemoved };
  Kind kind;
  std::string_view now;
  std::string_view was;
};

std::vector<LineChange> line_changes(const Document& before, const Document& after) {
  constexpr std::size_t kLookahead = 8;  // Old lines among which a new one's former self is sought.
  const auto old_lines = lines_of(before);
  const auto new_lines = lines_of(after);
  std::vector<LineChange> changes;
  for (auto [was, was_end, now, now_end] : differences(old_lines, new_lines)) {
    for (; now < now_end; ++now) {
      const std::string_view line = new_lines[now];
      const auto near = std::span(old_lines).subspan(was, std::min(was_end - was, kLookahead));
      const Task* task = task_on(after, line);
      const auto is_same_task = [&](std::string_view old) {
        const Task* old_task = task ? task_on(before, old) : nullptr;
        return old_task && old_task->text == task->text;
      };
      auto match = std::ranges::find_if(near, is_same_task);
      const bool is_done = match != near.end() && task->state == Task::State::done &&
                           task_on(before, *match)->state != Task::State::done;
      if (match == near.end()) match = std::ranges::find_if(near, std::bind_front(are_alike, line));
      if (match == near.end()) {
        changes.push_back({LineChange::kAdded, line});
        continue;
      }
      for (auto old = near.begin(); old != match; ++old, ++was) {
        changes.push_back({LineChange::kRemoved, {}, *old});
      }
      ++was;
      if (line == *match) continue;
      changes.push_back({is_done ? LineChange::kDone : LineChange::kChanged, line, *match});
    }
    for (; was < was_end; ++was) changes.push_back({LineChange::kRemoved, {}, old_lines[was]});
  }
  std::ranges::stable_sort(changes, {}, &LineChange::kind);
  return changes;
}

}  // namespace

EditSummary summarise_edit(const std::string& vault, const Document& before, const Document& after,
                           const std::shared_ptr<const Note>& now, std::size_t most) {
  constexpr std::array<std::string_view, 4> kLeads = {"Done", "Now", "Added", "Removed"};
  constexpr std::array<std::string_view, 4> kVerbs = {"done", "changed", "added", "removed"};
  std::array<std::size_t, 4> counts{};
  EditSummary summary;
  for (const LineChange& change : line_changes(before, after)) {
    ++counts.at(change.kind);
    if (summary.lines.size() == most) continue;
    BriefLine& line = summary.lines.emplace_back(std::string(kLeads.at(change.kind)));
    if (change.kind == LineChange::kRemoved) {
      line.text = short_text(words_on(before, change.was));
      continue;
    }
    line.text = change.kind == LineChange::kDone ? words_of(*task_on(after, change.now))
                                                 : words_on(after, change.now);
    if (change.kind == LineChange::kChanged) {
      std::string was = words_on(before, change.was);
      // Only its markup differs, such as where a link leads.
      if (was == line.text) {
        line.text = mask_credentials(change.now);
        was = mask_credentials(change.was);
      }
      drop_common_start(line.text, was);
      line.aside = "was: " + short_text(was);
    }
    line.text = short_text(line.text);
    if (!now) continue;
    const std::string_view text = now->document.text;
    const std::size_t at =
        &after == &now->document ? range_of(after, change.now).start : text.find(change.now);
    if (at == std::string_view::npos) continue;
    line.span = span_at(vault, now, range_of(now->document, text.substr(at, change.now.size())));
  }
  std::vector<std::string> parts;
  for (std::size_t kind = 0; kind < counts.size(); ++kind) {
    if (counts.at(kind) == 0) continue;
    parts.push_back(
        formatted("{} {}", count_of(counts.at(kind), kind == LineChange::kDone ? "task" : "line"),
                  kVerbs.at(kind)));
  }
  summary.counts = join(parts, ", ");
  return summary;
}

std::string authors_text(std::span<const std::string> authors) {
  std::vector<std::string> words;
  for (const std::string& author : authors) {
    const char* word = author == kOutside      ? "outside ibid"
                       : author == "assistant" ? "by the assistant"
                       : author == "mcp"       ? "by an MCP client"
                                               : "by you";
    if (!std::ranges::contains(words, word)) words.emplace_back(word);
  }
  return join(words, " and ");
}

std::optional<Document> read_version(Versions& history, const Version& version,
                                     const Conventions& conventions) try {
  return read_document(version.path, history.bytes(version.path, version.id), conventions);
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace ibid
