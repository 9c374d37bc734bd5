#include <algorithm>
#include <map>
#include <mutex>

#include "base/text.h"
#include "insight/queries/sources.h"

namespace ibid::queries {
namespace {

constexpr std::size_t kMostColumnsShown = 12;

struct ReadTable {
  std::vector<std::string> header;
  std::vector<std::string> keys;  // Of the header.
  std::vector<Cells> rows;
  std::vector<Range> ranges;
  std::vector<bool> decimal_commas;  // By column.
};
using ReadTables = std::shared_ptr<const std::vector<ReadTable>>;

// The tables of the notes that queries have needed so far, by segment and note.
struct TableShelf {
  struct Kept {
    std::mutex mutex;
    std::map<std::pair<std::int64_t, std::uint32_t>, ReadTables> tables;
  };
  std::shared_ptr<Kept> kept = std::make_shared<Kept>();
};

std::vector<ReadTable> read_tables(const Document& document) {
  std::vector<ReadTable> tables;
  for (const NoteTable& found : tables_in(document)) {
    ReadTable& table = tables.emplace_back();
    if (found.header != nullptr) table.header = cells_in(document, *found.header);
    for (const Block* row : found.rows) {
      Cells cells = cells_in(document, *row);
      if (is_total_row(cells)) continue;
      table.header.resize(std::max(table.header.size(), cells.size()));
      table.rows.push_back(std::move(cells));
      table.ranges.push_back(row->range);
    }
    for (std::size_t column = 0; column < table.header.size(); ++column) {
      if (table.header[column].empty()) table.header[column] = formatted("column_{}", column + 1);
      table.keys.push_back(field_key(table.header[column]));
      table.decimal_commas.push_back(uses_decimal_comma(table.rows, column));
    }
  }
  return tables;
}

ReadTables tables_of(const Notes& notes, TableShelf::Kept& kept, std::uint32_t note) {
  const Snapshot::Part& part = notes.snapshot->part_of(note);
  const std::scoped_lock lock(kept.mutex);
  ReadTables& tables = kept.tables[{part.id, note - part.first_note}];
  if (!tables) {
    check_stop(notes.vault.stop);
    tables = std::make_shared<const std::vector<ReadTable>>(
        read_tables(notes.snapshot->read(note)->document));
  }
  return tables;
}

// What was read of segments that are still there stays.
std::shared_ptr<TableShelf::Kept> shelf_of(const Notes& notes) {
  const auto make = [&] {
    TableShelf shelf;
    if (const auto before = notes.vault.cache.last<TableShelf>()) {
      const std::scoped_lock lock(before->kept->mutex);
      shelf.kept->tables = before->kept->tables;
    }
    std::erase_if(shelf.kept->tables, [&](const auto& entry) {
      return !std::ranges::contains(notes.snapshot->parts(), entry.first.first,
                                    &Snapshot::Part::id);
    });
    return shelf;
  };
  return notes.vault.cache.get<TableShelf>(notes.snapshot->revision(), make)->kept;
}

void add_fields(const QueryCondition& where, std::vector<QueryWord>& words) {
  if (where.field.end > 0) words.push_back(where.field);
  for (const QueryCondition& part : where.parts) add_fields(part, words);
}

// By their keys.
std::map<std::string, QueryWord> columns_named(const VaultQuery& query) {
  std::vector<QueryWord> words = query.shown;
  add_fields(query.where, words);
  if (query.group) words.push_back(*query.group);
  for (const auto& measure : query.measures) words.push_back(measure.field);
  for (const auto& order : query.order) {
    if (!query.gives_totals()) words.push_back(order.field);
  }
  std::map<std::string, QueryWord> columns;
  for (const QueryWord& word : words) {
    const std::string key = field_key(word.text);
    if (key != "note" && !key.starts_with("note.")) columns.emplace(key, word);
  }
  return columns;
}

[[noreturn]] void fail_columns(const VaultQuery& query, const Notes& notes,
                               const std::map<std::string, QueryWord>& wanted,
                               TableShelf::Kept& shelf) {
  constexpr std::size_t kEnoughNames = 200;
  std::vector<std::string> names;
  for (const std::uint32_t note : notes.chosen) {
    if (notes.digests[note].table_headers().empty() || names.size() > kEnoughNames) continue;
    for (const ReadTable& table : *tables_of(notes, shelf, note)) {
      for (const std::string& name : table.header) {
        if (names.size() <= kEnoughNames && !std::ranges::contains(names, name))
          names.push_back(name);
      }
    }
  }
  for (const auto& [key, word] : wanted) {
    if (std::ranges::contains(names, key, field_key)) continue;
    throw QueryError(query.text, word, no_such("column", word.text, names));
  }
  throw QueryError(query.text, wanted.begin()->second,
                   "no one table has all the columns that the query names");
}

}  // namespace

ItemSource table_rows(const VaultQuery& query, const Notes& notes) {
  struct Rows {
    std::vector<ReadTables> held;
    std::vector<std::pair<const ReadTable*, std::size_t>> places;
  };
  const auto all = std::make_shared<Rows>();
  const auto wanted = columns_named(query);
  const auto shelf = shelf_of(notes);
  const auto may_fit = [&](std::string_view header) {
    const std::string text = field_key(header);
    return std::ranges::all_of(wanted, [&](const auto& column) {
      return column.first.starts_with("column_") || text.contains(column.first);
    });
  };
  ItemSource source;
  std::map<std::string, std::string> columns;
  for (const std::uint32_t note : notes.chosen) {
    if (std::ranges::none_of(notes.digests[note].table_headers(), may_fit)) continue;
    for (const ReadTable& table : *all->held.emplace_back(tables_of(notes, *shelf, note))) {
      const auto has = [&](const auto& one) {
        return std::ranges::contains(table.keys, one.first);
      };
      if (!std::ranges::all_of(wanted, has)) continue;
      for (std::size_t i = 0; i < table.keys.size(); ++i) {
        columns.try_emplace(table.keys[i], table.header[i]);
      }
      for (std::size_t row = 0; row < table.rows.size(); ++row) {
        source.items.emplace_back(note, all->places.size());
        all->places.emplace_back(&table, row);
      }
    }
  }
  if (columns.empty() && !wanted.empty()) fail_columns(query, notes, wanted, *shelf);
  for (const auto& [key, name] : columns) {
    const auto column = [all, key](Item item) -> std::size_t {
      const std::vector<std::string>& keys = all->places[item.number].first->keys;
      return std::ranges::find(keys, key) - keys.begin();
    };
    const auto cell = [all, column](Item item) {
      const auto [table, row] = all->places[item.number];
      return cell_at(table->rows[row], column(item));
    };
    const auto comma = [all, column](Item item) {
      const std::vector<bool>& commas = all->places[item.number].first->decimal_commas;
      return column(item) < commas.size() && commas[column(item)];
    };
    source.fields.push_back(
        {.name = name, .kind = Field::Kind::written, .read = one(cell), .decimal_comma = comma});
  }
  source.place = [all](Item item) {
    const auto [table, row] = all->places[item.number];
    return [range = table->ranges[row]](const Document&) { return range; };
  };
  source.shown_for = [all](std::span<const Item> items) {
    std::vector<std::string> shown;
    const ReadTable* last = nullptr;
    for (const Item item : items) {
      const ReadTable* table = all->places[item.number].first;
      if (std::exchange(last, table) == table) continue;
      // The first table is shown whole.
      const std::size_t most = shown.empty() ? SIZE_MAX : kMostColumnsShown;
      for (std::size_t i = 0; i < table->keys.size() && shown.size() < most; ++i) {
        if (!std::ranges::contains(shown, table->keys[i])) shown.push_back(table->keys[i]);
      }
    }
    // A column may be called Note too.
    shown.emplace_back("note.note");
    return shown;
  };
  return source;
}

}  // namespace ibid::queries
