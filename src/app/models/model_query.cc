#include "app/models/model_query.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <span>

#include "base/error.h"
#include "base/text.h"

namespace ibid {
namespace {

using Test = ModelQuery::Test;

constexpr std::size_t kMaxQueryBytes = 500;

struct Trait {
  std::string_view name;
  bool (*holds)(const Pickable&);
};

bool is_here(const Pickable& model) { return model.info.local; }
bool is_away(const Pickable& model) { return !model.info.local; }
bool sees(const Pickable& model) { return model.facts.images == true; }

// For a million tokens that it reads.
std::optional<double> price_of(const Pickable& model) {
  if (model.facts.prices) return model.facts.prices->input;
  return model.info.local ? std::optional(0.0) : std::nullopt;
}

bool is_free(const Pickable& model) {
  return price_of(model) == 0 && (!model.facts.prices || model.facts.prices->output == 0);
}

constexpr std::array<Trait, 3> kPlaces = {
    {{"local", is_here}, {"cloud", is_away}, {"remote", is_away}}};
constexpr std::array<Trait, 6> kTraits = {
    {{"tools", [](const Pickable& model) { return model.facts.tools == true; }},
     {"vision", sees},
     {"images", sees},
     {"reasoning", [](const Pickable& model) { return model.facts.reasons == true; }},
     {"free", is_free},
     {"pinned", [](const Pickable& model) { return model.pinned; }}}};

bool any_trait(std::span<const Trait> traits, std::string_view start, const Pickable& model) {
  return std::ranges::any_of(traits, [&](const Trait& trait) {
    return trait.name.starts_with(start) && trait.holds(model);
  });
}

Test trait_test(std::string_view start) {
  if (std::ranges::none_of(kTraits,
                           [&](const Trait& one) { return one.name.starts_with(start); })) {
    fail(Fault::usage, "is: takes tools, vision, reasoning, free or pinned");
  }
  return [start = std::string(start)](const Pickable& model) {
    return start.empty() || any_trait(kTraits, start, model);
  };
}

Test provider_test(std::string_view start) {
  return [start = std::string(start)](const Pickable& model) {
    return fold(model.source).starts_with(start) || fold(model.place).starts_with(start) ||
           any_trait(kPlaces, start, model);
  };
}

std::optional<double> unless_zero(double amount) {
  return amount == 0 ? std::nullopt : std::optional(amount);
}

struct Measure {
  std::string_view name;
  std::optional<double> (*of)(const Pickable&);
  bool at_least;  // What a bare number means.
  std::string_view example;
};

constexpr std::array<Measure, 3> kMeasures = {
    {{"context:", [](const Pickable& model) { return unless_zero(model.facts.context_tokens); },
      true, ">100k"},
     {"price:", price_of, false, "<0.5"},
     {"size:",
      [](const Pickable& model) { return unless_zero(static_cast<double>(model.info.bytes)); },
      false, "<4gb"}}};

Test measure_test(const Measure& measure, std::string_view text) {
  const bool at_least = text.starts_with('>') || (measure.at_least && !text.starts_with('<'));
  text.remove_prefix(std::min(text.find_first_not_of("<>=$"), text.size()));
  if (text.empty()) return [](const Pickable&) { return true; };
  const std::string digits(text.substr(0, text.find_first_not_of("0123456789.")));
  std::string_view unit = text.substr(digits.size());
  if (unit.size() == 2 && unit.ends_with('b')) unit.remove_suffix(1);
  double bound = 0;
  constexpr std::array<std::string_view, 4> kUnits = {"", "k", "m", "g"};
  const auto* const power = std::ranges::find(kUnits, unit);
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), bound);
  if (error != std::errc() || end != digits.data() + digits.size() || power == kUnits.end()) {
    fail(Fault::usage, "{0} takes a number, as in {0}{1}", measure.name, measure.example);
  }
  for (const auto* step = kUnits.begin(); step != power; ++step) bound *= 1000;
  return [of = measure.of, at_least, bound](const Pickable& model) {
    const std::optional<double> amount = of(model);
    return amount && (at_least ? *amount >= bound : *amount <= bound);
  };
}

Test word_test(std::string_view word) {
  return [word = std::string(word)](const Pickable& model) {
    return fold(formatted("{} {} {} {}", model.info.choice.text(), model.label, model.place,
                          model.info.parameters))
        .contains(word);
  };
}

const Trait* place_named(std::string_view term) {
  const auto* const place = std::ranges::find(kPlaces, term.substr(1), &Trait::name);
  return term.starts_with('@') && place != kPlaces.end() ? place : nullptr;
}

// "@openai/gpt" is the start of a name.
bool names_provider(std::string_view term) {
  return term.starts_with('@') && !term.contains('/') && place_named(term) == nullptr;
}

Test test_of(std::string_view term) {
  if (const Trait* place = place_named(term)) return place->holds;
  if (names_provider(term)) return provider_test(term.substr(1));
  if (term.starts_with("is:")) return trait_test(term.substr(3));
  for (const Measure& measure : kMeasures) {
    if (term.starts_with(measure.name))
      return measure_test(measure, term.substr(measure.name.size()));
  }
  return word_test(term);
}

}  // namespace

ModelQuery::ModelQuery(std::string_view text) {
  if (text.size() > kMaxQueryBytes) {
    fail(Fault::limit, "a search for models has at most {} bytes", kMaxQueryBytes);
  }
  const std::string typed = collapse_spaces(fold(text));
  for (const std::string_view term : split(typed, ' ')) {
    if (term.empty() || term == "-") continue;
    if (term.starts_with('-')) {
      all_of_.emplace_back(std::not_fn(test_of(term.substr(1))));
    } else {
      (names_provider(term) ? providers_ : all_of_).push_back(test_of(term));
    }
  }
}

bool ModelQuery::matches(const Pickable& model) const {
  const auto holds = [&](const Test& test) { return test(model); };
  return std::ranges::all_of(all_of_, holds) &&
         (providers_.empty() || std::ranges::any_of(providers_, holds));
}

}  // namespace ibid
