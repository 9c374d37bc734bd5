#include "app/turns/images.h"

#include <algorithm>

#include "app/turns/scopes.h"
#include "base/error.h"
#include "base/text.h"
#include "document/scanning.h"

namespace ibid {
namespace {

bool is_image(const TurnFiles::File& file) { return image_type(file.bytes).has_value(); }

}  // namespace

std::optional<std::string> image_type(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG\r\n\x1a\n")) return "image/png";
  if (bytes.starts_with("\xff\xd8\xff")) return "image/jpeg";
  // A text may start with these letters too, but holds no zero byte.
  if (!bytes.contains('\0')) return std::nullopt;
  if (bytes.starts_with("GIF87a") || bytes.starts_with("GIF89a")) return "image/gif";
  if (bytes.starts_with("RIFF") && bytes.find("WEBP") == 8) return "image/webp";
  return std::nullopt;
}

void check_attachment(const TurnFiles::File& file) {
  if (!is_image(file)) {
    if (is_one_of(ascii_lower(Path(file.name).extension().native()),
                  ".png .jpg .jpeg .gif .webp .heic .heif .avif .bmp .tif .tiff")) {
      fail(Fault::usage, "cannot attach {}: it is not a PNG, JPEG, GIF or WebP image", file.name);
    }
    read_attachment(file);
  } else if (trim(file.name).empty()) {
    fail(Fault::usage, "an attached file needs a name");
  } else if (file.bytes.size() > kMaxImageBytes) {
    fail(Fault::limit, "cannot attach {}: an image may have at most {}; make it smaller", file.name,
         size_text(kMaxImageBytes));
  }
}

void check_attachments(const TurnFiles& files) {
  if (files.attachments.size() > kMaxAttachments) {
    fail(Fault::limit, "attach at most {} files", kMaxAttachments);
  }
  if (std::cmp_greater(std::ranges::count_if(files.attachments, is_image), kMaxImages)) {
    fail(Fault::limit, "attach at most {} images", kMaxImages);
  }
  std::ranges::for_each(files.attachments, check_attachment);
}

std::vector<Image> images_in(const TurnFiles& files) {
  std::vector<Image> images;
  for (const TurnFiles::File& file : files.attachments) {
    if (auto type = image_type(file.bytes)) images.push_back({*std::move(type), file.bytes});
  }
  return images;
}

TurnFiles without_images(const TurnFiles& files) {
  TurnFiles rest = files;
  std::erase_if(rest.attachments, is_image);
  return rest;
}

}  // namespace ibid
