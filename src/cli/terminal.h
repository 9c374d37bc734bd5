#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/progress.h"

// Results go to standard output; progress and messages go to standard error.
namespace ibid::cli {

enum class Style { plain, bold, dim, accent, good, caution, bad };

bool is_terminal(std::FILE* stream);

// Writes at once. Control characters are made harmless, so that neither a note nor a model can
// drive the terminal. Styles show only on a terminal, and not with NO_COLOR.
void write(std::FILE* stream, std::string_view text, Style style = Style::plain);

// Each ends the line.
void print(std::string_view result, Style style = Style::plain);
void print_json(const Json& result);
void tell(std::string_view message, Style style = Style::dim);

// "path:line", or "path, page N". A line or page of 0 is not known.
std::string place_text(const std::string& path, std::uint32_t line, std::uint32_t page);

// A line on the terminal that the next output replaces. Elsewhere, nothing.
void show_status(std::string_view text);
void clear_status();

// Shows each step that takes a while, with the time left.
Monitor progress_monitor(std::stop_token stop = {});

}  // namespace ibid::cli
