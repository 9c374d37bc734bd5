// Random changes, outside edits and undos, held against a model that knows who wrote each word.

#include <gmock/gmock.h>

#include <iostream>
#include <random>
#include <set>

#include "base/text.h"
#include "vault/paths.h"
#include "vault/vault_testing.h"

namespace ibid {
namespace {

using testing::Files;

// A change's id, or one of these.
using Owner = std::int64_t;
constexpr Owner kOriginal = 0;
constexpr Owner kOutsider = -1;
using Undone = std::set<Owner>;

// Has the last value whose change is not undone.
struct Layers {
  std::vector<std::pair<Owner, std::string>> values;

  std::string now(const Undone& undone) const {
    for (auto value = values.rbegin(); value != values.rend(); ++value) {
      if (!undone.contains(value->first)) return value->second;
    }
    return "";
  }
};

struct Line {
  Layers shown;  // Empty if it is not there.
  std::string text;
  std::vector<Layers> words;  // Of `text`, once one is picked.

  Layers& word(std::size_t number) {
    for (std::size_t at = words.empty() ? 0 : text.size(); at < text.size();) {
      const std::size_t start = at++;
      while (at < text.size() && is_space(text[at]) == is_space(text[start])) ++at;
      words.push_back({{{kOriginal, text.substr(start, at - start)}}});
    }
    return words[number % words.size()];
  }
};

struct ModelFile {
  Layers path;  // Empty if it is not there.
  std::vector<Line> lines;
  bool is_text = true;
  // It was edited next to a removed line, so it is open where exactly that one returns.
  bool is_order_open = false;
  bool was_restored = false;  // Undoing its trashing then brings it back, whoever removed it since.

  ModelFile(Owner owner, std::string name, std::string_view bytes)
      : path{{{owner, std::move(name)}}}, is_text(!bytes.contains('\0')) {
    while (!bytes.empty()) {
      const std::size_t last =
          std::min(is_text ? bytes.find('\n') : bytes.size(), bytes.size() - 1);
      lines.push_back({{{{kOriginal, "yes"}}}, std::string(bytes.substr(0, last + 1))});
      bytes.remove_prefix(last + 1);
    }
  }

  bool is_deleted_outside() const {
    return path.values.back() == std::pair(kOutsider, std::string());
  }

  std::string bytes(const Undone& undone) const {
    std::string all;
    for (const Line& line : lines) {
      if (line.shown.now(undone).empty()) continue;
      if (line.words.empty()) all += line.text;
      for (const Layers& word : line.words) all += word.now(undone);
    }
    return all;
  }
};

struct Counts {
  int sequences = 0;
  int whole = 0;  // Sequences that were undone to the end.
  int changes = 0;
  int outside_edits = 0;
  int undos = 0;
  int overlaps = 0;
  int reordered = 0;  // Sequences that ended at an open order which was not the model's.
};

class Sequence {
 public:
  Sequence(const Files& start, std::mt19937& random, Counts& counts)
      : random_(random), counts_(counts), vault_(start), folders_(vault_.files()) {
    std::erase_if(folders_, [](const auto& entry) { return entry.second != "/"; });
    for (const auto& [path, bytes] : start) files_.emplace_back(kOriginal, path, bytes);
  }

  void run() {
    for (auto left = 4 + pick(12); left > 0 && goes_on(); --left) {
      const auto what = pick(10);
      if (what < 3) {
        edit_outside();
      } else if (what < 9) {
        change();
      } else if (!is_stuck_ && undone_.size() < made_.size()) {
        undo({.whole_task = pick(2) == 0});
      }
    }
    for (auto made = made_.rbegin(); made != made_.rend() && goes_on(); ++made) {
      if (undone_.contains(*made) || is_buried(*made)) continue;
      undo({.change = *made, .whole_task = !is_stuck_ && pick(2) == 0});
    }
    ++counts_.sequences;
    counts_.reordered += has_other_order_ ? 1 : 0;
    if (undone_.size() < made_.size()) return;
    ++counts_.whole;
    for (const auto& [path, bytes] : vault_.files()) {
      if (bytes == "/" && folders_.erase(path) == 0) {
        EXPECT_TRUE(touched_.contains(path)) << path;
      }
    }
    EXPECT_THAT(folders_, ::testing::IsEmpty());
  }

  // Where each file has been, and by whom.
  std::string story() const {
    std::string text = "undone: " + ::testing::PrintToString(undone_);
    for (const ModelFile& file : files_) text += '\n' + ::testing::PrintToString(file.path.values);
    return text;
  }

 private:
  bool goes_on() const { return !has_other_order_ && !::testing::Test::HasFailure(); }
  std::size_t pick(std::size_t count) { return random_() % count; }
  std::string mark(Owner owner) {
    return formatted("{}{}§", owner < 0 ? "mine" : "made", ++marks_);
  }

  void expect_as_modelled() {
    Files found = vault_.files();
    std::erase_if(found, [](const auto& entry) { return entry.second == "/"; });
    for (const ModelFile& file : files_) {
      const std::string path = file.path.now(undone_);
      if (path.empty()) continue;
      ASSERT_TRUE(found.contains(path)) << path;
      const std::string bytes = found.extract(path).mapped();
      const std::string modelled = file.bytes(undone_);
      if (file.is_order_open && bytes != modelled &&
          std::ranges::is_permutation(split(bytes, '\n'), split(modelled, '\n'))) {
        has_other_order_ = true;
      } else {
        ASSERT_EQ(bytes, modelled) << path;
      }
    }
    ASSERT_THAT(found, ::testing::IsEmpty());
  }

  // Often one that some file has had.
  std::string free_path() {
    const auto& names = files_[pick(files_.size())].path.values;
    std::string old = names[pick(names.size())].second;
    const bool is_free = std::ranges::none_of(files_, [&](const ModelFile& file) {
      // No program can tell a file that was deleted and made again from one that was edited.
      const auto is_old = [&](const std::string& name) {
        return ascii_lower(name) == ascii_lower(old);
      };
      return is_old(file.path.now(undone_)) ||
             (file.is_deleted_outside() &&
              std::ranges::any_of(file.path.values | std::views::values, is_old));
    });
    if (is_free && !old.empty() && !named_.contains(old)) return old;
    return formatted("{}n{}.md", std::array{"", "made/", "made/deep/"}[pick(3)], ++marks_);
  }

  // Both sides work near the same few lines, or they would seldom meet.
  void edit_text(ModelFile& file, Owner owner) {
    if (file.lines.empty()) return;
    const std::size_t reach = pick(2) == 0 ? 8 : file.lines.size();
    const auto line =
        file.lines.begin() + static_cast<int>(pick(std::min(reach, file.lines.size())));
    const auto what = pick(4);
    Layers& word = line->word(random_());
    const auto near = std::span(line - std::min<std::ptrdiff_t>(2, line - file.lines.begin()),
                                line + std::min<std::ptrdiff_t>(2, file.lines.end() - line));
    file.is_order_open |= std::ranges::any_of(
        near, [&](const Line& other) { return other.shown.now(undone_).empty(); });
    if (what == 0 && !line->shown.now(undone_).empty()) {
      line->shown.values.emplace_back(owner, "");
    } else if (what == 1 || is_space(word.now(undone_).front()) ||
               line->shown.now(undone_).empty()) {
      Line added =
          ModelFile(owner, "", formatted("{} and {}\n", mark(owner), mark(owner))).lines[0];
      added.shown.values[0].first = owner;
      file.lines.insert(line, std::move(added));
    } else {
      word.values.emplace_back(owner, mark(owner));
    }
  }

  void edit_outside() {
    ++counts_.outside_edits;
    ModelFile* file = &files_[pick(files_.size())];
    const auto what = pick(12);
    std::string path = file->path.now(undone_);
    if (what == 0) return empty_trash_of_text();
    if (path.empty() || what == 1) {
      path = free_path();
      file = &files_.emplace_back(kOutsider, path, mark(kOutsider) + '\n');
    } else if (what == 2 && !file->was_restored) {
      file->path.values.emplace_back(kOutsider, "");
    } else if (file->is_text) {
      edit_text(*file, kOutsider);
    }
    vault_.notes.write(path, file->bytes(undone_));
    if (file->path.now(undone_).empty()) std::filesystem::remove(vault_.notes.path() / path);
    for (const auto& [owner, name] : file->path.values) {
      for (Path part = name; !part.empty(); part = part.parent_path()) touched_.insert(part);
    }
  }

  void empty_trash_of_text() const {
    for (const auto& [path, bytes] : testing::files_in(vault_.place.trash / "files")) {
      if (!bytes.contains('\0')) std::filesystem::remove(vault_.place.trash / "files" / path);
    }
  }

  // Only the file that was trashed last from a path can come back to it.
  std::optional<Operation> restore(ModelFile& file, Owner id) {
    std::string path;
    Owner trashed_by = 0;
    for (const auto& [owner, name] : file.path.values) {
      if (undone_.contains(owner)) continue;
      name.empty() ? void(trashed_by = owner) : void(path = name);
    }
    if (trashed_by <= 0 || last_trashed_[path] != trashed_by ||
        std::ranges::contains(named_, ascii_lower(path), ascii_lower) ||
        is_present(vault_.notes.path() / existing_spelling(vault_.notes.path(), path))) {
      return std::nullopt;
    }
    file.path.values.emplace_back(id, path);
    file.was_restored = true;
    named_.insert(path);
    return RestoreFile{path};
  }

  std::optional<Operation> operation_on(ModelFile& file, Owner id) {
    const std::string path = file.path.now(undone_);
    if (path.empty()) return restore(file, id);
    if (!named_.insert(path).second) return std::nullopt;
    const auto what = pick(10);
    if (what < 2) {
      file.path.values.emplace_back(id, "");
      last_trashed_[path] = id;
      return TrashFile{path};
    }
    const std::string before = file.bytes(undone_);
    for (auto edits = pick(3) + (what > 4 ? 1 : 0); edits > 0 && file.is_text; --edits)
      edit_text(file, id);
    const std::vector splices = {splice_between(before, file.bytes(undone_))};
    if (what > 4) return EditFile{path, content_hash(before), splices};
    std::string to = Path(path).replace_filename(ascii_lower(Path(path).filename().native()));
    if (what < 4 || to == path) to = free_path();
    named_.insert(to);
    file.path.values.emplace_back(id, to);
    return MoveFile{path, to, content_hash(before), splices};
  }

  void change() {
    const Owner id = ++entries_;
    std::vector<Operation> operations;
    for (auto left = 1 + pick(3); left > 0; --left) {
      if (pick(7) == 0) {
        const std::string path = *named_.insert(free_path()).first;
        const std::string bytes = formatted("# {}\n\n{}\n", mark(id), mark(id));
        files_.emplace_back(id, path, bytes);
        operations.emplace_back(CreateFile{path, bytes});
      } else if (auto one = operation_on(files_[pick(files_.size())], id)) {
        operations.push_back(std::move(*one));
      }
    }
    const Path folder = Path(files_[pick(files_.size())].path.values[0].second).parent_path();
    if (pick(4) == 0 && !folder.empty()) operations.emplace_back(RemoveFolder{folder});
    if (pick(8) == 0) operations.emplace_back(MakeFolder{formatted("empty/{}", id)});
    named_.clear();
    task_ += pick(3) == 0 ? 1 : 0;
    ASSERT_EQ(vault_.change(operations, std::to_string(task_)), id);
    made_.push_back(id);
    ++counts_.changes;
    expect_as_modelled();
  }

  void undo(const UndoTarget& target) {
    const Files before = vault_.files();
    const auto marks = outside_marks();
    const auto error = testing::error_of([&] {
      for (const Change& change : vault_.undo(target)) undone_.insert(change.id);
    });
    if (error) {
      ++counts_.overlaps;
      ASSERT_EQ(error->fault(), Fault::conflict) << error->what();
      ASSERT_EQ(vault_.files(), before);
      // The first has no other cause than an outside edit. It then stands in the way of others.
      EXPECT_TRUE(std::exchange(is_stuck_, true) || names_touched(error->what())) << error->what();
      return;
    }
    ++entries_;
    ++counts_.undos;
    expect_as_modelled();
    EXPECT_TRUE(std::ranges::includes(outside_marks(), marks));
  }

  // The model cannot say where a file belongs if a move is undone from under several that stand,
  // or from under a trashing.
  bool is_buried(Owner change) const {
    return std::ranges::any_of(files_, [&](const ModelFile& file) {
      int depth = 0;
      for (const auto& [owner, path] : file.path.values) {
        if (owner > change && !undone_.contains(owner))
          depth += path.empty() || file.was_restored ? 2 : 1;
      }
      return depth > 1 && std::ranges::contains(file.path.values | std::views::keys, change);
    });
  }

  bool names_touched(std::string_view message) const {
    return std::ranges::any_of(files_, [&](const ModelFile& file) {
      const auto any_name = [&](const auto& test) {
        return std::ranges::any_of(file.path.values | std::views::values, test);
      };
      return any_name([&](const std::string& name) { return touched_.contains(name); }) &&
             any_name(
                 [&](const std::string& name) { return !name.empty() && message.contains(name); });
    });
  }

  // Those in a deleted file count, since undoing more must bring them back.
  std::set<std::string> outside_marks() const {
    std::set<std::string> marks;
    for (const ModelFile& file : files_) {
      const bool is_gone = undone_.contains(file.path.values[0].first) || file.is_deleted_outside();
      const std::string bytes = is_gone ? "" : file.bytes(undone_);
      for (std::size_t at = 0; (at = bytes.find("mine", at)) != std::string::npos; ++at) {
        if (is_digit(bytes[at + 4])) marks.insert(bytes.substr(at, bytes.find("§", at) - at));
      }
    }
    return marks;
  }

  std::mt19937& random_;
  Counts& counts_;
  testing::ScratchVault vault_;
  Files folders_;
  std::vector<ModelFile> files_;
  std::vector<Owner> made_;
  Undone undone_;
  std::set<std::string> touched_;  // From outside.
  std::set<std::string> named_;    // By the change that is being put together.
  std::map<std::string, Owner> last_trashed_;
  Owner entries_ = 0;
  int marks_ = 0;
  int task_ = 0;
  bool is_stuck_ = false;
  bool has_other_order_ = false;
};

// Each sequence works on a few of the vault's files, under their own paths.
void run_sequences(const Path& root, int count) {
  std::vector<std::string> paths;
  PathChecker checker(root);
  for (const Path& file : std::filesystem::recursive_directory_iterator(root)) {
    const std::string path = file.lexically_relative(root);
    if (is_regular_file(file) && checker.is_open(path)) paths.push_back(path);
  }
  std::ranges::sort(paths);
  Counts counts;
  for (int seed = 0; seed < count; ++seed) {
    SCOPED_TRACE(formatted("seed {}", seed));
    std::mt19937 random(seed + paths.size() * 100'000);
    Files start;
    while (start.size() < 5) {
      const std::string& path = paths[random() % paths.size()];
      start[path] = read_file(root / path);
    }
    Sequence sequence(start, random, counts);
    sequence.run();
    ASSERT_FALSE(::testing::Test::HasFailure()) << sequence.story();
  }
  std::cout << formatted(
      "{}: {} sequences ({} undone whole), {} changes, {} outside edits, {} undos, {} overlaps, {} "
      "in another order\n",
      root.filename().native(), counts.sequences, counts.whole, counts.changes,
      counts.outside_edits, counts.undos, counts.overlaps, counts.reordered);
  EXPECT_GT(counts.whole, counts.sequences / 3);
  EXPECT_GT(counts.overlaps, 0);
}

class RandomChanges : public ::testing::TestWithParam<std::string_view> {};

INSTANTIATE_TEST_SUITE_P(Vaults, RandomChanges,
                         ::testing::Values("demo", "foam-docs", "kepano", "logseq-docs",
                                           "tasks-demo"));

TEST_P(RandomChanges, LoseNothingAndAreUndone) {
  const int count = std::stoi(environment("IBID_TEST_SEQUENCES").value_or("200")) / 5;
  if (GetParam() == "demo") return run_sequences(canonical(Path(IBID_SOURCE_DIR "/demo")), count);
  const auto data = testing::public_data();
  if (!data) GTEST_SKIP() << "the public vaults are not here; set IBID_TEST_DATA";
  const testing::Scratch folder;
  const std::string unpack = formatted("tar -xf '{}/vaults/{}.tar.xz' -C '{}'", data->native(),
                                       GetParam(), folder.path().native());
  ASSERT_EQ(std::system(unpack.c_str()), 0);  // NOLINT(bugprone-command-processor)
  run_sequences(folder.path() / GetParam(), count);
}

}  // namespace
}  // namespace ibid
