#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Changing a list so that the items that stay keep their bytes.
namespace ibid {

struct WrittenItem {
  std::string_view written;
  std::string value;
};

using ItemWriter = std::function<std::string(const std::string& value)>;

// The trimmed parts between separators that are in no brackets or quotes. Values are as written.
std::vector<WrittenItem> split_items(std::string_view text, std::string_view separators);

std::vector<std::string> values_of(std::span<const WrittenItem> items);

// For each wanted value the old item that it keeps, or null. Those kept are in their old order.
std::vector<const WrittenItem*> kept_items(std::span<const WrittenItem> old,
                                           std::span<const std::string> wanted);

// What takes the place of the text from the first old item to the last. They lie in one text.
std::string rejoined(std::span<const WrittenItem> old, std::span<const std::string> wanted,
                     const ItemWriter& write = std::identity(), std::string_view separator = ", ");

// The length of the quoted text that `text` starts with; 0 if there is none.
std::size_t quoted_length(std::string_view text);

}  // namespace ibid
