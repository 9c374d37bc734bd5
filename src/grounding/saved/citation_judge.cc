#include "grounding/saved/citation_judge.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "document/extract.h"
#include "document/readable.h"
#include "document/scanning.h"
#include "grounding/saved/passage_bounds.h"
#include "grounding/saved/passage_match.h"
#include "grounding/saved/source_trail.h"
#include "vault/paths.h"
#include "vault/splice.h"

namespace ibid {
namespace {

using Sighting = SourceTrail::Sighting;

// A shorter passage turns up in unrelated notes by chance.
constexpr std::size_t kShortestFollowed = 24;
// A name that more notes have, such as index.md, says nothing about which one is meant.
constexpr std::size_t kMostNamesakes = 8;
constexpr int kMostRepeatsTried = 50;

bool is_in_place(const Citation& citation, const Span& span) {
  if (citation.page != 0 && span.page() != citation.page) return false;
  if (citation.line != 0) return span.line() == citation.line;
  const auto was_with = [&](std::string_view line_end) {
    return content_hash(with_line_ends(span.note->document.text, line_end)) == citation.hash;
  };
  return span.range.start == citation.range.start || was_with("\n") || was_with("\r\n");
}

// What the passage has become. If its words are all there, that is the text around them.
std::optional<Range> find_changed(const Document& document, std::string_view passage, Offset near) {
  const auto similar = find_similar(document, passage, near);
  auto whole = find_whole(document.text, passage, near);
  if (!whole || (similar && !whole->contains(*similar))) return similar;
  for (const Block& block : overlapping(document.blocks, *whole)) {
    whole = {std::min(whole->start, block.range.start), std::max(whole->end, block.range.end)};
  }
  return whole;
}

// Whether the link names a heading or a block that this note has.
bool names_own_part(const Document& document, const Link& link) {
  if (!link.block.empty())
    return std::ranges::contains(document.anchors, link.block, &Anchor::name);
  return !link.heading.empty() && std::ranges::any_of(document.blocks, [&](const Block& block) {
    return block.kind == BlockKind::heading &&
           fold(heading_text(document, block)) == fold(link.heading);
  });
}

// A note that links to the source quotes it, as an inserted answer does. But a renamed source may
// link to its own old name: in the passage, above it while it has not shifted, or to its own parts.
bool is_quotation(const Document& document, const Citation& citation) {
  const std::string_view name = file_name(citation.source.path);
  const Range passage =
      find_whole(document.text, citation.passage, citation.range.start).value_or(Range());
  const Range own{passage.start == citation.range.start ? 0 : passage.start, passage.end};
  return std::ranges::any_of(document.links, [&](const Link& link) {
    const std::string target = fold(file_name(link.target));
    return (target == fold(name) || target == fold(without_extension(name))) &&
           !own.contains(link.range) && !names_own_part(document, link);
  });
}

}  // namespace

std::optional<Range> find_standing(const Document& document, const Citation& citation) {
  const std::string_view text = document.text;
  const Offset near = citation.range.start;
  const auto nearest = find_whole(text, citation.passage, near);
  if (!nearest || citation.fragment || stands_alone(document, *nearest)) return nearest;
  std::optional<Range> best;
  Offset from = 0;
  for (int tried = 0; tried < kMostRepeatsTried; ++tried) {
    const auto next = find_whole(text.substr(from), citation.passage, 0);
    if (!next) break;
    const Range place{from + next->start, from + next->end};
    if (stands_alone(document, place) && (!best || place.start <= near)) best = place;
    from = place.end;
  }
  return best;
}

// One call of judge().
class CitationJudge::Hearing {
 public:
  explicit Hearing(CitationJudge& judge) : judge_(judge), trail_(judge.trail_file_) {}

  std::vector<Verdict> run(std::span<const Citation> citations) {
    std::vector<Case> cases;
    cases.reserve(citations.size());
    std::vector<Case*> lost;
    for (const Citation& citation : citations) {
      const std::string key =
          content_hash(formatted("{}\n{}\n{}\n{}", citation.source.path, citation.hash,
                                 citation.range.start, citation.passage));
      Case& one = cases.emplace_back(citation, key);
      one.last = trail_.last_seen(key).value_or(
          Sighting{citation.source.path, citation.hash, citation.range.start});
      if (look_where_it_was(one)) {
        doubt_copy(one);
      } else {
        lost.push_back(&one);
      }
    }
    for (const Snapshot::Part& part : judge_.snapshot_->parts()) search(part, lost);
    for (Case* one : lost) follow(*one);

    std::vector<Verdict> verdicts;
    for (Case& one : cases) {
      if (const auto& now = one.verdict.now) {
        const Sighting seen{now->note->path, now->note->hash, now->range.start};
        if (seen != one.last) trail_.remember(one.key, seen);
      }
      verdicts.push_back(std::move(one.verdict));
    }
    trail_.save();
    return verdicts;
  }

 private:
  struct Case {
    const Citation& citation;
    std::string key;
    Sighting last;
    Verdict verdict;
    std::vector<std::uint32_t> same_bytes;  // Notes that may be the lost source.
    std::vector<std::uint32_t> same_passage;
  };

  std::shared_ptr<const Note> read(std::uint32_t number) {
    std::shared_ptr<const Note>& note = read_[number];
    if (!note) note = judge_.snapshot_->read(number);
    return note;
  }

  Verdict compare(const Case& one, std::uint32_t number) {
    const Citation& citation = one.citation;
    const auto note = read(number);
    const std::string_view text = note->document.text;
    const auto span = [&](Range range) { return span_at(judge_.root_, note, range); };
    const bool untouched =
        note->hash == citation.hash && citation.range.start <= text.size() &&
        text.substr(citation.range.start, citation.range.size()) == citation.passage;
    const auto end = static_cast<Offset>(citation.range.start + citation.passage.size());
    if (const auto whole = untouched ? Range{citation.range.start, end}
                                     : find_standing(note->document, citation)) {
      const bool intact =
          note->path == citation.source.path && (untouched || is_in_place(citation, span(*whole)));
      return {intact ? CheckState::intact : CheckState::moved, span(*whole)};
    }
    if (const auto changed = find_changed(note->document, citation.passage, one.last.start)) {
      return {CheckState::changed, span(*changed)};
    }
    return {.state = CheckState::missing, .reason = "nothing like the passage is left in the note"};
  }

  // Why a file that the index lacks cannot be said to be gone.
  std::optional<std::string> obstacle(const std::string& path) const {
    try {
      const Path file = checked_path(judge_.root_, path);
      std::error_code error;
      if (symlink_status(file, error).type() == std::filesystem::file_type::not_found) {
        return std::nullopt;
      }
      return "the source cannot be read, or is left out of the index";
    } catch (const Error& error) {
      return error.what();
    }
  }

  // False if there is no file where it was cited, nor where it was last seen. A file that is still
  // there is never given up for a copy of it, which would hide an edit.
  bool look_where_it_was(Case& one) {
    std::vector<std::string> paths = {one.citation.source.path};
    if (one.last.path != paths[0]) paths.push_back(one.last.path);
    std::vector<std::pair<std::string, NoteVersion>> rests_on;
    bool found_file = false;
    for (const std::string& path : paths) {
      rests_on.emplace_back(path, judge_.version(path));
      if (const auto number = judge_.find(path)) {
        one.verdict = compare(one, *number);
        one.verdict.rests_on = rests_on;
        found_file = true;
        if (one.verdict.now) break;
      } else if (auto reason = obstacle(path)) {
        one.verdict = {.reason = std::move(*reason)};
        return true;
      } else if (found_file) {
        one.verdict.rests_on = rests_on;
      }
    }
    return found_file;
  }

  void search(const Snapshot::Part& part, std::vector<Case*> lost) {
    std::erase_if(lost, [&](Case* one) { return judge_.searched_[one->key].contains(part.id); });
    if (lost.empty()) return;
    std::set<std::string> seen_here;
    for (std::uint32_t local = 0; local < part.segment.note_count(); ++local) {
      const std::uint32_t number = part.first_note + local;
      if (!judge_.snapshot_->is_live(number)) continue;
      const std::string bytes = part.segment.source(local);
      const std::string hash = file_hash(part.segment.path(local), bytes);
      for (Case* one : lost) {
        const Citation& citation = one->citation;
        if (hash == citation.hash || hash == one->last.hash) {
          one->same_bytes.push_back(number);
        } else if (citation.passage.size() >= kShortestFollowed &&
                   part.segment.notes()[local].saved_answer == 0 &&
                   find_whole(bytes, citation.passage, 0) &&
                   !is_quotation(judge_.snapshot_->read(number)->document, citation)) {
          one->same_passage.push_back(number);
        } else {
          continue;
        }
        seen_here.insert(one->key);
      }
    }
    for (const Case* one : lost) {
      if (!seen_here.contains(one->key)) judge_.searched_[one->key].insert(part.id);
    }
  }

  // The notes of that file name, saved answers aside.
  std::span<const std::uint32_t> namesakes(std::string_view path) {
    const Snapshot& snapshot = *judge_.snapshot_;
    if (by_name_.empty()) {
      for (std::uint32_t note = 0; note < snapshot.note_slots(); ++note) {
        if (snapshot.is_live(note)) by_name_[file_name(snapshot.path(note))].push_back(note);
      }
      for (const std::uint32_t note : snapshot.saved_answers()) {
        std::erase(by_name_[file_name(snapshot.path(note))], note);
      }
    }
    return by_name_[file_name(path)];
  }

  std::filesystem::file_time_type written(std::uint32_t number) const {
    std::error_code unknown;
    return last_write_time(judge_.root_ / judge_.snapshot_->path(number), unknown);
  }

  // The source as it is after a move to another folder and an edit, which a copy would hide. A note
  // that is older than every copy cannot be an edit of their text.
  std::optional<Verdict> among_namesakes(const Case& one, std::string_view path) {
    const auto numbers = namesakes(path);
    if (numbers.size() > kMostNamesakes || one.citation.passage.size() < kShortestFollowed) {
      return std::nullopt;
    }
    std::optional<Verdict> best;
    for (const std::uint32_t number : numbers) {
      const auto is_newer = [&](std::uint32_t copy) { return written(copy) > written(number); };
      if (std::ranges::contains(one.same_bytes, number) ||
          (!one.same_bytes.empty() && std::ranges::all_of(one.same_bytes, is_newer))) {
        continue;
      }
      Verdict verdict = compare(one, number);
      if (verdict.now && (!best || verdict.state < best->state)) best = std::move(verdict);
    }
    return best;
  }

  // What was taken for the renamed source may be an old copy, if the source was away for a moment.
  void doubt_copy(Case& one) {
    const std::string& cited = one.citation.source.path;
    const auto& now = one.verdict.now;
    if (!now || now->note->hash != one.citation.hash || judge_.find(cited)) return;
    if (const auto copy = judge_.find(now->note->path)) one.same_bytes = {*copy};
    one.verdict.rests_on.clear();
    if (auto verdict = among_namesakes(one, cited)) one.verdict = *std::move(verdict);
  }

  void follow(Case& one) {
    if (auto verdict = among_namesakes(one, one.last.path)) {
      one.verdict = *std::move(verdict);
      judge_.searched_.erase(one.key);
      return;
    }
    const bool by_hash = !one.same_bytes.empty();
    const std::vector<std::uint32_t>& candidates = by_hash ? one.same_bytes : one.same_passage;
    auto chosen = std::ranges::find(
        candidates, file_name(one.last.path),
        [&](std::uint32_t number) { return file_name(judge_.snapshot_->path(number)); });
    // A passage that many notes have does not say which of them was its own.
    if (chosen == candidates.end() && (by_hash || candidates.size() == 1))
      chosen = candidates.begin();
    if (chosen == candidates.end()) {
      one.verdict = {.state = CheckState::missing, .reason = "the source is gone"};
    } else {
      one.verdict = compare(one, *chosen);
      judge_.searched_.erase(one.key);
    }
  }

  CitationJudge& judge_;
  SourceTrail trail_;
  std::map<std::uint32_t, std::shared_ptr<const Note>> read_;
  std::unordered_map<std::string_view, std::vector<std::uint32_t>> by_name_;
};

CitationJudge::CitationJudge(Path root, const Path& index_folder)
    : root_(std::move(root)), trail_file_(index_folder / "citations.db") {}

bool CitationJudge::look_at(std::shared_ptr<const Snapshot> snapshot) {
  if (snapshot == snapshot_) return false;
  notes_.clear();
  snapshot_ = std::move(snapshot);
  return true;
}

std::optional<std::uint32_t> CitationJudge::find(std::string_view path) {
  if (notes_.empty()) {
    notes_.reserve(snapshot_->totals().notes);
    for (std::uint32_t note = 0; note < snapshot_->note_slots(); ++note) {
      if (snapshot_->is_live(note)) notes_.emplace(snapshot_->path(note), note);
    }
  }
  const auto found = notes_.find(path);
  return found == notes_.end() ? std::nullopt : std::optional(found->second);
}

NoteVersion CitationJudge::version(std::string_view path) {
  const auto note = find(path);
  return note ? hash64(path, snapshot_->part_of(*note).id) | 1 : 0;
}

std::vector<Verdict> CitationJudge::judge(std::span<const Citation> citations) {
  return Hearing(*this).run(citations);
}

}  // namespace ibid
