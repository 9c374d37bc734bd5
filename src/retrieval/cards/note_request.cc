#include "retrieval/cards/note_request.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.h"
#include "index/stem.h"
#include "retrieval/cards/wording.h"

namespace ibid {
namespace {

using Proof = NoteRequest::Proof;

constexpr std::size_t kMostModifiers = 5;

constexpr std::string_view kOpen = "open up|open|pull up|bring up|go to|take me to|jump to";
constexpr std::string_view kFind =
    "find|locate|show|look for|search for|look up|dig up|get me|give me|where is|where's|where are";
constexpr std::string_view kNotes = "notes|note";
// These are often no notes: "find the file size limit".
constexpr std::string_view kFiles =
    "page|pages|file|files|doc|docs|document|documents|entry|entries|pdf|pdfs";
constexpr std::string_view kEvents =
    "meeting|call|1:1|1-1|one-to-one|one-on-one|1-on-1|appointment|trip|sync|standup|stand-up|"
    "retro|review|interview|visit|session|flight|conversation|chat|catch-up|holiday|workout";
// These are also words of programs and science: "find the first call to a function".
constexpr std::string_view kDoubtfulEvents = "call|sync|review|visit|session|conversation|chat";
constexpr std::string_view kAbout =
    "about|on|regarding|concerning|mentioning|covering|discussing|describing|containing|called|"
    "named|titled|related to|relating to|is about|are about|was about|were about|mentions|mention|"
    "mentioned|talks about|talk about|talked about|covers|cover|discusses|discuss|describes|"
    "describe|explains|explain|contains|contain|where i wrote about|where i wrote|"
    "where i mentioned|where i talk about|where i|where we|in which";
// These stay in the subject, where the filters look for them.
constexpr std::string_view kLimits =
    "from|for|with|in|since|before|after|between|during|tagged|linked|linking|link|links|edited|"
    "modified|changed|updated|created|written|dated|where|i wrote|i edited|i changed|i made|i took";
constexpr std::string_view kOwners = "my|our";
constexpr std::string_view kArticles = "the|a|an";
constexpr std::string_view kPeriods =
    "week|week's|weekend|month|month's|year|year's|quarter|quarter's|half|night|night's|few|monday|"
    "tuesday|wednesday|thursday|friday|saturday|sunday|january|february|march|april|may|june|july|"
    "august|september|october|november|december|spring|summer|autumn|fall|winter";
// More is wanted than the note.
constexpr std::string_view kFurtherWork =
    "and summarise|and summarize|and tell|and explain|and compare|and list|and write|and give|"
    "and say|and add|and make|and what|and how|and why|and when|and who|and then|then|tell me|"
    "as a table|as a list|as bullets|bullet points|in a table|in brief|briefly|in one sentence|"
    "in plain english|in simple terms";

bool sees_period_after(Wording words, std::string_view order) {
  if (!words.take(order)) return false;
  if (!words.at_end() && std::ranges::all_of(words.word(), is_digit)) return true;
  words.take("two|three|four|five|six|seven|ten|twelve");
  return words.sees(kPeriods);
}

// Not the "last" of "last week".
void take_order(Wording& words, NoteRequest& request) {
  constexpr std::array<std::pair<std::string_view, NoteOrder>, 3> kOrders = {{
      {"next|upcoming|planned", NoteOrder::next},
      {"last|latest|most recent|most recently|recent|newest|previous", NoteOrder::last},
      {"very first|first|oldest|earliest", NoteOrder::first},
  }};
  const std::size_t start = words.place();
  for (const auto& [phrases, order] : kOrders) {
    if (sees_period_after(words, phrases) || !words.take(phrases)) continue;
    request.order = order;
    request.order_words = words.text(start, words.place() + (words.at_end() ? 0 : 1));
    return;
  }
}

// The rest, without what only leads up to it. False if it points at something said before.
bool take_subject(Wording& words, NoteRequest& request) {
  words.take_from_end("in my notes|in my vault|in the vault|in|about");
  const std::size_t start = words.place();
  const bool is_from = words.sees("from");
  words.take("from|for|of");
  while (words.take(kOwners) || words.take(kArticles)) {
  }
  const std::size_t bare = words.place();
  if (request.order == NoteOrder::best) take_order(words, request);
  if (words.place() != bare) {
    words.take("time i|time we|time");
  } else if (is_from) {
    words.go_to(start);
  }
  const std::string rest = words.rest();
  request.subject += request.subject.empty() || rest.empty() ? rest : ' ' + rest;
  return !(words.take("this|that|it|these|those|them|him|her|so") &&
           (words.at_end() || words.sees("note|page|file|one|topic|subject")));
}

// "… about the trip", "… that mention Berlin", "… from March".
bool take_topic(Wording& words, NoteRequest& request, bool needs_about) {
  words.take("that i have|i have|do i have|that|which");
  if (words.take("i wrote about|i made about|i took on|i wrote on|i took about") ||
      words.take(kAbout)) {
    return !words.at_end() && take_subject(words, request);
  }
  if (needs_about) return false;
  // "What notes are in the major scale?"
  if (words.take("are|is|were|was") && words.sees("in the|in a")) return false;
  return (words.at_end() || words.sees(kLimits)) && take_subject(words, request);
}

// Steps over the words that describe a noun: "[pricing call] notes".
bool reach_noun(Wording& words, std::string_view nouns) {
  for (std::size_t count = 0; count <= kMostModifiers && !words.at_end(); ++count) {
    if (words.sees(nouns)) return true;
    if (is_english_function_word(words.word())) break;
    words.skip();
  }
  return false;
}

std::optional<NoteRequest> named_notes(Wording words, NoteRequest request, bool is_owned,
                                       bool asks_where) {
  const std::size_t start = words.place();
  const bool is_note = reach_noun(words, kNotes);
  if (!is_note) words.go_to(start);
  if (!is_note && !reach_noun(words, kFiles)) return std::nullopt;
  Wording modifiers = words;
  modifiers.go_to(start);
  for (; modifiers.place() < words.place(); modifiers.skip()) {
    if (modifiers.sees("daily")) continue;
    std::string word = modifiers.text(modifiers.place(), modifiers.place() + 1);
    if (modifiers.sees("today's|yesterday's|tomorrow's|week's|month's|year's")) {
      word = modifiers.word().substr(0, modifiers.word().size() - 2);
    }
    request.subject += request.subject.empty() ? word : ' ' + word;
  }
  words.skip();
  // "The notes of a scale" are no notes.
  const bool is_of = words.sees("of") && (is_owned || words.sees_later(kEvents));
  // "Where are new notes created?" and "find files containing a string" ask how things work.
  const bool is_doubtful = !is_owned && (!is_note || asks_where);
  if ((is_doubtful && words.sees("containing a|containing an")) ||
      (is_of ? !take_subject(words, request) : !take_topic(words, request, is_doubtful))) {
    return std::nullopt;
  }
  request.needs_a_row = !is_note && !is_owned;
  if (request.subject.empty() && request.order == NoteOrder::best) return std::nullopt;
  return request;
}

// "my last meeting with Priya", "the first time I ran".
std::optional<NoteRequest> named_event(Wording words, NoteRequest request, bool is_owned) {
  request.needs_a_row = !is_owned;
  if (request.order != NoteOrder::best && words.take("time i|time we")) {
    return take_subject(words, request) ? std::optional(request) : std::nullopt;
  }
  request.subject = words.rest();
  if (!reach_noun(words, kEvents)) return std::nullopt;
  const bool is_doubtful = !is_owned && words.sees(kDoubtfulEvents);
  while (words.take(kEvents)) {
  }
  if (is_doubtful && !words.sees("with|where we|where i")) return std::nullopt;
  const bool is_whole = words.at_end() || words.sees("with|to|about|on|at|in|from|where|for");
  return is_whole ? std::optional(request) : std::nullopt;
}

std::optional<NoteRequest> command(Wording words, bool is_question) {
  NoteRequest request;
  const bool opens = words.take(kOpen);
  const bool lists = !opens && words.take("list|do i have|have i got|are there|is there");
  const bool asks_where = words.sees("where is|where's|where are");
  const bool gets = words.sees("get my|get our|get all my|see my|see our|see all my");
  if (!opens && !lists && !words.take(gets ? "get|see" : kFind)) return std::nullopt;
  words.take("me");
  request.may_open = !words.take("all of|all|every|any") && !lists;
  const bool is_owned = words.take(kOwners);
  // "Open a dialog" asks how to.
  const bool is_any = !is_owned && words.sees("a|an");
  const bool has_article = is_owned || words.take(kArticles) || words.take("that");
  const std::size_t name = words.place();
  take_order(words, request);
  if (auto found = named_notes(words, request, is_owned, asks_where)) return found;
  // "Where is my next meeting?" asks for a place.
  if (lists || asks_where || is_any || !request.may_open || words.at_end()) return std::nullopt;
  if (auto found = has_article ? named_event(words, request, is_owned) : std::nullopt) return found;
  // In "open tasks #home" the word is no verb.
  if (opens && !has_article && words.sees("tasks|todos|to-dos|action items")) return std::nullopt;
  if (opens ? is_question && !has_article : is_question || !is_owned) return std::nullopt;
  if (opens && is_owned) {
    return take_subject(words, request) ? std::optional(request) : std::nullopt;
  }
  words.go_to(name);
  if (words.take("it|this|that|one") && words.at_end()) return std::nullopt;
  words.go_to(name);
  // "ADR-007" is how a longer name starts.
  const bool may_be_part = has_article || std::ranges::any_of(words.rest(), is_digit);
  return NoteRequest{.subject = words.rest(),
                     .proof = may_be_part ? Proof::name_has_words : Proof::name_is_subject};
}

// "Which note is about …?"
std::optional<NoteRequest> which_note(Wording words) {
  if (!words.take("in which|which|what")) return std::nullopt;
  const bool is_owned = words.take("of my|of our");
  NoteRequest request{.may_open = !words.sees("notes|files|pages|documents|docs")};
  const bool is_note = words.take(kNotes) || (is_owned && words.take(kFiles));
  if (!is_note && !(words.take(kFiles) && words.sees("mentions|mention|is about|are about"))) {
    return std::nullopt;
  }
  const bool wrote = words.take("did i write about|did i write|did i mention|has|have|says|say");
  if (words.take("did i edit|did i change|did i update")) {
    request.subject = "edited";
  } else if (!wrote) {
    return take_topic(words, request, false) && !request.subject.empty() ? std::optional(request)
                                                                         : std::nullopt;
  }
  return !words.at_end() && take_subject(words, request) ? std::optional(request) : std::nullopt;
}

// "Where did I write …?", "search my notes for …", "notes on …"
std::optional<NoteRequest> set_phrase(Wording words, bool is_question) {
  NoteRequest request;
  if (words.take("where did i|where have i|where do i|where did we")) {
    take_order(words, request);
    if (!words.take("write|written|note|noted|jot|jotted|mention|mentioned|talk about")) {
      return std::nullopt;
    }
    words.take("down");
    words.take("about|that");
  } else if (words.take("did i write anything about|have i written anything about|"
                        "search my notes for|search notes for|search the vault for") ||
             (!is_question && words.take("my notes on|my notes about|notes on|notes about"))) {
    request.may_open = false;
  } else {
    return std::nullopt;
  }
  return !words.at_end() && take_subject(words, request) ? std::optional(request) : std::nullopt;
}

// "2", "#2", "the 2nd", "number two", "the second one", "the last".
std::optional<int> take_row(Wording& words) {
  constexpr std::array<std::string_view, 8> kOrdinals = {
      "first|top", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"};
  constexpr std::array<std::string_view, 8> kNumbers = {"one",  "two", "three", "four",
                                                        "five", "six", "seven", "eight"};
  const std::size_t start = words.place();
  words.take("the");
  const bool is_numbered = words.take("number|no|row|note|result|#");
  std::optional<int> row;
  for (int i = 0; i < std::ssize(kOrdinals) && !row; ++i) {
    if (words.take(is_numbered ? kNumbers.at(i) : kOrdinals.at(i))) row = i + 1;
  }
  if (!row && words.take("last|bottom")) row = CardReply::kLastRow;
  const std::string_view word = words.word().substr(words.word().starts_with('#') ? 1 : 0);
  int number = 0;
  const std::string_view ending(std::from_chars(word.begin(), word.end(), number).ptr, word.end());
  // A greater number is a year or an amount.
  if (!row && number > 0 && number < 100 &&
      std::ranges::contains(std::array<std::string_view, 5>{"", "st", "nd", "rd", "th"}, ending)) {
    row = number;
    words.skip();
  }
  if (row) {
    words.take("one|note|result|row");
  } else {
    words.go_to(start);
  }
  return row;
}

std::optional<CardReply> row_to_open(Wording words) {
  const bool opens = words.take(kOpen) || words.take("show me|show|i mean|i meant");
  const auto row = opens && words.take("it") ? CardReply::kOpenedRow : take_row(words);
  if (!row || !words.at_end()) return std::nullopt;
  return CardReply{.kind = CardReply::Kind::open, .rows = {*row}};
}

std::optional<CardReply> narrowing(Wording words, bool is_question) {
  words.take("and|but|show me|show");
  const bool is_sure = words.take("only") || words.take_from_end("only");
  if (!is_sure && !words.take("just") && !words.sees("in|from")) return std::nullopt;
  if (words.sees("in which|in what")) return std::nullopt;
  words.take("show me|show");
  words.take("the ones|those|the notes|notes|ones");
  CardReply reply{.kind = CardReply::Kind::only};
  words.take("that|which");
  if (words.take(kAbout)) {
    reply.kind = CardReply::Kind::only_about;
  } else if (is_sure && !is_question && words.sees("in|under|inside")) {
    reply.kind = CardReply::Kind::only_folder;
  }
  if (words.take("in|under|inside")) {
    words.take("the|my");
    if (words.take("folder") || words.take_from_end("folder")) {
      reply.kind = CardReply::Kind::only_folder;
    }
  }
  reply.words = words.rest();
  if (words.at_end() || words.words_left() > 2 * kMostModifiers) return std::nullopt;
  return reply;
}

std::optional<CardReply> reading(Wording words) {
  CardReply reply{.kind = CardReply::Kind::read};
  if (words.sees_later("these notes|those notes|all of them|each of them|any of them|of these")) {
    return reply;
  }
  const bool is_task = words.take(
      "summarise|summarize|sum up|compare|contrast|explain|read|translate|tell me about|"
      "tell me more about|a summary of|give me a summary of|what's in|what is in");
  if (!is_task && !words.take("what do|what does|what did|how do|do|does|according to")) {
    return std::nullopt;
  }
  words.take("all of|all");
  if (is_task && words.at_end()) return reply;
  if (words.take("it|that note|that one|the note")) {
    reply.rows = {CardReply::kOpenedRow};
  } else if (!words.take("these|those|them|they|both|the notes|the results")) {
    for (Wording ahead = words; const auto row = take_row(ahead); ahead.take("and|with|to|vs")) {
      reply.rows.push_back(*row);
      words = ahead;
    }
    if (reply.rows.empty()) return std::nullopt;
  }
  // Not "explain the second law" or "summarise these steps: …".
  const bool goes_on = words.sees(
      "say|says|mention|agree|differ|have|in|for|into|as|briefly|and|to|by|on|about|two|three|all");
  return words.at_end() || goes_on ? std::optional(reply) : std::nullopt;
}

}  // namespace

std::optional<NoteRequest> parse_note_request(std::string_view message) {
  const Wording words(message);
  const std::size_t mark = trim(message).find('?');
  if (words.sees_later(kFurtherWork) || mark < trim(message).find_last_not_of("?! ")) {
    return std::nullopt;
  }
  const bool is_question = mark != std::string_view::npos;
  if (auto request = set_phrase(words, is_question)) return request;
  if (auto request = which_note(words)) return request;
  return command(words, is_question);
}

std::optional<CardReply> parse_card_reply(std::string_view message) {
  const Wording words(message);
  if (auto reply = row_to_open(words)) return reply;
  if (auto reply = narrowing(words, message.contains('?'))) return reply;
  return reading(words);
}

}  // namespace ibid
