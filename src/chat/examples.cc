#include "chat/examples.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "chat/commands.h"

namespace ibid {
namespace {

struct Example {
  std::string_view tool;
  std::string_view notes;  // As they stand before a request.
  std::string_view request;
  std::string_view arguments;
};

constexpr std::string_view kChoir =
    "# Choir\npath: Music/Choir.md\n[1] We meet at seven in the old school.\n\n";
constexpr std::string_view kBike =
    "# Bike\npath: Garage/Bike.md\n[1] The tyres take 4 bar. The lock is blue.\n\n";
constexpr std::string_view kOpenChoir = "This note (open): Music/Choir.md\n\n";
constexpr std::string_view kOpenBike = "This note (open): Garage/Bike.md\n\n";

const std::vector<Example> kExamples{
    {"add_task", "", "Make a task to renew the passport", R"({"text":"Renew the passport"})"},
    {"create_folder", "", "Create a folder named Receipts", R"({"path":"Receipts"})"},
    {"create_note", kBike, "Start a note Ideas/Podcast saying that we record on Mondays",
     R"({"path":"Ideas/Podcast.md","content":"We record on Mondays."})"},
    {"create_note", kChoir, "Create a note named Paint colours, with ochre and slate",
     R"({"path":"Paint colours.md","content":"- ochre\n- slate"})"},
    {"append_note", kChoir, "Put in the choir note that Ana sings the solo",
     R"({"path":"Music/Choir.md","content":"Ana sings the solo."})"},
    {"append_note", kBike, "Add new brake pads to my bike note",
     R"({"path":"Garage/Bike.md","content":"New brake pads"})"},
    {"update_task", "", "Tick off the task to water the ferns",
     R"({"task":"water the ferns","status":"done"})"},
    {"set_property", kBike, "Set the status of Bike to sold",
     R"({"path":"Garage/Bike.md","name":"status","value":"sold"})"},
    {"edit_note", kChoir, "In the choir note, change seven to eight",
     R"({"path":"Music/Choir.md","old":"seven","new":"eight"})"},
    {"edit_note", kBike, "The tyres take 5 bar now. Fix the note.",
     R"({"path":"Garage/Bike.md","old":"4 bar","new":"5 bar"})"},
    {"tag_notes", "These notes (selected):\n- Music/Choir.md\n- Garage/Bike.md\n\n",
     "Tag these notes as hobby", R"({"add":["hobby"]})"},
    {"tag_notes", kBike, "Tag my bike note with repair",
     R"({"paths":["Garage/Bike.md"],"add":["repair"]})"},
    {"rename_note", kChoir, "Rename Choir to Singing", R"({"from":"Choir","to":"Singing"})"},
    {"move_notes", kBike, "Move my bike note to Archive",
     R"({"paths":["Garage/Bike.md"],"folder":"Archive"})"},
    {"delete_note", kChoir, "Delete the choir note", R"({"path":"Music/Choir.md"})"},
    {"propose_memory", kBike, "Remember that I am left-handed", R"({"text":"I am left-handed"})"},
    {"propose_memory", "", "Remember that I use metric units", R"({"text":"I use metric units"})"},

    {"create_note", "", "/create a checklist for moving house",
     R"({"path":"Moving house.md","content":"- Book a van\n- Get boxes\n- Read the meters"})"},
    {"edit_note", kOpenChoir, "/edit make it eight instead of seven",
     R"({"path":"Music/Choir.md","old":"seven","new":"eight"})"},
    {"edit_note", kOpenBike, "/edit replace blue with red",
     R"({"path":"Garage/Bike.md","old":"blue","new":"red"})"},
    {"tag_notes", kOpenChoir, "/tag hobby", R"({"add":["hobby"]})"},
    {"tag_notes", kOpenBike, "/tag repair, urgent", R"({"add":["repair","urgent"]})"},
    {"rename_note", kOpenChoir, "/rename Singing", R"({"from":"Music/Choir.md","to":"Singing"})"},
    {"rename_note", kOpenBike, "/rename Old racer",
     R"({"from":"Garage/Bike.md","to":"Old racer"})"},
    {"edit_note",
     "This note (open): Music/Choir.md\nThe selected text, exactly:\n\"\"\"\nIt is at the old "
     "school that we usually tend to meet.\n\"\"\"\n\n",
     "/rewrite plainer",
     R"({"path":"Music/Choir.md","old":"","new":"We usually meet at the old school."})"},
};

std::string command_of(std::string_view message) {
  message = trim(message);
  return parse_command(message) ? ascii_lower(message.substr(0, message.find_first_of(" \t\r\n")))
                                : "";
}

}  // namespace

std::vector<Message> worked_examples(std::string_view message, std::span<const std::string> tools) {
  std::vector<Message> messages;
  const std::string name = command_of(message);
  for (const Example& example : kExamples) {
    if (command_of(example.request) != name || !std::ranges::contains(tools, example.tool))
      continue;
    const auto command = parse_command(example.request);
    messages.push_back(
        {Role::user, formatted("{}Request: {}", example.notes,
                               command ? command->request : std::string(example.request))});
    messages.push_back(
        {.role = Role::assistant,
         .tool_calls = {{"example", std::string(example.tool), std::string(example.arguments)}}});
  }
  return messages;
}

}  // namespace ibid
