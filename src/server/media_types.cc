#include "server/media_types.h"

#include <map>

#include "base/text.h"

namespace ibid {

std::string media_type(std::string_view path) {
  static const std::map<std::string_view, std::string_view> kTypes = {
      {"html", "text/html; charset=utf-8"},
      {"js", "text/javascript; charset=utf-8"},
      {"css", "text/css; charset=utf-8"},
      {"json", "application/json"},
      {"woff", "font/woff"},
      {"woff2", "font/woff2"},
      {"ttf", "font/ttf"},
      {"avif", "image/avif"},
      {"bmp", "image/bmp"},
      {"gif", "image/gif"},
      {"ico", "image/x-icon"},
      {"jpeg", "image/jpeg"},
      {"jpg", "image/jpeg"},
      {"png", "image/png"},
      {"svg", "image/svg+xml"},
      {"webp", "image/webp"},
      {"flac", "audio/flac"},
      {"m4a", "audio/mp4"},
      {"mp3", "audio/mpeg"},
      {"ogg", "audio/ogg"},
      {"opus", "audio/ogg"},
      {"wav", "audio/wav"},
      {"mkv", "video/x-matroska"},
      {"mov", "video/quicktime"},
      {"mp4", "video/mp4"},
      {"ogv", "video/ogg"},
      {"webm", "video/webm"}};
  const auto found = kTypes.find(ascii_lower(path.substr(path.rfind('.') + 1)));
  return std::string(found == kTypes.end() ? "application/octet-stream" : found->second);
}

}  // namespace ibid
