#include <chrono>

#include "base/error.h"
#include "base/text.h"
#include "document/scanning.h"
#include "tools/files/arrangement.h"
#include "tools/files/file_changes.h"
#include "tools/files/vault_files.h"
#include "tools/registry.h"

namespace ibid {
namespace {

using Type = Parameter::Type;

// "Plan" means the note even if there is a folder of that name.
FileOrFolder note_or_folder(const Draft& draft, const std::string& name) {
  const bool is_note =
      !is_top(name) && !name.ends_with('/') && draft.has_file(draft.checked(name) + ".md");
  return is_note ? FileOrFolder{draft.find(name)} : find_file_or_folder(draft, name);
}

Outcome rename(ToolContext& context, const FileOrFolder& from, const std::string& to) {
  const Relocation relocation{from, destination_of(context.draft, from, to)};
  return {draft_moves(context.draft, {&relocation, 1}, context.stop)};
}

Outcome rename_note(ToolContext& context, const Arguments& arguments) {
  return rename(context, note_or_folder(context.draft, arguments.text("from")),
                arguments.text("to"));
}

Outcome rename_folder(ToolContext& context, const Arguments& arguments) {
  return rename(context, {find_folder(context.draft, arguments.text("from")), true},
                arguments.text("to"));
}

Outcome move_notes(ToolContext& context, const Arguments& arguments) {
  const std::string given = arguments.text("folder");
  const std::string folder = is_top(given) ? "" : context.draft.checked(given);
  std::vector<Relocation> relocations;
  for (const std::string& name : arguments.texts("paths")) {
    const FileOrFolder from = note_or_folder(context.draft, name);
    relocations.push_back({from, path_in(folder, file_name(from.path))});
  }
  if (relocations.empty()) fail(Fault::usage, "give the paths of the notes to move");
  return {draft_moves(context.draft, relocations, context.stop)};
}

Outcome delete_note(ToolContext& context, const Arguments& arguments) {
  std::vector<std::string> names = arguments.texts("more");
  names.insert(names.begin(), arguments.text("path"));
  std::vector<FileOrFolder> places;
  for (const std::string& name : names) {
    places.push_back(note_or_folder(context.draft, name));
    if (places.back().is_folder) fail(Fault::usage, "{} is a folder; use delete_folder", name);
  }
  return {draft_deletion(context.draft, places)};
}

Outcome delete_folder(ToolContext& context, const Arguments& arguments) {
  const FileOrFolder folder{find_folder(context.draft, arguments.text("path")), true};
  return {draft_deletion(context.draft, {&folder, 1})};
}

std::string time_ago(std::int64_t time) {
  using namespace std::chrono;
  const auto age = system_clock::now() - system_clock::time_point(seconds(time));
  if (age >= days(2)) return count_of(floor<days>(age).count(), "day") + " ago";
  if (age >= hours(1)) return count_of(floor<hours>(age).count(), "hour") + " ago";
  return age >= minutes(1) ? count_of(floor<minutes>(age).count(), "minute") + " ago" : "just now";
}

Outcome list_deleted(ToolContext& context, const Arguments& /*arguments*/) {
  const std::vector<TrashedFile> files = deleted_files(context.draft);
  std::string text = files.empty() ? "No deleted file can be restored." : "";
  std::size_t listed = 0;
  for (; listed < files.size() && text.size() + files[listed].path.size() < context.room;
       ++listed) {
    text += formatted("{} ({})\n", files[listed].path, time_ago(files[listed].time));
  }
  if (listed < files.size()) text += formatted("And {} older.", files.size() - listed);
  return {"List the deleted files", text};
}

Outcome restore_note(ToolContext& context, const Arguments& arguments) {
  return {draft_restoring(context.draft, std::array{arguments.text("path")})};
}

Outcome create_folder(ToolContext& context, const Arguments& arguments) {
  return {draft_folder(context.draft, arguments.text("path"))};
}

Outcome pin_note(ToolContext& context, const Arguments& arguments) {
  return {draft_pin(context.draft, note_or_folder(context.draft, arguments.text("path")).path,
                    !arguments.flag("unpin"))};
}

Outcome set_folder_icon(ToolContext& context, const Arguments& arguments) {
  return {draft_icon(context.draft, arguments.text("path"), arguments.text("icon"))};
}

Outcome order_folder(ToolContext& context, const Arguments& arguments) {
  return {draft_order(context.draft, arguments.text("path"), arguments.texts("names"))};
}

}  // namespace

std::vector<Tool> file_tools() {
  const Parameter path{"path", "", true};
  const Parameter from{"from", "", true};
  const Parameter to{"to", "New name, new path, or a folder ending in /", true};
  return {
      {"rename_note",
       "Rename or move a note or attachment. Links to it are updated.",
       Effect::write,
       {from, to},
       rename_note,
       true},
      {"delete_note",
       "Move a note or attachment to the trash.",
       Effect::remove,
       {path, {"more", "Other paths to delete", false, Type::texts}},
       delete_note,
       true},
      {"move_notes",
       "Move several notes into a folder. Links are updated.",
       Effect::write,
       {{"paths", "", true, Type::texts}, {"folder", "/ is the top", true}},
       move_notes},
      {"list_deleted",
       "List the deleted files that can be restored.",
       Effect::read,
       {},
       list_deleted},
      {"restore_note",
       "Bring a deleted file or folder back from the trash.",
       Effect::write,
       {path},
       restore_note},
      {"create_folder", "Create an empty folder.", Effect::write, {path}, create_folder},
      {"rename_folder",
       "Rename or move a folder. Links are updated.",
       Effect::write,
       {from, to},
       rename_folder},
      {"delete_folder",
       "Move a folder and its files to the trash.",
       Effect::remove,
       {path},
       delete_folder},
      {"pin_note",
       "Pin a note or folder above the file tree.",
       Effect::write,
       {path, {"unpin", "", false, Type::flag}},
       pin_note},
      {"set_folder_icon",
       "Set a folder's icon in the file tree.",
       Effect::write,
       {path, {"icon", "One emoji; none removes it"}},
       set_folder_icon},
      {"order_folder",
       "Set the order of a folder in the file tree.",
       Effect::write,
       {{"path", "/ is the top", true},
        {"names", "What comes first, in order; none sorts by name", false, Type::texts}},
       order_folder},
  };
}

}  // namespace ibid
