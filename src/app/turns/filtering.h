#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/vaults/open_vault.h"
#include "chat/event.h"
#include "retrieval/filters/narrowing.h"
#include "retrieval/filters/typed_links.h"

// What a turn takes from a vault's tags, people, dates and ontology. See docs/filters.md.
namespace ibid {

// Reads the filters in `query.text`, as of today. A query with none comes back as it was.
Narrowed narrow(OpenVault& vault, const Query& query);

// One line stands for the filters of several vaults: that of the vault where most apply.
class FilterLine {
 public:
  void offer(const std::vector<FilterLabel>& labels);
  // Whether a vault with these labels keeps to the line. If not, its notes must be left out.
  bool holds_for(std::span<const FilterLabel> labels) const;
  bool narrows() const;
  void drop_all();

  const std::vector<FilterLabel>& labels() const { return labels_; }
  void show(const EventSink& on_event) const;

 private:
  std::vector<FilterLabel> labels_;
};

inline constexpr std::size_t kMaxConnections = 12;

// The typed links among the notes of those excerpts that are this vault's.
std::vector<Connection> connections_among(OpenVault& vault, std::span<const Span> excerpts);
// "Booking service depends on Billing API."
std::string statement_of(const Connection& connection);
Json to_json(const Connection& connection);

// The people, tags and days in an answer that one of the vaults knows, each once: an array.
Json known_mentions(std::span<OpenVault* const> vaults, std::string_view answer_text);

}  // namespace ibid
