#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "document/document.h"
#include "grounding/claims/values.h"
#include "insight/facts/contradictions.h"

namespace ibid::facts {

// What it means when only one of two statements has a word.
enum class Role : std::uint8_t {
  plain,      // Perhaps they are about different things.
  light,      // Nothing: "currently", "takes".
  implied,    // Nothing, as the value says as much: "costs" before a price.
  limit,      // The value is a ceiling: "at most", "allows".
  lifetime,   // "Timeout", "kept", "expires": beside the same thing, one may stand for another.
  attribute,  // It names what is measured: "budget", "deadline".
  qualifier,  // They are about different cases: "idle", "minimum", another value.
  setting,    // The same, even from a heading or a title: "staging", "enterprise".
};

enum class Place : std::uint8_t {
  core,     // In the value's clause, before it or what it counts.
  tail,     // After it, or in a condition.
  aside,    // Elsewhere in the sentence.
  heading,  // In a heading, or what a list hangs from.
  title,    // In the note's title or an alias.
};

struct CueTraits {
  std::uint32_t id = 0;  // The same for all forms of a word, and for its synonyms.
  Role role = Role::plain;
  Place place = Place::core;
  bool name = false;     // It has a capital that its place does not explain, or is code.
  bool capital = false;  // For whatever reason.
  bool joined = false;   // It follows the cue before it directly.
  bool opens = false;    // It is the first of a title, an alias or a heading.
  bool verb = false;     // By the words around it.
};

// A word that helps to tell what a value is the value of.
struct Cue : CueTraits {
  std::string text;  // As written.
};

struct Quantity {
  claims::Value low;
  claims::Value high;         // The same, unless it is a range.
  double per = 0;             // The seconds in "a minute", for a rate.
  std::uint32_t counted = 0;  // The id of "requests".
  bool working_days = false;
};

// All of a fact that is neither text nor a list.
struct Gist {
  StatedKind kind = StatedKind::amount;
  Quantity quantity;
  Range sentence;
  std::int32_t day = 0;    // Of its passage, since 1970; 0 if that has no date.
  bool past = false;       // It tells what happened once.
  bool typical = false;    // "By default", "usually".
  bool tentative = false;  // An example or an instruction, which may hold only where it stands.
};

// A value with the words that say what it is the value of. It depends on its own note alone.
struct Assertion : Gist {
  std::string value;  // As written.
  std::vector<Cue> cues;
};

// Goes up whenever the same note would give other assertions.
inline constexpr int kFactsVersion = 7;

// In the order of the text. Time is linear in the note's size.
std::vector<Assertion> assertions_in(const Document& document);

}  // namespace ibid::facts
