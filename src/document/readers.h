#pragma once

#include "document/document.h"

// One reader for each format. Given a document with its text and encoded data, a reader adds the
// blocks, the markup and the facts, and the title if the text declares one.
namespace ibid {

void read_markdown(Document& document);
void read_html(Document& document);
void read_plain_text(Document& document);
void read_code(Document& document);
void read_csv(Document& document);
void read_org(Document& document);
void read_canvas(Document& document);
void read_csv(Document& document);
void read_org(Document& document);
void read_canvas(Document& document);

}  // namespace ibid
