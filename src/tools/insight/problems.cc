#include "tools/insight/problems.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "insight/health.h"
#include "tools/files/vault_files.h"
#include "tools/reading/page.h"

namespace ibid {
namespace {

constexpr std::size_t kMostListed = 200;
constexpr std::size_t kFewOfEach = 5;

struct LinkProblems {
  std::vector<DeadLink> broken;
  std::vector<std::string> orphans;
};

// What a link may lead to although the index does not list it.
NoteNames unlisted_files(const VaultFiles& files, const Conventions& conventions) {
  std::vector<NoteEntry> entries;
  for (const auto* paths : {&files.ignored, &files.untouched}) {
    for (const std::string& path : *paths) entries.push_back({.path = path});
  }
  return {std::move(entries), {}, conventions};
}

LinkProblems link_problems(VaultAccess& vault) {
  const auto snapshot = vault.index().snapshot();
  const LinkHealth health = link_health(
      *snapshot, *vault.names(), [&](std::string_view path) { return vault.is_closed(path); });
  LinkProblems found;
  for (const std::uint32_t note : health.orphans) found.orphans.emplace_back(snapshot->path(note));
  if (health.broken.empty()) return found;
  const VaultFiles files = files_in(Draft(vault), "");
  const NoteNames unlisted = unlisted_files(files, snapshot->conventions());
  for (const BrokenLink& link : health.broken) {
    const std::string_view path = snapshot->path(link.note);
    if (unlisted.resolve(path, link.target) != nullptr) continue;
    if (link.target.contains('/')) {
      const Path folder = (Path(parent_of(path)) / link.target / "").lexically_normal();
      if (files.folders.contains(folder.parent_path().relative_path())) continue;
    }
    found.broken.push_back({std::string(path), link.target, link.count});
  }
  return found;
}

std::vector<StaleCitation> stale_citations(VaultAccess& vault, const ProblemSearch& search) {
  const auto snapshot = vault.index().snapshot();
  std::vector<Citation> citations;
  std::vector<StaleCitation> cited;
  for (const std::uint32_t note : snapshot->saved_answers()) {
    const std::string path(snapshot->path(note));
    if (!lies_in(path, search.path) || vault.is_closed(path)) continue;
    SavedAnswer answer;
    try {
      answer = read_saved_answer(snapshot->read(note)->document);
    } catch (const Error& error) {
      if (error.fault() == Fault::damaged) throw;
      cited.push_back({path, 0, "", CheckState::unverified});
    }
    for (Citation& citation : answer.citations) {
      if (!search.judge && citation.source.vault != kOwnVault) continue;
      cited.push_back({path, citation.number, citation.source.path, CheckState::intact});
      citations.push_back(std::move(citation));
    }
  }
  CitationJudge own(vault.writable().root, vault.index().folder());
  own.look_at(snapshot);
  const std::vector<Verdict> verdicts =
      search.judge ? search.judge(citations) : own.judge(citations);
  auto verdict = verdicts.begin();
  for (StaleCitation& one : cited) {
    if (one.state == CheckState::intact) one.state = (verdict++)->state;
  }
  std::erase_if(cited, [](const StaleCitation& one) { return !needs_attention(one.state); });
  std::ranges::stable_sort(cited, {}, &StaleCitation::path);
  return cited;
}

StandingContradictions contradictions(VaultAccess& vault, const ProblemSearch& search,
                                      const Monitor& monitor) {
  ContradictionSearch pairs{.wait = search.wait};
  if (vault.serves_model()) {
    pairs.is_closed = [&](std::string_view path) { return vault.is_closed(path); };
  }
  if (vault.index().snapshot()->find(search.path)) pairs.paths = {search.path};
  StandingContradictions found = standing_contradictions(
      vault.index(), vault.writable(), vault.settings(), pairs, monitor, &vault.cache());
  drop_repeats(found.pairs);
  for (auto* list : {&found.pairs, &found.dismissed}) {
    std::erase_if(*list, [&](const Contradiction& pair) {
      return !lies_in(pair.here.span.note->path, search.path) &&
             !lies_in(pair.there.span.note->path, search.path);
    });
    // A note that was indexed only a moment ago has been taken for a folder.
    for (Contradiction& pair : *list) {
      if (pair.there.span.note->path == search.path) std::swap(pair.here, pair.there);
    }
  }
  return found;
}

std::string side_of(const StatedFact& fact) {
  return formatted("{} in {} line {}{}", fact.value, fact.span.note->path, fact.span.line(),
                   fact.date ? formatted(" ({})", *fact.date) : "");
}

// A citation's source is not named, since it may be ignored by now.
std::vector<std::vector<std::string>> lines_of(const ProblemList& found) {
  std::vector<std::vector<std::string>> kinds(4);
  for (const Contradiction& pair : found.contradictions.pairs) {
    kinds[0].push_back(formatted("contradiction: {}: {}, but {}", matter_of(pair),
                                 side_of(pair.here), side_of(pair.there)));
  }
  for (const DeadLink& link : found.broken_links) {
    kinds[1].push_back(formatted("broken link: {} links to {}", link.path, link.target));
  }
  for (const StaleCitation& one : found.stale_citations) {
    kinds[2].push_back(
        formatted("stale citation: {}, number {} is {}", one.path, one.number, name_of(one.state)));
  }
  for (const std::string& path : found.orphans) kinds[3].push_back("orphan: " + path);
  return kinds;
}

Outcome list_problems(ToolContext& context, const Arguments& arguments) {
  ProblemSearch search{.kind = arguments.text("kind")};
  if (const std::string path = arguments.text("path"); !trim(path).empty()) {
    search.path = context.draft.checked(path);
    if (!has_folder(context.draft, search.path)) search.path = context.draft.find(path);
  }
  const auto kinds = lines_of(find_problems(context.vault, search, {.stop = context.stop}));
  constexpr std::array<std::string_view, 4> kNames = {"contradiction", "broken link",
                                                      "stale citation", "orphan"};
  ResultPage page(context, arguments, kMostListed);
  std::vector<std::string> counts;
  bool cut = false;
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    const std::span lines = kinds[kind];
    if (!lines.empty()) counts.push_back(count_of(lines.size(), kNames.at(kind)));
    const std::size_t most = search.kind.empty() ? kFewOfEach : lines.size();
    cut = cut || lines.size() > most;
    for (const std::string& line : lines.first(std::min(most, lines.size()))) page.add(line);
  }
  const bool is_off = context.vault.settings().text(setting::kContradictions) == "off";
  const std::string_view off = is_off ? " Contradictions are switched off." : "";
  return std::move(page).finish(
      "List the problems" + (search.path.empty() ? "" : " of " + search.path),
      formatted("{}.{}{}", join(counts, ", "), cut ? " Name a kind for all of it." : "", off),
      formatted("None found.{}", off));
}

}  // namespace

ProblemList find_problems(VaultAccess& vault, const ProblemSearch& search, const Monitor& monitor) {
  const std::vector<std::string_view> kinds = split(kProblemKinds, '|');
  if (!search.kind.empty() && !std::ranges::contains(kinds, search.kind)) {
    fail(Fault::usage, "the kind of problem is one of {}", kProblemKinds);
  }
  const auto wants = [&](std::string_view kind) {
    return search.kind.empty() || search.kind == kind;
  };
  ProblemList found;
  if (wants("contradictions") || wants("dismissed")) {
    found.contradictions = contradictions(vault, search, monitor);
    if (!wants("contradictions")) found.contradictions.pairs.clear();
    if (!wants("dismissed")) found.contradictions.dismissed.clear();
  }
  if (wants("stale-citations")) found.stale_citations = stale_citations(vault, search);
  if (!wants("broken-links") && !wants("orphans")) return found;
  const auto find_links = [&] { return link_problems(vault); };
  const auto links = vault.serves_model()
                         ? std::make_shared<const LinkProblems>(find_links())
                         : vault.cache().get<LinkProblems>(vault.index().edition(), find_links);
  for (const DeadLink& link : links->broken) {
    if (wants("broken-links") && lies_in(link.path, search.path))
      found.broken_links.push_back(link);
  }
  for (const std::string& path : links->orphans) {
    if (wants("orphans") && lies_in(path, search.path)) found.orphans.push_back(path);
  }
  return found;
}

Tool list_problems_tool() {
  return {
      .name = "list_problems",
      .description = "List contradictions, broken links, stale citations and orphan notes.",
      .parameters = {{.name = "kind", .choices = kProblemKinds.substr(0, kProblemKinds.rfind('|'))},
                     {"path", "A note or folder"},
                     kSkip},
      .run = list_problems};
}

}  // namespace ibid
