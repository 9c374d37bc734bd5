#include "retrieval/cards/note_request.h"

#include <gtest/gtest.h>

#include <random>

#include "base/text.h"

namespace ibid {
namespace {

using enum NoteOrder;
using Proof = NoteRequest::Proof;

TEST(NoteRequest, IsReadFromItsWording) {
  const struct {
    const char* message;
    const char* subject;
    NoteOrder order = best;
    bool may_open = true;
    Proof proof = Proof::none;
  } cases[] = {
      {"open my notes on the pricing call", "pricing call"},
      {"Find the note about my Lisbon trip.", "Lisbon trip"},
      {"Could you please pull up the note on C++ modules?", "C++ modules"},
      {"I’d like to see my notes about 時刻表, thanks", "時刻表"},
      {"which note is about the freeze?", "freeze"},
      {"Which note says that refunds take a week?", "that refunds take a week"},
      {"which note did I write the door code in?", "door code"},
      {"where did I write down the door code?", "door code"},
      {"where's my note on sourdough", "sourdough"},
      {"open my pricing call notes", "pricing call"},
      {"find the meeting notes from March", "meeting from March"},
      {"show me the page that mentions Oslo", "Oslo"},
      {"open yesterday's daily note", "yesterday"},
      {"show last week's notes", "last week"},
      {"find notes from the last 3 days", "from the last 3 days"},
      {"find the meeting where we chose Postgres", "meeting where we chose Postgres"},
      {"open my reading log", "reading log"},

      {"show me my last meeting with Priya", "meeting with Priya", last},
      {"find the notes from my most recent 1:1 with Ilya", "1:1 with Ilya", last},
      {"where did I last mention the boiler?", "boiler", last},
      {"open my latest note", "", last},
      {"find my next dentist appointment", "dentist appointment", next},
      {"find the note about my upcoming trip", "trip", next},
      {"find the first time I ran 10k", "ran 10k", first},

      {"find all notes about tides", "tides", best, false},
      {"list my notes tagged #garden", "tagged #garden", best, false},
      {"which notes mention Greta?", "Greta", best, false},
      {"which notes did I edit yesterday?", "edited yesterday", best, false},
      {"what notes do I have on kayaks?", "kayaks", best, false},
      {"do I have any notes on kayaks?", "kayaks", best, false},
      {"search my notes for Ed25519", "Ed25519", best, false},

      {"open the on-call handbook", "on-call handbook", best, true, Proof::name_has_words},
      {"find my passport number", "passport number", best, true, Proof::name_has_words},
      {"open Project Gangway", "Project Gangway", best, true, Proof::name_is_subject},
      {"open ADR-007", "ADR-007", best, true, Proof::name_has_words},
      {"open source licences", "source licences", best, true, Proof::name_is_subject},
  };
  for (const auto& one : cases) {
    SCOPED_TRACE(one.message);
    const auto request = parse_note_request(one.message);
    EXPECT_TRUE(request);
    if (!request) continue;
    EXPECT_EQ(request->subject, one.subject);
    EXPECT_EQ(request->order, one.order);
    EXPECT_EQ(request->may_open, one.may_open);
    EXPECT_EQ(request->proof, one.proof);
  }
}

TEST(NoteRequest, LeavesQuestionsAlone) {
  for (const char* message : {
           "",
           "find",
           "find the capital of Peru",
           "find the capital of Peru in my notes",
           "find the file size limit",
           "find the last digit of the code",
           "find out when the next meeting is",
           "open questions for the launch?",
           "list every book I read",
           "list all meetings with Priya",
           "list the notes of a minor scale",
           "show me how to take notes on a call",
           "show me the last meeting's action items",
           "show me what my notes say about tides",
           "what do my notes say about tides?",
           "what notes make up a C chord?",
           "which note is the longest?",
           "which note says that?",
           "Which document describes the rights of a citizen?",
           "where is my next meeting?",
           "where did I put the spare key?",
           "when was my last meeting with Priya?",
           "find notes related to this",
           "find my notes on tides and summarise them",
           "Do I have notes on tides? What do they say about the moon?",
           "find my notes on tides\nThen write a poem",
           "note that the call moved",
           "open it",
           "open a dialog",
           "what notes are in the major scale?",
           "find the first call to a function",
           "get the document containing an element",
           "where are new notes created by default?",
           "show me my notes on tides as a table",
       }) {
    EXPECT_FALSE(parse_note_request(message)) << message;
  }
}

TEST(CardReply, IsReadFromItsWording) {
  using enum CardReply::Kind;
  const struct {
    const char* message;
    CardReply::Kind kind;
    std::vector<int> rows;
    const char* words = "";
  } cases[] = {
      {"the second", open, {2}},
      {"Open the 2nd, please.", open, {2}},
      {"#3", open, {3}},
      {" 3 ", open, {3}},
      {"number four", open, {4}},
      {"the last one", open, {CardReply::kLastRow}},
      {"open it", open, {CardReply::kOpenedRow}},
      {"only 2025", only, {}, "2025"},
      {"just the ones from last month", only, {}, "from last month"},
      {"#garden only", only, {}, "#garden"},
      {"only in Projects", only_folder, {}, "Projects"},
      {"just in the Work/Meetings folder", only_folder, {}, "Work/Meetings"},
      {"only those that mention refunds", only_about, {}, "refunds"},
      {"summarise these", read, {}},
      {"Summarize them in three lines", read, {}},
      {"compare them", read, {}},
      {"what do they say about refunds?", read, {}},
      {"which of these is the cheapest?", read, {}},
      {"summarise the second", read, {2}},
      {"compare 1, 2 and the last one", read, {1, 2, CardReply::kLastRow}},
      {"what does it say about refunds?", read, {CardReply::kOpenedRow}},
  };
  for (const auto& one : cases) {
    SCOPED_TRACE(one.message);
    const auto reply = parse_card_reply(one.message);
    EXPECT_TRUE(reply);
    if (!reply) continue;
    EXPECT_EQ(reply->kind, one.kind);
    EXPECT_EQ(reply->rows, one.rows);
    EXPECT_EQ(reply->words, one.words);
  }
  for (const char* message :
       {"", "2025", "0", "-1", "3 ferries", "the second ferry", "explain the second law", "only",
        "summarise the launch plan", "compare Postgres and RabbitMQ", "who owns billing?",
        "in which year was the outage?"}) {
    EXPECT_FALSE(parse_card_reply(message)) << message;
  }
}

TEST(NoteRequest, AnyMixOfItsOwnWordsGivesOnlyWordsThatWereTyped) {
  const auto words = split(
      "open find list which my the all last next first time i notes note file meeting about from "
      "in of that only # 2 2nd and please ? ' \xFF where did write summarise these",
      ' ');
  std::mt19937 random(4);
  for (int round = 0; round < 3000; ++round) {
    std::string message;
    for (std::size_t i = random() % 7; i > 0; --i)
      (message += words[random() % words.size()]) += ' ';
    const std::string said = parse_note_request(message).value_or(NoteRequest()).subject + ' ' +
                             parse_card_reply(message).value_or(CardReply()).words;
    for (const std::string_view word : split(said, ' ')) {
      EXPECT_TRUE(message.contains(word)) << message;
    }
  }
}

}  // namespace
}  // namespace ibid
