#pragma once

#include <optional>

#include "chat/conversation.h"
#include "chat/own_words.h"
#include "grounding/cited_text.h"

namespace ibid {

// The answer that a model's replies add up to, with each of its claims checked.
class WrittenAnswer {
 public:
  // `answer` comes with its model and its sources. A claim may also rest on the words of the
  // question and on the connections.
  struct Grounds {
    Answer answer;
    std::string question;
    std::vector<std::string> connections;
  };

  WrittenAnswer(Grounds grounds, Mode mode, const TurnContext& context);

  // Streams one more reply into it. What was written before a failure is kept.
  Reply write(ChatModel& model, const ChatRequest& request);
  // The result as the model is to read it. Its excerpts become sources.
  std::string tell(const ToolResult& result);
  OwnWords& own_words() { return own_words_; }

  std::size_t size() const { return answer_.text.size(); }
  bool claims_a_change() const;
  // The sources that are cited are narrowed to the sentences that matter.
  Answer finish(bool used_tools);

 private:
  class Part;

  int number_of(const Span& excerpt);
  void add_text(std::string_view more);
  AnswerStatus status() const;

  Answer answer_;
  const std::string question_;
  const std::vector<std::string> connections_;
  const Mode mode_;
  const TurnContext& context_;
  OwnWords own_words_;

  std::vector<claims::Claim> claims_;
  std::set<int> cited_;
  std::set<int> invented_;
  bool has_unchecked_ = false;  // A sentence was excused from the check.
  bool declines_ = false;
  bool cut_short_ = false;
};

}  // namespace ibid
