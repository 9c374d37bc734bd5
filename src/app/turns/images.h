#pragma once

#include <optional>

#include "llm/model.h"
#include "store/conversations.h"

// The attachments that a model looks at, instead of reading them.
namespace ibid {

// In Base64 that is 5 MB, the lowest of the providers' limits.
inline constexpr std::size_t kMaxImageBytes = 3'750'000;
inline constexpr std::size_t kMaxImages = 4;

// By the first bytes, whatever the name. Nothing for another kind of file.
std::optional<std::string> image_type(std::string_view bytes);

// Of any kind. These throw Fault::limit or Fault::usage with the reason.
void check_attachment(const TurnFiles::File& file);
void check_attachments(const TurnFiles& files);

std::vector<Image> images_in(const TurnFiles& files);
TurnFiles without_images(const TurnFiles& files);

}  // namespace ibid
