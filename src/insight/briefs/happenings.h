#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "retrieval/span.h"

namespace ibid {

// Something that a note puts on a day: a task, a sentence, or the note itself.
struct Happening {
  Span span;
  std::string text;
  std::optional<std::chrono::minutes> time;
  bool is_task = false;
  bool is_whole_note = false;
  bool is_one_to_one = false;
};

std::vector<Happening> happenings_in(const std::string& vault,
                                     const std::shared_ptr<const Note>& note, Date day,
                                     const Conventions& conventions);

// By its path, title, type or tags.
bool is_one_to_one(const Document& note);

// On one line, without the marks of links.
std::string words_of(const Task& task);

}  // namespace ibid
