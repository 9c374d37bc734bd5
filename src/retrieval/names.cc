#include "retrieval/names.h"

#include <algorithm>
#include <ranges>
#include <tuple>

#include "base/hash.h"
#include "base/text.h"
#include "document/scanning.h"
#include "index/link_terms.h"

namespace ibid {
namespace {

constexpr std::size_t kMaxTypedBytes = 200;

std::uint64_t letters_of(std::string_view text) {
  std::uint64_t letters = 0;
  for (const char c : text) letters |= 1ULL << (static_cast<unsigned char>(c) % 61);
  return letters;
}

bool starts_word(std::string_view text, std::size_t at) {
  return at == 0 || (is_ascii(text[at - 1]) && !is_alnum(text[at - 1]));
}

// 0 unless the text has the word. A whole name beats its start, which beats a word's start.
int substring_score(std::string_view text, std::string_view word) {
  int best = 0;
  for (std::size_t at = text.find(word); at != text.npos; at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    const bool starts_name = at > 0 && text[at - 1] == '\n';
    const bool ends_name = end < text.size() && text[end] == '\n';
    const int place = starts_name ? (ends_name ? 100 : 70) : starts_word(text, at) ? 55 : 30;
    best = std::max(best, place + (end == text.size() || starts_word(text, end + 1) ? 5 : 0));
  }
  return best;
}

// 0 unless one line of the text has the word's bytes in order. Runs and initials count most.
int scattered_score(std::string_view text, std::string_view word) {
  std::size_t found = 0;
  std::size_t good = 0;
  bool in_run = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n') found = good = 0;
    const bool same = text[at] == word[found];
    if (same && (in_run || starts_word(text, at))) ++good;
    if (same && ++found == word.size()) return static_cast<int>(5 + (20 * good / found));
    in_run = same;
  }
  return 0;
}

int word_score(std::string_view names, std::string_view stem, std::string_view word) {
  if (const int score = substring_score(names, word)) return score;
  if (const int score = substring_score(stem, word)) return score / 2;
  if (!std::ranges::all_of(word, is_ascii)) return 0;
  if (const int score = scattered_score(names, word)) return score;
  return scattered_score(stem, word) / 4;
}

auto files_under(const auto& lookup, std::string_view text) {
  return std::ranges::equal_range(lookup, hash64(text), {},
                                  [](const auto& entry) { return entry.first; }) |
         std::views::values;
}

std::string_view folder_of(std::string_view path) { return path.substr(0, path.rfind('/') + 1); }

// Nothing for a path that leaves the vault.
std::optional<std::string> without_dots(std::string_view path) {
  std::vector<std::string> names;
  for (const std::string_view name : split(path, '/')) {
    if (name == "..") {
      if (names.empty()) return std::nullopt;
      names.pop_back();
    } else if (!name.empty() && name != ".") {
      names.emplace_back(name);
    }
  }
  return join(names, "/");
}

bool ends_with_names(std::string_view path, std::string_view end) {
  return !end.empty() && path.ends_with(end) &&
         (path.size() == end.size() || path[path.size() - end.size() - 1] == '/');
}

// Tells apart files that differ only in case, accents or extension.
int exactness(std::string_view path, std::string_view written) {
  const std::string_view name = file_name(path);
  written = file_name(written);
  if (name == written) return 8;
  if (ascii_lower(name) == ascii_lower(written)) return 6;
  return (without_extension(name) == written ? 2 : 0) +
         (format_of(name) == Format::markdown ? 1 : 0);
}

// Keeps the file whose rank is least.
template <typename Rank>
class Best {
 public:
  void offer(const NoteEntry& file, Rank rank) {
    if (file_ != nullptr && std::tie(rank_, file_->path) <= std::tie(rank, file.path)) return;
    file_ = &file;
    rank_ = rank;
  }
  const NoteEntry* file() const { return file_; }

 private:
  const NoteEntry* file_ = nullptr;
  Rank rank_{};
};

}  // namespace

NoteNames::NoteNames(std::vector<NoteEntry> notes, const std::vector<Skipped>& others,
                     const Conventions& conventions)
    : files_(std::move(notes)), note_count_(files_.size()), logseq_(conventions.logseq) {
  for (const Skipped& other : others) {
    if (!other.path.ends_with('/')) files_.push_back({.path = other.path});
  }
  folded_.reserve(files_.size());
  for (std::uint32_t file = 0; file < files_.size(); ++file) add(file);
  for (Lookup* lookup : {&routes_, &endings_, &aliases_}) std::ranges::sort(*lookup);
}

void NoteNames::add(std::uint32_t file) {
  const NoteEntry& entry = files_[file];
  Folded& folded = folded_.emplace_back(link_stem(entry.path));
  const std::string_view folder = folder_stood_for(folded.stem);
  for (const std::string_view route : {std::string_view(folded.stem), folder}) {
    if (route.empty()) continue;
    routes_.emplace_back(hash64(route), file);
    endings_.emplace_back(hash64(file_name(route)), file);
  }
  for (const std::string& name : other_names(entry)) {
    aliases_.emplace_back(hash64(link_stem(name)), file);
  }
  const auto add_name = [&](std::string_view name) { (folded.names += '\n') += name; };
  const std::string_view name = file_name(folder.empty() ? folded.stem : folder);
  add_name(name);
  if (const std::string title = fold(entry.title); title != name) add_name(title);
  for (const std::string& alias : entry.aliases) add_name(fold(alias));
  folded.names += '\n';
  folded.letters = letters_of(folded.names) | letters_of(folded.stem);
}

std::vector<std::string> NoteNames::other_names(const NoteEntry& file) const {
  std::vector<std::string> names = file.aliases;
  // Logseq links by title, and spells that differently in the file's name.
  if (logseq_ && !file.title.empty()) names.push_back(file.title);
  return names;
}

std::vector<NoteNames::Match> NoteNames::find(std::string_view typed, std::size_t limit) const {
  const std::string whole = link_stem(collapse_spaces(clip(typed, kMaxTypedBytes)));
  std::vector<std::string_view> words = split(whole, ' ');
  std::erase(words, "");
  std::uint64_t letters = 0;
  for (const std::string_view word : words) letters |= letters_of(word);
  std::vector<Match> matches;
  for (std::size_t note = 0; note < note_count_; ++note) {
    const Folded& folded = folded_[note];
    if ((folded.letters & letters) != letters) continue;
    int score = 0;
    const bool has_all = std::ranges::all_of(words, [&](std::string_view word) {
      const int more = word_score(folded.names, folded.stem, word);
      score += more;
      return more > 0;
    });
    if (!has_all) continue;
    if (words.size() > 1) score += substring_score(folded.names, whole);
    // Of names that match alike, the shorter has less that was not asked for.
    const int extra = words.empty() ? 0 : std::min(static_cast<int>(folded.names.size()), 99);
    matches.push_back({&files_[note], (score * 100) - extra});
  }
  const auto end = matches.begin() + static_cast<std::ptrdiff_t>(std::min(limit, matches.size()));
  std::ranges::partial_sort(matches, end, [](const Match& a, const Match& b) {
    return std::tie(b.score, b.note->written, a.note->path) <
           std::tie(a.score, a.note->written, b.note->path);
  });
  matches.erase(end, matches.end());
  return matches;
}

const NoteEntry* NoteNames::at_route(std::string_view path) const {
  const auto plain = without_dots(path);
  if (!plain) return nullptr;
  const std::string stem = link_stem(*plain);
  Best<std::pair<bool, int>> best;
  for (const std::uint32_t file : files_under(routes_, stem)) {
    best.offer(files_[file], {folded_[file].stem != stem, -exactness(files_[file].path, *plain)});
  }
  return best.file();
}

const NoteEntry* NoteNames::by_ending(std::string_view from, std::string_view target) const {
  const std::string stem = link_stem(target);
  const bool is_address = stem.starts_with('/');
  const std::string_view wanted = std::string_view(stem).substr(is_address ? 1 : 0);
  Best<std::tuple<bool, std::ptrdiff_t, bool, int, bool, std::size_t>> best;
  for (const std::uint32_t file : files_under(endings_, file_name(stem))) {
    const NoteEntry& entry = files_[file];
    const std::string_view own = folded_[file].stem;
    for (const std::string_view route : {own, folder_stood_for(own)}) {
      // A site's address may start with names, such as a language, that no folder has.
      const bool in_address = is_address && ends_with_names(wanted, route);
      if (!in_address && !ends_with_names(route, wanted)) continue;
      best.offer(entry, {in_address, in_address ? -std::ssize(route) : 0, route != own,
                         -exactness(entry.path, target), !entry.path.starts_with(folder_of(from)),
                         route.size()});
    }
  }
  return best.file();
}

const NoteEntry* NoteNames::resolve(std::string_view from, std::string_view target) const {
  target = trim(target);
  if (target.empty()) return from.empty() ? nullptr : at_route(from);
  if (!target.starts_with('/')) {
    if (const auto* file = at_route(std::string(folder_of(from)).append(target))) return file;
    if (target.starts_with("./") || target.starts_with("../")) return nullptr;
  }
  if (const auto* file = at_route(target)) return file;
  Best<std::size_t> aliased;
  for (const std::uint32_t file : files_under(aliases_, link_stem(target))) {
    aliased.offer(files_[file], files_[file].path.size());
  }
  const NoteEntry* file = by_ending(from, target);
  return file != nullptr ? file : aliased.file();
}

std::vector<std::string> NoteNames::link_names(std::string_view path) const {
  const NoteEntry* file = at_route(path);
  if (file == nullptr) return {};
  std::vector<std::string> names = other_names(*file);
  names.push_back(file->path);
  names.emplace_back(file_name(file->path));
  return names;
}

}  // namespace ibid
