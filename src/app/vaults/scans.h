#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/turns/research.h"

// Scans: pages of a PDF that are a picture, and have no text until they are made searchable.
namespace ibid {

struct UnreadScan {
  std::string path;
  std::size_t pages = 0;  // Those that are not searchable.
};

// By path.
std::vector<UnreadScan> unread_scans(const Snapshot& snapshot);

// Recognises the text of the scanned pages, in the vault's `scan-languages`, and has it indexed.
// Goes on where an earlier call was stopped, and reads them again if the languages have changed.
// Returns how many pages became searchable: 0 if there was nothing to do.
std::size_t make_searchable(OpenVault& vault, std::string_view path, const Monitor& monitor);

// The answer, if the question is about an open, chosen, attached or named scan. If there is other
// text to answer from, it only gives a notice.
std::optional<Answer> answer_about_scan(const Reach& reach, std::string_view question,
                                        const EventSink& on_event);

// For a question that nothing matches: the answer may be in a scan.
std::optional<std::string> unread_scans_notice(const Reach& reach);

}  // namespace ibid
