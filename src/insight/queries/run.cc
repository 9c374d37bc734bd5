#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <unordered_map>

#include "base/text.h"
#include "document/scanning.h"
#include "insight/queries/filter.h"

namespace ibid::queries {
namespace {

using Kind = Field::Kind;

// Numbers come before text, and what is missing comes last in either direction.
struct SortKey {
  enum class Rank : std::uint8_t { number, text, missing } rank = Rank::missing;
  long double number = 0;
  std::string text;

  std::partial_ordering against(const SortKey& other, bool descending) const {
    if (rank != other.rank) return rank <=> other.rank;
    const auto order = std::tie(number, text) <=> std::tie(other.number, other.text);
    return descending ? 0 <=> order : order;
  }
};

SortKey key_of(const Field& field, std::string_view value, bool decimal_comma = false) {
  constexpr std::size_t kLongestUnit = 8;
  if (value.empty()) return {};
  if (field.kind == Kind::choice) return {SortKey::Rank::number, 1.0L * choice_at(field, value)};
  if (field.kind == Kind::written || field.kind == Kind::number) {
    if (const auto day = day_in(value)) return {SortKey::Rank::text, 0, date_text(*day) += value};
    const auto amount = amount_in(value, decimal_comma);
    if (amount && amount->unit.size() <= kLongestUnit && !is_upper(value[0]) &&
        !is_lower(value[0])) {
      return {SortKey::Rank::number, amount->number};
    }
  }
  return {SortKey::Rank::text, 0, fold(unlinked(value))};
}

QueryColumn column_of(const Field& field) {
  using enum QueryColumn::Kind;
  const bool is_day = field.kind == Kind::date || field.kind == Kind::deadline;
  return {field.name, is_day                       ? date
                      : field.kind == Kind::number ? number
                      : field.kind == Kind::file   ? file
                                                   : text};
}

struct Group {
  std::string label;
  SortKey key;
  std::vector<Item> items;
};

class QueryRun {
 public:
  QueryRun(const QueriedVault& vault, std::string_view text, QueryPage page)
      : result_{.query = parse_query(text), .root = vault.root}, notes_(vault), page_(page) {
    if (query_.place && !notes_.keep_to(query_.place->text)) {
      throw QueryError(
          query_.text, *query_.place,
          formatted("no folder of notes, and no one note, is called “{}”", query_.place->text));
    }
    source_ = source_of(query_, notes_);
  }

  QueryResult result() && {
    const Predicate passes = binder_.filter(query_.where);
    std::vector<bool> drawn_on(notes_.paths.size());
    std::erase_if(source_.items, [&](Item item) {
      if (item.number % 1024 == 0) check_stop(notes_.vault.stop);
      return !passes(item);
    });
    const auto draw_on = [&](std::uint32_t note) {
      if (!drawn_on[note]) result_.notes.push_back(note);
      drawn_on[note] = true;
    };
    for (const Item item : source_.items) {
      draw_on(item.note);
      if (source_.other_note) draw_on(source_.other_note(item));
    }
    result_.snapshot = notes_.snapshot;
    result_.matches = source_.items.size();
    result_.remarks = source_.remarks;
    result_.remarks.append_range(notes_.remarks);
    query_.gives_totals() ? add_totals() : add_items();
    return std::move(result_);
  }

 private:
  const Values& values(const Field& field, Item item) {
    values_.clear();
    field.read(item, values_);
    return values_;
  }

  static bool has_comma(const Field& field, Item item) {
    return field.decimal_comma && field.decimal_comma(item);
  }

  // An item is in one group for each of its values.
  std::vector<Group> groups() {
    if (!query_.group) return {{.items = std::move(source_.items)}};
    const Field field = binder_.readable(*query_.group);
    std::vector<Group> all;
    std::unordered_map<std::string, std::size_t> places;
    for (const Item item : source_.items) {
      if (values(field, item).empty()) values_.emplace_back();
      for (const std::string& value : values_) {
        const std::string_view label = group_label(field, value);
        const auto [place, is_new] =
            places.try_emplace(field.kind == Kind::file ? value : fold(label), all.size());
        if (is_new) all.push_back({std::string(label), key_of(field, label)});
        std::vector<Item>& items = all[place->second].items;
        if (items.empty() || items.back().note != item.note || items.back().number != item.number) {
          items.push_back(item);
        }
      }
    }
    std::ranges::sort(all, [](const Group& a, const Group& b) {
      const auto order = a.key.against(b.key, false);
      return order == 0 ? a.label < b.label : order < 0;
    });
    return all;
  }

  // Which of the rows are on the page: from first up to second.
  std::pair<std::size_t, std::size_t> window(std::size_t rows) {
    result_.total = std::min(rows, query_.limit.value_or(SIZE_MAX));
    const std::size_t first = std::min(page_.skip, result_.total);
    return {first, first + std::min(page_.most, result_.total - first)};
  }

  // Leaves the first `wanted` of them, in order.
  void sort(std::vector<Item>& items, std::size_t wanted) {
    const std::size_t width = order_.size();
    std::vector<SortKey> keys;
    keys.reserve(items.size() * width);
    for (const Item item : items) {
      for (const auto& [field, descending] : order_) {
        const bool is_missing = values(field, item).empty();
        keys.push_back(is_missing ? SortKey() : key_of(field, values_[0], has_comma(field, item)));
      }
    }
    std::vector<std::uint32_t> places(items.size());
    std::ranges::iota(places, 0U);
    const auto end = places.begin() + static_cast<std::ptrdiff_t>(std::min(wanted, items.size()));
    std::partial_sort(places.begin(), end, places.end(), [&](std::uint32_t a, std::uint32_t b) {
      for (std::size_t i = 0; i < width; ++i) {
        const auto order = keys[(a * width) + i].against(keys[(b * width) + i], order_[i].second);
        if (order != 0) return order < 0;
      }
      return std::tie(notes_.paths[items[a].note], items[a].number) <
             std::tie(notes_.paths[items[b].note], items[b].number);
    });
    std::vector<Item> sorted;
    for (auto place = places.begin(); place != end; ++place) sorted.push_back(items[*place]);
    items = std::move(sorted);
  }

  void add_items() {
    for (const auto& [word, descending] : query_.order) {
      order_.emplace_back(binder_.readable(word), descending);
    }
    if (!source_.order.empty()) order_.emplace_back(binder_.readable({source_.order}), false);
    std::vector<Group> all = groups();
    if (query_.group && !order_.empty() && order_[0].second &&
        order_[0].first.name == binder_.readable(*query_.group).name) {
      std::ranges::stable_sort(all,
                               [](auto& a, auto& b) { return a.key.against(b.key, true) < 0; });
    }
    std::size_t count = 0;
    for (const Group& group : all) count += group.items.size();
    const auto [first, last] = window(count);
    std::vector<Item> items;
    std::size_t at = 0;
    for (auto group = all.begin(); group != all.end() && at < last; ++group) {
      sort(group->items, last - at);
      for (const Item item : group->items) {
        if (at++ < first) continue;
        items.push_back(item);
        QueryRow& row = result_.rows.emplace_back(
            QueryRow{.group = group->label, .note = item.note, .place = source_.place(item)});
        if (source_.state) row.task = source_.state(item);
      }
    }
    std::vector<QueryWord> shown = query_.shown;
    if (shown.empty()) {
      for (auto& name : source_.shown_for ? source_.shown_for(items) : source_.shown) {
        shown.push_back({std::move(name)});
      }
      // What it is sorted by is worth seeing.
      for (const auto& order : query_.order) shown.push_back(order.field);
    }
    for (const QueryWord& word : shown) {
      const Field field = binder_.readable(word);
      if (std::ranges::contains(result_.columns, field.name, &QueryColumn::name)) continue;
      result_.columns.push_back(column_of(field));
      for (std::size_t i = 0; i < items.size(); ++i) {
        result_.rows[i].cells.push_back(values(field, items[i]));
      }
    }
  }

  std::string members_of(const Group& group) const {
    std::string text = query_.source.text;
    if (query_.place) text += " in " + query_word(query_.place->text);
    if (!query_.group)
      return query_.where_text.empty() ? text : text + " where " + query_.where_text;
    text += " where " + query_word(query_.group->text);
    text += group.label.empty() ? " is empty" : " == " + query_word(group.label);
    if (query_.where_text.empty()) return text;
    const bool has_or = query_.where.kind == QueryCondition::Kind::any;
    return text + " and " + (has_or ? '(' + query_.where_text + ')' : query_.where_text);
  }

  void add_measure(const VaultQuery::Measure& measure, const std::vector<Group>& all,
                   std::vector<Values>& table) {
    const Field field = binder_.readable(measure.field);
    if (field.kind != Kind::number && field.kind != Kind::written) {
      throw QueryError(query_.text, measure.field,
                       formatted("{} needs a field that holds numbers", measure.function));
    }
    result_.columns.push_back({measure.function + ' ' + field.name, QueryColumn::Kind::number});
    std::size_t left_out = 0;
    bool mixed = false;
    for (std::size_t i = 0; i < all.size(); ++i) {
      NumberTally tally;
      for (const Item item : all[i].items) {
        for (const auto& value : values(field, item)) tally.add(value, has_comma(field, item));
      }
      left_out += tally.left_out;
      mixed = mixed || tally.units.size() > 1;
      const long double number = measure.function == "sum"   ? tally.sum
                                 : measure.function == "min" ? tally.least
                                 : measure.function == "max" ? tally.most
                                                             : tally.sum / tally.count;
      table[i].push_back(tally.count == 0 || !std::isfinite(number) ? "" : number_text(number));
    }
    const auto remark = [&](std::string text) {
      if (!std::ranges::contains(result_.remarks, text)) result_.remarks.push_back(std::move(text));
    };
    if (left_out > 0) {
      remark(formatted("Left out of {}, having no one number: {}.", field.name,
                       count_of(left_out, "value")));
    }
    if (mixed) remark(formatted("The values of {} have different units.", field.name));
  }

  // "sum" and "cost" both name the column "sum cost".
  std::size_t total_named(const QueryWord& word) const {
    const std::string key = field_key(word.text);
    std::vector<std::string> names;
    for (const QueryColumn& column : result_.columns) {
      const std::string own = field_key(column.name);
      if (own == key || own.starts_with(key + '_') || own.ends_with('_' + key)) return names.size();
      names.push_back(column.name);
    }
    throw QueryError(query_.text, word, no_such("total", word.text, names));
  }

  void add_totals() {
    const std::vector<Group> all = groups();
    std::vector<Values> table(all.size());
    if (query_.group) result_.columns.push_back(column_of(binder_.readable(*query_.group)));
    if (query_.count) result_.columns.push_back({"count", QueryColumn::Kind::number});
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (query_.group) table[i].push_back(all[i].label);
      if (query_.count) table[i].push_back(std::to_string(all[i].items.size()));
    }
    for (const auto& measure : query_.measures) add_measure(measure, all, table);

    // Unless told otherwise, the largest first.
    std::vector<std::pair<std::size_t, bool>> order;
    order.reserve(query_.order.size());
    for (const auto& [word, descending] : query_.order)
      order.emplace_back(total_named(word), descending);
    if (order.empty() && query_.group) order.emplace_back(1, true);
    std::vector<std::size_t> places(all.size());
    std::ranges::iota(places, 0UZ);
    for (const auto& [column, descending] : std::views::reverse(order)) {
      std::vector<SortKey> keys;
      keys.reserve(all.size());
      for (std::size_t i = 0; i < all.size(); ++i) {
        keys.push_back(query_.group && column == 0
                           ? all[i].key
                           : key_of({.kind = Kind::number}, table[i][column]));
      }
      std::ranges::stable_sort(places, [&](std::size_t a, std::size_t b) {
        return keys[a].against(keys[b], descending) < 0;
      });
    }
    for (auto [at, last] = window(all.size()); at < last; ++at) {
      const Group& group = all[places[at]];
      QueryRow& row = result_.rows.emplace_back(QueryRow{.members = members_of(group)});
      if (!group.items.empty()) row.note = group.items[0].note;
      for (const std::string& cell : table[places[at]]) {
        row.cells.push_back(cell.empty() ? Values() : Values{cell});
      }
    }
  }

  QueryResult result_;
  const VaultQuery& query_ = result_.query;
  Notes notes_;
  const QueryPage page_;
  ItemSource source_;
  const FieldBinder binder_{query_, notes_, source_};
  std::vector<std::pair<Field, bool>> order_;
  Values values_;
};

}  // namespace
}  // namespace ibid::queries

ibid::QueryResult ibid::run_query(const QueriedVault& vault, std::string_view text,
                                  QueryPage page) {
  return queries::QueryRun(vault, text, page).result();
}
