#include "grounding/markers.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "base/text.h"

namespace ibid {
namespace {

using Brackets = std::pair<std::string_view, std::string_view>;
constexpr std::array<Brackets, 3> kBrackets = {{{"[", "]"}, {"【", "】"}, {"［", "］"}}};
// How far ahead the end of a marker, a link or inline code is waited for.
constexpr std::size_t kLookahead = 200;
constexpr int kMaxNumber = 999;  // [2024] is a year.
constexpr int kUsualNumber = 99;
constexpr int kMaxRun = 12;

// The rest of the line, as far as it is looked at. Nothing while more of that may come.
std::optional<std::string_view> line_ahead(std::string_view text, std::string_view wanted,
                                           bool at_end) {
  const std::string_view line =
      text.substr(0, std::min(text.substr(0, kLookahead).find('\n'), kLookahead));
  const bool settled = at_end || line.size() < text.size() || line.contains(wanted);
  return settled ? std::optional(line) : std::nullopt;
}

bool skip(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text = trim(text.substr(start.size()));
  return true;
}

// Empty if this is not the inside of a marker.
std::vector<int> numbers_in(std::string_view inside) {
  const std::string lower = ascii_lower(inside.substr(0, inside.find("†")));
  std::string_view text = trim(lower);
  if (text.starts_with("source") || text.starts_with("note"))
    text = text.substr(0, text.rfind(':'));
  std::vector<int> numbers;
  for (bool is_run = false; !text.empty();) {
    for (const char* label : {"^", "sources", "source", "notes", "note"}) skip(text, label);
    int number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc() || number < 0 || number > kMaxNumber) return {};
    if (is_run && number <= numbers.back()) return {};
    is_run = is_run && number <= numbers.back() + kMaxRun;
    while (is_run && numbers.back() + 1 < number) numbers.push_back(numbers.back() + 1);
    numbers.push_back(number);
    text = trim({end, text.end()});
    is_run = skip(text, "-") || skip(text, "–");
    for (const char* separator : {",", ";", "，", "、", "and"}) skip(text, separator);
  }
  return numbers;
}

}  // namespace

void MarkerReader::feed(std::string_view piece) {
  held_ += piece;
  drain(false);
}

void MarkerReader::finish() { drain(true); }

void MarkerReader::drain(bool at_end) {
  std::string_view text = held_;
  while (!text.empty()) {
    const auto* const brackets = std::ranges::find_if(kBrackets, [&](const Brackets& pair) {
      return text.starts_with(pair.first) || (!at_end && pair.first.starts_with(text));
    });
    std::size_t taken = 0;
    if (text[0] == '`' || (text[0] == '~' && line_start_)) {
      taken = take_fence(text, at_end);
    } else if (fence_.empty() && brackets != kBrackets.end()) {
      taken = take_bracket(text, brackets->first.size(), brackets->second, at_end);
    } else {
      taken = pass_on(text.substr(0, text.find_first_of("`~[\xE3\xEF", 1)));
    }
    if (taken == 0) break;
    text.remove_prefix(taken);
  }
  held_.erase(0, held_.size() - text.size());
}

std::size_t MarkerReader::take_fence(std::string_view text, bool at_end) {
  const std::string_view run =
      text.substr(0, text.substr(0, kLookahead).find_first_not_of(text[0]));
  if (run.size() == text.size() && !at_end) return 0;
  if (!fence_.empty()) {
    pass_on(run);
    if (run.starts_with(fence_)) fence_.clear();
    return run.size();
  }
  const auto line = line_ahead(text.substr(run.size()), run, at_end);
  if (!line) return 0;
  // A backtick that is never closed does not make code of the rest.
  const bool opens_block =
      run.size() >= 3 && (line_start_ || std::ranges::all_of(trim(*line), is_alnum));
  if (opens_block || (run[0] == '`' && line->contains(run))) fence_ = run;
  return pass_on(run);
}

std::size_t MarkerReader::take_bracket(std::string_view text, std::size_t opening,
                                       std::string_view closing, bool at_end) {
  const auto line = line_ahead(text, closing, at_end);
  if (!line) return 0;
  if (text.starts_with(kFlag)) return pass_on(handlers_.flag), kFlag.size();
  const std::size_t close = line->find(closing);
  const std::vector<int> numbers = close == std::string_view::npos
                                       ? std::vector<int>()
                                       : numbers_in(text.substr(opening, close - opening));
  if (numbers.empty()) return pass_on(text.substr(0, opening));
  const std::string marker(text.substr(0, close + closing.size()));
  const std::string_view rest = text.substr(marker.size());
  if (rest.empty() && !at_end) return 0;
  const bool is_index =
      !word_.empty() && opening == 1 &&
      (numbers.front() == 0 || word_.contains('_') || handlers_.is_quoted(word_ + marker));
  if (is_index || (numbers.back() > kUsualNumber && handlers_.is_quoted(marker)))
    return pass_on(marker);
  // "[1](Note.md)" is a citation, whose number alone says what is cited; "[1](https://...)" is a
  // link.
  std::string_view target;
  if (rest.starts_with('(')) {
    const auto ahead = line_ahead(rest, ")", at_end);
    if (!ahead) return 0;
    target = ahead->substr(0, ahead->find(')') + 1);
    if (target.contains("://")) return pass_on(marker);
    if (!target.contains('.')) target = {};
  }
  word_.clear();
  line_start_ = false;
  handlers_.on_marker(numbers);
  return marker.size() + target.size();
}

std::size_t MarkerReader::pass_on(std::string_view text) {
  for (const char c : text) {
    if (is_alnum(c) || c == '_') {
      word_ += c;
    } else {
      word_.clear();
    }
    line_start_ = c == '\n' || (line_start_ && is_space(c));
  }
  handlers_.on_text(text, !fence_.empty());
  return text.size();
}

std::string replace_markers(std::string_view text,
                            const std::function<std::string(int number)>& replacement,
                            std::string_view flag) {
  std::string result;
  MarkerReader reader({.on_text = [&](std::string_view piece, bool) { result += piece; },
                       .on_marker =
                           [&](const std::vector<int>& numbers) {
                             for (const int number : numbers) result += replacement(number);
                           },
                       .is_quoted = [](std::string_view) { return true; },
                       .flag = flag});
  reader.feed(text);
  reader.finish();
  return result;
}

std::string as_plain_words(std::string_view answer) {
  std::string text = replace_markers(answer, [](int) { return "[?]"; }, " (unconfirmed)");
  for (std::size_t at = 0; (at = text.find("[?]", at)) != std::string::npos;) {
    text.erase(at, 3);
    if (at > 0 && text[at - 1] == ' ') text.erase(--at, 1);
  }
  return text;
}

}  // namespace ibid
