#include "document/canvas.h"

#include <unicode/utf8.h>

#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "base/error.h"
#include "base/text.h"
#include "document/readable.h"
#include "document/readers.h"
#include "document/scanning.h"

namespace ibid {
namespace {

using Kind = CanvasCard::Kind;

constexpr std::size_t kMostGroups = 1000;
constexpr std::size_t kDeepestGroups = 8;
constexpr std::size_t kLongestName = 80;

// `at` is on the backslash of a valid escape, and moves past it.
std::string unescaped(std::string_view text, Offset& at) {
  const auto code_unit = [&] {
    unsigned unit = 0;
    std::from_chars(text.data() + at + 2, text.data() + at + 6, unit, 16);
    at += 6;
    return static_cast<UChar32>(unit);
  };
  UChar32 c = static_cast<unsigned char>(text[at + 1]);
  if (c == 'u') {
    c = code_unit();
    if (c >= 0xD800 && c < 0xDC00) c = 0x10000 + ((c - 0xD800) << 10) + (code_unit() - 0xDC00);
  } else {
    at += 2;
    if (c == 'n') c = '\n';
    if (c == 't') c = '\t';
    if (c == 'b' || c == 'f' || c == 'r') c = 0;
  }
  if (c < ' ' && c != '\n' && c != '\t') return "";
  std::string bytes(U8_MAX_LENGTH, '\0');
  std::size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, c);
  return bytes.substr(0, size);
}

// A node or an edge: its strings and numbers as written, by their keys.
class Object {
 public:
  explicit Object(const Document& document) : document_(&document) {}
  void add(std::string_view key, Range value) { values_.emplace_back(key, value); }

  JsonString string(std::string_view key) const {
    JsonString string{.range = find(key)};
    for (Offset at = string.range.start; at < string.range.end;) {
      if (document_->text[at] != '\\') {
        string.text += document_->text[at++];
        continue;
      }
      const Offset written = at;
      const Offset decoded = string.text.size();
      string.text += unescaped(document_->text, at);
      string.escapes.push_back({{written, at}, {decoded, static_cast<Offset>(string.text.size())}});
    }
    return string;
  }

  double number(std::string_view key) const {
    const std::string_view text = document_->slice(find(key));
    double number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return std::isfinite(number) ? number : 0;
  }

 private:
  Range find(std::string_view key) const {
    for (const auto& [name, value] : values_) {
      if (name == key) return value;
    }
    return {};
  }

  const Document* document_;
  std::vector<std::pair<std::string_view, Range>> values_;
};

// The objects in a list at the top of valid JSON. The JSON library does not tell their places.
std::vector<Object> objects_in(const Document& document, std::string_view list) {
  const std::string_view text = document.text;
  std::vector<Object> objects;
  std::string open;
  std::string_view key;
  bool in_list = false;
  char previous = 0;
  for (Offset at = whole(document).start; at < text.size(); ++at) {
    const char c = text[at];
    if (is_space(c)) continue;
    Range value{at, at};
    if (c == '{' || c == '[') {
      open += c;
      if (open == "{[") in_list = key == list;
      if (in_list && open == "{[{") objects.emplace_back(document);
    } else if (c == '}' || c == ']') {
      open.pop_back();
    } else if (c == '"') {
      for (value.start = ++at; text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
      value.end = at;
      if (previous != ':') key = document.slice(value);
    } else if (previous == ':' && c != 'n') {  // Null is as if absent.
      value.end = text.find_first_of(",} \t\r\n", at);
    }
    if (previous == ':' && in_list && open == "{[{") objects.back().add(key, value);
    previous = c;
  }
  return objects;
}

struct Node {
  CanvasCard card;
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;
  std::vector<Node*> inside;

  double area() const { return (right - left) * (bottom - top); }
  bool holds(const Node& other) const {
    const double x = (other.left + other.right) / 2;
    const double y = (other.top + other.bottom) / 2;
    return area() > other.area() && left <= x && x <= right && top <= y && y <= bottom;
  }
};

Node node_of(const Object& object) {
  const std::string type = object.string("type").text;
  Node node{.left = object.number("x"), .top = object.number("y")};
  node.right = node.left + object.number("width");
  node.bottom = node.top + object.number("height");
  const auto [kind, key] = type == "group"  ? std::pair(Kind::group, "label")
                           : type == "file" ? std::pair(Kind::file, "file")
                           : type == "link" ? std::pair(Kind::link, "url")
                                            : std::pair(Kind::text, "text");
  node.card = {.kind = kind, .content = object.string(key), .color = object.string("color").text};
  const std::string subpath = object.string("subpath").text;
  if (subpath.starts_with('#')) node.card.part = subpath.substr(1);
  return node;
}

Document markdown_in(std::string_view text) {
  Document card{.format = Format::markdown, .text = std::string(text)};
  read_markdown(card);
  return card;
}

// What an edge calls the card: its first line.
std::string name_of(const CanvasCard& card) {
  std::string name = card.content.text;
  if (card.kind == Kind::file) name = without_extension(file_name(card.content.text));
  if (card.kind == Kind::text) {
    const Document start = markdown_in(clip(card.content.text, 1000));
    name = readable_text(start, whole(start));
  }
  name = collapse_spaces(name.substr(0, name.find('\n')));
  return name.size() > kLongestName ? std::string(clip(name, kLongestName)) + "…" : name;
}

// A row is the cards whose tops lie in the upper half of its highest one.
void add_in_reading_order(std::vector<Node*> nodes, std::vector<std::string> groups,
                          std::vector<CanvasCard>& cards) {
  std::ranges::stable_sort(nodes, {}, &Node::top);
  for (auto row = nodes.begin(); row != nodes.end();) {
    const double middle = ((*row)->top + (*row)->bottom) / 2;
    const auto end =
        std::find_if(row + 1, nodes.end(), [&](const Node* node) { return node->top > middle; });
    std::ranges::stable_sort(row, end, {}, &Node::left);
    row = end;
  }
  for (Node* node : nodes) {
    node->card.groups = groups;
    const bool shown = !trim(node->card.content.text).empty();
    if (shown) cards.push_back(node->card);
    if (node->inside.empty()) continue;
    const bool named = shown && groups.size() < kDeepestGroups;
    if (named) groups.push_back(name_of(node->card));
    add_in_reading_order(node->inside, groups, cards);
    if (named) groups.pop_back();
  }
}

std::vector<CanvasCard> in_reading_order(std::vector<Node>& nodes) {
  std::vector<Node*> groups;
  for (Node& node : nodes) {
    if (node.card.kind == Kind::group) groups.push_back(&node);
  }
  if (groups.size() > kMostGroups) {
    fail(Fault::limit, "it has more than {}", count_of(kMostGroups, "group"));
  }
  std::vector<Node*> outermost;
  for (Node& node : nodes) {
    Node* around = nullptr;
    for (Node* group : groups) {
      if (group->holds(node) && (around == nullptr || group->area() < around->area()))
        around = group;
    }
    (around != nullptr ? around->inside : outermost).push_back(&node);
  }
  std::vector<CanvasCard> cards;
  add_in_reading_order(outermost, {}, cards);
  return cards;
}

void add_escapes(Document& document, const JsonString& string, const std::vector<Markup>& hidden) {
  for (const auto& [written, decoded] : string.escapes) {
    if (!overlapping(hidden, written).empty()) continue;
    document.markup.push_back(shown_as(written, string.text.substr(decoded.start, decoded.size())));
  }
}

// Reads the card as a note of its own, and moves what is found to its place in the file.
void add_text_card(Document& document, const JsonString& string) {
  Document card = markdown_in(string.text);
  const auto place = [&](Range& range) {
    range = {string.place_of(range.start), string.place_of(range.end)};
  };
  const auto take = [&](auto& things, auto& all, auto... other_ranges) {
    for (auto& thing : things) {
      place(thing.range);
      (place(thing.*other_ranges), ...);
      all.push_back(thing);
    }
  };
  // No card's heading is the title of the canvas, and no card's property is one of the canvas.
  for (Block& block : card.blocks) {
    if (block.level == 1) block.level = 2;
  }
  for (Property& property : card.properties) property.of_note = false;
  take(card.blocks, document.blocks, &Block::content);
  take(card.properties, document.properties, &Property::value);
  take(card.links, document.links, &Link::target_range);
  take(card.tasks, document.tasks, &Task::status);
  take(card.tags, document.tags);
  take(card.people, document.people);
  take(card.dates, document.dates);
  take(card.anchors, document.anchors);
  take(card.markup, document.markup);
  add_escapes(document, string, card.markup);
}

void add_other_card(Document& document, const CanvasCard& card) {
  const Range range = card.content.range;
  Block& block = document.blocks.emplace_back(Block{.range = range, .content = range});
  add_escapes(document, card.content, {});
  if (card.kind == Kind::group) {
    block.kind = BlockKind::heading;
    block.level = 2;
  } else if (card.kind != Kind::edge) {
    const bool to_block = card.part.starts_with('^');
    document.links.push_back({.external = card.kind == Kind::link,
                              .target = card.content.text,
                              .heading = to_block ? "" : card.part,
                              .block = to_block ? card.part.substr(1) : "",
                              .range = range,
                              .target_range = range});
  }
}

}  // namespace

Offset JsonString::place_of(Offset offset) const {
  const auto after = std::ranges::partition_point(
      escapes, [&](const Escape& escape) { return escape.decoded.end <= offset; });
  if (after == escapes.begin()) return range.start + offset;
  return after[-1].written.end + (offset - after[-1].decoded.end);
}

std::vector<CanvasCard> cards_of(const Document& canvas) {
  const std::string_view json = trim(canvas.slice(whole(canvas)));
  if (json.empty()) return {};
  if (!json.starts_with('{') || !nlohmann::json::accept(json)) {
    fail(Fault::damaged, "it is not valid JSON Canvas");
  }
  const std::vector<Object> edges = objects_in(canvas, "edges");
  std::vector<Node> nodes;
  std::unordered_map<std::string, std::string> names;
  for (const Object& object : objects_in(canvas, "nodes")) {
    nodes.push_back(node_of(object));
    if (!edges.empty()) names[object.string("id").text] = name_of(nodes.back().card);
  }
  std::vector<CanvasCard> cards = in_reading_order(nodes);
  for (const Object& edge : edges) {
    CanvasCard card{.kind = Kind::edge,
                    .content = edge.string("label"),
                    .from = names[edge.string("fromNode").text],
                    .to = names[edge.string("toNode").text]};
    const bool forward = edge.string("toEnd").text != "none";
    const bool backward = edge.string("fromEnd").text == "arrow";
    if (backward && !forward) std::swap(card.from, card.to);
    card.arrow = forward != backward ? "→" : forward ? "↔" : "—";
    const bool named = !card.from.empty() && !card.to.empty();
    if (named || !trim(card.content.text).empty()) cards.push_back(std::move(card));
  }
  return cards;
}

void read_canvas(Document& document) {
  std::vector<CanvasCard> cards = cards_of(document);
  std::erase_if(cards, [](const CanvasCard& card) { return trim(card.content.text).empty(); });
  std::ranges::sort(cards, {}, [](const CanvasCard& card) { return card.content.range.start; });
  for (CanvasCard& card : cards) {
    if (card.kind == Kind::text) {
      add_text_card(document, card.content);
    } else {
      add_other_card(document, card);
    }
    // A label means nothing without the cards that it joins.
    if (card.kind == Kind::edge) {
      card.groups = {
          formatted("{0} {1} {2} {1} {3}", card.from, card.arrow, name_of(card), card.to)};
    }
    document.passages.push_back({.range = card.content.range, .headings = std::move(card.groups)});
  }
  settle_markup(document);
}

}  // namespace ibid
