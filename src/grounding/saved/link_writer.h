#pragma once

#include <string>
#include <string_view>

#include "index/snapshot.h"

namespace ibid {

// Markdown that shows as this very text.
std::string as_plain_markdown(std::string_view text);

// Writes links from one note to others of its vault, as the vault's settings would have them. A
// name that a wiki link cannot hold gets a Markdown link, and so does every link of an HTML page.
class LinkWriter {
 public:
  LinkWriter(std::shared_ptr<const Snapshot> snapshot, Conventions conventions, std::string from)
      : snapshot_(std::move(snapshot)),
        conventions_(std::move(conventions)),
        from_(std::move(from)) {}

  struct Target {
    std::string path;
    std::string title;
    std::string heading;     // Empty for the note as a whole.
    std::uint32_t page = 0;  // From 1, in a PDF.
  };

  // `label` is plain text.
  std::string link(const Target& target, std::string_view label, bool in_table) const;

 private:
  std::string relative(const std::string& path) const;
  std::string shortened(const std::string& path) const;

  std::shared_ptr<const Snapshot> snapshot_;
  Conventions conventions_;
  std::string from_;
};

}  // namespace ibid
