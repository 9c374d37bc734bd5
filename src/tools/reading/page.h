#pragma once

#include <string>

#include "tools/tool.h"

namespace ibid {

inline constexpr Parameter kSkip{.name = "skip", .type = Parameter::Type::number};

// Gathers a list until it fills the room, and then says how to get the rest. The first entry is
// always taken, cut short if need be.
class ResultPage {
 public:
  ResultPage(const ToolContext& context, const Arguments& arguments, std::size_t most);

  // Each returns false once the page is full; that entry is then the first of the next.
  bool add(std::string_view line);
  bool add(Span excerpt);
  // Makes one excerpt of this and the last, with what lies between them.
  bool extend(Span excerpt);
  // Whether the next entry is on an earlier page. It then counts as added.
  bool passes_over();

  std::size_t shown() const { return shown_; }
  bool is_full() const { return full_; }

  // `heading` comes first, or `if_none` alone if nothing was offered.
  Outcome finish(std::string summary, std::string_view heading, std::string_view if_none) &&;

 private:
  bool takes(std::size_t bytes);

  std::size_t room_;
  std::size_t most_;
  std::size_t skip_;
  std::size_t skipped_ = 0;
  std::size_t shown_ = 0;
  bool full_ = false;
  std::string lines_;
  std::vector<Span> excerpts_;
};

}  // namespace ibid
