#include "app/turns/filtering.h"

#include <nlohmann/json.hpp>
#include <set>

#include "base/clock.h"
#include "base/format.h"
#include "base/text.h"
#include "document/scanning.h"
#include "retrieval/filters/mentions.h"

namespace ibid {
namespace {

std::multiset<FilterLabel::Kind> kinds_applied(std::span<const FilterLabel> labels) {
  std::multiset<FilterLabel::Kind> kinds;
  for (const FilterLabel& label : labels) {
    if (label.applied) kinds.insert(label.kind);
  }
  return kinds;
}

}  // namespace

Narrowed narrow(OpenVault& vault, const Query& query) {
  try {
    return narrow(vault.index(), query, today());
  } catch (const Error& error) {
    if (error.fault() != Fault::damaged) throw;
    vault.index().discard();
    vault.index().refresh();
    return narrow(vault.index(), query, today());
  }
}

void FilterLine::offer(const std::vector<FilterLabel>& labels) {
  if (std::pair(kinds_applied(labels).size(), labels.size()) >
      std::pair(kinds_applied(labels_).size(), labels_.size())) {
    labels_ = labels;
  }
}

bool FilterLine::holds_for(std::span<const FilterLabel> labels) const {
  return kinds_applied(labels) == kinds_applied(labels_);
}

bool FilterLine::narrows() const { return !kinds_applied(labels_).empty(); }

void FilterLine::drop_all() {
  for (FilterLabel& label : labels_) label.applied = false;
}

void FilterLine::show(const EventSink& on_event) const {
  constexpr std::array kKinds = {"tag", "person", "date", "edited", "property", "type", "link"};
  Json all = Json::array();
  for (const auto& [kind, label, applied] : labels_) {
    all.push_back(
        {{"kind", kKinds.at(std::to_underlying(kind))}, {"label", label}, {"applied", applied}});
  }
  if (!all.empty()) add_detail(on_event, "filters", std::move(all));
}

std::vector<Connection> connections_among(OpenVault& vault, std::span<const Span> excerpts) {
  std::vector<std::shared_ptr<const Note>> notes;
  for (const Span& excerpt : excerpts) {
    if (excerpt.vault == vault.root().native()) notes.push_back(excerpt.note);
  }
  return connections_among(*vault.index().snapshot(), vault.root(), notes, kMaxConnections);
}

std::string statement_of(const Connection& connection) {
  const std::string type = in_words(connection.type);
  const std::string_view first = split(type, ' ').front();
  const std::string_view last = split(type, ' ').back();
  const std::string& from = connection.from->document.title;
  const std::string& to = connection.to->document.title;
  // A property's name may be a verb, a participle or a noun, and only the first two make a
  // sentence.
  if (type.contains(' ') && is_one_of(last, "on to by at of in for with from")) {
    return formatted("{} {}{} {}.", from, first.ends_with('s') ? "" : "is ", type, to);
  }
  return formatted("{} — {}: {}.", from, type, to);
}

Json to_json(const Connection& connection) {
  const auto end = [&](const Note& note) {
    return Json{{"vault", connection.vault}, {"path", note.path}, {"title", note.document.title}};
  };
  return {{"from", end(*connection.from)},
          {"type", in_words(connection.type)},
          {"to", end(*connection.to)}};
}

Json known_mentions(std::span<OpenVault* const> vaults, std::string_view answer_text) {
  constexpr std::array kKinds = {"person", "tag", "date"};
  Json all = Json::array();
  std::set<std::string> seen;
  for (OpenVault* vault : vaults) {
    for (const KnownMention& mention : known_mentions(vault->index(), answer_text)) {
      if (!seen.insert(mention.text).second) continue;
      Json& json = all.emplace_back(Json{{"kind", kKinds.at(std::to_underlying(mention.kind))},
                                         {"text", mention.text},
                                         {"value", mention.value},
                                         {"vault", vault->root().native()}});
      if (!mention.path.empty()) json["path"] = mention.path;
    }
  }
  return all;
}

}  // namespace ibid
