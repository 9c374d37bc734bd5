#include <fcntl.h>

#include <deque>
#include <mutex>
#include <nlohmann/json.hpp>

#include "app/vaults/workspace.h"
#include "document/pdf/pdf.h"
#include "document/pdf/pdf_tools.h"
#include "server/workspace_routes.h"
#include "vault/paths.h"

namespace ibid {
namespace {

class DocumentCalls {
 public:
  explicit DocumentCalls(Workspace& workspace) : workspace_(workspace) {}

  Json pages(const Request& request) {
    const PdfFile pdf = open_pdf(request);
    Json pages = Json::array();
    for (const Page& page : pdf.pages())
      pages.push_back({{"width", page.width}, {"height", page.height}});
    return {{"pages", std::move(pages)}};
  }

  FileReply page(const Request& request) {
    constexpr std::size_t kUsualWidth = 1000;
    constexpr std::size_t kMaxWidth = 4000;
    const std::size_t width = request.number("width", kUsualWidth);
    if (width < 1 || width > kMaxWidth)
      fail(Fault::usage, "width is from 1 to {} pixels", kMaxWidth);
    return {.media_type = "image/png",
            .bytes = open_pdf(request).png(request.number("page", 1), width)};
  }

  Json boxes(const Request& request) {
    const Path file = pdf_path(request);
    const auto note = vault_of(request)->read_note(request.required("path"));
    const std::size_t size = note->document.text.size();
    const auto offset = [&](const char* name) {
      request.required(name);
      return static_cast<std::uint32_t>(std::min(request.number(name, 0), size));
    };
    const Range range{offset("start"), offset("end")};
    if (range.start > range.end) fail(Fault::usage, "start is after end");
    Json boxes = Json::array();
    for (const Place& line : layout_of(*note, file, request.stop)->places_of(range)) {
      boxes.push_back({{"page", line.page},
                       {"x", line.box.left},
                       {"y", line.box.top},
                       {"width", line.box.width()},
                       {"height", line.box.height()}});
    }
    return {{"boxes", std::move(boxes)}};
  }

  Json start_scan(const Request& request) {
    workspace_.scans().start(vault_of(request), request.required("path"));
    return {};
  }

  Json stop_scan(const Request& request) {
    workspace_.scans().stop(vault_of(request)->id(), request.required("path"));
    return {};
  }

 private:
  std::shared_ptr<OpenVault> vault_of(const Request& request) {
    return workspace_.vault(request.parameter("id"));
  }

  Path pdf_path(const Request& request) {
    const std::string path = request.required("path");
    Path file = checked_path(vault_of(request)->root(), path);
    if (format_of(path) != Format::pdf) fail(Fault::usage, "{} is not a PDF", path);
    if (!std::filesystem::is_regular_file(file))
      fail(Fault::not_found, "there is no file {}", path);
    return file;
  }

  PdfFile open_pdf(const Request& request) {
    const Path file = pdf_path(request);
    try {
      return {open_file(file, O_RDONLY), request.stop};
    } catch (const Error& error) {
      fail(Fault::usage, "cannot show {}: {}", request.required("path"), error.what());
    }
  }

  // The places of words would treble the index, so they are worked out again, and kept for the
  // last few files that were looked at.
  std::shared_ptr<const PdfText> layout_of(const Note& note, const Path& file,
                                           const std::stop_token& stop) {
    constexpr std::size_t kKept = 3;
    const std::scoped_lock lock(mutex_);
    for (const auto& [hash, layout] : layouts_) {
      if (hash == note.hash && layout->extract.text == note.document.text) return layout;
    }
    auto layout =
        std::make_shared<const PdfText>(read_pdf(read_file(file, kMaxExtractedFileBytes), stop));
    if (layout->extract.text != note.document.text) {
      fail(Fault::conflict, "{} no longer reads as it did when it was indexed", note.path);
    }
    layouts_.emplace_front(note.hash, layout);
    if (layouts_.size() > kKept) layouts_.pop_back();
    return layout;
  }

  Workspace& workspace_;
  std::mutex mutex_;
  std::deque<std::pair<std::string, std::shared_ptr<const PdfText>>> layouts_;
};

}  // namespace

void add_document_routes(Router& router, Workspace& workspace) {
  const auto calls = std::make_shared<DocumentCalls>(workspace);
  const auto add = [&](const char* method, const char* pattern,
                       Json (DocumentCalls::*call)(const Request&)) {
    router.json(method, pattern, std::bind_front(call, calls));
  };
  add("GET", "/api/vaults/:id/pages", &DocumentCalls::pages);
  router.file("/api/vaults/:id/page", std::bind_front(&DocumentCalls::page, calls));
  add("GET", "/api/vaults/:id/boxes", &DocumentCalls::boxes);
  add("POST", "/api/vaults/:id/scans", &DocumentCalls::start_scan);
  add("DELETE", "/api/vaults/:id/scans", &DocumentCalls::stop_scan);
}

}  // namespace ibid
