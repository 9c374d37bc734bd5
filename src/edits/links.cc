#include "edits/links.h"

#include <algorithm>

#include "base/file.h"
#include "base/text.h"
#include "document/scanning.h"
#include "edits/links_recorded.h"
#include "index/link_terms.h"
#include "vault/exclusions.h"

namespace ibid {
namespace {

using Kind = WrittenLink::Kind;

// With its slash.
std::string folder_of(std::string_view path) {
  return std::string(path.substr(0, path.rfind('/') + 1));
}

bool starts_with_dots(std::string_view target) {
  return target.starts_with("./") || target.starts_with("../") || target == "." || target == "..";
}

std::string normal(const std::string& path) {
  std::string plain = Path(path).lexically_normal();
  if (plain.ends_with('/')) plain.pop_back();
  return plain == "." ? "" : plain;
}

std::string relative(const std::string& from, const std::string& path) {
  std::string way = Path("./" + path).lexically_relative("./" + folder_of(from));
  if (way.ends_with("/.")) way.resize(way.size() - 2);
  return way;
}

// Whether the path, as written, is the file's own or that of the folder which it stands for.
bool is_route_to(std::string_view path, std::string_view file) {
  const std::string written = link_stem(path);
  const std::string stem = link_stem(file);
  return written == stem || (!written.empty() && written == folder_stood_for(stem));
}

// The file's path, ending as the old target did: in an extension, without one, or in a folder.
std::string route_like(std::string_view target, std::string_view was, std::string_view file) {
  while (target.ends_with('/')) target.remove_suffix(1);
  const std::string_view name = file_name(target);
  if (link_stem(name) != link_stem(file_name(was))) {
    const bool is_index = !folder_stood_for(link_stem(file)).empty();
    const bool was_index = !folder_stood_for(link_stem(was)).empty();
    if (is_index && was_index) return normal(folder_of(file));
  } else if (fold(name) == fold(file_name(was))) {
    return std::string(file);
  } else if (link_stem(name) != fold(name)) {
    // A site's "page.html" for "page.md".
    return std::string(without_extension(file)).append(name.substr(without_extension(name).size()));
  }
  return std::string(link_stem(file) == fold(file) ? file : without_extension(file));
}

// A site's address may start with names that no folder has, or lack the first folders.
std::string address_like(std::string_view target, std::string_view old_route, std::string route) {
  std::vector<std::string_view> written = split(target, '/');
  std::erase(written, "");
  const std::vector<std::string_view> old_names = split(old_route, '/');
  std::vector<std::string> names = {""};
  for (std::size_t at = 0; at + old_names.size() < written.size(); ++at) {
    names.emplace_back(written[at]);
  }
  std::string site;
  for (std::size_t at = 0; at + written.size() < old_names.size(); ++at) {
    site.append(old_names[at]) += '/';
  }
  if (route.starts_with(site)) route.erase(0, site.size());
  for (const std::string_view name : split(route, '/')) {
    const auto kept = std::ranges::find(written, fold(name), fold);
    names.emplace_back(kept != written.end() && std::ranges::contains(old_names, name) ? *kept
                                                                                       : name);
  }
  return join(names, "/");
}

// The longest part of a name that reads the same in any case, Unicode form and escaping.
std::string needle_of(std::string_view name) {
  name = without_extension(file_name(name));
  std::string_view longest;
  for (std::size_t start = 0, at = 0; at <= name.size(); ++at) {
    if (at < name.size() && is_alnum(name[at])) continue;
    // A mark may follow the last letter, and make it another.
    const bool marked = at < name.size() && !is_ascii(name[at]) && at > start;
    const std::string_view run = name.substr(start, at - start - (marked ? 1 : 0));
    if (run.size() > longest.size()) longest = run;
    start = at + 1;
  }
  return ascii_lower(longest);
}

std::size_t namesakes(const std::multimap<std::string, std::string, std::less<>>& stems,
                      std::string_view target) {
  const std::string end = '/' + link_stem(target);
  const auto [first, last] = stems.equal_range(file_name(end));
  return std::count_if(first, last, [&](const auto& file) { return file.second.ends_with(end); });
}

}  // namespace

struct LinkMender::View {
  std::optional<NoteNames> before;
  std::optional<NoteNames> after;
  // By their last name, the stems of the files that have a name which a move gives.
  std::multimap<std::string, std::string, std::less<>> stems_before;
  std::multimap<std::string, std::string, std::less<>> stems_after;

  bool leads_to(const std::string& from, std::string_view target, const std::string& file) const {
    const NoteEntry* found = after->resolve(from, target);
    return found != nullptr && found->path == file;
  }
  // Whether the file is only the likeliest of several whose paths end so.
  bool is_guess(const std::string& from, const std::string& target, const std::string& file) const {
    return namesakes(stems_after, target) > 1 && !is_route_to(target, file) &&
           !is_route_to(folder_of(from) + target, file);
  }
};

std::string path_after(const Moves& moves, std::string_view path) {
  for (std::size_t end = path.size(); end != 0 && end != path.npos;
       end = path.rfind('/', end - 1)) {
    const auto move = moves.find(path.substr(0, end));
    if (move != moves.end()) return move->second + std::string(path.substr(end));
  }
  return std::string(path);
}

LinkMender::LinkMender(Vault vault, Moves moves)
    : vault_(std::move(vault)), moves_(std::move(moves)) {
  std::ranges::sort(vault_.ignored);
  const auto add = [&](std::string_view name) {
    names_at_stake_.emplace(name);
    needles_.insert(needle_of(name));
  };
  for (const auto& [from, to] : moves_) {
    for (const std::string& path : {from, to}) {
      add(file_name(path));
      if (folder_stood_for(link_stem(path)).empty()) continue;
      add(file_name(normal(folder_of(path))));
      add("..");
    }
  }
  for (const NoteEntry& file : vault_.files) {
    if (!moves_.contains(file.path)) continue;
    for (const std::string& alias : file.aliases) add(alias);
    if (vault_.conventions.logseq && !file.title.empty()) add(file.title);
  }
  for (const auto& [path, title] : vault_.new_titles) add(title);
}

LinkMender::~LinkMender() = default;

std::string LinkMender::moved(const std::string& file) const {
  const auto move = moves_.find(file);
  return move != moves_.end() ? move->second : file;
}

// A link that gives the whole way to the file has nothing left to tell.
bool LinkMender::would_reveal(const std::string& from, const std::string& target,
                              const std::string& file) const {
  return !moves_.contains(file) && !is_route_to(normal(folder_of(from) + target), file) &&
         !is_route_to(normal("./" + target), file) && !vault_.is_open(file) &&
         (is_memory_note(from) || vault_.is_open(from));
}

bool LinkMender::may_concern(std::string_view bytes) const {
  constexpr std::size_t kMostSought = 32;
  if (needles_.size() > kMostSought || bytes.contains('\0')) return true;
  const std::string lower = ascii_lower(bytes);
  return std::ranges::any_of(needles_, [&](const auto& needle) { return lower.contains(needle); });
}

LinkMender::View& LinkMender::view(bool with_ignored) {
  with_ignored &= !vault_.ignored.empty();
  std::unique_ptr<View>& view = views_.at(with_ignored ? 1 : 0);
  if (view) return *view;
  view = std::make_unique<View>();
  std::vector<NoteEntry> files = vault_.files;
  if (with_ignored) {
    for (const std::string& path : vault_.ignored) files.push_back({.path = path});
  }
  view->before.emplace(files, std::vector<Skipped>(), vault_.conventions);
  std::set<std::string> new_names;
  for (const auto& [from, to] : moves_) new_names.insert(link_stem(file_name(to)));
  const auto list = [&](const std::string& path, auto& stems) {
    std::string name = link_stem(file_name(path));
    if (new_names.contains(name)) stems.emplace(std::move(name), '/' + link_stem(path));
  };
  for (NoteEntry& file : files) {
    list(file.path, view->stems_before);
    file.path = moved(file.path);
    if (vault_.new_titles.contains(file.path)) file.title = vault_.new_titles.at(file.path);
    list(file.path, view->stems_after);
  }
  view->after.emplace(std::move(files), std::vector<Skipped>(), vault_.conventions);
  return *view;
}

// Those that may do for the link to `was`, the truest to its style first.
std::vector<std::string> LinkMender::targets_for(const std::string& from, const WrittenLink& link,
                                                 const std::string& was) const {
  const std::string& target = link.target;
  const std::string file = moved(was);
  const std::string route = route_like(target, was, file);
  const std::string slash = target.ends_with('/') && link_stem(route) != link_stem(file) ? "/" : "";
  const bool is_name = link.kind == Kind::name;
  const auto dotted = [&](const std::string& path) {
    const std::string way = relative(moved(from), path);
    return starts_with_dots(way) ? way : "./" + way;
  };
  const Conventions& conventions = vault_.conventions;
  const bool from_top = conventions.link_path == Conventions::LinkPath::absolute &&
                        !starts_with_dots(target) && is_route_to(target, was);
  const std::string beside = normal(folder_of(from) + target);
  std::vector<std::string> targets;
  if (target.starts_with('/')) {
    targets = {target, address_like(target, route_like(target, was, was), route) + slash,
               '/' + route + slash};
  } else if (!is_name && !from_top && is_route_to(beside, was)) {
    if (file_name(file) == file_name(was) &&
        is_route_to(normal(folder_of(moved(from)) + target), file)) {
      targets.push_back(target);
    }
    const bool needs_dots = target.starts_with("./") ||
                            (link.kind == Kind::path && link.range.start == link.whole.start + 2);
    targets.push_back((needs_dots ? dotted(route) : relative(moved(from), route)) + slash);
  } else if (starts_with_dots(target)) {
    targets = {target, dotted(route)};
  } else {
    targets = {target};
    if (conventions.logseq && is_name && vault_.new_titles.contains(file)) {
      targets.push_back(vault_.new_titles.at(file));
    }
    if (!target.contains('/') && !from_top) targets.emplace_back(file_name(route));
    if (conventions.link_path == Conventions::LinkPath::relative) {
      targets.push_back(relative(moved(from), route));
    }
    targets.push_back(route + slash);
  }
  if (is_name) targets.insert(targets.end(), {file, dotted(route)});
  targets.push_back(dotted(file));
  return targets;
}

// For a folder, a hidden or missing file, or one outside the vault, only the way there is known.
std::string LinkMender::outside_target_after(const std::string& from,
                                             const WrittenLink& link) const {
  const std::string& target = link.target;
  if (!starts_with_dots(target) || !moves_.contains(from)) return target;
  const std::string& to = moves_.at(from);
  const std::string place = path_after(moves_, normal(folder_of(from) + target));
  if (normal(folder_of(to) + target) == place) return target;
  const std::string way = relative(to, place);
  return (starts_with_dots(way) ? way : "./" + way) + (target.ends_with('/') ? "/" : "");
}

std::optional<std::string> LinkMender::target_after(const std::string& from,
                                                    const WrittenLink& link) {
  if (link.kind == Kind::card) return moved(link.target);
  const View* names = &view(std::ranges::binary_search(vault_.ignored, from));
  const NoteEntry* was = names->before->resolve(from, link.target);
  if (was == nullptr) was = (names = &view(true))->before->resolve(from, link.target);
  if (was == nullptr) return outside_target_after(from, link);
  const std::string source = moved(from);
  const std::string file = moved(was->path);
  const bool more_rivals =
      namesakes(names->stems_after, link.target) > namesakes(names->stems_before, link.target);
  const auto fits = [&](const std::string& target) {
    return names->leads_to(source, target, file) &&
           ((target == link.target && !more_rivals) || !names->is_guess(source, target, file));
  };
  if (source == from && file == was->path && fits(link.target)) return link.target;
  if (would_reveal(from, link.target, was->path)) return link.target;
  const std::vector<std::string> targets = targets_for(from, link, was->path);
  const auto best = std::ranges::find_if(targets, fits);
  return best != targets.end() ? std::optional(*best) : std::nullopt;
}

std::optional<LinkMender::Mended> LinkMender::mend(const Document& document) {
  std::vector<WrittenLink> links = written_links(document);
  std::vector<Splice> splices;
  const std::vector<RecordedPassage> passages = recorded_passages(document);
  for (WrittenLink& link : links) {
    // A recorded passage changes just as its source does, so that the two still agree.
    const auto passage = std::ranges::partition_point(
        passages, [&](const RecordedPassage& one) { return one.range.end <= link.range.start; });
    const bool is_quoted = passage != passages.end() && passage->range.start <= link.range.start;
    if (is_quoted && passage->source.empty()) continue;
    auto target = target_after(is_quoted ? passage->source : document.path, link);
    if (!target) return std::nullopt;
    if (*target == link.target) continue;
    splices.push_back(retargeted(document, link, *target));
    link.target = std::move(*target);
  }
  const std::size_t changed = splices.size();
  splices.append_range(recorded_paths_moved(document, moves_));
  if (splices.empty()) return Mended();
  std::ranges::sort(splices, {}, &Splice::start);
  // Whatever the new names hold, the note must read back with just the links that were meant.
  Document after =
      read_document(document.path, spliced(document.text, splices), vault_.conventions);
  const bool reads_back = std::ranges::equal(links, written_links(after), {}, &WrittenLink::target,
                                             &WrittenLink::target);
  if (!reads_back || (after.front_matter_broken && !document.front_matter_broken)) {
    return std::nullopt;
  }
  return Mended{std::move(after.text), changed > 0 ? changed : splices.size()};
}

}  // namespace ibid
