#pragma once

#include <optional>
#include <string>

#include "insight/summaries/plan.h"

// Which messages ask for a summary, or about the whole vault. English wording only.
namespace ibid {

struct SummaryRequest {
  enum class Of : std::uint8_t {
    whatever_is_open,  // The open note, or else the folder that the chat is about.
    open_note,
    this_folder,
    name,  // A note's or a folder's. In plain words, only if one has exactly that name.
    folder_name,
  };

  Of of = Of::whatever_is_open;
  std::string name;  // "/" is the vault.
  SummaryShape shape = SummaryShape::overview;
  bool is_command = false;
  bool confirmed = false;  // --yes
  bool quotes = false;     // --quotes: no model is asked.
};

// "/summarise [--digest] [--yes] [--quotes] [NAME]", "summarise the Work folder" and the like.
std::optional<SummaryRequest> parse_summary_request(std::string_view message);

// "Yes", "overview" or "digest", as the reply to a plan for that shape.
std::optional<SummaryShape> parse_go_ahead(std::string_view message, SummaryShape planned);

// "What are the main themes of my vault?" has no subject; "What do I know about pricing?" has one.
// Nothing for any other question. Filters in the subject are for the caller to find.
std::optional<std::string> parse_vault_question(std::string_view message);

}  // namespace ibid
