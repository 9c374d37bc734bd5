#pragma once

#include <span>
#include <string>
#include <vector>

#include "insight/briefs/briefing.h"

namespace ibid {

// How a note's text came to differ.
struct EditSummary {
  std::string counts;            // "2 lines added, 1 task done"; empty if only white space differs.
  std::vector<BriefLine> lines;  // The first few, done tasks before the rest.
};

// A line has a span if the note `now` still holds it.
EditSummary summarise_edit(const std::string& vault, const Document& before, const Document& after,
                           const std::shared_ptr<const Note>& now, std::size_t most);

// "by the assistant and outside ibid".
std::string authors_text(std::span<const std::string> authors);

// Nothing for bytes that can no longer be read as a note.
std::optional<Document> read_version(Versions& history, const Version& version,
                                     const Conventions& conventions);

}  // namespace ibid
