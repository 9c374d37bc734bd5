#include "insight/queries/filter.h"

#include <algorithm>

#include "base/text.h"
#include "document/scanning.h"

namespace ibid::queries {
namespace {

using Kind = Field::Kind;
using ValuePredicate = std::function<bool(const std::string& value, Item item)>;

// Whether one letter more, less or different, or two swapped, would make them the same.
bool is_slip(std::string_view a, std::string_view b) {
  while (!a.empty() && !b.empty() && a.front() == b.front()) a.remove_prefix(1), b.remove_prefix(1);
  while (!a.empty() && !b.empty() && a.back() == b.back()) a.remove_suffix(1), b.remove_suffix(1);
  return (a.size() <= 1 && b.size() <= 1) ||
         (a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0]);
}

std::optional<Field> find_field(const std::vector<Field>& fields, const std::string& key) {
  const auto name = [](const Field& field) { return field_key(field.name); };
  const auto found = std::ranges::find(fields, key, name);
  return found == fields.end() ? std::nullopt : std::optional(*found);
}

std::vector<std::string> choices_of(const Field& field) {
  const auto choices = split(field.kind == Kind::flag ? "no yes" : field.choices, ' ');
  return {choices.begin(), choices.end()};
}

// "no" and "false" are how a property says that it is not so.
bool is_set(const std::string& value) {
  constexpr std::size_t kLongestNo = 5;
  return value.size() > kLongestNo || !is_one_of(ascii_lower(value), "no false 0");
}

Predicate any_value(const Field& field, ValuePredicate passes) {
  return [read = field.read, passes = std::move(passes), values = Values()](Item item) mutable {
    values.clear();
    read(item, values);
    return std::ranges::any_of(values, [&](const auto& value) { return passes(value, item); });
  };
}

ValuePredicate value_test(const FieldBinder& binder, const Field& field,
                          const QueryCondition& test) {
  const auto refuse = [&](const std::string& why) {
    return QueryError(binder.query.text, test.value, why);
  };
  const Sign sign = test.sign;
  std::string_view wanted = test.value.text;
  if (field.kind == Kind::tag && wanted.starts_with('#')) wanted.remove_prefix(1);
  if (field.kind == Kind::tag && sign == Sign::equal) {
    return [parent = fold(wanted) + '/'](const std::string& tag, Item) {
      return (fold(tag) += '/').starts_with(parent);
    };
  }
  if (field.kind == Kind::file && sign <= Sign::exactly) {
    auto path = binder.notes.path_named(wanted);
    if (!path) throw refuse(formatted("no one note or file is called “{}”", wanted));
    return [path = *std::move(path)](const std::string& value, Item) { return value == path; };
  }
  if ((field.kind == Kind::choice || field.kind == Kind::flag) && sign < Sign::contains) {
    const std::string key = field_key(wanted);
    const int place = choice_at(field, key == "true" ? "yes" : key == "false" ? "no" : key);
    if (place < 0) throw refuse(no_such(field.name, wanted, choices_of(field)));
    std::vector<std::string> passing = choices_of(field);
    std::erase_if(passing,
                  [&](auto& one) { return !is_met(sign, choice_at(field, one) <=> place); });
    return
        [passing](const std::string& value, Item) { return std::ranges::contains(passing, value); };
  }
  const bool is_day = field.kind == Kind::date || field.kind == Kind::deadline;
  const bool is_typed = is_day || field.kind == Kind::number;
  const bool as_text =
      !is_typed && (field.kind != Kind::written || (test.value.quoted && sign == Sign::equal));
  const ValueTest compare(is_typed && sign == Sign::exactly ? Sign::equal : sign, wanted,
                          binder.notes.vault.day, as_text, field.kind == Kind::deadline);
  if (is_day && sign < Sign::contains && !compare.is_of_days()) {
    throw refuse(
        formatted("“{}” is no date; write one like 2026-03-04, today, next week, "
                  "last 30 days or today + 3 days",
                  wanted));
  }
  if (field.kind == Kind::number && !compare.is_of_number()) {
    throw refuse(formatted("{} is compared with a number, by =, !=, <, <=, > or >=", field.name));
  }
  return [compare, comma = field.decimal_comma, name = field.name, &notes = binder.notes](
             const std::string& value, Item item) {
    if (compare.is_of_days() && is_unsure_day(value)) {
      notes.remarks.insert(formatted(
          "Left out of {}: dates like 3/4/2026, in which either number could be the month.", name));
    }
    return compare.passes(value, comma && comma(item));
  };
}

}  // namespace

int choice_at(const Field& field, std::string_view value) {
  const std::vector<std::string> choices = choices_of(field);
  const auto found = std::ranges::find(choices, value);
  return found == choices.end() ? -1 : static_cast<int>(found - choices.begin());
}

std::string_view group_label(const Field& field, std::string_view value) {
  return field.kind == Kind::date ? value.substr(0, value.find(' ')) : unlinked(value);
}

std::string no_such(std::string_view what, std::string_view word,
                    const std::vector<std::string>& names) {
  constexpr std::size_t kMostNamed = 32;
  const std::string key = field_key(word);
  std::string text = formatted("there is no {} “{}”", what, word);
  const auto near =
      std::ranges::find_if(names, [&](const auto& name) { return is_slip(field_key(name), key); });
  if (near != names.end()) text += formatted(" (did you mean {}?)", query_word(*near));
  for (std::size_t i = 0; i < std::min(names.size(), kMostNamed); ++i) {
    text += (i == 0 ? "; there are: " : ", ") + query_word(clip(names[i], 60));
  }
  return names.size() > kMostNamed ? text + " and more" : text;
}

Field FieldBinder::field(const QueryWord& word) const {
  constexpr std::string_view kOfNote = "note.";
  constexpr std::string_view kProperty = "property.";
  const std::string key = field_key(word.text);
  if (key.starts_with(kOfNote) && query.source.text == "rows") {
    if (auto column = find_field(source.fields, key)) return *std::move(column);
  }
  const std::string own = key.starts_with(kOfNote) ? key.substr(kOfNote.size()) : key;
  const bool of_note = own != key || query.source.text == "notes";
  const std::vector<Field> note_fields = own != key ? notes.fields() : std::vector<Field>();
  const std::vector<Field>& fields = own != key ? note_fields : source.fields;
  std::optional<Field> found = find_field(fields, own);
  if (!found && of_note) found = notes.property(own);
  if (!found && key.starts_with(kProperty)) found = notes.property(key.substr(kProperty.size()));
  if (!found && (own == "tag" || own == "person")) {
    found = find_field(fields, own == "tag" ? "tags" : "people");
  }
  if (found) {
    if ((own != key && own != "note") || (of_note && found->kind == Kind::written)) {
      found->name = word.text;
    }
    return *std::move(found);
  }
  std::vector<std::string> names;
  names.reserve(fields.size());
  for (const Field& one : fields) names.push_back(one.name);
  if (!of_note) names.emplace_back("note.FIELD");
  for (std::string& name : of_note ? notes.property_names() : std::vector<std::string>()) {
    if (!find_field(fields, field_key(name))) names.push_back(std::move(name));
  }
  throw QueryError(query.text, word, no_such(of_note ? "field or property" : "field", own, names));
}

Field FieldBinder::readable(const QueryWord& word) const {
  Field found = field(word);
  if (found.read) return found;
  throw QueryError(query.text, word,
                   formatted("{0} can only be searched: {0} contains \"some words\"", found.name));
}

Predicate FieldBinder::filter(const QueryCondition& where) const {
  using enum QueryCondition::Kind;
  if (where.kind == is_empty) {
    return std::not_fn(any_value(readable(where.field), [](const auto&, Item) { return true; }));
  }
  if (where.kind == is_set) {
    return any_value(readable(where.field),
                     [](const std::string& value, Item) { return queries::is_set(value); });
  }
  if (where.kind == comparison) {
    const Field found = where.sign == Sign::contains ? field(where.field) : readable(where.field);
    if (found.matching && (where.sign == Sign::equal || !found.read)) {
      return found.matching(where.value.text);
    }
    return any_value(found, value_test(*this, found, where));
  }
  std::vector<Predicate> parts;
  parts.reserve(where.parts.size());
  for (const QueryCondition& part : where.parts) parts.push_back(filter(part));
  return [parts = std::move(parts), kind = where.kind](Item item) {
    const auto passes = [item](const Predicate& part) { return part(item); };
    if (kind == all) return std::ranges::all_of(parts, passes);
    return std::ranges::any_of(parts, passes) == (kind == any);
  };
}

}  // namespace ibid::queries
