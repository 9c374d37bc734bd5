#include "grounding/saved/commonmark.h"

#include <cmark-gfm-extension_api.h>
#include <cmark-gfm.h>

#include <cstdlib>
#include <memory>
#include <mutex>

// Its header includes another that is not installed.
extern "C" void cmark_gfm_core_extensions_ensure_registered();

namespace ibid {
namespace {

template <typename Thing>
using Owned = std::unique_ptr<Thing, void (*)(Thing*)>;

struct Parsed {
  Owned<cmark_parser> parser{cmark_parser_new(CMARK_OPT_DEFAULT), cmark_parser_free};
  Owned<cmark_node> root{nullptr, cmark_node_free};

  explicit Parsed(std::string_view markdown) {
    static std::once_flag registered;
    std::call_once(registered, cmark_gfm_core_extensions_ensure_registered);
    for (const char* name : {"table", "strikethrough", "tasklist"}) {
      cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(name));
    }
    cmark_parser_feed(parser.get(), markdown.begin(), markdown.size());
    root.reset(cmark_parser_finish(parser.get()));
  }
};

}  // namespace

std::string html_of(std::string_view markdown) {
  const Parsed parsed(markdown);
  const Owned<void> html(cmark_render_html(parsed.root.get(), CMARK_OPT_DEFAULT,
                                           cmark_parser_get_syntax_extensions(parsed.parser.get())),
                         std::free);
  return static_cast<const char*>(html.get());
}

bool has_live_markup(std::string_view markdown,
                     const std::function<bool(std::string_view address)>& is_allowed) {
  const Parsed parsed(markdown);
  const Owned<cmark_iter> walk(cmark_iter_new(parsed.root.get()), cmark_iter_free);
  while (cmark_iter_next(walk.get()) != CMARK_EVENT_DONE) {
    cmark_node* node = cmark_iter_get_node(walk.get());
    const cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE ||
        type == CMARK_NODE_IMAGE ||
        (type == CMARK_NODE_LINK && !is_allowed(cmark_node_get_url(node)))) {
      return true;
    }
  }
  return false;
}

}  // namespace ibid
