#include "insight/queries/language.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

#include "base/clock.h"
#include "base/text.h"
#include "document/scanning.h"

namespace ibid {
namespace {

constexpr std::size_t kLongestQuery = 4'000;
constexpr int kDeepest = 32;
constexpr std::string_view kSymbols = "(),=!<>";
constexpr std::string_view kKeywords =
    "and or not where group sort order limit show count sum average min max";
constexpr std::string_view kClauses =
    "where, group by, count, sum, average, min, max, show, sort by or limit";

std::size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; });
}

std::string pointed_at(std::string_view query, const QueryWord& word, const std::string& why) {
  const std::size_t first = query.substr(0, word.start).rfind('\n') + 1;
  const std::size_t last = std::min(query.find('\n', word.start), query.size());
  std::string line(query.substr(first, last - first));
  std::ranges::replace_if(line, is_space, ' ');
  const std::size_t marks =
      width_of(query.substr(word.start, std::min(word.end, last) - word.start));
  return formatted("{}\n  {}\n  {}{}", why, line,
                   std::string(width_of(query.substr(first, word.start - first)), ' '),
                   std::string(std::max<std::size_t>(marks, 1), '^'));
}

std::optional<QueryWord> quoted_at(std::string_view text, std::size_t start) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kQuotes = {
      {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"[[", "]]"}}};
  for (const auto& [open, close] : kQuotes) {
    if (!text.substr(start).starts_with(open)) continue;
    QueryWord word{.start = start, .end = text.size(), .quoted = true};
    for (std::size_t at = start + open.size(); at < text.size(); ++at) {
      if (text.substr(at).starts_with(close)) {
        word.end = at + close.size();
        return word;
      }
      if (text[at] == '\\' && at + 1 < text.size() &&
          (text[at + 1] == '"' || text[at + 1] == '\\')) {
        ++at;
      }
      word.text += text[at];
    }
    throw QueryError(text, word, formatted("this needs its closing {}", close));
  }
  return std::nullopt;
}

// With an empty one at the end.
std::vector<QueryWord> words_of(std::string_view text) {
  std::vector<QueryWord> words;
  for (std::size_t at = 0; at < text.size();) {
    if (is_space(text[at])) {
      ++at;
      continue;
    }
    std::optional<QueryWord> word = quoted_at(text, at);
    if (!word) {
      std::size_t end = at + 1;
      if (!kSymbols.contains(text[at])) {
        while (end < text.size() && !is_space(text[end]) && !kSymbols.contains(text[end])) ++end;
      } else if (kSymbols.substr(3).contains(text[at]) && text.substr(end).starts_with('=')) {
        ++end;
      }
      word = {std::string(text.substr(at, end - at)), at, end};
    }
    at = word->end;
    words.push_back(*std::move(word));
  }
  const std::size_t end = words.empty() ? 0 : words.back().end;
  words.push_back({"", end, end});
  return words;
}

class QueryParser {
 public:
  using Kind = QueryCondition::Kind;

  explicit QueryParser(std::string_view text) : text_(text), words_(words_of(text)) {}

  VaultQuery query() {
    VaultQuery query{.text = std::string(text_)};
    if (!is("notes tasks properties links rows problems note task property link tables problem")) {
      expected("notes, tasks, properties, links, rows or problems");
    }
    query.source = words_[at_++];
    std::string& source = query.source.text = ascii_lower(query.source.text);
    source = source == "tables" ? "rows" : source == "property" ? "properties" : source;
    if (!source.ends_with('s')) source += 's';
    if (take("in from")) query.place = name("a folder or a note");
    while (!at_end()) clause(query);
    if (query.gives_totals() && !query.shown.empty()) {
      throw QueryError(text_, query.shown[0], "a query shows either fields or totals, not both");
    }
    return query;
  }

 private:
  bool at_end() const { return at_ + 1 == words_.size(); }
  bool is(std::string_view words) const {
    return !at_end() && !words_[at_].quoted && is_one_of(ascii_lower(words_[at_].text), words);
  }
  bool take(std::string_view words) { return is(words) && ++at_ > 0; }
  bool is_symbol() const {
    return at_end() || (!words_[at_].quoted && kSymbols.contains(words_[at_].text[0]));
  }

  [[noreturn]] void expected(std::string_view what) const {
    throw QueryError(text_, words_[at_],
                     at_end() ? formatted("the query ends where it needs {}", what)
                              : formatted("expected {}, not “{}”", what, words_[at_].text));
  }

  QueryWord name(std::string_view what) {
    if (is_symbol() || is("and or where")) expected(what);
    return words_[at_++];
  }

  void once(const std::string& clause) {
    if (seen_.insert(clause).second) return;
    throw QueryError(text_, words_[at_ - 1],
                     formatted("a query has only one “{}”{}", clause,
                               clause == "where" ? "; join conditions with and" : ""));
  }

  void clause(VaultQuery& query) {
    if (take("where")) {
      once("where");
      const std::size_t start = words_[at_].start;
      query.where = joined(Kind::any, 0);
      query.where_text = text_.substr(start, words_[at_ - 1].end - start);
    } else if (take("group")) {
      once("group");
      take("by");
      query.group = name("a field");
    } else if (take("count")) {
      query.count = true;
    } else if (take("sum average min max")) {
      std::string function = ascii_lower(words_[at_ - 1].text);
      take("of");
      query.measures.push_back({std::move(function), name("a field")});
    } else if (take("show")) {
      do query.shown.push_back(name("a field"));
      while (take(","));
    } else if (take("sort order")) {
      take("by");
      do {
        query.order.push_back({name("a field"), take("desc descending")});
        if (!query.order.back().descending) take("asc ascending");
      } while (take(","));
    } else if (take("limit")) {
      once("limit");
      const std::string& digits = words_[at_].text;
      const char* end = digits.data() + digits.size();
      const auto read = std::from_chars(digits.data(), end, query.limit.emplace());
      if (read.ec != std::errc() || read.ptr != end) expected("a whole number");
      ++at_;
    } else if (query.where_text.empty()) {
      expected(formatted("{}{}", at_ == 1 ? "in, " : "", kClauses));
    } else {
      expected(formatted("and, or, {} (several words need quotes)", kClauses.substr(7)));
    }
  }

  QueryCondition joined(Kind kind, int depth) {
    QueryCondition all{.kind = kind};
    do all.parts.push_back(kind == Kind::any ? joined(Kind::all, depth) : condition(depth));
    while (take(kind == Kind::any ? "or" : "and"));
    return all.parts.size() == 1 ? std::move(all.parts[0]) : std::move(all);
  }

  static QueryCondition negated(bool negate, QueryCondition condition) {
    if (!negate) return condition;
    QueryCondition opposite{.kind = Kind::negation};
    opposite.parts.push_back(std::move(condition));
    return opposite;
  }

  QueryCondition condition(int depth) {
    if (depth > kDeepest) expected(formatted("at most {} levels of brackets", kDeepest));
    if (take("not")) return negated(true, condition(depth + 1));
    if (take("(")) {
      QueryCondition inner = joined(Kind::any, depth + 1);
      if (!take(")")) expected("and, or, or a closing bracket");
      return inner;
    }
    QueryCondition test{.kind = Kind::comparison, .field = name("a field, a #tag or a @person")};
    if (const char mark = test.field.text[0]; !test.field.quoted && (mark == '#' || mark == '@')) {
      test.value = test.field;
      test.field.text = mark == '#' ? "tags" : "people";
      return test;
    }
    return comparison(std::move(test));
  }

  QueryCondition comparison(QueryCondition test) {
    const bool is_said = take("is");
    bool negate = take("not");
    if (is_said && take("empty")) {
      test.kind = Kind::is_empty;
      return negated(negate, std::move(test));
    }
    if (const auto sign = is_symbol() ? sign_named(words_[at_].text) : std::nullopt) {
      test.sign = *sign;
      ++at_;
    } else if (take("contains contain")) {
      test.sign = Sign::contains;
    } else if (take("starts")) {
      take("with");
      test.sign = Sign::starts;
    } else if (take("before after")) {
      test.sign = ascii_lower(words_[at_ - 1].text) == "before" ? Sign::less : Sign::more;
    } else if (!take("in") && !is_said) {
      if (negate || !(at_end() || is(kKeywords) || is(")"))) {
        expected("=, !=, <, <=, >, >=, contains, starts with, in or is empty");
      }
      test.kind = Kind::is_set;
      return test;
    }
    if (test.sign == Sign::unequal) {
      test.sign = Sign::equal;
      negate = !negate;
    }
    if (!take("(")) {
      test.value = value();
      return negated(negate, std::move(test));
    }
    QueryCondition any{.kind = Kind::any};
    do any.parts.emplace_back(test).value = value();
    while (take(","));
    if (!take(")")) expected("a comma or a closing bracket");
    return negated(negate, std::move(any));
  }

  // One word, or as many as make a date. Otherwise a misspelt keyword would become part of it.
  QueryWord value() {
    constexpr std::size_t kLongestDate = 8;
    QueryWord first = name("a value");
    if (first.quoted) return first;
    std::size_t after = at_;
    for (std::size_t count = 1; count < kLongestDate && !is_symbol() && !is(kKeywords); ++count) {
      const std::size_t end = words_[at_++].end;
      const std::string longer = collapse_spaces(text_.substr(first.start, end - first.start));
      if (!days_named(longer, today())) continue;
      first = {longer, first.start, end};
      after = at_;
    }
    at_ = after;
    return first;
  }

  std::string_view text_;
  std::vector<QueryWord> words_;
  std::size_t at_ = 0;
  std::set<std::string> seen_;
};

}  // namespace

QueryError::QueryError(std::string_view query, const QueryWord& word, const std::string& why)
    : Error(Fault::usage, pointed_at(query, word, why)),
      reason(why),
      start(word.start),
      end(word.end) {}

VaultQuery parse_query(std::string_view text) {
  if (text.size() > kLongestQuery) fail(Fault::limit, "a query has at most 4,000 bytes");
  if (!is_utf8(text)) fail(Fault::usage, "a query must be UTF-8 text");
  return QueryParser(text).query();
}

std::string query_word(std::string_view text) {
  const auto is_plain = [](char c) { return is_alnum(c) || std::string_view("-_/.").contains(c); };
  const std::string lower = ascii_lower(text);
  if (!text.empty() && std::ranges::all_of(text, is_plain) && !is_one_of(lower, kKeywords) &&
      !is_one_of(lower, "by of with empty")) {
    return std::string(text);
  }
  std::string word = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') word += '\\';
    word += c;
  }
  return word += '"';
}

}  // namespace ibid
