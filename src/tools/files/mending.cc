#include "tools/files/mending.h"

#include <unistd.h>

#include <unordered_set>

#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"
#include "document/scanning.h"
#include "index/link_terms.h"

namespace ibid {
namespace {

// Of the files whose links the index does not hold.
constexpr std::uint64_t kMostBytesSifted = 500'000'000;
constexpr std::size_t kMostNamed = 5;

bool can_link(std::string_view path) {
  const auto format = format_of(path);
  return format == Format::markdown || format == Format::html || format == Format::org ||
         format == Format::canvas;
}

std::optional<Document> document_of(const std::string& path, std::string bytes,
                                    const Conventions& conventions) {
  try {
    return read_document(path, std::move(bytes), conventions);
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::set<std::string> notes_linking(const Snapshot& snapshot, const std::set<std::string>& names) {
  std::set<std::string> starts;
  for (const std::string& name : names) starts.insert(link_key_start(name));
  std::set<std::string> paths;
  for (const Snapshot::Part& part : snapshot.parts()) {
    for (const std::string& start : starts) {
      const auto [first, last] = part.segment.terms_starting(start);
      for (std::uint32_t term = first; term < last; ++term) {
        for (Postings postings = part.segment.postings(term); postings.next();) {
          const auto note = part.first_note + part.segment.passages()[postings.passage()].note;
          if (snapshot.is_live(note)) paths.emplace(snapshot.path(note));
        }
      }
    }
  }
  return paths;
}

class Mending {
 public:
  Mending(Draft& draft, const Moves& moves, const VaultFiles& before)
      : draft_(draft),
        moves_(moves),
        before_(before),
        snapshot_(draft.vault().index().snapshot()),
        cut_short_(before.cut_short) {
    for (const DraftedFile* file : drafted_files(draft)) {
      drafted_.insert(file->path);
      if (!file->to.empty()) drafted_.insert(file->to);
    }
  }

  void run(const std::stop_token& stop) {
    LinkMender mender(vault(), moves_);
    std::set<std::string> sure = notes_linking(*snapshot_, mender.names_at_stake());
    sure.insert(drafted_.begin(), drafted_.end());
    // The index lacks the links of a page's menus, and those of tags such as <video>.
    const bool moves_attachment = std::ranges::any_of(moves_, [&](const auto& move) {
      return before_.files.contains(move.first) && !can_link(move.first);
    });
    // Nor does it hold the paths that a saved answer records.
    std::set<std::string_view> answers;
    for (const std::uint32_t note : snapshot_->saved_answers())
      answers.insert(snapshot_->path(note));
    for (const auto* paths : {&before_.files, &before_.ignored}) {
      for (const std::string& path : *paths) {
        if (!can_link(path)) continue;
        check_stop(stop);
        if (sure.contains(path)) {
          mend(mender, path, false);
        } else if (moves_attachment || !indexed_.contains(path) || answers.contains(path) ||
                   format_of(path) == Format::html) {
          mend(mender, path, true);
        }
      }
    }
  }

  std::string report() const {
    std::string text;
    if (links_ > 0) {
      text = formatted(", and update {} in {}", count_of(links_, "link"), count_of(notes_, "note"));
    }
    std::vector<std::string> left = named_;
    if (unnamed_ > 0) left.push_back(count_of(unnamed_, left.empty() ? "file" : "other file"));
    if (!left.empty()) text += ". Links cannot be updated in " + join(left, ", ");
    if (cut_short_) text += ". Too many files are outside the index to check all their links";
    return text;
  }

 private:
  std::string place_of(const std::string& path) const {
    return moves_.contains(path) ? moves_.at(path) : path;
  }

  std::optional<std::string> bytes_of(const std::string& path) const {
    try {
      return draft_.own_bytes(place_of(path));
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  LinkMender::Vault vault() {
    LinkMender::Vault vault{.ignored = {before_.ignored.begin(), before_.ignored.end()},
                            .conventions = snapshot_->conventions(),
                            .is_open = [this](const auto& path) { return is_open(draft_, path); }};
    for (NoteEntry& note : draft_.vault().index().entries()) {
      if (!before_.files.contains(note.path) || drafted_.contains(note.path)) continue;
      indexed_.insert(note.path);
      vault.files.push_back(std::move(note));
    }
    for (const std::string& path : before_.files) {
      if (indexed_.contains(path)) continue;
      NoteEntry& entry = vault.files.emplace_back(NoteEntry{.path = path});
      const auto bytes = drafted_.contains(path) && can_link(path) ? bytes_of(path) : std::nullopt;
      auto document = bytes ? document_of(path, *bytes, vault.conventions) : std::nullopt;
      if (!document) continue;
      entry.title = std::move(document->title);
      entry.aliases = std::move(document->aliases);
      if (vault.conventions.logseq && document->title_from_name && moves_.contains(path)) {
        const std::string& to = moves_.at(path);
        if (const auto moved = document_of(to, *bytes, vault.conventions)) {
          vault.new_titles[to] = moved->title;
        }
      }
    }
    return vault;
  }

  void leave(const std::string& path, std::string_view reason) {
    if (named_.size() < kMostNamed && may_name(path)) {
      named_.push_back(formatted("{} ({})", path, reason));
    } else {
      ++unnamed_;
    }
  }

  bool may_name(const std::string& path) const {
    return is_open(draft_, path) && !snapshot_->conventions().excludes(path);
  }

  void mend(LinkMender& mender, const std::string& path, bool sift) {
    if (sift && sifted_ > kMostBytesSifted) {
      cut_short_ = true;
      return;
    }
    auto bytes = bytes_of(path);
    if (!bytes) {
      if (!sift) leave(path, "cannot be read");
      return;
    }
    if (sift) sifted_ += bytes->size();
    if (sift && !mender.may_concern(*bytes)) return;
    const auto document = document_of(path, std::move(*bytes), snapshot_->conventions());
    if (!document) return;
    auto mended = mender.mend(*document);
    if (!mended) {
      fail(Fault::usage, "the links in {} cannot hold that name; choose one without # | [ ] or \"",
           may_name(path) ? path : "a note");
    }
    if (mended->links == 0) return;
    const Path file = draft_.vault().writable().root / path;
    if (document->transcoded) {
      leave(path, "not UTF-8");
    } else if (access(file.c_str(), W_OK) != 0 && errno != ENOENT) {
      leave(path, "write-protected");
    } else {
      draft_.write_own(place_of(path), std::move(mended->text));
      links_ += mended->links;
      ++notes_;
    }
  }

  Draft& draft_;
  const Moves& moves_;
  const VaultFiles& before_;
  const std::shared_ptr<const Snapshot> snapshot_;
  std::set<std::string> drafted_;
  std::unordered_set<std::string> indexed_;
  std::uint64_t sifted_ = 0;
  std::size_t links_ = 0;
  std::size_t notes_ = 0;
  std::vector<std::string> named_;
  std::size_t unnamed_ = 0;
  bool cut_short_;
};

}  // namespace

bool is_open(const Draft& draft, std::string_view path) {
  try {
    return draft.checked(path) == path;
  } catch (const Error&) {
    return false;
  }
}

std::string mend_links(Draft& draft, const Moves& moves, const VaultFiles& before,
                       const std::stop_token& stop) {
  Mending mending(draft, moves, before);
  mending.run(stop);
  return mending.report();
}

}  // namespace ibid
