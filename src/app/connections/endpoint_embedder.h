#pragma once

#include <memory>

#include "app/app.h"
#include "inference/search_model.h"

// Vectors from a connection's OpenAI-compatible /embeddings.
namespace ibid {

// For "@CONNECTION/MODEL", with an id that follows the connection's address. Calls nothing.
SearchModel search_model_at_connection(App& app, const std::string& name);

// Calls nothing until it is used. What goes to a remote one is masked and logged; which notes it is
// given is the caller's concern. If the server turns out to have another model under the name than
// before, the vectors in `index_folder` are dropped. Every failure is Fault::unavailable or
// Fault::timeout, so that a search goes on by keyword.
std::unique_ptr<Embedder> open_endpoint_embedder(App& app, const SearchModel& model,
                                                 const Path& index_folder);

}  // namespace ibid
