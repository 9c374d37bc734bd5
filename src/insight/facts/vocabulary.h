#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "insight/facts/assertion.h"

// The English words by which facts are read and compared. All take folded words.
namespace ibid::facts {

// A word means different things beside different values: a seat is held, and a hall holds 200.
enum class Domain : std::uint8_t { duration, date, money, owner, other };
Domain domain_of(const Gist& gist);

struct Meaning {
  std::uint32_t id = 0;
  Role role = Role::plain;
};

Meaning meaning_of(std::string_view word, Domain domain);
// Of two words that mean one thing, such as "times out".
std::optional<Meaning> meaning_of(std::string_view first, std::string_view second, Domain domain);
// Of a group of synonyms, by its first word.
std::uint32_t id_of(std::string_view word);

enum class Signal : std::uint8_t {
  auxiliary,
  determiner,
  breaks,     // Starts a clause: "but", "because", "said".
  condition,  // "If", "when".
  unreal,     // "Would", "proposed", "for example".
  former,     // "Previously".
  decides,    // A past that still holds: "agreed", "raised".
  changes,    // "Raise", "move".
  past,
  typical,
  refuses,  // "Rejected": what is over the value is.
  recurs,   // "Meeting", "next": it has many dates.
  own_state,
  kind_of_note,  // "Runbook".
  points,        // "Here", "following": it is about the text around it.
  uncounted,     // "Two ways".
  may_start_value,
  may_name_owner,
};
bool signals(std::string_view word, Signal signal);

}  // namespace ibid::facts
