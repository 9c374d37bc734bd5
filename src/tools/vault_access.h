#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "index/index.h"
#include "insight/cache.h"
#include "retrieval/names.h"
#include "retrieval/query.h"
#include "retrieval/span.h"
#include "store/settings.h"
#include "vault/change_set.h"

namespace ibid {

class NoteVectors;
struct Topics;

// One vault, as tools may see it. One call at a time.
class VaultAccess {
 public:
  virtual ~VaultAccess() = default;

  virtual const std::string& id() const = 0;
  virtual const WritableVault& writable() const = 0;
  virtual Settings settings() const = 0;

  // Picks up what changed on disk. The toolbox does so before each call.
  virtual void freshen(const std::stop_token& stop) = 0;
  // These four also hold notes that are closed.
  virtual Index& index() = 0;
  virtual std::shared_ptr<const NoteNames> names() = 0;
  virtual std::shared_ptr<const NoteVectors> note_vectors() = 0;  // May be null.
  virtual InsightCache& cache() = 0;
  // Up to date, and with no trace of a closed note.
  virtual std::shared_ptr<const Topics> topics(const std::stop_token& stop) = 0;
  // True for the memory note, in a folder for which AI is off, and for what is local-only unless
  // the model is local. Nothing of a closed file, not even its name, may reach the model.
  virtual bool is_closed(std::string_view path) const = 0;
  // Whether this model may not be told what is remembered.
  virtual bool bars_memory() const { return is_closed(""); }
  // False for what the user does by hand.
  virtual bool serves_model() const { return true; }

  // As OpenVault's. Tools read through their Draft instead.
  virtual std::shared_ptr<const Note> read_note(std::string_view path) = 0;
  virtual std::shared_ptr<const Note> note_from(std::string_view path, std::string bytes) = 0;

  struct Search {
    std::string text;  // Filters are read from it, as from a question.
    std::string folder;
    std::size_t limit = 8;
    std::optional<NoteSet> within;
  };
  struct Found {
    std::vector<Span> hits;  // Best first, one a note, none closed.
    std::vector<std::string> remarks;
    std::vector<std::string> connections;  // "Booking service depends on Billing API."
  };
  virtual Found search(const Search& search, const std::stop_token& stop) = 0;
};

}  // namespace ibid
