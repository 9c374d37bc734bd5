#include "app/help/app_links.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "document/scanning.h"
#include "edits/remote_loads.h"
#include "retrieval/names.h"
#include "tools/help/manual.h"
#include "vault/exclusions.h"
#include "vault/paths.h"
#include "vault/spelling.h"

namespace ibid {
namespace {

constexpr std::string_view kScheme = "ibid://";
constexpr std::size_t kLongestLink = 20'000;
constexpr std::size_t kShownBytes = 80;
constexpr std::string_view kSettingsSections =
    "general editor features folders models connections agents privacy tools connect search "
    "web-search advanced shortcuts";

// ibid://PLACE/PATH?NAME=VALUE&…#PART, decoded. A plus is a plus, as in "C++.md".
struct AppLink {
  std::string place;
  std::string path;
  std::map<std::string, std::string> values;
  std::string part;

  std::string value(const std::string& name) const {
    return values.contains(name) ? values.at(name) : "";
  }
};

// Takes the mark, and all after it, off the text.
std::string_view cut_at(std::string_view& text, char mark) {
  const std::size_t at = text.find(mark);
  if (at == std::string_view::npos) return {};
  return std::exchange(text, text.substr(0, at)).substr(at + 1);
}

AppLink read_link(std::string_view text) {
  if (text.size() > kLongestLink) {
    fail(Fault::limit, "the link is longer than {}", size_text(kLongestLink));
  }
  if (ascii_lower(text.substr(0, kScheme.size())) != kScheme) {
    fail(Fault::usage, "a link into the app starts with {}", kScheme);
  }
  text.remove_prefix(kScheme.size());
  AppLink link{.part = percent_decoded(cut_at(text, '#'))};
  for (std::string_view pair : split(cut_at(text, '?'), '&')) {
    const std::string_view value = cut_at(pair, '=');
    if (!pair.empty() && !link.values.emplace(pair, percent_decoded(value)).second) {
      fail(Fault::usage, "the link gives \"{}\" twice", clip(pair, kShownBytes));
    }
  }
  if (text.ends_with('/')) text.remove_suffix(1);
  link.path = percent_decoded(cut_at(text, '/'));
  link.place = ascii_lower(text);
  return link;
}

void allow_only(const AppLink& link, std::string_view names, std::string_view form) {
  const auto is_known = [&](const auto& value) { return is_one_of(value.first, names); };
  if (!link.path.empty() || !std::ranges::all_of(link.values, is_known)) {
    fail(Fault::usage, "such a link is written {}{}", kScheme, form);
  }
}

Json to_settings(const AppLink& link) {
  const std::string section = link.path.empty() ? "general" : ascii_lower(link.path);
  if (!std::ranges::contains(split(kSettingsSections, ' '), section)) {
    fail(Fault::not_found, "the settings have no section \"{}\"; they have: {}",
         clip(link.path, kShownBytes), kSettingsSections);
  }
  return {{"kind", "settings"}, {"section", section}};
}

Json to_help(const AppLink& link) {
  const std::string address =
      (link.path.empty() ? "readme" : link.path) + (link.part.empty() ? "" : "#" + link.part);
  const HelpSection* const section = help_section(address);
  if (section == nullptr) {
    fail(Fault::not_found, "the help has no section \"{}\"", clip(address, kShownBytes));
  }
  return {{"kind", "help"}, {"address", section->address}};
}

Json to_file(const AppLink& link, OpenVault& vault, std::string_view from) {
  constexpr std::string_view kForm = "open?file=PATH";
  allow_only(link, "file", kForm);
  std::string path = link.value("file");
  if (path.empty()) fail(Fault::usage, "the link names no file: {}{}", kScheme, kForm);
  std::error_code missing;
  if (!is_regular_file(checked_path(vault.root(), path), missing)) {
    const auto names = vault.names();
    const NoteEntry* const named = names->resolve(from, path);
    if (named == nullptr) fail(Fault::not_found, "there is no file {} in this vault", path);
    path = named->path;
  }
  vault.read_note(path);  // It says why a file cannot be shown.
  Json target = {{"kind", "open"}, {"vault", vault.id()}, {"path", path}};
  if (!link.part.empty()) target["heading"] = link.part;
  return target;
}

Json to_new_note(const AppLink& link, OpenVault& vault) {
  allow_only(link, "name text", "new?name=PATH&text=TEXT");
  if (!link.part.empty()) fail(Fault::usage, "write a # in a new note's name or text as %23");
  std::string path(trim(link.value("name")));
  const std::string text = link.value("text");
  if (!path.empty()) {
    if (!ascii_lower(path).ends_with(".md")) path += ".md";
    checked_path(vault.root(), path);
    if (is_memory_note(path)) fail(Fault::usage, "a link cannot write the assistant's memory");
    path = Spellings(vault.root()).of(path);
    std::error_code missing;
    if (exists(symlink_status(vault.root() / path, missing))) {
      fail(Fault::conflict, "{} exists already, and a link never overwrites a note", path);
    }
  }
  // A link's author is unknown, and other programs show the note too.
  if (!remote_loads(text).empty()) {
    fail(Fault::usage, "the note's text would load something from the internet, or run a script");
  }
  return {{"kind", "new"}, {"vault", vault.id()}, {"path", path}, {"text", text}};
}

}  // namespace

Json resolve_app_link(std::string_view link, OpenVault* vault, std::string_view from) {
  const AppLink parts = read_link(link);
  if (parts.place == "settings") return to_settings(parts);
  if (parts.place == "help") return to_help(parts);
  if (parts.place != "open" && parts.place != "new") {
    fail(Fault::usage, "a link leads to settings, help, open or new, and not to \"{}\"",
         clip(parts.place, kShownBytes));
  }
  if (vault == nullptr) fail(Fault::not_found, "the link needs a vault; add a folder first");
  return parts.place == "open" ? to_file(parts, *vault, from) : to_new_note(parts, *vault);
}

}  // namespace ibid
