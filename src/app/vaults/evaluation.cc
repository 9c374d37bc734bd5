#include "app/vaults/evaluation.h"

#include <fcntl.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "base/hash.h"
#include "base/text.h"
#include "document/bytes.h"
#include "retrieval/follow_up.h"

namespace ibid {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kDepth = 10;
constexpr std::uint64_t kMaxFileBytes = 2'000'000'000;

struct JudgedQuestion {
  std::string text;
  std::map<std::string, int> grades;  // Above 0, by the path of each right note.
};

double discounted_gain(std::span<const int> grades) {
  double sum = 0;
  for (std::size_t i = 0; i < std::min(grades.size(), kDepth); ++i) {
    sum += grades[i] / std::log2(i + 2);
  }
  return sum;
}

void add_scores(const JudgedQuestion& question, std::span<const Hit> hits, SearchScores& sums) {
  std::vector<int> found;
  for (const Hit& hit : hits) {
    const auto judged = question.grades.find(hit.note->path);
    found.push_back(judged == question.grades.end() ? 0 : judged->second);
  }
  found.resize(kDepth);
  std::vector<int> ideal;
  ideal.reserve(question.grades.size());
  for (const auto& [path, grade] : question.grades) ideal.push_back(grade);
  std::ranges::sort(ideal, std::greater());
  const auto recall = [&](std::size_t depth) {
    return static_cast<double>(depth - std::ranges::count(std::span(found).first(depth), 0)) /
           static_cast<double>(ideal.size());
  };
  sums.ndcg_at_10 += discounted_gain(found) / discounted_gain(ideal);
  sums.recall_at_5 += recall(5);
  sums.recall_at_10 += recall(kDepth);
  const auto first = std::ranges::find_if(found, std::identity());
  if (first == found.end()) {
    sums.missed.push_back(question.text);
  } else {
    sums.mrr_at_10 += 1.0 / static_cast<double>(first - found.begin() + 1);
  }
}

SearchScores score(OpenVault& vault, std::span<const JudgedQuestion> questions, bool keyword_only,
                   const Monitor& monitor) {
  if (!keyword_only) {
    vault.build_vectors(monitor);
    vault.install_reranker(monitor);
  }
  SearchScores scores{.questions = questions.size(),
                      .notes = vault.index().snapshot()->totals().notes};
  std::vector<double> times;
  for (const JudgedQuestion& question : questions) {
    if (monitor.stop.stop_requested()) fail(Fault::cancelled, "stopped");
    monitor.report({"Searching", times.size(), questions.size()});
    const auto start = Clock::now();
    const SearchResult result =
        vault
            .find(parse_question(question.text), {.limit = kDepth, .keyword_only = keyword_only},
                  {.stop = monitor.stop})
            .result;
    times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
    add_scores(question, result.ranking.hits, scores);
    for (const std::string& notice : result.notices) {
      if (!std::ranges::contains(scores.notices, notice)) scores.notices.push_back(notice);
    }
  }
  for (double* sum :
       {&scores.ndcg_at_10, &scores.recall_at_5, &scores.recall_at_10, &scores.mrr_at_10}) {
    *sum /= static_cast<double>(questions.size());
  }
  std::ranges::sort(times);
  scores.median_milliseconds = times[times.size() / 2];
  return scores;
}

bool was_a_plain_search(const TurnRecord& turn, const Query& query) {
  return turn.scope.kind == Scope::Kind::vault && turn.scope.notes.empty() &&
         turn.scope.folder.empty() && turn.selection.empty() && turn.attachments.empty() &&
         !parse_json(turn.details, "a saved turn").contains("card") &&
         std::ranges::none_of(query.terms, &Term::carried);
}

// Calls `take` with each line that is not blank, and names the line in what that throws.
void read_lines(const Path& file, const std::function<void(std::string_view)>& take) {
  Document decoded;
  decode(read_file(file, kMaxFileBytes), decoded);
  std::size_t number = 0;
  for (std::string_view line : split(decoded.text, '\n')) {
    if (++number == 1 && line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    if (trim(line).empty()) continue;
    try {
      take(trim(line));
    } catch (const Json::exception&) {
      fail(Fault::usage, "line {} of {} is not JSON with an \"_id\" and a \"text\"", number,
           file.native());
    }
  }
}

std::string id_of(const Json& row) {
  const Json& id = row.at("_id");
  return id.is_number() ? id.dump() : id.get<std::string>();
}

// An id may be anything, such as "../x" or ".env", and must not help the search as a name would.
std::string note_path(std::string_view id) { return content_hash(id) + ".md"; }

void write_corpus(const Path& corpus, const Path& notes, const Monitor& monitor) {
  const Path partial = notes.native() + ".partial";
  fs::remove_all(partial);
  make_private_folder(partial);
  std::uint64_t written = 0;
  read_lines(corpus, [&](std::string_view line) {
    if (monitor.stop.stop_requested()) fail(Fault::cancelled, "stopped");
    monitor.report({"Writing the documents as notes", written++});
    const Json row = Json::parse(line);
    const Json title = row.value("title", Json());
    const Path file = partial / note_path(id_of(row));
    write_all(open_file(file, O_WRONLY | O_CREAT | O_TRUNC),
              formatted("# {}\n\n{}\n", title.is_null() ? "" : title.get<std::string>(),
                        row.at("text").get<std::string>()),
              file);
  });
  fs::rename(partial, notes);
}

Path first_present(std::initializer_list<Path> files) {
  const auto* found = std::ranges::find_if(files, [](const Path& file) { return exists(file); });
  if (found == files.end()) {
    fail(Fault::not_found,
         "there is no {}; a judged set has corpus.jsonl, queries.jsonl and qrels/SPLIT.tsv",
         files.begin()->native());
  }
  return *found;
}

std::vector<JudgedQuestion> read_questions(const Path& folder, const std::string& part) {
  const Path qrels = first_present({folder / "qrels" / (part + ".tsv"), folder / part / "qrels.tsv",
                                    part == "test" ? folder / "qrels.tsv" : Path()});
  std::map<std::string, std::map<std::string, int>> grades;
  bool is_first = true;
  read_lines(qrels, [&](std::string_view line) {
    const auto cells = split(line, '\t');
    const std::string_view last = trim(cells.back());
    double grade = 0;
    const bool is_row =
        cells.size() == 3 && std::from_chars(last.begin(), last.end(), grade).ptr == last.end();
    if (!std::exchange(is_first, false) && !is_row) {
      fail(Fault::usage, "in {}, \"{}\" is not a query, a document and a grade between tabs",
           qrels.native(), clip(line, 80));
    }
    if (is_row && grade >= 1 && grade < 1000) {
      grades[std::string(trim(cells[0]))][note_path(trim(cells[1]))] = static_cast<int>(grade);
    }
  });
  std::vector<JudgedQuestion> questions;
  read_lines(first_present({folder / part / "queries.jsonl", folder / "queries.jsonl"}),
             [&](std::string_view line) {
               const Json row = Json::parse(line);
               if (auto judged = grades.extract(id_of(row))) {
                 questions.push_back({row.at("text"), std::move(judged.mapped())});
               }
             });
  if (questions.empty()) fail(Fault::usage, "{} judges none of the queries", qrels.native());
  return questions;
}

}  // namespace

SearchScores score_past_questions(OpenVault& vault, bool keyword_only, const Monitor& monitor) {
  vault.freshen(monitor);
  std::set<std::string> present;
  for (NoteEntry& entry : vault.index().entries()) present.insert(std::move(entry.path));
  Conversations& store = vault.app().conversations();
  std::map<std::string, JudgedQuestion> by_words;
  for (const ConversationRecord& conversation : store.list({.vaults = {vault.id()}})) {
    Query query;
    for (const TurnRecord& turn : store.turns(conversation.id)) {
      query = whole_question(turn.question, query);
      if (turn.status != "grounded" || !was_a_plain_search(turn, query)) continue;
      for (const SourceRecord& source : turn.sources) {
        if (!source.cited || source.vault_id != vault.id() || !present.contains(source.path)) {
          continue;
        }
        JudgedQuestion& question = by_words[fold(turn.question)];
        question.text = turn.question;
        question.grades[source.path] = 1;
      }
    }
  }
  std::vector<JudgedQuestion> questions;
  questions.reserve(by_words.size());
  for (auto& [words, question] : by_words) questions.push_back(std::move(question));
  if (questions.empty()) {
    fail(Fault::not_found,
         "no saved answer cites a note of {} yet; ask in the app or in `ibid chat`, or name a "
         "judged set: ibid eval DIR",
         vault.root().native());
  }
  return score(vault, questions, keyword_only, monitor);
}

SearchScores score_judged_set(App& app, const Path& folder, const std::string& split,
                              bool keyword_only, const Monitor& monitor) {
  const Path corpus = first_present({folder / "corpus.jsonl"});
  const std::vector<JudgedQuestion> questions = read_questions(folder, split);
  // A home of its own, so that the set never shows among the user's vaults.
  const Path place = app.home().indexes / "judged" / content_hash(MappedFile(corpus).bytes());
  make_private_folder(place);
  const FileLock lock = FileLock::take(place / "lock", monitor.stop);
  if (!exists(place / "notes")) write_corpus(corpus, place / "notes", monitor);
  Home home = app.home();
  home.data = place / "data";
  home.indexes = place / "index";
  App apart(home);
  for (const Setting* setting : all_settings()) {
    apart.settings().set(*setting, app.settings().text(*setting));
  }
  OpenVault vault(apart, fs::canonical(place / "notes"));
  vault.freshen(monitor);
  return score(vault, questions, keyword_only, monitor);
}

}  // namespace ibid
