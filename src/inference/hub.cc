#include "inference/hub.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/http.h"
#include "base/json.h"
#include "base/text.h"

namespace ibid {
namespace {

constexpr int kMaxPages = 20;  // Of a thousand files each.

bool is_plain(char c) { return is_alnum(c) || c == '-' || c == '_' || c == '.'; }

bool stays_inside(std::string_view path) {
  return !path.empty() && !path.contains('\0') &&
         std::ranges::none_of(split(path, '/'), [](std::string_view part) {
           return part.empty() || part == "." || part == "..";
         });
}

std::string escaped(std::string_view path) {
  std::string text;
  for (const char c : path) {
    text += is_plain(c) || c == '/' ? std::string(1, c)
                                    : formatted("%{:02X}", static_cast<unsigned char>(c));
  }
  return text;
}

std::string endpoint(std::string_view name, const Home& home) {
  if (home.offline) fail(Fault::unavailable, "cannot download {}: IBID_OFFLINE is set", name);
  if (!is_hub_name(name)) {
    fail(Fault::usage, "\"{}\" is not a Hugging Face name, which has the form owner/name", name);
  }
  std::string url = environment("HF_ENDPOINT").value_or("https://huggingface.co");
  while (url.ends_with('/')) url.pop_back();
  return url;
}

std::vector<std::string> credentials() {
  const auto token = environment("HF_TOKEN");
  if (!token) return {};
  return {formatted("Authorization: Bearer {}", trim(*token))};
}

HttpResponse ask(const std::string& url, std::string_view name, const std::stop_token& stop) {
  HttpResponse response =
      http_send({.url = url, .headers = credentials(), .follow_redirects = true}, stop);
  // The hub answers a stranger alike for a private repository and for none.
  if (response.status == 401 || response.status == 403 || response.status == 404) {
    fail(Fault::not_found,
         "Hugging Face does not offer {} (it answered {}); check the name, and set HF_TOKEN if "
         "the model is private or gated",
         name, response.status);
  }
  if (!response.ok()) {
    fail(Fault::unavailable, "Hugging Face answered {} for {}; try again later", response.status,
         name);
  }
  return response;
}

// The query part of the next page's address. Its host is not used, so the token cannot stray.
std::optional<std::string> next_page(const HttpResponse& response) {
  const auto link = response.headers.find("link");
  if (link == response.headers.end()) return std::nullopt;
  const std::string& text = link->second;
  const auto end = text.find(">; rel=\"next\"");
  const auto start = text.rfind('?', end);
  if (end == std::string::npos || start == std::string::npos) return std::nullopt;
  return text.substr(start, end - start);
}

void add_files(const Json& page, std::vector<HubFile>& files) {
  for (const Json& entry : page) {
    if (entry.at("type") != "file") continue;
    files.push_back({.path = entry.at("path"),
                     .expected = {.sha256 = entry.value("lfs", Json::object()).value("oid", ""),
                                  .size = entry.at("size")}});
    // A gated repository shows stars in its place.
    std::string& checksum = files.back().expected.sha256;
    if (checksum.contains('*')) checksum.clear();
  }
}

}  // namespace

bool is_hub_name(std::string_view text) {
  return std::ranges::count(text, '/') == 1 && stays_inside(text) &&
         std::ranges::all_of(text, [](char c) { return is_plain(c) || c == '/'; });
}

HubRepository list_repository(const std::string& name, const Home& home,
                              const std::stop_token& stop) {
  const std::string url = formatted("{}/api/models/{}", endpoint(name, home), name);
  try {
    HubRepository repository{.name = name,
                             .revision = parse_json(ask(url, name, stop).body, url).at("sha")};
    const std::string tree = formatted("{}/tree/{}", url, escaped(repository.revision));
    std::optional<std::string> query = "?recursive=true";
    for (int page = 0; query; ++page) {
      if (page == kMaxPages) fail(Fault::limit, "{} has too many files to be one model", name);
      const HttpResponse response = ask(tree + *query, name, stop);
      add_files(parse_json(response.body, tree), repository.files);
      query = next_page(response);
    }
    return repository;
  } catch (const Json::exception& error) {
    fail(Fault::damaged, "{} is not a list of files: {}", url, error.what());
  }
}

void fetch_files(const HubRepository& repository, const Path& folder, std::string_view what,
                 const Home& home, const Monitor& monitor) {
  const std::string base = formatted("{}/{}/resolve/{}/", endpoint(repository.name, home),
                                     repository.name, escaped(repository.revision));
  std::uint64_t total = 0;
  for (const HubFile& file : repository.files) {
    if (!stays_inside(file.path)) {
      fail(Fault::damaged, "{} lists a file outside itself: {}", repository.name, file.path);
    }
    total += file.expected.size;
  }
  std::uint64_t before = 0;
  const auto report = [&](const Progress& progress) {
    monitor.report({what, before + progress.done, total, Progress::Unit::bytes});
  };
  for (const HubFile& file : repository.files) {
    download_file(base + escaped(file.path), folder / file.path, file.expected,
                  {.on_progress = report, .stop = monitor.stop}, credentials());
    before += file.expected.size;
  }
}

}  // namespace ibid
