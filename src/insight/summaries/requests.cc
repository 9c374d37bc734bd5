#include "insight/summaries/requests.h"

#include "base/text.h"
#include "document/scanning.h"
#include "retrieval/cards/wording.h"

namespace ibid {
namespace {

using Of = SummaryRequest::Of;

constexpr std::string_view kSummarise =
    "summarise|summarize|sum up|give me a summary of|give me an overview of|write a summary of|"
    "a summary of|summary of|an overview of|overview of|tl;dr of|tl;dr|tldr";
constexpr std::string_view kDigest =
    "consolidate|give me a digest of|a digest of|digest of|digest|"
    "list the decisions and open items in|decisions and open items in";

// A question about the whole vault is made of these words alone, with at least one of kOverall.
constexpr std::string_view kOverall =
    "theme themes topics subjects threads patterns overview picture gist summarise summarize "
    "summary areas interests";
constexpr std::string_view kVaultWords = "vault notes notebook everything base writing collection";
constexpr std::string_view kQualifiers =
    "main major key big biggest broad broadly common recurring overall overarching general top "
    "central dominant mostly mainly most often frequently usually generally frequent core high "
    "level high-level bird's-eye bird's eye whole entire all keep keeps again repeatedly largest "
    "important principal primary recur";
constexpr std::string_view kLinkingWords =
    "what what's whats which are is the a an of in my me i i've i'm this these our we do does have "
    "has been am about across through throughout give show tell list describe identify name find "
    "run runs come comes coming up emerge appear cover covers covered write written wrote think "
    "thinking on kind kinds sort sorts things stuff it it's that there here you see can and sum "
    "view knowledge contain contains focus from back to return ideas quick short brief get notice "
    "over stand out talk deal with";

std::optional<SummaryRequest> parse_slash(std::string_view message) {
  const auto next_word = [&] {
    const std::string_view word(message.begin(), std::ranges::find_if(message, is_space));
    return word;
  };
  if (!is_one_of(ascii_lower(next_word()), "/summarise /summarize")) return std::nullopt;
  SummaryRequest request{.is_command = true};
  const auto take_flag = [&](std::string_view word) {
    if (word == "--digest") request.shape = SummaryShape::digest;
    request.confirmed |= word == "--yes";
    request.quotes |= word == "--quotes";
    return !word.empty() && is_one_of(word, "--digest --yes --quotes");
  };
  do {
    message = trim(message.substr(next_word().size()));
  } while (take_flag(next_word()));
  for (std::size_t at = 0;
       (at = message.rfind(' ')) != std::string_view::npos && take_flag(message.substr(at + 1));) {
    message = trim(message.substr(0, at));
  }
  request.name = message;
  if (!message.empty()) request.of = Of::name;
  return request;
}

std::optional<std::string> subject_in(Wording words) {
  if (!words.take(
          "what do i know about|what do we know about|what have i learned about|"
          "what have i learnt about|what have i written about|summarise my notes on|"
          "summarize my notes on|summarise my notes about|summarize my notes about|"
          "summarise everything about|summarize everything about|summarise what i know about|"
          "summarize what i know about|give me an overview of my notes on|"
          "give me an overview of my notes about|give me the big picture on|"
          "what is the big picture on|what's the big picture on|"
          "what are the main themes in my notes on|what are the main themes in my notes about") ||
      words.at_end() || words.words_left() > 3) {
    return std::nullopt;
  }
  return words.rest();
}

}  // namespace

std::optional<SummaryRequest> parse_summary_request(std::string_view message) {
  message = trim(message);
  if (message.starts_with('/')) return parse_slash(message);
  Wording words(message);
  SummaryRequest request;
  if (words.take(kDigest)) {
    request.shape = SummaryShape::digest;
  } else if (!words.take(kSummarise)) {
    return std::nullopt;
  }
  words.take("all the notes in|the notes in|my notes in|everything in");
  if (words.take("this note|this page|this file|this document|the open note|the current note")) {
    request.of = Of::open_note;
    return words.at_end() ? std::optional(request) : std::nullopt;
  }
  if (words.take("this folder|the current folder")) {
    request.of = Of::this_folder;
    return words.at_end() ? std::optional(request) : std::nullopt;
  }
  // These are about a card, a selection or the vault's topics.
  if (words.sees("this|these|those|them|it")) return std::nullopt;
  const bool is_folder =
      words.take("the folder|my folder|folder") || words.take_from_end("folder|directory");
  if (!is_folder) words.take("the note|my note");
  request.of = is_folder ? Of::folder_name : Of::name;
  request.name = words.rest();
  return request.name.empty() ? std::nullopt : std::optional(request);
}

std::optional<SummaryShape> parse_go_ahead(std::string_view message, SummaryShape planned) {
  if (is_one_of(ascii_lower(trim(message)), "ok okay ok. okay.")) return planned;
  Wording words(message);
  bool agrees = words.take("yes|y|yep|sure|go ahead|go on|do it|start|confirm");
  words.take("write|make");
  words.take("the|an|a");
  for (const auto& [name, shape] :
       {std::pair("overview", SummaryShape::overview), std::pair("digest", SummaryShape::digest)}) {
    if (!words.take(name)) continue;
    planned = shape;
    agrees = true;
  }
  return agrees && words.at_end() ? std::optional(planned) : std::nullopt;
}

// Any word that is not on the lists may be a subject, a name or a date, and makes it an ordinary
// question. So it errs towards the search, which can answer anything.
std::optional<std::string> parse_vault_question(std::string_view message) {
  Wording words(message);
  if (auto subject = subject_in(words)) return subject;
  // "Is there a summary in my notes?" wants a yes or a no.
  if (words.sees("is|are|do|does|have|has")) return std::nullopt;
  bool overall = words.sees("sum up") || words.sees_later("key ideas|main ideas|big ideas");
  bool of_vault = false;
  bool qualified = false;
  bool about = words.sees("describe|what's in|whats in|what is in");
  bool writes = false;
  bool points = false;
  bool sums_up = overall;
  // "Which notes are about writing?" looks for notes.
  if (words.sees_later("which notes|what notes|about writing|on writing|notes on|notes about") &&
      !words.sees("what are")) {
    return std::nullopt;
  }
  for (; !words.at_end(); words.skip()) {
    const std::string_view word = words.word();
    if (is_one_of(word, kOverall)) {
      overall = true;
      sums_up |= word.starts_with("summar") || is_one_of(word, "overview gist picture theme");
    } else if (is_one_of(word, kVaultWords)) {
      of_vault = true;
    } else if (is_one_of(word, kQualifiers)) {
      qualified = true;
    } else if (!is_one_of(word, kLinkingWords)) {
      return std::nullopt;
    }
    about |= is_one_of(word, "about cover covers contain contains focus kinds sorts");
    writes |= is_one_of(word, "write written writing think thinking");
    points |= is_one_of(word, "these it that") || (word == "this" && !words.sees("this vault"));
  }
  // "These" and "it" lean on the turn before, and so does a bare "give me an overview".
  if (points) return std::nullopt;
  const bool is_whole = overall ? of_vault || writes || (qualified && !sums_up)
                                : about && (of_vault || (writes && qualified));
  return is_whole ? std::optional<std::string>("") : std::nullopt;
}

}  // namespace ibid
