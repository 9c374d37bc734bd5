#include "app/vaults/scans.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/hash.h"
#include "base/text.h"
#include "document/extract.h"
#include "document/pdf/transcripts.h"
#include "document/scanning.h"
#include "index/stem.h"
#include "index/words.h"
#include "vault/paths.h"

namespace ibid {
namespace {

constexpr std::string_view kNamesForAFile = "pdf scan scanned file document doc";
constexpr std::string_view kWaysToAskForAll =
    "summarise summarize summary read say says explain describe tell show give contain contains "
    "translate please main key points page text s about this that it";

// Folded, with a space on each side of each word.
std::string spaced_words(std::string_view text) {
  const Words words(text);
  std::string spaced = " ";
  for (const Word& word : words) {
    if (word.takes_a_position()) (spaced += words.text(word)) += ' ';
  }
  return spaced;
}

bool has_any(std::string_view spaced, std::string_view words) {
  return std::ranges::any_of(split(trim(spaced), ' '),
                             [&](std::string_view word) { return is_one_of(word, words); });
}

// Such as "can you summarise this?"
bool has_no_subject(std::string_view spaced) {
  return std::ranges::all_of(split(trim(spaced), ' '), [](std::string_view word) {
    return word.empty() || is_english_function_word(word) || is_one_of(word, kNamesForAFile) ||
           is_one_of(word, kWaysToAskForAll);
  });
}

// "When is the tax return due?" is about a subject, even if there is a "Tax return.pdf".
bool names(std::string question, std::string_view path) {
  const std::string name = spaced_words(without_extension(file_name(path)));
  const std::size_t at = question.find(name);
  if (name == " " || at == std::string::npos) return false;
  question.replace(at, name.size(), " ");
  return has_any(question, kNamesForAFile) || has_no_subject(question);
}

bool points_at_open_file(std::string_view question) {
  return has_no_subject(question) ||
         (has_any(question, "this") && has_any(question, kNamesForAFile));
}

// A book whose cover is a picture is none.
bool is_scan(const Document& document) {
  return !document.scanned_pages.empty() &&
         (document.scanned_pages.size() * 2 > document.page_starts.size() ||
          trim(document.text).empty());
}

std::vector<std::uint32_t> notes_with_scans(const Snapshot& snapshot) {
  std::vector<std::uint32_t> notes;
  for (const Snapshot::Part& part : snapshot.parts()) {
    const auto rows = part.segment.notes();
    for (std::uint32_t row = 0; row < part.segment.note_count(); ++row) {
      const std::uint32_t note = part.first_note + row;
      if (rows[row].scanned_pages > 0 && snapshot.is_live(note)) notes.push_back(note);
    }
  }
  return notes;
}

bool is_within(const Reach& reach, OpenVault& vault, std::string_view path) {
  std::string_view folder = reach.folder;
  if (folder.ends_with('/')) folder.remove_suffix(1);
  return (folder.empty() || path.starts_with(formatted("{}/", folder))) &&
         !reach.off_limits.covers(vault, path);
}

std::optional<Pinned> named_scan(const Reach& reach, const std::string& question) {
  for (OpenVault* vault : reach.vaults) {
    const auto snapshot = vault->index().snapshot();
    for (const std::uint32_t number : notes_with_scans(*snapshot)) {
      const std::string_view path = snapshot->path(number);
      if (!names(question, path) || !is_within(reach, *vault, path)) continue;
      if (auto note = snapshot->read(number); is_scan(note->document)) {
        return Pinned{vault->root(), std::move(note)};
      }
    }
  }
  return std::nullopt;
}

Answer answer_for(const Pinned& scan, const EventSink& on_event) {
  const Document& document = scan.note->document;
  const std::string_view name = file_name(document.path);
  const std::size_t pages = document.scanned_pages.size();
  Answer answer;
  if (const auto done = pages_transcribed(scan.note->hash)) {
    answer.text = formatted("{} is a scan that is still being read: {} of {} so far.", name, *done,
                            count_of(pages, "page"));
  } else {
    answer.text = formatted(
        "{} is a scan: pictures of pages, with no text to read yet. {} Make searchable in the app, "
        "or run `ibid ocr`, and ask again.",
        name, scan.vault.empty() ? "Put it in a vault, then choose" : "Choose");
  }
  if (!scan.vault.empty()) {
    add_detail(on_event, "scan",
               {{"vault", scan.vault},
                {"path", document.path},
                {"title", document.title},
                {"pages", pages}});
  }
  return answer;
}

}  // namespace

std::vector<UnreadScan> unread_scans(const Snapshot& snapshot) {
  std::vector<UnreadScan> scans;
  for (const std::uint32_t note : notes_with_scans(snapshot)) {
    const Snapshot::Part& part = snapshot.part_of(note);
    scans.push_back({std::string(snapshot.path(note)),
                     part.segment.notes()[note - part.first_note].scanned_pages});
  }
  std::ranges::sort(scans, {}, &UnreadScan::path);
  return scans;
}

std::size_t make_searchable(OpenVault& vault, std::string_view path, const Monitor& monitor) {
  if (format_of(path) != Format::pdf) fail(Fault::usage, "{} is not a PDF", path);
  const auto note = vault.read_note(path);
  const std::string file = read_file(checked_path(vault.root(), path), kMaxExtractedFileBytes);
  if (content_hash(file) != note->hash)
    fail(Fault::conflict, "{} has just changed; try again", path);
  const std::string languages = vault.settings().text(setting::kScanLanguages);
  std::vector<std::uint32_t> pages = note->document.scanned_pages;
  if (const auto earlier = transcript_of(file); earlier && earlier->languages != languages) {
    for (const auto& [page, table] : earlier->pages) pages.push_back(page);
  }
  if (pages.empty()) return 0;
  try {
    transcribe(file, pages, languages, monitor);
  } catch (const Error& error) {
    if (error.fault() == Fault::cancelled) throw;
    fail(error.fault(), "cannot make {} searchable: {}", path, error.what());
  }
  vault.freshen(monitor);
  return pages.size();
}

std::optional<Answer> answer_about_scan(const Reach& reach, std::string_view question,
                                        const EventSink& on_event) {
  const std::string words = spaced_words(question);
  const Pinned* scan = nullptr;
  std::vector<const Note*> unread;
  bool has_text = false;
  for (const Pinned& pinned : reach.pinned) {
    const Document& document = pinned.note->document;
    const bool named = !document.scanned_pages.empty() && names(words, document.path);
    if (named && is_scan(document)) return answer_for(pinned, on_event);
    has_text |= pinned.selection.has_value();
    if (pinned.only_selection && !(pinned.is_open && points_at_open_file(words))) continue;
    if (!document.scanned_pages.empty()) unread.push_back(pinned.note.get());
    has_text |= !is_scan(document);
    if (scan == nullptr && is_scan(document)) scan = &pinned;
  }
  if (const auto named = named_scan(reach, words)) return answer_for(*named, on_event);
  if (scan != nullptr && !has_text) return answer_for(*scan, on_event);
  for (const Note* note : unread) {
    on_event({Event::Kind::notice,
              formatted("{} has {} that cannot be read until it is made searchable.",
                        file_name(note->path),
                        count_of(note->document.scanned_pages.size(), "scanned page"))});
  }
  return std::nullopt;
}

std::optional<std::string> unread_scans_notice(const Reach& reach) {
  std::vector<std::string> paths;
  for (OpenVault* vault : reach.vaults) {
    for (UnreadScan& scan : unread_scans(*vault->index().snapshot())) {
      if (is_within(reach, *vault, scan.path)) paths.push_back(std::move(scan.path));
    }
  }
  if (paths.empty()) return std::nullopt;
  return formatted(
      "The scanned pages of {}{} were not searched. Choose Make searchable in the app, or run "
      "`ibid ocr`.",
      paths[0], paths.size() > 1 ? " and " + count_of(paths.size() - 1, "other file") : "");
}

}  // namespace ibid
