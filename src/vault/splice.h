#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

// Changing bytes, and no more of them than was meant.
namespace ibid {

// Puts `text` in the place of the bytes from `start` up to `end`.
struct Splice {
  std::size_t start = 0;
  std::size_t end = 0;
  std::string text;
};

// Throws Fault::usage unless the splices are in order, apart, and inside the bytes.
std::string spliced(std::string_view bytes, std::span<const Splice> splices);

// The shortest one splice that turns `before` into `after`.
Splice splice_between(std::string_view before, std::string_view after);

// The line end that most lines have; LF if there is none.
std::string_view usual_line_end(std::string_view bytes);

// Every LF, CRLF and CR becomes `line_end`.
std::string with_line_ends(std::string_view text, std::string_view line_end);

// `text`, an edited version of `file`, with that file's BOM and line ends. Each line that is still
// there keeps its own end, and new lines get the usual one.
std::string in_manner_of(std::string_view file, std::string_view text);

}  // namespace ibid
