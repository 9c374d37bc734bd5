#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "tools/reading/line_range.h"
#include "tools/reading/page.h"
#include "tools/reading/reading.h"
#include "tools/reading/times.h"
#include "vault/merge.h"

namespace ibid {
namespace {

// Tools see only the history of a note that they can read, back to when its path was last empty.
// What looked like a deletion may have been a move into an ignored folder.
class OwnHistory {
 public:
  OwnHistory(ToolContext& context, const Note& note)
      : vault_(context.vault), path_(note.path), store_(context.vault.writable().data) {
    store_.prune(vault_.settings().number(setting::kKeepVersions));
    versions_ = store_.of(path_);
    versions_.erase(std::ranges::find_if(versions_, &Version::deleted), versions_.end());
    // A note may have been cleared of its secrets before it was moved out of a closed folder.
    for (const Arrival& move : store_.arrivals_since(0)) {
      if (move.path != path_ || move.from.empty() || !vault_.is_closed(move.from)) continue;
      std::erase_if(versions_, [&](const Version& one) { return one.id <= move.after_version; });
    }
  }

  const std::vector<Version>& versions() const { return versions_; }

  const Version& find(std::int64_t id) const {
    const auto version = std::ranges::find(versions_, id, &Version::id);
    if (version == versions_.end()) {
      fail(Fault::not_found, "{} has no version {}; note_versions lists them", path_, id);
    }
    return *version;
  }

  std::shared_ptr<const Note> read(const Version& version) {
    return vault_.note_from(path_, store_.bytes(path_, version.id));
  }

 private:
  VaultAccess& vault_;
  std::string path_;
  Versions store_;
  std::vector<Version> versions_;
};

Outcome note_versions(ToolContext& context, const Arguments& arguments) {
  const auto note = context.draft.note(arguments.text("path"));
  OwnHistory history(context, *note);
  if (const std::int64_t id = arguments.number("version", 0); id != 0) {
    const Version& version = history.find(id);
    const auto old = history.read(version);
    const LineTable table(old->document);
    const auto [range, remark] =
        table.piece_of(table.range_of(arguments.text("lines")), context.room);
    // No excerpt: it cannot be cited, since the note no longer says so.
    return {"Read an earlier version of " + note->path,
            formatted("{} as it was until {}. {}\n\n{}", note->path, clock_text(version.until),
                      remark, old->document.slice(range))};
  }
  ResultPage page(context, arguments, Versions::kMaxOfOneNote);
  for (const Version& version : history.versions()) {
    page.add(formatted("version {}: {}, until it was {} on {}", version.id, size_text(version.size),
                       fate_of(version), clock_text(version.until)));
  }
  return std::move(page).finish("List the versions of " + note->path,
                                formatted("Earlier versions of {}, newest first:", note->path),
                                note->path + " has no earlier version.");
}

Outcome restore_version(ToolContext& context, const Arguments& arguments) {
  const auto note = context.draft.editable(arguments.text("path"));
  OwnHistory history(context, *note);
  const Version& version = history.find(arguments.number("version", 0));
  const auto old = history.read(version);
  if (old->document.transcoded) fail(Fault::usage, "that version is not UTF-8 text");
  context.draft.splice(*note, splices_between(note->document.text, old->document.text));
  return {formatted("Restore {} as it was until {}", note->path, clock_text(version.until))};
}

}  // namespace

Tool note_versions_tool() {
  return {.name = "note_versions",
          .description = "List a note's earlier versions, or read one.",
          .parameters = {{"path", "", true},
                         {.name = "version", .type = Parameter::Type::number},
                         kLines,
                         kSkip},
          .run = note_versions};
}

Tool restore_version_tool() {
  return {.name = "restore_version",
          .description = "Give a note the text of an earlier version.",
          .effect = Effect::write,
          .parameters = {{"path", "", true}, {"version", "", true, Parameter::Type::number}},
          .run = restore_version};
}

}  // namespace ibid
