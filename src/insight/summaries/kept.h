#pragma once

#include "insight/summaries/gist.h"
#include "retrieval/ranking/ranking.h"

// Summaries of single notes, kept beside the index and searched while the note is unchanged.
namespace ibid {

// Replaces the note's last summary, and drops those of notes that have changed or gone.
void keep_note_summary(Index& index, const Note& note, std::span<const SummaryPoint> points);

// Empty if the note has none as it is now.
std::vector<SummaryPoint> kept_note_summary(Index& index, const std::string& vault,
                                            const std::shared_ptr<const Note>& note);

struct SummaryMatch {
  std::vector<Span> spans;  // The note's own sentences behind the words that match; never empty.
  float share = 0;          // Of the query.
};

// The few notes whose summaries have much of the query, and more of it than the notes do. Best
// first. It heeds the query's filters, but not who may read a note.
std::vector<SummaryMatch> match_summaries(Index& index, const std::string& vault,
                                          const Query& query, const TermMatcher& matcher);

// Puts those notes before the first hit that has less of the query.
void add_summarised(Ranking& ranking, std::span<const SummaryMatch> matches, std::size_t limit);

}  // namespace ibid
