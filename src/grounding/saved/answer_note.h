#pragma once

#include <span>
#include <string>
#include <vector>

#include "grounding/saved/link_writer.h"
#include "grounding/saved/saved_answer.h"

namespace ibid {

struct KeptSource {
  Citation citation;  // With the number that the answer's markers use, which several may share.
  std::string title;
  std::string heading;
  std::string link_path;  // Where it is now in the note's vault; empty if it is not there.
  bool is_earlier_answer = false;
};

struct KeptTurn {
  std::string question;
  std::string text;
  std::vector<KeptSource> sources;
  std::vector<std::string> cautions;
};

struct AnswerText {
  std::string markdown;             // With LF line ends, and one at its end.
  std::vector<Citation> citations;  // Those that it uses, numbered by first use.
};

// Each question as a heading with its answer, and then one list of sources. With a `title` it is a
// whole note, and a lone question is that title; without, it is a section to add to a note.
AnswerText answer_text(std::span<const KeptTurn> turns, std::string_view title,
                       const LinkWriter& links);

// A file name, without its extension, that every file system and every wiki link can hold.
std::string safe_name(std::string_view text);

}  // namespace ibid
