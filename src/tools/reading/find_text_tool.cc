#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "document/scanning.h"
#include "index/note_sieve.h"
#include "tools/reading/line_matcher.h"
#include "tools/reading/page.h"
#include "tools/reading/reach.h"
#include "tools/reading/reading.h"

namespace ibid {
namespace {

constexpr std::chrono::seconds kLongestSearch{3};
constexpr std::size_t kMostLines = 40;
constexpr std::uint32_t kShownBytes = 240;

class Finder {
 public:
  Finder(ToolContext& context, const Arguments& arguments)
      : context_(context),
        arguments_(arguments),
        pattern_{arguments.text("text"), arguments.flag("regex"), arguments.flag("match_case")},
        matcher_(pattern_, Clock::now() + kLongestSearch, context.stop),
        page_(context, arguments, kMostLines) {}

  Outcome run() && {
    std::string remark;
    try {
      trim(arguments_.text("path")).empty() ? search_vault() : search_note();
    } catch (const Error& error) {
      if (error.fault() != Fault::timeout) throw;
      if (page_.shown() == 0) {
        fail(Fault::timeout, "it took over {} s; name a folder or simplify the pattern",
             kLongestSearch.count());
      }
      remark = formatted("Stopped after {} s, so there may be more.", kLongestSearch.count());
    }
    if (remark.empty() && !page_.is_full()) {
      remark = formatted("{} in {}.", count_of(lines_, "line"), count_of(notes_, "note"));
    }
    return std::move(page_).finish(formatted("Find \"{}\"{}", clip(pattern_.text, 100), where_),
                                   remark, formatted("No line{} has that.", where_));
  }

 private:
  void search_note() {
    auto note = context_.draft.note(arguments_.text("path"));
    where_ = " in " + note->path;
    add(note->document.text, [&] { return note; });
  }

  void search_vault() {
    const NotesInReach reach = reach_of(context_, arguments_);
    const Snapshot& snapshot = *reach.snapshot;
    where_ = reach.words;
    NoteSieve& sieve = NoteSieve::of(context_.vault.index().folder());
    std::vector<std::pair<std::string_view, std::uint32_t>> notes;
    for (const std::uint32_t note :
         sieve.candidates(snapshot, reach.notes.notes(), pattern_.regex ? "" : pattern_.text)) {
      notes.emplace_back(snapshot.path(note), note);
    }
    // A heap, since a common text fills the page with the first few.
    std::ranges::make_heap(notes, std::greater());
    for (; !notes.empty() && !page_.is_full(); notes.pop_back()) {
      std::ranges::pop_heap(notes, std::greater());
      const std::uint32_t note = notes.back().second;
      const std::string text = text_of(snapshot, note);
      if (!pattern_.regex) sieve.learn(snapshot, note, text);
      add(text, [&] { return snapshot.read(note); });
    }
  }

  void add(std::string_view text, const std::function<std::shared_ptr<const Note>()>& read) {
    constexpr std::string_view kBom = "\xEF\xBB\xBF";
    const Offset skipped = text.starts_with(kBom) ? kBom.size() : 0;
    text.remove_prefix(skipped);
    auto matches = matcher_.matches(text);
    std::shared_ptr<const Note> note;
    if (!matches.empty() && text.contains(kSavedAnswerType)) {
      const Offset first = shown_part((note = read())->document).start;
      std::erase_if(matches,
                    [&](const auto& match) { return match.lines.start + skipped < first; });
    }
    notes_ += matches.empty() ? 0 : 1;
    lines_ += matches.size();
    for (const auto& [range, lines] : matches) {
      if (page_.passes_over()) continue;
      if (!note) note = read();
      const auto [start, end] = around(text, lines, range, kShownBytes);
      if (!page_.add(span_in(context_, note, {start + skipped, end + skipped}))) return;
    }
  }

  ToolContext& context_;
  const Arguments& arguments_;
  const Pattern pattern_;
  LineMatcher matcher_;
  ResultPage page_;
  std::string where_;
  std::size_t notes_ = 0;
  std::size_t lines_ = 0;
};

}  // namespace

Tool find_text_tool() {
  return {.name = "find_text",
          .description = "Every line that has an exact text or a regular expression.",
          .parameters = {{"text", "", true},
                         {.name = "regex", .type = Parameter::Type::flag},
                         {.name = "match_case", .type = Parameter::Type::flag},
                         {"path", "Only this note"},
                         kFolder,
                         kSkip},
          .run = [](ToolContext& context, const Arguments& arguments) {
            return Finder(context, arguments).run();
          }};
}

}  // namespace ibid
