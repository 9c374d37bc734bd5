#include "app/turns/scopes.h"

#include <algorithm>
#include <deque>
#include <mutex>

#include "app/insight/chosen_notes.h"
#include "app/turns/selection.h"
#include "base/hash.h"
#include "base/text.h"
#include "document/extract.h"

namespace ibid {
namespace {

std::shared_ptr<const Note> note_of(const std::string& path, const std::string& bytes) {
  return std::make_shared<Note>(path, content_hash(bytes), read_document(path, bytes, {}));
}

// An attachment is read when it is chosen, when it is sent, and again for each later question.
std::shared_ptr<const Note> extracted_note(const std::string& name, const std::string& bytes) {
  static std::mutex mutex;
  static std::deque<std::shared_ptr<const Note>> recent;
  const std::string hash = content_hash(bytes);
  std::unique_lock lock(mutex);
  for (const auto& note : recent) {
    if (note->path == name && note->hash == hash) return note;
  }
  lock.unlock();
  auto note =
      std::make_shared<Note>(name, hash, read_document(name, extract_from(name, bytes, {}), {}));
  if (!note->document.scanned_pages.empty()) return note;  // It may be made searchable.
  if (trim(note->document.text).empty()) fail(Fault::usage, "it has no text");
  lock.lock();
  recent.push_front(note);
  if (recent.size() > kMaxAttachments) recent.pop_back();
  return note;
}

// Plain text has no rule against long lines, as code has.
std::shared_ptr<const Note> plain_note(const std::string& name, const std::string& bytes) {
  auto note = std::make_shared<Note>(name, content_hash(bytes), read_document("", bytes, {}));
  note->document.path = note->document.title = name;
  return note;
}

void pin_selection(std::string_view selection, Pinned note, std::vector<Pinned>& pinned) {
  note.selection = find_selection(note.note->document, selection);
  if (!note.selection) {
    const auto own = plain_note("Selection", std::string(selection));
    const Range whole{0, static_cast<std::uint32_t>(own->document.text.size())};
    pinned.push_back({.note = own, .selection = whole, .only_selection = true});
  }
  if (note.selection || !note.only_selection) pinned.push_back(std::move(note));
}

class Pinning {
 public:
  Pinning(const VaultFinder& find_vault, const OffLimits& off_limits, const EventSink& on_event)
      : find_vault_(find_vault), off_limits_(off_limits), on_event_(on_event) {}

  std::optional<Pinned> read(const NoteRef& note,
                             const std::optional<std::string>& unsaved = std::nullopt) const {
    try {
      const auto vault = find_vault_(note.vault);
      if (!vault) fail(Fault::not_found, "its vault has been removed");
      const auto refuse_for = [](std::optional<std::string_view> reason) {
        if (reason) fail(Fault::unavailable, "{}", *reason);
      };
      refuse_for(off_limits_.reason(*vault, note.path));
      Pinned pinned{vault->root(), vault->read_note(note.path)};
      refuse_for(off_limits_.reason(*vault, *pinned.note));
      if (unsaved) pinned.note = vault->note_from(note.path, *unsaved);
      return pinned;
    } catch (const Error& error) {
      notify(formatted("{} was left out: {}", note.path, error.what()));
      return std::nullopt;
    }
  }

  std::vector<OpenVault*> vaults(const std::vector<std::string>& ids) const {
    std::vector<OpenVault*> all;
    for (const std::string& id : ids) {
      const auto vault = find_vault_(id);
      std::error_code missing;
      if (!vault) {
        notify("A vault of this conversation has been removed, and was not searched.");
      } else if (!std::filesystem::is_directory(vault->root(), missing)) {
        notify(formatted("{} is missing, and was not searched.", vault->root().native()));
      } else if (!std::ranges::contains(all, vault.get())) {
        all.push_back(vault.get());
      }
    }
    return all;
  }

  void notify(std::string_view text) const { on_event_({Event::Kind::notice, text}); }

 private:
  const VaultFinder& find_vault_;
  const OffLimits& off_limits_;
  const EventSink& on_event_;
};

}  // namespace

std::shared_ptr<const Note> read_attachment(const TurnFiles::File& file) {
  if (trim(file.name).empty()) fail(Fault::usage, "an attached file needs a name");
  const std::size_t limit =
      is_extracted(file.name) ? kMaxAttachedDocumentBytes : kMaxAttachmentBytes;
  if (file.bytes.size() > limit) {
    fail(Fault::limit, "cannot attach {}: it is larger than {}; add its folder as a vault instead",
         file.name, size_text(limit));
  }
  try {
    if (trim(file.bytes).empty()) fail(Fault::usage, "it is empty");
    if (is_extracted(file.name)) return extracted_note(file.name, file.bytes);
    if (file.bytes.starts_with("%PDF-")) fail(Fault::usage, "it is a PDF; end its name in .pdf");
    const Format format = format_of(file.name).value_or(Format::text);
    return format == Format::text || format == Format::code ? plain_note(file.name, file.bytes)
                                                            : note_of(file.name, file.bytes);
  } catch (const Error& error) {
    fail(Fault::usage, "cannot attach {}: {}", file.name, error.what());
  }
}

Reach reach_of(const TurnRecord& turn, const TurnFiles& files, const VaultFinder& find_vault,
               const OffLimits& off_limits, const EventSink& on_event) {
  const Pinning pinning(find_vault, off_limits, on_event);
  const Scope& scope = turn.scope;
  Reach reach{.folder = scope.folder, .off_limits = off_limits, .deeper = turn.deeper};
  std::vector<NoteRef> read_whole;
  if (turn.open) {
    const bool whole =
        scope.kind == Scope::Kind::file || std::ranges::contains(scope.notes, *turn.open);
    if (whole) read_whole.push_back(*turn.open);
    const bool is_read = whole || !turn.selection.empty();
    if (auto open = is_read ? pinning.read(*turn.open, files.unsaved) : std::nullopt) {
      open->is_open = true;
      open->only_selection = !whole;
      if (turn.selection.empty()) {
        reach.pinned.push_back(std::move(*open));
      } else {
        pin_selection(turn.selection, std::move(*open), reach.pinned);
      }
    }
  } else if (scope.kind == Scope::Kind::file) {
    pinning.notify("No note is open.");
  }
  for (const NoteRef& note : notes_to_read(turn, find_vault, off_limits, on_event)) {
    if (std::ranges::contains(read_whole, note)) continue;
    read_whole.push_back(note);
    if (auto chosen = pinning.read(note)) reach.pinned.push_back(std::move(*chosen));
  }
  for (const TurnFiles::File& file : files.attachments) {
    reach.pinned.push_back({.note = read_attachment(file)});
  }
  if (scope.notes.empty()) reach.vaults = pinning.vaults(scope.vaults);
  if (reach.vaults.empty() && reach.pinned.empty()) {
    fail(Fault::not_found, "{}",
         scope.notes.empty() ? "there is no vault to search; add or reconnect a folder"
                             : "none of the chosen notes can be read; choose others");
  }
  return reach;
}

}  // namespace ibid
